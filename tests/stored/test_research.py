"""What release 0.1.0 stored of components, datasets, recipes and training runs. The files are never made again."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from sketchyscene.components.add import add_components
from sketchyscene.components.library import open_library
from sketchyscene.core.scene import Provenance
from sketchyscene.datasets.read import open_dataset
from sketchyscene.datasets.sample import Notes
from sketchyscene.datasets.survey import check_dataset
from sketchyscene.formats.pictures import open_picture
from sketchyscene.rendering.render import render
from sketchyscene.synthesis.recipe import Manner, Recipe, load_recipe
from sketchyscene.training.settings import Progress, Settings

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools.mask")


@pytest.fixture
def stored(tmp_path):
    def copy(name):
        source = Path(__file__).parent / "v1" / name
        return Path((shutil.copytree if source.is_dir() else shutil.copy)(source, tmp_path / name))

    return copy


def test_a_component_library(stored, tmp_path):
    folder = stored("library")
    library = open_library(folder, builtin=False)
    components = [component for name in library.categories for component in library.components(name)]
    assert [(each.id, each.split, each.source.style, each.drawing.digest) for each in components] == [
        ("pictures/house/c29859ccdbf45c01", "train", "clip art", "2eae4a2f6ff48ad87cc9b3f6"),
        ("pictures/house/59eabd042f8c84b8", "test", "clip art", "c185bd7f6a835f3c5d28f684"),
        ("doodles/tree/9a81fe7e222b5a17", "train", "doodle", "6b92f3c48bb13cb3868006e4"),
        ("doodles/tree/553a1edbfef772cd", "val", "doodle", "f710abb7a484b2f3a5452cc1"),
        ("doodles/tree/175ebef2fadcebc2", "test", "doodle", "ebf194c43eef3be68fc7df42"),
        ("doodles/yéti/c3bda17ed1aee9fd", "train", "doodle", "98f36c7b0b7afbe4dbd3079c"),
    ]
    assert {(source.credit, source.licence) for source in library.sources} == {("Class 2B", "CC0")}
    assert add_components(folder, [shutil.copytree(folder, tmp_path / "again")]).duplicates == 6


def ring(x, y):
    mask = np.zeros((40, 48), bool)
    mask[y : y + 21, x : x + 21] = True
    mask[y + 1 : y + 20, x + 1 : x + 20] = False
    return mask


@pytest.mark.parametrize("format", ["sketchyscene", "coco", "webdataset"])
def test_a_dataset(stored, format):
    folder = stored(f"dataset-{format}")
    first, second = open_dataset(folder)
    for sample, name, split, x, hidden in ((first, "first", "train", 14, 0.2875), (second, "second", "test", 26, 0)):
        instances = ring(4, 4) * 1
        instances[12:33, x : x + 21] = 0
        instances[ring(x, 12)] = 3
        assert (sample.name, sample.split) == (name, split)
        assert np.array_equal(sample["instances"], instances)
        assert np.array_equal(sample["classes"], np.array([0, 29, 0, 46])[instances])
        assert [found.category for found in sample.truth] == ["house", "yéti"]
        provenance = Provenance(f"own/house/{split}", "Class 2B", "CC0", split)
        assert sample.notes == {
            1: Notes(layer=0, hidden=hidden, aligned=True, provenance=provenance),
            3: Notes(layer=1, hidden=0),
        }
    assert np.array_equal(render(first.scene).instances, first["instances"])
    assert open_picture(first.reference).size == (8, 8)
    assert (second.scene, second.reference) == (None, None)
    assert check_dataset(folder) == []


def test_a_recipe(stored):
    manner = Manner(objects=(2, 2, 3), line_widths=(1,), roughness=0.5, styles={"generated": 1})
    expected = Recipe(size=64, names="all", themes={"farm": 3, "park": 1}, manners=(manner,))
    assert load_recipe(stored("recipe.json")) == expected


def test_a_training_run(stored):
    """The notes are a real run's. The weights are one layer's, to keep the file small."""
    torch = pytest.importorskip("torch", reason="needs the train extra")
    from sketchyscene.training.checkpoint import load_checkpoint

    run = stored("reproduction") / "deeplab-v2"
    checkpoint, record = load_checkpoint(run), json.loads((run / "run.json").read_text())
    network = torch.nn.Linear(2, 1)
    optimiser = torch.optim.AdamW(network.parameters())
    checkpoint.restore(network, optimiser)
    assert (network.weight.tolist(), network.bias.tolist()) == ([[1, 2]], [3])
    assert optimiser.state[network.weight]["exp_avg"][0].tolist() == pytest.approx([0.4, 0.5])

    tiny = {"backbone": "test_resnet", "start": "random", "size": 64, "steps": 2, "batch": 2}
    assert Settings(**checkpoint.notes["settings"]) == Settings.of("paper", dataset="tiny", **tiny)
    assert Progress(**checkpoint.notes["progress"]) == Progress(**record["progress"])
    assert (record["progress"]["step"], len(checkpoint.notes["network"]["categories"])) == (2, 46)


def test_a_reproduction(stored):
    pytest.importorskip("torch", reason="needs the train extra")
    from sketchyscene.training.reproduce import Scale, _earlier_results

    scale = Scale(steps=2, batch=2, size=64, resnet="test_resnet", imagenet=False)
    results = _earlier_results(stored("reproduction"), scale, {"val": 1, "test": 1})
    assert results.figures["deeplab-v2"]["test"] == {"ovacc": 9.97, "meanacc": 33.33, "miou": 3.32, "fwiou": 0.99}
    assert len(results.figures) == len(results.scored) == 3
