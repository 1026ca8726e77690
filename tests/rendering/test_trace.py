import cv2
import numpy as np

from sketchyscene.rendering.place import place
from sketchyscene.rendering.trace import enclosed, filled, thinned, traced
from tests.scene_examples import put


def face():
    picture = np.zeros((120, 120), np.uint8)
    cv2.circle(picture, (60, 60), 50, 1, 3)
    cv2.line(picture, (10, 70), (110, 70), 1, 3)
    cv2.circle(picture, (45, 40), 9, 1, -1)
    return picture > 0


def test_thinning_keeps_the_loops_and_leaves_one_pixel():
    skeleton = thinned(face()).astype(np.uint8)
    assert cv2.connectedComponents(1 - skeleton, connectivity=4)[0] - 1 == 3
    assert not cv2.erode(skeleton, np.ones((2, 2), np.uint8)).any()


def test_tracing_gives_the_drawing_back():
    ink = face()
    placed = place(put(1, traced(filled(ink))), (120, 120))
    again = np.zeros_like(ink)
    again[placed.box.slices] = placed.ink
    assert (again & ink).sum() / (again | ink).sum() > 0.8
    assert again[40, 40:50].all()


def test_a_gap_in_an_outline_does_not_leak():
    ink = face()
    ink[:20, 57:63] = False
    assert enclosed(ink, gap=10)[30, 70]
    assert not enclosed(ink, gap=2)[30, 70]
