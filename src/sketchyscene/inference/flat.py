"""The sheet seen from straight above, at a size that is quick to work on."""

from typing import NamedTuple

import cv2
import numpy as np

from sketchyscene.core.geometry import Indices, Pixels, between_pixel_centres
from sketchyscene.core.sketch import Sketch
from sketchyscene.inference.dots import Dots

_KEPT_UP_TO = 6_000_000
_REDUCED_TO = 2_500_000
_CHUNK = 1 << 20


class Flat(NamedTuple):
    bitmap: Pixels
    """1 for ink."""
    dots: Dots
    dot_of_ink: Indices | slice
    """For each of the sketch's ink pixels, the dot that stands for it."""


def flat_view(sketch: Sketch) -> Flat:
    if sketch.page is None and sketch.ink.size <= _KEPT_UP_TO:
        y, x = np.divmod(sketch.ink_indices, sketch.width)
        return Flat(np.ascontiguousarray(sketch.ink).view(np.uint8), Dots(x, y), slice(None))

    page = sketch.sheet
    scale = min((_REDUCED_TO / (page.width * page.height)) ** 0.5, 1)
    size = int(page.width * scale) + 1, int(page.height * scale) + 1
    matrix = between_pixel_centres(np.diag([scale, scale, 1]) @ page.flatten)
    landings = np.empty(len(sketch.ink_indices), np.int32)
    for start in range(0, len(landings), _CHUNK):
        y, x = np.divmod(sketch.ink_indices[start : start + _CHUNK].astype(np.int32), np.int32(sketch.width))
        moved = cv2.perspectiveTransform(np.stack([x, y], axis=1, dtype=np.float32)[None], matrix)[0]
        x, y = (np.rint(moved[:, axis]).clip(0, size[axis] - 1).astype(np.int32) for axis in (0, 1))
        landings[start : start + _CHUNK] = y * size[0] + x

    # Warping leaves no holes where the sheet is stretched, and the landings lose no thin line where it is shrunk.
    ink = np.ascontiguousarray(sketch.ink).view(np.uint8)
    bitmap = np.asarray(cv2.warpPerspective(ink, matrix, size, flags=cv2.INTER_NEAREST), np.uint8)
    bitmap.ravel()[landings] = 1
    dots = Dots.of(bitmap.view(np.bool_))
    numbers = np.empty(bitmap.shape, np.int32)
    numbers[dots.y, dots.x] = np.arange(dots.size)
    return Flat(bitmap, dots, numbers.ravel()[landings])
