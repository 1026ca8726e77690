from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given

from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.drawing import Bitmap, Strokes
from sketchyscene.core.scene import Scene
from sketchyscene.core.transform import Affine, Warp
from sketchyscene.rendering.place import place
from sketchyscene.rendering.render import render
from tests.scene_examples import put, scenes, square, square_strokes


@given(scenes())
def test_labels_cover_exactly_the_ink_that_nothing_hides(scene):
    result = render(scene)
    owners = np.zeros((scene.height, scene.width), int)
    for layer in result.layers:
        if layer.item.opaque:
            owners[layer.placed.box.slices][layer.placed.silhouette] = 0
        owners[result.unhidden_mask(layer.item.id)] = layer.item.id
    assert np.array_equal(result.instances, owners)
    assert np.array_equal(result.sketch.ink, owners > 0)
    assert np.array_equal(result.semantic_map() > 0, owners > 0)


def test_nearer_objects_hide_farther_ones():
    result = render(Scene(40, 40, (put(5, square()), put(2, square(), 10, 10, "dog"))))
    assert result.instances[15, 19] == 0
    assert result.unhidden_mask(5)[15, 19]
    assert [(layer.item.id, layer.hidden) for layer in result.layers] == [(5, 0.25), (2, 0)]
    assert result.semantic_map()[10, 10] == PAPER_CATEGORIES.index("dog") + 1


def test_a_wholly_hidden_item_is_a_layer_but_no_object():
    result = render(Scene(40, 40, (put(1, square(6), 7, 7), put(2, square()))))
    assert [found.id for found in result] == [2]
    assert result.layers[0].hidden == 1


def test_items_that_hide_nothing_give_back_their_ink_exactly():
    rng = np.random.default_rng(0)
    owners = rng.integers(0, 4, (30, 40))
    items = tuple(put(id, Bitmap(owners == id, np.ones((30, 40), bool)), -3, 5, opaque=False) for id in (1, 2, 3))
    assert np.array_equal(render(Scene(37, 35, items)).instances[5:], owners[:, 3:])


def test_mirroring_is_exact():
    ink = np.random.default_rng(0).random((9, 14)) < 0.4
    item = replace(put(1, Bitmap(ink, ink)), transform=Affine().scaled(-1, 1, about=(7, 0)))
    assert np.array_equal(render(Scene(14, 9, (item,))).sketch.ink, ink[:, ::-1])


@pytest.mark.parametrize("drawing", [square(40), square_strokes(40)])
@pytest.mark.parametrize("scale", [0.5, 4])
@pytest.mark.parametrize("width", [1, 2, 3, 6])
def test_an_even_line_width_holds_at_any_scale(drawing, scale, width):
    ink = place(replace(put(1, drawing, line_width=width), transform=Affine().scaled(scale))).ink
    assert ink[len(ink) // 2].sum() == 2 * width


def test_a_shrunk_bitmap_keeps_its_lines_whole():
    ink = place(replace(put(1, square(200)), transform=Affine().scaled(0.25).rotated(20))).ink
    assert cv2.connectedComponents(ink.astype(np.uint8))[0] == 2


@pytest.mark.parametrize("drawing", [square(60), square_strokes(60)])
def test_a_warp_bends_straight_lines(drawing):
    offsets = np.zeros((2, 3, 2))
    offsets[0, 1] = (0, -0.5)
    ink = render(Scene(100, 100, (put(1, drawing, 20, 30, warp=Warp.of(offsets)),))).sketch.ink
    assert ink[:, 50].argmax() == pytest.approx(15, abs=1)
    assert ink[:, 21].argmax() == pytest.approx(29, abs=2)


def test_an_item_is_whole_without_a_page_and_cheap_when_mostly_off_it():
    assert place(put(1, square(), -5, -5)).box == (-5, -5, 15, 15)
    assert place(put(1, square(), 90, 90), (50, 50)).ink.size == 0
    for drawing in (square(), square_strokes()):
        giant = replace(put(1, drawing), transform=Affine().scaled(20_000))
        assert place(giant, (50, 50)).ink.shape == (50, 50)


def test_one_point_is_a_dot():
    assert place(put(1, Strokes(5, 5, (np.array([[2.0, 2]]),), pen=3))).ink.sum() >= 5
