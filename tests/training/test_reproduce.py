import json

import cv2
import numpy as np
import pytest
from PIL import Image

from sketchyscene.core.errors import InputError
from sketchyscene.training.settings import Coco
from tests.training.examples import SIDE, TINY, options, tiny_dataset

torch = pytest.importorskip("torch", reason="needs the train extra")
pytest.importorskip("accelerate", reason="needs the train extra")

from sketchyscene.training.checkpoint import load_checkpoint  # noqa: E402
from sketchyscene.training.dense.coco import open_photos  # noqa: E402
from sketchyscene.training.train import train  # noqa: E402


@pytest.fixture
def coco(tmp_path):
    """A dark square as a polygon, and a crowd region as plain run lengths."""
    photo = np.full((96, 128, 3), 220, np.uint8)
    cv2.rectangle(photo, (20, 20), (80, 80), (160, 30, 30), -1)
    Image.fromarray(photo).save(tmp_path / "one.jpg")
    shapes = {90: [[18, 18, 83, 18, 83, 83, 18, 83]], 7: {"size": [96, 128], "counts": [96 * 120, 96 * 8]}}
    document = {
        "images": [{"id": 5, "file_name": "one.jpg"}],
        "categories": [{"id": 7, "name": "crowd"}, {"id": 90, "name": "box"}],
        "annotations": [{"image_id": 5, "category_id": id, "segmentation": shape} for id, shape in shapes.items()],
    }
    (tmp_path / "instances.json").write_text(json.dumps(document))
    return tmp_path / "instances.json", tmp_path


def test_the_three_forms_of_coco(coco):
    (photo, regions), (edges, same_regions), (same_edges, on_edges) = (
        open_photos(Coco(*coco, form), 0).draw(0).fitted(SIDE) for form in ("photos", "edges", "edge-masks")
    )
    assert (photo.shape, edges.shape) == ((3, SIDE, SIDE), (1, SIDE, SIDE))
    assert (regions[25, 25], regions[25, 62], regions[2, 2]) == (2, 1, 0)
    assert np.array_equal(regions, same_regions)
    assert np.array_equal(edges, same_edges)
    assert np.array_equal(on_edges, regions * (edges[0] == 0))
    assert 0 < np.count_nonzero(on_edges) < np.count_nonzero(regions) / 2


def test_a_missing_photograph_is_found_before_training(coco):
    (coco[1] / "one.jpg").unlink()
    with pytest.raises(InputError, match=r"one\.jpg is missing"):
        open_photos(Coco(*coco, "photos"), 0)


def test_pretraining_hands_on_its_backbone_but_not_its_classes(coco, tmp_path):
    train(tmp_path / "first", coco=Coco(*coco, "edges"), steps=1, **TINY)
    settings = TINY | {"start": tmp_path / "first", "learning_rate": 1e-9, "seed": 1, "validation_scenes": 0}
    train(tmp_path / "second", steps=9, pause_after=1e-9, **settings)
    first, second = (load_checkpoint(tmp_path / name).weights for name in ("first", "second"))
    assert torch.allclose(first["backbone.conv1.0.weight"], second["backbone.conv1.0.weight"], atol=1e-6)
    assert (len(first["classifier.0.bias"]), len(second["classifier.0.bias"])) == (3, 47)


def test_a_backbone_that_a_late_row_needs_is_checked_before_any_training(command, tmp_path):
    done = command("reproduce", tmp_path, "-o", tmp_path / "out", "--resnet", "resnet7")
    assert "no model 'resnet7'" in done.err
    assert not (tmp_path / "out").exists()


def test_a_table_is_printed_beside_the_papers_and_not_run_twice(command, tmp_path):
    dataset, out = tiny_dataset(tmp_path / "data"), tmp_path / "out"
    arguments = ["reproduce", dataset, "-o", out, "--no-imagenet", *options(table=2, size=SIDE, resnet="test_resnet")]
    done = command(*arguments, "--steps", 12)
    assert "Not comparable" in done.out
    assert "(95.38)" in done.out
    assert "not run" not in done.out
    assert "not run (83.38)" in (out / "tables.md").read_text()

    again = command(*arguments, "--steps", 12, "--json")
    assert "loss" not in again.err
    assert "Scoring" not in again.err
    figures = json.loads(again.out)["figures"]
    assert figures["deeplab-v2-background, paper scored"]["test"]["ovacc"] > 80  # most pixels are paper
    assert "begun with steps 12" in command(*arguments, "--steps", 13).err
