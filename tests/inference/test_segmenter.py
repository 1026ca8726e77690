import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import sketchyscene
from sketchyscene import Segmenter, segment
from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.errors import InputError
from sketchyscene.inference import segmenter as pipeline
from sketchyscene.inference.model import SHIPPED_MODEL, Model
from tests.drawings import INK, OBJECTS, STROKES, names, picture, truth
from tests.photographs import photograph

NAMES = sorted(OBJECTS)


@pytest.fixture
def passes(monkeypatch):
    """One entry for each pass of the network."""
    calls, run = [], Model.__call__
    monkeypatch.setattr(Model, "__call__", lambda model, tokens: calls.append(tokens) or run(model, tokens))
    return calls


def test_finds_names_and_masks_every_object_in_one_pass(passes):
    result = segment(picture())
    assert names(result) == NAMES and len(passes) == 1
    assert np.array_equal(result.instances > 0, result.sketch.ink)
    for expected in truth():
        (found,) = (found for found in result if found.category == expected.category)
        assert (found.mask & expected.mask).sum() / (found.mask | expected.mask).sum() > 0.9
        scores = [found.score, *(guess.score for guess in found.alternatives)]
        assert scores == sorted(scores, reverse=True) and sum(scores) <= 1 and not found.unsure


def test_says_which_strokes_make_each_object():
    owners = [name for name, strokes in OBJECTS.items() for _ in strokes]
    said = {stroke: found.category for found in segment(STROKES) for stroke in found.strokes}
    assert [said[stroke] for stroke in range(len(STROKES))] == owners


@pytest.mark.parametrize("shade", [0, 255])
def test_a_blank_page_has_no_objects_and_costs_no_pass(shade, passes):
    assert len(segment(np.full((500, 500), shade, np.uint8))) == 0 and not passes


def test_a_lone_dot_is_an_object_but_an_unsure_one():
    page = np.full((400, 400), 255, np.uint8)
    page[200:203, 200:203] = 0
    assert [found.unsure for found in segment(page)] == [True]


def test_far_specks_do_not_shrink_the_drawing_and_still_have_an_owner():
    ink = np.pad(INK, 900)
    ink[5:9, 5:9] = ink[-9:-5, -9:-5] = True
    result = segment(ink)
    assert names(result) == NAMES
    assert (result[-1].area, result[-1].unsure) == (32, True)


@pytest.mark.parametrize(("inset", "width"), [(0, 2), (12, 3), (10, 14)])
def test_a_frame_is_an_object_apart(inset, width):
    frame = cv2.rectangle(np.zeros((680, 880), np.uint8), (inset, inset), (879 - inset, 679 - inset), 1, width) > 0
    result = segment(np.pad(INK, 40) | frame)
    assert names(result) == NAMES
    assert np.array_equal(result[-1].mask, frame)


def test_marker_lines():
    assert names(segment(truth(pen=12).sketch)) == NAMES


def test_solid_shapes():
    solid = INK.view(np.uint8).copy()
    for inside in ((650, 345), (680, 110), (330, 100), (185, 310)):
        cv2.floodFill(solid, None, inside, 1)
    result = segment(solid > 0)
    assert names(result) == NAMES and np.array_equal(result.instances > 0, solid > 0)


@given(arrays(np.bool_, array_shapes(min_dims=2, max_dims=2, max_side=6)), st.sampled_from([1, 7, 150]))
def test_every_ink_pixel_of_any_page_gets_an_owner(blocks, size):
    ink = blocks.repeat(size, axis=0).repeat(size, axis=1)
    assert np.array_equal(segment(sketchyscene.Sketch(ink)).instances > 0, ink)


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_turned_page_is_read_upright_and_answered_as_it_lies(quarters):
    result = segment(np.rot90(INK, quarters))
    assert names(result) == NAMES
    assert np.array_equal(result.instances > 0, np.rot90(INK, quarters))
    assert np.array_equal(result.flattened().sketch.ink, INK)


@pytest.mark.parametrize(("rows", "columns"), [(1, 5), (3, 3)])
def test_a_panorama_and_a_crowded_page(rows, columns):
    found = names(segment(np.tile(INK, (rows, columns))))
    assert len(found) <= 1.1 * rows * columns * len(NAMES)
    assert sum(min(found.count(name), rows * columns) for name in NAMES) >= 0.85 * rows * columns * len(NAMES)


def test_a_phone_photo():
    result = segment(photograph(INK, seed=2, size=(3200, 2400))[0])
    assert (result.width, result.height) == (3200, 2400)
    assert names(result) == NAMES


def test_a_photograph_of_no_drawing_is_survived():
    random = np.random.default_rng(0)
    clouds = sum(cv2.resize(random.random((side, side, 3)), (640, 480)) / side**0.3 for side in (3, 12, 50, 200))
    result = segment(clouds)
    assert sum(found.area for found in result) == result.sketch.ink.sum()


def test_names_can_be_restricted():
    result = segment(INK, categories=["House", "tree", "person"])
    assert set(names(result)) == {"house", "tree", "people"}
    assert sum(found.unsure for found in result) == 2  # the sun and the cloud are none of these
    assert {guess.category for found in segment(INK, categories="paper") for guess in found.alternatives} <= set(
        PAPER_CATEGORIES
    )
    with pytest.raises(InputError, match="did you mean house"):
        segment(INK, categories=["huose"])


def test_threads_share_one_segmenter():
    segmenter, pages = Segmenter(threads=1), [INK, INK[:, ::-1], INK[200:], INK[:, 350:]] * 2
    with ThreadPoolExecutor(4) as pool:
        for page, result in zip(pages, pool.map(segmenter.segment, pages), strict=True):
            alone = segmenter.segment(page)
            assert np.array_equal(result.instances, alone.instances) and result.objects == alone.objects


def test_the_model_is_loaded_once():
    assert pipeline.shared_segmenter() is pipeline.shared_segmenter(SHIPPED_MODEL)


def test_the_shipped_model_is_small_and_carries_its_names_and_credits():
    info = Model(SHIPPED_MODEL).info
    assert SHIPPED_MODEL.stat().st_size <= 30_000_000
    assert info.categories[:46] == PAPER_CATEGORIES and "Quick, Draw!" in info.credits


def test_a_file_that_is_no_model_is_refused(tmp_path):
    (tmp_path / "model.onnx").write_bytes(b"not one")
    with pytest.raises(InputError, match="not an ONNX model"):
        Segmenter(tmp_path / "model.onnx")


def test_segmenting_loads_no_pytorch_and_turns_telemetry_off():
    program = "import os, sys, sketchyscene as s; s.segment([[[0, 0], [90, 90]]]); "
    program += "print('torch' in sys.modules, os.environ['ORT_DISABLE_TELEMETRY'])"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split() == [
        "False",
        "1",
    ]


def test_every_public_name_exists():
    assert all(getattr(sketchyscene, name) for name in sketchyscene.__all__)
