"""Predictions reach the scene that they were made for."""

import json
import shutil
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np
import pytest
from PIL import Image

from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.datasets.read import open_dataset
from sketchyscene.datasets.sample import Dataset, Entry
from sketchyscene.datasets.write import write_dataset
from sketchyscene.evaluation.evaluate import evaluate
from sketchyscene.evaluation.report import write_report
from sketchyscene.formats.coco import coco_annotations
from sketchyscene.formats.result import write_result
from tests.datasets.damage import STORED, damaged_copies, example
from tests.disks import full_disk

DATA = STORED / "dataset-coco"


def as_results(path, sample, image_id, ids):
    path.write_text(json.dumps(coco_annotations(sample.truth, image_id, ids)))
    return path


def test_a_function_is_scored():
    assert evaluate(DATA, predictions=lambda sample: sample.truth).figures["pq"] == 100
    assert evaluate(DATA, predictions=lambda sample: np.full((40, 48), 29)).figures["ovacc"] == 50
    for wrong in (np.full((40, 48), -1), np.ones((40, 48)), np.ones((1, 40, 48), int), None):
        with pytest.raises(InputError):
            evaluate(DATA, predictions=lambda sample, wrong=wrong: wrong)


def test_coco_results_use_the_ids_of_a_coco_dataset(tmp_path):
    foreign = example("polygons", tmp_path)
    results = as_results(tmp_path / "a.json", open_dataset(foreign)[0], 7, {"house": 3})
    assert evaluate(foreign, predictions=results).figures["coco_ap"] == 100
    results = as_results(tmp_path / "b.json", open_dataset(DATA, "test")[0], 1, {"house": 29, "yéti": 47})
    assert evaluate(DATA, predictions=results, categories="all").figures["coco_ap"] == 100


def test_results_for_scenes_that_are_not_there_are_refused(tmp_path):
    path = as_results(tmp_path / "a.json", open_dataset(DATA, "test")[0], 1, {"house": 29, "yéti": 47})
    first, second = json.loads(path.read_text())
    path.write_text(json.dumps([first, second | {"image_id": 0}]))
    with pytest.raises(InputError, match="image id 0"):
        evaluate(DATA, predictions=path)


@pytest.mark.parametrize("format", ["sketchyscene", "coco"])
def test_scenes_whose_names_are_other_numbers_are_not_mixed_up(tmp_path, format):
    scenes = [replace(sample, name=name) for sample, name in zip(open_dataset(DATA), "21", strict=True)]
    write_dataset(Dataset([Entry("test", partial(replace, sample)) for sample in scenes]), tmp_path / "data", format)
    for number, sample in enumerate(scenes, 1):
        Image.fromarray(sample.classes).save(tmp_path / f"L0_sample{number}.png")
    assert evaluate(tmp_path / "data", predictions=tmp_path).figures["ovacc"] == 100
    assert evaluate(open_dataset(tmp_path / "data")[1:], predictions=tmp_path).figures["ovacc"] == 100
    if format == "coco":
        for number in "12":
            shutil.move(tmp_path / f"L0_sample{number}.png", tmp_path / f"{number}.png")
        with pytest.raises(InputError, match="both have a prediction"):
            evaluate(tmp_path / "data", predictions=tmp_path)


@pytest.mark.parametrize("name", ["folder", "results.json"])
def test_random_damage_to_predictions_is_named(tmp_path, name):
    (sample,), path, refused = open_dataset(DATA, "test"), tmp_path / name, 0
    if name == "folder":
        write_result(sample.truth, path / "1")[1].unlink()
    else:
        as_results(path, sample, 1, {"house": 29, "yéti": 47})
    for _ in damaged_copies(path, Random(0), rounds=60):
        try:
            assert 0 <= evaluate(DATA, predictions=path, categories="all").figures["ovacc"] <= 100
        except InputError as error:
            assert name in str(error)
            refused += 1
    assert refused


def test_too_many_names_are_refused(monkeypatch):
    monkeypatch.setattr("sketchyscene.evaluation.evaluate.MAX_CLASSES", 1)
    with pytest.raises(LimitError):
        evaluate(DATA, predictions=lambda sample: sample.truth, categories="all")


def test_a_full_disk_keeps_the_last_report(tmp_path):
    scores = evaluate(DATA, predictions=lambda sample: sample.truth)
    (tmp_path / "report.html").write_text("earlier")
    with full_disk(1_000), pytest.raises(OSError, match="too large"):
        write_report(scores, tmp_path / "report.html")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
