import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchyscene import Segmenter
from sketchyscene.core.segmentation import Naming, Segmentation
from sketchyscene.datasets.sample import Dataset, Entry, Sample
from sketchyscene.datasets.write import write_dataset
from sketchyscene.inference.grouping import predicted_boxes
from sketchyscene.inference.model import SHIPPED_MODEL
from sketchyscene.inference.tokens import FRAME, GRID, OWN_PATCH, PATCH
from sketchyscene.synthesis.synth import synth
from tests import drawings

torch = pytest.importorskip("torch", reason="needs the train extra")
pytest.importorskip("accelerate", reason="needs the train extra")

from safetensors.torch import load_file  # noqa: E402

from sketchyscene.training import average, orientation  # noqa: E402
from sketchyscene.training.batches import fixed_batches  # noqa: E402
from sketchyscene.training.export import load_network  # noqa: E402
from sketchyscene.training.inknet import WIDTH, InkNet  # noqa: E402
from sketchyscene.training.sparse.examples import InkExamples  # noqa: E402
from sketchyscene.training.sparse.losses import InkLoss  # noqa: E402
from sketchyscene.training.sparse.starts import trained_network, trunk_of_dinov2  # noqa: E402
from sketchyscene.training.train import train  # noqa: E402

SCENE = Sample("scene", "train", drawings.truth())
COMPOSED = synth(1000, recipe="training")


@given(st.integers(0, 999))
def test_an_examples_targets_fit_its_inputs(index):
    examples = InkExamples({"tree": 0}, batch=8, augment=True)
    example = examples.make(COMPOSED[index], np.random.default_rng(index))
    places, points, owners = example["places"], example["points"], example["owners"]
    assert len(set(places)) == len(places) == len(example["patches"])
    assert (len(places) + 1) % 128 == 0 or len(places) == GRID**2
    assert not example["patches"][example["inked"] :].any()
    assert np.array_equal(places[example["around"][:, OWN_PATCH]], points[:, 1] // PATCH * GRID + points[:, 0] // PATCH)
    trees = [found.id for found in COMPOSED[index].truth if found.category == "tree"]
    assert np.array_equal(example["classes"] == 0, np.isin(owners, trees))
    own = points[owners == owners[0]]
    box = predicted_boxes(points.astype(np.float32), example["reach"])[0]
    assert box == pytest.approx([*own.min(axis=0), *own.max(axis=0)], abs=1.1)


def test_some_scenes_are_in_marker():
    examples, scene = InkExamples({}, batch=1, augment=True), SCENE.fitted(FRAME)
    ink = [examples.make(scene, np.random.default_rng(seed))["patches"].sum() for seed in range(60)]
    assert 0 < np.mean(ink > 2 * np.median(ink)) < 0.25


def test_the_shipped_network_scores_well_on_the_true_targets_and_badly_on_shuffled_ones():
    network, info = load_network(SHIPPED_MODEL)
    places = {name: index for index, name in enumerate(info.categories)}
    (batch,) = fixed_batches([SCENE], InkExamples(places, batch=1, augment=False))
    shuffled = batch | {name: batch[name].roll(1, 1) for name in ("owners", "classes", "reach")}
    with torch.no_grad():
        right, wrong = (InkLoss(network, info)(each).parts for each in (batch, shuffled))
    assert all(right[name] < wrong[name] / 2 for name in right)


def test_training_from_the_shipped_model_adds_a_category_and_keeps_the_rest(tmp_path):
    names = {found.id: Naming(found.category.replace("cloud", "zeppelin")) for found in SCENE.truth}
    scene = Sample("scene", "train", Segmentation(SCENE.truth.sketch, SCENE.truth.instances, names))
    write_dataset(Dataset([Entry("train", lambda: scene)]), tmp_path / "data", workers=1)
    assert not train(tmp_path / "run", tmp_path / "data", steps=2, batch=1, pause_after=1e-9).finished
    run = train(tmp_path / "run", tmp_path / "data", steps=2, batch=1)
    segmenter = Segmenter(run.model)
    assert segmenter.categories == (*Segmenter().categories, "zeppelin")
    assert {"house", "people", "sun", "tree"} <= set(drawings.names(segmenter.segment(~drawings.INK)))
    assert run.record["result"]["turn_head"]["kept"] == "unchanged"
    assert run.record["result"]["export_agreement"] > 0.98


def test_frozen_layers_stay_and_a_mean_of_runs_lies_between_them(tmp_path, monkeypatch):
    options = {"vignettes": 1, "frozen": 11, "batch": 1, "learning_rate": 0.01, "validation_scenes": 0}
    train(tmp_path / "run", steps=9, pause_after=1e-9, **options)
    before, after = (trained_network(path)[0].state_dict() for path in (SHIPPED_MODEL, tmp_path / "run"))
    changed = {name for name in before if not torch.equal(before[name], after[name])}
    assert {name.split(".")[1] for name in changed if name.startswith("blocks")} == {"11"}
    assert "category.weight" in changed and not changed & {"position", "summary", "patch.weight"}

    exported = []
    monkeypatch.setattr(average, "export", lambda network, info, out: exported.append(network))
    average.average([SHIPPED_MODEL, tmp_path / "run"], tmp_path / "mean.onnx")
    assert torch.allclose(exported[0].category.bias, (before["category.bias"] + after["category.bias"]) / 2)


@pytest.mark.parametrize(("signal", "kept"), [(3, "refitted"), (0, "always upright")])
def test_the_turn_head_is_refitted_or_else_made_harmless(monkeypatch, signal, kept):
    torch.manual_seed(0)
    answers = torch.randint(4, (500,))
    tokens = torch.randn(500, 2, WIDTH) + signal * torch.eye(WIDTH)[answers][:, None] * 3
    monkeypatch.setattr(orientation, "_trunk_samples", lambda *arguments: (tokens, answers))
    network = torch.nn.ModuleDict({"turn": orientation.TurnHead()})
    assert orientation.refit_turn_head(network, [], 500).kept == kept
    assert (network.turn(tokens).argmax(1) == (answers if signal else 0)).float().mean() > 0.95


def test_the_trunk_made_from_dinov2_computes_what_dinov2_does(tmp_path):
    transformers = pytest.importorskip("transformers", reason="needs the search extra")
    side = 4 * PATCH
    shape = {"hidden_size": WIDTH, "num_attention_heads": 6, "patch_size": PATCH, "image_size": FRAME}
    theirs, ours = transformers.Dinov2Model(transformers.Dinov2Config(**shape)).eval(), InkNet(1)
    theirs.save_pretrained(tmp_path)  # under the published names
    trunk = trunk_of_dinov2(load_file(tmp_path / "model.safetensors"))
    assert not ours.load_state_dict(trunk, strict=False).unexpected_keys
    ink = torch.zeros(FRAME, FRAME)
    ink[:PATCH, :side] = torch.rand(PATCH, side)
    mean, spread = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    with torch.no_grad():
        # Only the summary and the four inked patches go through the layers.
        tokens = theirs.embeddings(((1 - ink - mean) / spread)[None])[:, :5]
        expected = theirs.layernorm(theirs.encoder(tokens).last_hidden_state)[:, 1:]
        patches = ink[:PATCH, :side].reshape(PATCH, 4, PATCH).transpose(0, 1).reshape(1, 4, -1)
        nowhere = torch.zeros(1, 1, 9, dtype=torch.long)
        assert torch.allclose(ours(patches, torch.arange(4)[None], nowhere, nowhere[..., 0]).trunk, expected, atol=1e-3)
