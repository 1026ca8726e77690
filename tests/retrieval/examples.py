"""Small pictures, and an encoder that needs no model."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from sketchyscene.components.library import default_library
from sketchyscene.core.geometry import Box
from sketchyscene.core.scene import Scene
from sketchyscene.formats.pictures import write_picture
from sketchyscene.rendering.render import render
from sketchyscene.retrieval import views
from sketchyscene.retrieval.encoder import EncoderRecord, unit

LEFT, RIGHT = Box(20, 60, 170, 220), Box(230, 60, 380, 220)


@cache
def drawing(left=None, right=None, seed=0):
    """Black on white, with an object on either side."""
    placed = [(name, box) for name, box in ((left, LEFT), (right, RIGHT)) if name]
    items = (default_library().pick(name, seed).item(id, box, line_width=2) for id, (name, box) in enumerate(placed, 1))
    return ~render(Scene(400, 260, tuple(items))).sketch.ink


def photo(seed):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (4, 4, 3), np.uint8)).resize((64, 48))


def write_photos(folder, count):
    for number in range(count):
        write_picture(folder / f"{number}.png", photo(number))
    return folder


def write_pairs(folder, count):
    """Two discs, in outline and in colour."""
    for number in range(count):
        random = np.random.default_rng(number)
        sketch, picture = Image.new("L", (64, 64), 255), Image.new("RGB", (64, 64), (90, 160, 220))
        for x, y, radius in random.integers((10, 10, 6), (54, 54, 14), (2, 3)).tolist():
            ImageDraw.Draw(sketch).circle((x, y), radius, outline=0, width=2)
            ImageDraw.Draw(picture).circle((x, y), radius, fill=(200, 40, 30))
        write_picture(folder / "sketches" / f"{number}.png", sketch)
        write_picture(folder / "photos" / f"{number}.png", picture)
    return folder


class PixelEncoder:
    """A picture's vector is its 4 x 4 thumbnail."""

    suffixes = views.PHOTO_SUFFIXES

    def __init__(self, fingerprint="1"):
        self.record = EncoderRecord(kind="photos", models="pixels", fingerprint=fingerprint, dimensions=48)
        self.encoded = 0

    def prepare(self, data):
        return views.square_picture(data, 4)[None]

    def encode(self, prepared):
        self.encoded += len(prepared)
        return unit(prepared.reshape(len(prepared), -1) - 128.0)

    def query(self, sketch, words):
        return self.encode(views.square_sketch(sketch.ink, 4)[None])[0]

    def vector(self, path):
        return unit(self.prepare(path.read_bytes()).ravel() - 128.0)
