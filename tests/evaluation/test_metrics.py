import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.segmentation import Naming, Segmentation
from sketchyscene.core.sketch import Sketch
from sketchyscene.datasets.sample import Sample
from sketchyscene.evaluation.compare import Vocabulary, compare
from sketchyscene.evaluation.metrics import Tally, scene_ap
from sketchyscene.evaluation.predictions import Claim, Prediction

NAMES = PAPER_CATEGORIES[:6]
seeds = st.integers(0, 10_000)


def strip(*objects):
    """A scene one pixel high and all ink, from each object's name and length."""
    instances = np.repeat(np.arange(1, len(objects) + 1), [length for _, length in objects])[None]
    namings = {id: Naming(name) for id, (name, _) in enumerate(objects, 1)}
    return Sample("strip", "test", Segmentation(Sketch(instances > 0), instances, namings))


def claim(name, score, start, stop):
    return Claim(name, score, np.arange(start, stop))


def random_scenes(seed, count=5):
    """With claims that are shifted, misnamed, doubled or missing."""
    random, scenes = np.random.default_rng(seed), []
    for _ in range(count):
        sample = strip(*((NAMES[random.integers(5)], random.integers(20, 60)) for _ in range(random.integers(1, 7))))
        claims = []
        for found in sample.truth:
            for _ in range(random.choice([0, 1, 1, 1, 2])):
                start, stop = np.clip(random.integers(-8, 9, 2) + found.box[::2], 0, sample.truth.width)
                name = found.category if random.random() < 0.75 else NAMES[random.integers(1, 6)]
                claims.append(claim(name, random.random(), start, stop))
        scenes.append((sample, Prediction(claims)))
    return scenes


def tally(scenes, vocabulary=None):
    return Tally([compare(*scene, vocabulary or Vocabulary()) for scene in scenes], PAPER_CATEGORIES)


@given(seeds)
def test_the_semantic_figures_are_scikit_learns(seed):
    metrics = pytest.importorskip("sklearn.metrics", reason="needs scikit-learn")
    scenes, true, said = random_scenes(seed), [], []
    for sample, prediction in scenes:
        painted = np.zeros(sample.truth.width, int)
        for each in sorted(prediction.claims, key=lambda each: each.score):
            painted[each.ink] = NAMES.index(each.category) + 1
        true += sample.classes[0].tolist()
        said += painted.tolist()
    figures, present, either = tally(scenes).figures(), sorted(set(true)), sorted({*true, *said} - {0})
    assert figures["ovacc"] == pytest.approx(metrics.accuracy_score(true, said))
    assert figures["meanacc"] == pytest.approx(metrics.recall_score(true, said, labels=present, average="macro"))
    for name, labels, average in (
        ("miou", either, "macro"),
        ("fwiou", either, "weighted"),
        ("miou_true_classes", present, "macro"),
        ("miou_absent_zero", range(1, 47), "macro"),
    ):
        theirs = metrics.jaccard_score(true, said, labels=list(labels), average=average, zero_division=0)
        assert figures[name] == pytest.approx(theirs)


@given(seeds)
def test_coco_ap_is_pycocotools(seed):
    def record(image, name, ink, width):
        mask = np.zeros((1, width), np.uint8, "F")
        mask[0, ink] = 1
        return {"image_id": image, "category_id": NAMES.index(name), "segmentation": coco_mask.encode(mask)}

    scenes, images, truths, finds = random_scenes(seed, 8), [], [], []
    for image, (sample, prediction) in enumerate(scenes):
        width = sample.truth.width
        images.append({"id": image, "width": width, "height": 1})
        truths += [record(image, found.category, found.mask[0], width) for found in sample.truth]
        finds += [record(image, each.category, each.ink, width) | {"score": each.score} for each in prediction.claims]
    truth = COCO()
    truth.dataset = {
        "info": {},
        "images": images,
        "categories": [{"id": id} for id in range(len(NAMES))],
        "annotations": [each | {"id": id, "iscrowd": 0, "area": 1} for id, each in enumerate(truths, 1)],
    }
    truth.createIndex()
    theirs = COCOeval(truth, truth.loadRes(finds), "segm")
    theirs.evaluate()
    theirs.accumulate()
    theirs.summarize()
    figures = tally(scenes).figures()
    assert [figures[name] for name in ("coco_ap", "coco_ap50", "coco_ap75")] == pytest.approx(theirs.stats[:3])


def test_the_authors_ap_pools_the_classes_of_a_scene_and_averages_over_scenes():
    sample = strip(("cat", 100), ("dog", 100))
    claims = [claim("cat", 0.9, 0, 100), claim("cat", 0.8, 0, 99), claim("dog", 0.7, 100, 172)]
    # A hit, a double, and a hit at an IoU of 0.72.
    assert scene_ap(compare(sample, Prediction(claims), Vocabulary())) == pytest.approx([5 / 6] * 5 + [1 / 2] * 5)
    assert tally([(sample, Prediction(claims)), (strip(("cat", 9)), Prediction([]))]).figures()["ap"] == pytest.approx(
        1 / 3
    )


def test_panoptic_quality_of_a_worked_example():
    sample = strip(("cat", 100), ("cat", 100), ("dog", 100))
    claims = [claim("cat", 1, 0, 80), claim("cat", 1, 100, 150), claim("pig", 1, 200, 300)]
    figures = tally([(sample, Prediction(claims))]).figures()
    # An IoU of exactly a half is no match, so the cats have one match, one miss and one false find.
    assert (figures["pq"], figures["sq"], figures["rq"]) == pytest.approx((0.4 / 3, 0.8 / 3, 0.5 / 3))
    assert (figures["grouping_pq"], figures["found_named"]) == pytest.approx((1.8 / 3, 1 / 3))


def test_objects_that_the_model_has_no_name_for_count_only_for_grouping():
    scene = strip(("cat", 50), ("gryphon", 50)), Prediction([claim("dog", 1, 50, 90), claim("cat", 0.5, 0, 50)])
    figures = tally([scene], Vocabulary(paper=False, scored=frozenset({"cat", "dog"}))).figures()
    assert [figures[name] for name in ("ovacc", "miou", "ap", "coco_ap", "pq", "found_named")] == [1] * 6
    assert figures["grouping_pq"] == pytest.approx(0.9)


@given(seeds)
def test_a_resampling_scores_as_the_repeated_scenes_would(seed):
    scenes, repeats = random_scenes(seed), [2, 0, 1, 3, 0]
    weighted = tally(scenes)._figures(np.array([repeats], float))
    repeated = tally([scene for scene, count in zip(scenes, repeats, strict=True) for _ in range(count)]).figures()
    assert {name: value[0] for name, value in weighted.items()} == pytest.approx(repeated, nan_ok=True)


def test_intervals_hold_the_figure_and_narrow_with_more_scenes():
    few, many = tally(random_scenes(0, 10)), tally(random_scenes(0, 160))
    wide, narrow = few.intervals(seed=0), many.intervals(seed=0)
    assert wide == few.intervals(seed=0) != few.intervals(seed=1)
    for name in ("ovacc", "miou", "ap", "coco_ap", "pq"):
        assert narrow[name][0] < many.figures()[name] < narrow[name][1]
        assert np.ptp(narrow[name]) < np.ptp(wide[name]) / 2
