"""The real loading and scoring code, on tiny networks with random weights."""

import sys

import numpy as np
import pytest

from sketchyscene.core.errors import MissingExtraError, SketchySceneError
from sketchyscene.core.sketch import Sketch
from sketchyscene.formats.pictures import write_picture
from sketchyscene.inference.segmenter import segment
from sketchyscene.retrieval import pretrained
from sketchyscene.retrieval.calibration import SHIPPED_CALIBRATION, Calibration
from sketchyscene.retrieval.index import index
from sketchyscene.retrieval.photos import PhotoEncoder, Weights
from sketchyscene.retrieval.search import search
from sketchyscene.training.search_calibration import KEPT, calibrate
from tests.retrieval.examples import drawing, write_photos

NAMES = "house", "tree", "car", "flower"
REASON = "needs the search extra"


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    torch, transformers = (pytest.importorskip(name, reason=REASON) for name in ("torch", "transformers"))
    import tokenizers

    folder = tmp_path_factory.mktemp("models")
    torch.manual_seed(0)
    small = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.SiglipConfig(text_config=small | {"vocab_size": 16}, vision_config=small)
    transformers.SiglipModel(config).save_pretrained(folder / pretrained.SIGLIP)
    transformers.Dinov2Model(transformers.Dinov2Config(**small)).save_pretrained(folder / pretrained.DINO)
    vocabulary = {word: number for number, word in enumerate(("?", "night", "day", *NAMES))}
    tokeniser = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "?"))
    tokeniser.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokeniser = transformers.PreTrainedTokenizerFast(tokenizer_object=tokeniser, pad_token="?")
    tokeniser.save_pretrained(folder / pretrained.SIGLIP)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pretrained, "fetch", lambda name: folder / name)
        networks = pretrained.Networks()
    inks = [~drawing(left, right, seed=2) for left in NAMES for right in NAMES[:2]]
    calibrate(networks, inks, NAMES, kept=(16, 8)).save(folder / "calibration.npz")
    return PhotoEncoder(networks, Calibration.load(folder / "calibration.npz"))


def test_a_picture_of_the_sketch_comes_first(encoder, tmp_path, monkeypatch):
    for module in ("index", "search"):
        monkeypatch.setattr(f"sketchyscene.retrieval.{module}.load_encoder", lambda name: encoder)
    pictures = write_photos(tmp_path / "pictures", 3)
    for scene in [("house", None), (None, "house")]:
        write_picture(pictures / f"{scene}.png", drawing(*scene))
    update = index(pictures, tmp_path / "index")
    for scene in [("house", None), (None, "house")]:
        assert search(drawing(*scene), update)[0].path.stem == str(scene)


def test_a_vector_does_not_depend_on_its_batch(encoder, tmp_path):
    pixels = np.concatenate([encoder.prepare(file.read_bytes()) for file in write_photos(tmp_path, 3).iterdir()])
    vectors = encoder.encode(pixels)
    assert vectors.shape == (3, encoder.record.dimensions)
    assert np.allclose(vectors[1], encoder.encode(pixels[1:2])[0], atol=0.02)


def test_the_names_of_the_objects_enter_the_query(encoder):
    table = encoder.networks.read([f"a photo of a {name}." for name in NAMES])
    table -= table.mean(axis=0)
    for name in ("house", "car"):
        query = encoder.describe(segment(drawing(name)))
        assert NAMES[(table @ query.names / np.linalg.norm(table, axis=1)).argmax()] == name
        assert not np.allclose(query.vector(Weights()), query.vector(Weights(names=0)))


def test_words_add_to_the_sketch_or_stand_alone(encoder):
    sketch, blank = Sketch(~drawing("house")), Sketch(~drawing())
    added, alone = encoder.query(sketch, "at Night") - encoder.query(sketch, ""), encoder.query(blank, "at night")
    assert added @ alone == pytest.approx(np.linalg.norm(added), rel=0.01)
    assert alone @ encoder.query(blank, "by day") < 0.99


def test_the_shipped_calibration_fits_the_real_networks():
    calibration = Calibration.load(SHIPPED_CALIBRATION)
    assert (calibration.siglip.projection.shape, calibration.dino.projection.shape) == ((768, KEPT[0]), (384, KEPT[1]))
    assert calibration.siglip.layout.shape == (pretrained.CELLS**2, KEPT[0])
    names = calibration.names
    assert names["horse"] @ names["cow"] > names["horse"] @ names["teapot"]


def test_a_download_is_announced_and_a_cached_model_needs_none(monkeypatch, capsys, tmp_path):
    hub = pytest.importorskip("huggingface_hub", reason=REASON)

    def offline(name, file):
        raise ConnectionError

    monkeypatch.setattr(hub, "hf_hub_download", offline)
    monkeypatch.setattr(hub, "try_to_load_from_cache", lambda name, file: str(tmp_path / file))
    assert pretrained.fetch(pretrained.DINO) == tmp_path
    assert not capsys.readouterr().err
    monkeypatch.setattr(hub, "try_to_load_from_cache", lambda name, file: None)
    with pytest.raises(SketchySceneError, match="could not be downloaded"):
        pretrained.fetch(pretrained.DINO)
    assert "Downloading facebook/dinov2-small" in capsys.readouterr().err


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(MissingExtraError, match="'search' extra"):
        pretrained.Networks()
