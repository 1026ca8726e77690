import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.segmentation import Naming, Segmentation
from sketchyscene.datasets.read import open_dataset
from sketchyscene.datasets.write import write_dataset
from sketchyscene.evaluation.evaluate import evaluate
from sketchyscene.formats.coco import coco_annotations
from sketchyscene.formats.result import write_result
from sketchyscene.synthesis.synth import synth
from tests import drawings

FOUR = ("ovacc", "meanacc", "miou", "fwiou")


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dataset")
    write_dataset(synth(9, seed=1), folder, templates=False, workers=1)
    return folder


def class_maps(dataset, folder, change=lambda classes: classes):
    for number, sample in enumerate(open_dataset(dataset, "test"), 1):
        Image.fromarray(change(sample.classes)).save(folder / f"L0_sample{number}.png")
    return folder


def test_the_command_needs_no_pytorch_and_agrees_with_the_files_that_segment_writes(command, dataset, tmp_path):
    arguments = ["-X", "importtime", "-m", "sketchyscene", "evaluate", dataset, "--split", "test", "--json"]
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)
    assert " torch\n" not in done.stderr
    scores = json.loads(done.stdout)
    assert all(40 < scores[name] <= 100 for name in FOUR)
    for grouping in ("by_class", "by_size", "by_occlusion", "by_crowding"):
        assert sum(group["objects"] for group in scores[grouping].values()) == scores["objects"]
    matrix = np.array(scores["confusion"]["pixels"])
    assert 100 * matrix.trace() / matrix.sum() == pytest.approx(scores["ovacc"], abs=0.01)

    command("segment", dataset / "test" / "DRAWING_GT", "-o", tmp_path, "--categories", "paper", "--workers", 1)
    saved = evaluate(dataset, predictions=tmp_path).figures
    assert [saved[name] for name in (*FOUR, "pq")] == pytest.approx([scores[name] for name in (*FOUR, "pq")], abs=0.5)


def test_class_maps_get_the_semantic_figures_and_what_they_say_of_paper_is_ignored(dataset, tmp_path):
    scores = evaluate(dataset, predictions=class_maps(dataset, tmp_path, lambda classes: classes.clip(1)))
    assert [scores.figures[name] for name in FOUR] == [100] * 4
    assert "pq" not in scores.figures


def test_the_truth_as_coco_results_is_perfect(dataset, tmp_path):
    ids = {name: id for id, name in enumerate(PAPER_CATEGORIES, 1)}
    scenes = enumerate(open_dataset(dataset, "test"), 1)
    results = [found for number, sample in scenes for found in coco_annotations(sample.truth, number, ids)]
    (tmp_path / "results.json").write_text(json.dumps(results))
    figures = evaluate(dataset, predictions=tmp_path / "results.json").figures
    assert {value for name, value in figures.items() if "absent" not in name} == {100}


def test_a_folder_of_pictures_and_truth_is_scored_and_its_names_stay_text_in_the_report(command, tmp_path):
    truth, odd = drawings.truth(), "<script>alert(1)</script>"
    renamed = {
        found.id: Naming({"people": "yoga", "cloud": odd}.get(found.category, found.category)) for found in truth
    }
    write_result(Segmentation(truth.sketch, truth.instances, renamed), tmp_path / "truth" / "a<b>")
    (tmp_path / "images").mkdir()
    drawings.picture().save(tmp_path / "images" / "a<b>.png")
    known = evaluate(tmp_path, categories="model").to_json()
    assert (known["objects_not_scored"], known["by_occlusion"]) == (1, {})
    assert known["by_class"]["people"]["found_named"] == 100

    done = command("evaluate", tmp_path, "--categories", "all", "--report", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "OVAcc" in done.out
    assert page.count("<img") == 3
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "<b>" not in page


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda classes: classes[:100], "its prediction is 750 x 100"),
        (lambda classes: classes + 100, "ids from 0 to 46"),
        (lambda classes: np.dstack([classes] * 3), "not colours"),
        (lambda classes: classes * 0, "predicts nothing"),
        (None, "no prediction for scene"),
    ],
)
def test_faulty_predictions_are_refused_by_name(command, dataset, tmp_path, change, complaint):
    done = command("evaluate", dataset, "--predictions", class_maps(dataset, tmp_path, change) if change else tmp_path)
    assert (done.status, done.out) == (1, "")
    assert complaint in done.err
