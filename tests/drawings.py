"""A small scene drawn by formula, and ways to compare results on it."""

from io import BytesIO

import cv2
import numpy as np
from PIL import Image

from sketchyscene.core.segmentation import Naming, Segmentation
from sketchyscene.core.sketch import Sketch
from sketchyscene.rendering.strokes import draw_strokes

WIDTH, HEIGHT = 800, 600


def loop(x, y, across, down, bumps=0, depth=0.0):
    angle = np.linspace(0, 2 * np.pi, 120)
    radius = 1 + depth * np.abs(np.sin(bumps * angle / 2))
    return np.c_[x + across * radius * np.cos(angle), y + down * radius * np.sin(angle)]


def path(*numbers):
    return np.reshape(numbers, (-1, 2)).astype(float)


OBJECTS = {
    "house": [
        path(70, 350, 70, 550, 300, 550, 300, 350),
        path(45, 350, 185, 225, 325, 350, 45, 350),
        path(110, 550, 110, 440, 170, 440, 170, 550),
        path(205, 400, 270, 400, 270, 465, 205, 465, 205, 400),
        path(237, 400, 237, 465),
        path(205, 432, 270, 432),
        path(245, 277, 245, 230, 275, 230, 275, 304),
    ],
    "sun": [loop(680, 110, 42, 42), *np.stack([loop(680, 110, 55, 55), loop(680, 110, 88, 88)], axis=1)[:-1:12]],
    "cloud": [loop(330, 100, 95, 34, bumps=8, depth=0.3)],
    "tree": [
        loop(650, 345, 72, 62, bumps=9, depth=0.2),
        path(630, 415, 626, 500, 612, 550, 690, 550, 674, 500, 670, 415),
    ],
    "people": [
        loop(450, 385, 24, 26),
        path(450, 411, 450, 490),
        path(408, 465, 450, 432, 492, 465),
        path(418, 552, 450, 490, 482, 552),
    ],
}
STROKES = [stroke for strokes in OBJECTS.values() for stroke in strokes]


def truth(pen=2):
    owner_of_stroke = np.repeat(np.arange(len(OBJECTS) + 1), [1, *map(len, OBJECTS.values())])
    instances = owner_of_stroke[draw_strokes(STROKES, WIDTH, HEIGHT, pen)]
    return Segmentation(Sketch(instances > 0), instances, {n: Naming(name) for n, name in enumerate(OBJECTS, 1)})


INK = truth().sketch.ink


def picture(pen=(0, 0, 0), paper=(255, 255, 255), ink=INK):
    """With the soft edges that a scan has."""
    share = cv2.GaussianBlur(ink.astype(np.float32), (0, 0), 0.6)[..., None]
    return Image.fromarray((share * pen + (1 - share) * np.asarray(paper)).round().astype(np.uint8))


def saved(image, kind="PNG", **options):
    buffer = BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def names(result):
    """Of the objects proper, without dust or a frame."""
    return sorted(found.category for found in result if found.score)


def assert_same_ink(found, expected=INK):
    assert found.shape == expected.shape
    near_found, near_expected = (cv2.dilate(ink.astype(np.uint8), np.ones((5, 5))) > 0 for ink in (found, expected))
    assert near_found[expected].mean() > 0.97
    assert np.count_nonzero(found & ~near_expected) < 0.03 * expected.sum()
