"""Small scenes for tests, and a strategy for arbitrary ones."""

import numpy as np
from hypothesis import strategies as st

from sketchyscene.core.drawing import Bitmap, Strokes
from sketchyscene.core.motion import Keyframe, Motion
from sketchyscene.core.scene import Item, Provenance, Scene
from sketchyscene.core.segmentation import Guess
from sketchyscene.core.transform import Affine, Warp


def square(side=20):
    """The outline of a square, two pixels thick."""
    ink = np.ones((side, side), bool)
    ink[2:-2, 2:-2] = False
    return Bitmap(ink, np.ones_like(ink))


def square_strokes(side=20):
    corners = np.array([[0, 0], [side, 0], [side, side], [0, side], [0, 0]], float)
    return Strokes(side, side, (corners,), (corners[:-1],))


def put(id, drawing, x=0, y=0, category="cat", **settings):
    return Item(id=id, category=category, drawing=drawing, transform=Affine().moved(x, y), **settings)


def _drawing(rng):
    if rng.random() < 0.5:
        shape = rng.integers(1, 30, 2)
        return Bitmap(rng.random(shape) < 0.3, rng.random(shape) < 0.7)
    paths = [
        tuple(rng.uniform(0, 30, (rng.integers(1, 6), 2)) for _ in range(rng.integers(least, 3))) for least in (1, 0, 0)
    ]
    return Strokes(30, 30, *paths, pen=rng.uniform(0.5, 5))


@st.composite
def scenes(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    items = tuple(
        Item(
            id=id,
            category=draw(st.sampled_from(["cat", "street lamp", "teapot", '<b>"é\n'])),
            drawing=_drawing(rng),
            transform=Affine()
            .scaled(*(rng.uniform(0.3, 3, 2) * rng.choice([-1, 1], 2)).tolist())
            .rotated(draw(st.sampled_from([0, 30, 90])))
            .moved(*rng.uniform(-10, 80, 2).tolist()),
            warp=Warp.of(rng.normal(0, 0.2, (3, 2, 2))) if draw(st.booleans()) else None,
            line_width=draw(st.sampled_from([None, 1, 2, 15])),
            opaque=draw(st.booleans()),
            aligned=draw(st.booleans()),
            alternatives=draw(st.sampled_from([(), (Guess("dog", 0.25),)])),
            provenance=draw(st.sampled_from([None, Provenance("a/cat/1", "Someone", "CC0", "train")])),
            colours=draw(st.sampled_from([{}, {"roof": "#aa0033"}])),
            motion=draw(st.sampled_from([None, Motion(gait="hop", keyframes=(Keyframe(time=0.5, dx=3),))])),
        )
        for id in draw(st.lists(st.integers(1, 400), max_size=6, unique=True))
    )
    return Scene(
        draw(st.integers(40, 90)), draw(st.integers(40, 90)), items, draw(st.sampled_from([{}, {"sky": "#0000ff"}]))
    )
