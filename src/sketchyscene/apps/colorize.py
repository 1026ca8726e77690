"""Paint under the lines of a drawing."""

import cv2
import numpy as np
from PIL import Image

from sketchyscene.apps.painting.colours import Palette
from sketchyscene.apps.painting.recolour import recolour
from sketchyscene.apps.painting.sprites import INK, SHADOW, Background, Look, Painter, lay, line_cover, shrunk
from sketchyscene.apps.painting.styles import Style
from sketchyscene.apps.shapes.boxes import shared_slices
from sketchyscene.apps.to_scene import Drawn, to_scene
from sketchyscene.apps.upright import upright
from sketchyscene.core.geometry import Box
from sketchyscene.formats.pictures import credited

LONGEST_SIDE = 6000
"""A larger page is painted at this size."""


def colorize(
    source: Drawn,
    instructions: str = "",
    *,
    palette: Palette = "bright",
    style: Style = "soft",
    background: Background = "auto",
    seed: int = 0,
) -> Image.Image:
    """The upright sheet in colour: RGB, or RGBA that is clear outside the objects if `background` is "none".

    Args:
        instructions: Such as "the bus is orange with grey windows. It is night."
        background: "auto" paints sky and ground, or wall and floor.
        seed: Picks among the default colours, and sets the grain of the paint.
    """
    look = Look(palette, style, background, seed)
    painter = Painter(shrunk(recolour(upright(to_scene(source)), instructions), LONGEST_SIDE), look)
    picture = painter.backdrop()
    page = Box(0, 0, picture.shape[1], picture.shape[0])
    ink, covered = np.zeros((2, page.height, page.width), np.bool_)
    for item in painter.scene:
        if (shadow := painter.shadow(item)) and shadow[0].overlap(page):
            here, there = shared_slices(shadow[0], page)
            lay(picture[there], SHADOW, shadow[1][here])
        placed = painter.placed[item.id]
        if placed.box.overlap(page):
            here, there = shared_slices(placed.box, page)
            area = painter.area(item)[here]
            cv2.copyTo(painter.paint(item)[here], area.view(np.uint8), picture[there])
            covered[there] |= area
            if item.opaque:
                ink[there] &= ~area
            ink[there] |= placed.ink[here]
    lay(picture, INK, line_cover(ink))
    if background == "none":
        picture = np.dstack([picture, covered * np.uint8(255)])
    return credited(Image.fromarray(picture), painter.scene.credit)
