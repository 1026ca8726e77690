from dataclasses import replace

import numpy as np
import pytest

from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.scene import Scene
from sketchyscene.core.transform import Affine, Warp
from tests.scene_examples import put, square


def test_changes_make_new_scenes():
    scene = Scene(50, 50, (put(1, square()), put(7, square())))
    changed = scene.added(put(scene.next_id, square()), layer=0).removed(1).updated(put(7, square(), category="dog"))
    assert [(item.id, item.category) for item in changed] == [(8, "cat"), (7, "dog")]
    assert [(item.id, item.category) for item in scene] == [(1, "cat"), (7, "cat")]
    with pytest.raises(InputError, match="no item 3"):
        scene.removed(3)


@pytest.mark.parametrize(
    "change",
    [
        {"id": 0},
        {"category": ""},
        {"transform": Affine(a=0)},
        {"transform": Affine(e=float("nan"))},
        {"line_width": 0},
        {"colours": {"roof": 'red" onload="'}},
    ],
)
def test_bad_items_are_refused(change):
    with pytest.raises(InputError):
        replace(put(1, square()), **change)


def test_bad_scenes_are_refused():
    with pytest.raises(InputError, match="same id"):
        Scene(9, 9, (put(1, square()), put(1, square())))
    with pytest.raises(LimitError):
        Scene(30_000, 30_000)


def test_transforms_apply_in_the_order_written():
    transform = Affine().scaled(2).rotated(90, about=(2, 0)).moved(10, 0)
    assert transform.point(2, 0) == pytest.approx((12, 2))
    assert transform.apply(np.array([[2.0, 0]]))[0] == pytest.approx((transform.matrix @ (2, 0, 1))[:2])


def test_a_warp_is_a_bezier_patch():
    offsets = np.zeros((3, 3, 2))
    offsets[1, 1], offsets[0, 2] = (0.4, 0), (0, -0.16)
    moved = Warp.of(offsets).apply(np.array([[0.0, 0], [100, 0], [50, 25]]), 100, 50)
    assert moved == pytest.approx(np.array([[0, 0], [100, -8], [60, 24.5]]))
    with pytest.raises(InputError):
        Warp((((0, 0),),))
