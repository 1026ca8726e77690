from itertools import combinations

import numpy as np
import pytest

from sketchyscene.core.segmentation import Naming, Segmentation
from sketchyscene.core.sketch import Sketch
from sketchyscene.rendering.labels import place_labels
from sketchyscene.rendering.overlay import object_colours, overlay
from tests.drawings import truth


def grid_of_dots(count, size):
    instances = np.zeros(size, np.uint16)
    places = np.random.default_rng(0).choice(instances.size, count, replace=False)
    instances.ravel()[places] = np.arange(1, count + 1)
    return Segmentation(Sketch(instances > 0), instances, dict.fromkeys(range(count + 1), Naming("bicycle")))


def test_each_objects_ink_has_its_own_colour():
    result = truth()
    shown, colours = np.asarray(overlay(result)), object_colours(result)
    assert len(set(colours.values())) == len(result)
    for found in result:
        assert (shown[found.mask] == colours[found.id]).all(axis=1).mean() > 0.9


def test_labels_stay_on_the_picture_and_off_each_other():
    result = grid_of_dots(60, (700, 700))
    boxes = [label.box for label in place_labels(result.objects, result.instances, 1)]
    assert len(boxes) == 60
    assert all(box.grown(0, 700, 700) == box for box in boxes)
    assert not any(a.overlap(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize(
    ("count", "size", "shown"),
    [(0, (50, 50), (600, 600)), (1, (1, 1), (600, 600)), (3, (2, 9000), (1600, 1)), (700, (2400, 3200), (1600, 1200))],
)
def test_any_page_can_be_shown(count, size, shown):
    assert overlay(grid_of_dots(count, size)).size == shown
