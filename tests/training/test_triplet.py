import json
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")
pytest.importorskip("timm", reason="needs the train extra")

from sketchyscene.core.errors import InputError, SketchySceneError  # noqa: E402
from sketchyscene.core.scene import Scene  # noqa: E402
from sketchyscene.datasets.sample import Dataset, Entry, Sample  # noqa: E402
from sketchyscene.evaluation.retrieval import evaluate_pairs  # noqa: E402
from sketchyscene.retrieval.index import index  # noqa: E402
from sketchyscene.retrieval.search import Index, search  # noqa: E402
from sketchyscene.retrieval.triplet import Design, TripletNetwork  # noqa: E402
from sketchyscene.training.triplet.data import Pairs, Selection  # noqa: E402
from sketchyscene.training.triplet.losses import MARGIN, category_loss, triplet_loss  # noqa: E402
from sketchyscene.training.triplet.pairs import list_examples, semantic_iou  # noqa: E402
from sketchyscene.training.triplet.train import train_triplet  # noqa: E402
from tests.disks import full_disk  # noqa: E402
from tests.retrieval.examples import write_pairs  # noqa: E402
from tests.scene_examples import put, square  # noqa: E402

TINY = {"backbone": "test_resnet", "pretrained": False, "size": 64}


def labelled_pairs(folder, count, **photos):
    discs = {str(number): ["ball"] for number in range(count)}
    labels = {"version": 1, "sketches": discs, "photos": discs | photos}
    (write_pairs(folder, count) / "labels.json").write_text(json.dumps(labels))
    return folder


def chosen(source):
    readers = list_examples(source)
    return Pairs(readers, 32, 0.5)


def test_semantic_iou():
    assert semantic_iou(frozenset("abc"), frozenset("bcd")) == 0.5
    assert semantic_iou(frozenset(), frozenset()) == 0


def test_pairs_are_chosen_by_a_labels_file(tmp_path):
    labels = {
        "sketches": dict.fromkeys("0123", ("people", "sofa")),
        "photos": {"0": ["Person", "couch", "cat"], "1": ["people"], "2": []},
    }
    (write_pairs(tmp_path, 4) / "labels.json").write_text(json.dumps(labels), "utf-8-sig")
    pairs = chosen(tmp_path)
    assert pairs.selection == Selection(found=4, passed=1, unlabelled=1)
    assert pairs.categories == ("cat", "people", "sofa")
    np.testing.assert_equal(pairs.batch([0, 1]).targets.numpy(), [[0, 1, 1], [0, 1, 1], [1, 1, 1], [np.nan] * 3])


def test_pairs_are_chosen_by_alignment_marks(tmp_path, monkeypatch):
    picture = (write_pairs(tmp_path / "pairs", 1) / "photos" / "0.png").read_bytes()
    items = [put(id, square(), 25 * id, 5, name) for id, name in enumerate(("cat", "dog", "sun"), 1)]
    scenes = [Scene(120, 40, tuple(replace(item, aligned=item.id <= n) for item in items)) for n in (0, 1, 2, 3)]
    references = picture, picture, picture, None
    entries = [
        Entry("train", partial(Sample.of_scene, s, "", "train", r)) for s, r in zip(scenes, references, strict=True)
    ]
    monkeypatch.setattr("sketchyscene.training.triplet.pairs.open_dataset", lambda *_: Dataset(entries))
    pairs = chosen(tmp_path)
    assert pairs.selection == Selection(found=3, passed=1, unlabelled=0)
    assert pairs.batch([0]).targets.tolist() == [[1, 1, 1], [1, 1, 0]]


def test_triplet_loss():
    apart, alike, different = torch.eye(3), torch.ones(3, 1), torch.arange(3)
    assert triplet_loss(apart, apart, different) == 0
    assert triplet_loss(alike, alike, different) == pytest.approx(MARGIN)
    assert triplet_loss(alike, alike, torch.zeros(3)) == 0, "a sketch's own picture is never its negative"


def test_category_loss_passes_over_what_is_unknown():
    targets = torch.tensor([[1.0, 0], [torch.nan, torch.nan]])
    assert category_loss(torch.tensor([[0.0, 0], [9, -9]]), targets) == pytest.approx(np.log(2))
    assert category_loss(torch.zeros(2, 0), torch.zeros(2, 0)) == 0


@pytest.mark.parametrize(("backbone", "side"), [("inception_v3", 75), ("test_vit", 64)])
def test_a_network_survives_its_file(tmp_path, backbone, side):
    network = TripletNetwork(Design(backbone=backbone, side=side, categories=("cat", "dog"))).eval()
    network.save(tmp_path / "model.safetensors")
    pixels = torch.randint(256, (2, side, side, 3), dtype=torch.uint8)
    embeddings, logits = TripletNetwork.load(tmp_path / "model.safetensors")(pixels)
    assert (embeddings.shape, logits.shape) == ((2, 256), (2, 2))
    assert torch.equal(embeddings, network(pixels)[0])


def test_it_learns_and_plugs_into_an_index(tmp_path):
    pairs, model = labelled_pairs(tmp_path / "pairs", 80), tmp_path / "model.safetensors"
    training = train_triplet(pairs, model, epochs=12, learning_rate=3e-3, **TINY)
    first, last = training.epochs[1], training.epochs[-1]
    assert last.category_loss < first.category_loss
    opened = Index(index(pairs / "photos", tmp_path / "index", encoder=model))
    assert evaluate_pairs(pairs, opened).acc10 > 50  # chance is 12.5

    moved, sketch = model.rename(tmp_path / "moved.safetensors"), pairs / "sketches" / "0.png"
    with pytest.raises(InputError, match="is gone"):
        search(sketch, opened.folder)
    assert index(pairs / "photos", opened.folder, encoder=moved).unchanged == 80
    with pytest.raises(InputError, match="no words"):
        search(sketch, opened.folder, words="at night")


def test_an_interrupted_run_ends_as_a_whole_one_does(tmp_path):
    train = partial(train_triplet, labelled_pairs(tmp_path / "pairs", 12), epochs=3, batch=4, **TINY)
    whole, model = train(tmp_path / "whole.safetensors"), tmp_path / "model.safetensors"

    def interrupt(line):
        if line.startswith("epoch 2"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(model, report=interrupt)
    with pytest.raises(InputError, match="exists already"):
        train(model, seed=1)
    said = []
    assert train(model, report=said.append) == whole
    assert "Going on after epoch 1" in said
    assert model.read_bytes() == (tmp_path / "whole.safetensors").read_bytes()
    assert not list(tmp_path.glob("*.checkpoint"))


@pytest.mark.parametrize(("room", "error"), [(100_000, SketchySceneError), (500_000, OSError)])
def test_a_full_disk_leaves_the_earlier_model(tmp_path, room, error):
    pairs, model = labelled_pairs(tmp_path / "pairs", 9), tmp_path / "model.safetensors"
    model.write_text("earlier")
    with pytest.raises(error, match="too large"), full_disk(room):
        train_triplet(pairs, model, force=True, **TINY)
    assert sorted(tmp_path.iterdir()) == [model, pairs] and model.read_text() == "earlier"


def test_the_command_trains_and_refuses_clearly(command, tmp_path):
    pairs, model = labelled_pairs(tmp_path / "pairs", 9, **{"0": ["cat"]}), tmp_path / "model.safetensors"
    train = partial(command, "train", "triplet", pairs, "-o", model, "--no-pretrained", "--size", 64, "--epochs", 1)
    assert "timm has no model" in train("--backbone", "nonesuch").err
    assert "lower --min-iou" in train("--backbone", "test_resnet", "--min-iou", 1).err
    done = train("--backbone", "test_resnet")
    assert done.status == 0
    assert "8 of 9 pairs have a semantic IoU above 0.5" in done.err
    assert "--force" in train().err
    model.write_bytes(model.read_bytes()[:500])
    assert "damaged" in command("index", pairs / "photos", "-o", tmp_path / "index", "--encoder", model).err
