"""Drawings for the tests, made of plain shapes whose parts are at known pixels."""

import cv2
import numpy as np

from sketchyscene.apps.to_scene import to_scene
from sketchyscene.core.drawing import Bitmap
from sketchyscene.core.scene import Item, Scene
from sketchyscene.core.segmentation import Naming, Segmentation
from sketchyscene.core.sketch import Page, Sketch
from sketchyscene.core.transform import Affine
from sketchyscene.rendering.render import render

WIDTH, HEIGHT = 600, 400


def ring(x, y, across, down=None, start=0, stop=360):
    return cv2.ellipse2Poly((x, y), (across, down or across), 0, start, stop, 5).tolist()


def frame(x0, y0, x1, y1):
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]


SUN = [ring(540, 50, 28)]
TREE = [ring(60, 130, 45), [(50, 174), (50, 240)], [(70, 174), (70, 240)]]
HOUSE = [
    frame(150, 160, 280, 245),
    [(140, 160), (215, 100), (290, 160), (140, 160)],
    frame(165, 180, 192, 207),
    [(220, 245), (220, 195), (250, 195), (250, 245)],
]
CAR = [
    [(380, 295), (380, 270), (400, 240), (460, 240), (480, 270), (510, 272), (510, 295), (380, 295)],
    frame(410, 248, 450, 266),
    ring(408, 307, 12),
    ring(482, 307, 12),
]
# The car hides a stretch of the far side.
ROAD = [[(0, 280), (377, 280)], [(513, 280), (599, 280)], [(0, 330), (599, 330)]]
CHICKEN = [ring(130, 362, 24, 14), ring(157, 343, 9), [(124, 376), (124, 392)], [(137, 376), (137, 392)]]
STREET = {"sun": SUN, "tree": TREE, "house": HOUSE, "car": CAR, "road": ROAD, "chicken": CHICKEN}


def drawn(*objects, size=(WIDTH, HEIGHT)):
    """A Segmentation of (category or Naming, lines) pairs, with ids from 1."""
    instances = np.zeros(size[::-1], np.uint8)
    for number, (_, lines) in enumerate(objects, 1):
        cv2.polylines(instances, [np.array(line, np.int32) for line in lines], False, number, 2)
    namings = {n: Naming(name) if isinstance(name, str) else name for n, (name, _) in enumerate(objects, 1)}
    return Segmentation(Sketch(instances > 0), instances, namings)


def street():
    return to_scene(drawn(*STREET.items()))


def on_its_side(found):
    """The same drawing, scanned a quarter turn clockwise."""
    instances = np.ascontiguousarray(np.rot90(found.instances, -1))
    page = Page(np.eye(3), *instances.shape[::-1]).turned(1)
    return Segmentation(Sketch(instances > 0, page=page), instances, {one.id: one for one in found})


def blocks(*things, **fields):
    """A Scene of (category, x0, y0, x1, y1) rectangles, with ids from 1."""
    items = []
    for number, (category, x0, y0, x1, y1) in enumerate(things, 1):
        area = np.ones((y1 - y0, x1 - x0), bool)
        ink = area.copy()
        ink[2:-2, 2:-2] = False
        drawing = Bitmap(ink, area)
        items.append(Item(id=number, category=category, drawing=drawing, transform=Affine(e=x0, f=y0), **fields))
    return Scene(WIDTH, HEIGHT, tuple(items))


def crowd(count=200):
    names = ("tree", "cow", "people", "flower", "car")
    corners = [(5 + 29 * (k % 20), 5 + 39 * (k // 20)) for k in range(count)]
    return blocks(*((names[k % 5], x, y, x + 22, y + 30) for k, (x, y) in enumerate(corners)))


def the(scene, category):
    (item,) = (item for item in scene if item.category == category)
    return item


def ink(scene):
    return render(scene).sketch.ink


def area(scene, category):
    """An item's silhouette at the size of the page."""
    placed = render(scene).layers[scene.layer(the(scene, category).id)].placed
    mask = np.zeros((scene.height, scene.width), bool)
    mask[placed.box.slices] = placed.silhouette
    return mask
