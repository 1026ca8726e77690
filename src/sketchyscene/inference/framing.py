"""Fitting ink into the network's frame, as lines like those that it was trained on."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from sketchyscene.core.geometry import Indices, Pixels, pieces_of
from sketchyscene.inference.dots import Dots
from sketchyscene.inference.tokens import FRAME, PATCH, Tokens, tokenise

_FILL, _LEAST_FILL = 0.96, 0.45
"""How much of the frame the ink's box takes: all of it, unless that would make the pen too wide."""
_FILL_STEP = 0.88
_WIDEST_PEN = 4.0
"""In the frame's pixels."""
_MARKER_FROM = 1 / 90
"""A pen this wide, as a share of the drawing, is slimmed. Thinning it to a line would distort the shapes."""
_SLIMMING = 0.17
_SOLID_FROM = 0.013
"""Ink that is this deep, as a share of the drawing, is an area, and is shown by its outline."""
_NO_PEN_FROM = 0.08
"""Wider than this, the drawing is all areas."""
_GAIN = 1.3
"""Darkens the lines that shrinking made pale."""
_BLOCK = 4
"""The network is asked about one pixel in each block of this many a side."""
_PATCH_BUDGET, _MOST_SHRINKING = 500, 0.78
"""A drawing that touches more patches is shown somewhat smaller, since attention costs the square of their number."""
_CROWDED_FROM = 850
_GRAZED = 0.12
"""As a share of the ink in a usual patch."""


class Framed(NamedTuple):
    tokens: Tokens
    queries: Dots
    """The pixels that the network is asked about, in the frame."""
    pieces: Indices
    """For each query, which connected piece of ink it lies on."""
    query_of_dot: Indices
    """For each of the given dots, the query that speaks for it."""
    span: float
    """The longer side of the ink's box, in the frame."""
    pen: float
    """The usual width of a line, in the frame."""


def framed(dots: Dots) -> Framed:
    """Fit the dots' box into the frame."""
    bitmap, dots = dots.cropped()
    longest = max(bitmap.shape)
    pen = _pen_width(bitmap, dots.size)
    if pen > _NO_PEN_FROM * longest:
        pen = max(longest / 150, 1)
    bitmap = _hollowed(bitmap, max(_SOLID_FROM * longest, 1.4 * pen, 4), pen)
    if pen > max(_MARKER_FROM * longest, 5):
        bitmap, pen = _slimmed(bitmap, pen), pen * (1 - 2 * _SLIMMING)
    span = _span(_WIDEST_PEN / pen * longest / FRAME)
    frame, placed = _centred(bitmap, dots, span)
    if (patches := np.count_nonzero(_ink_in_patches(frame))) > _PATCH_BUDGET:
        span = _span(span / FRAME * max((_PATCH_BUDGET / patches) ** 0.5, _MOST_SHRINKING))
        frame, placed = _centred(bitmap, dots, span)
    pieces = pieces_of(frame | placed.drawn(frame.shape))

    # A patch that a line only grazes costs as much as any other, and tells nothing.
    amounts = _ink_in_patches(frame)
    at_dots = amounts[placed.y // PATCH, placed.x // PATCH]
    worthwhile = amounts >= (_GRAZED * np.median(at_dots[at_dots > 0]) if at_dots.any() else 0)
    frame *= worthwhile.repeat(PATCH, axis=0).repeat(PATCH, axis=1)
    seen = placed.subset(worthwhile[placed.y // PATCH, placed.x // PATCH])
    block = _BLOCK if span > 0.7 * FRAME else _BLOCK - 1
    if np.count_nonzero(worthwhile) > _CROWDED_FROM:
        block *= 2
    queries, nearest_query = _one_per_block(seen, block)
    query_of_dot = nearest_query[placed.y // block, placed.x // block]
    return Framed(
        tokenise(frame, *queries), queries, pieces[queries.y, queries.x], query_of_dot, span, pen * span / longest
    )


def _centred(bitmap: Pixels, dots: Dots, span: float) -> tuple[Pixels, Dots]:
    """The frame, with the bitmap in its middle at this longer side, and where the dots land."""
    height, width = (max(round(side * span / max(bitmap.shape)), 1) for side in bitmap.shape)
    top, left = (FRAME - height) // 2, (FRAME - width) // 2
    frame = np.zeros((FRAME, FRAME), np.uint8)
    shades = cv2.resize(bitmap * np.uint8(255), (width, height), interpolation=cv2.INTER_AREA)
    frame[top : top + height, left : left + width] = cv2.convertScaleAbs(shades, alpha=_GAIN)
    return frame, Dots(
        ((np.arange(bitmap.shape[1]) + 0.5) * width / bitmap.shape[1] + left).astype(np.intp)[dots.x],
        ((np.arange(bitmap.shape[0]) + 0.5) * height / bitmap.shape[0] + top).astype(np.intp)[dots.y],
    )


def _ink_in_patches(frame: Pixels) -> Indices:
    corners = cv2.integral(frame)[::PATCH, ::PATCH]
    return np.diff(np.diff(corners, axis=0), axis=1).astype(np.intp)


def _span(fill: float) -> float:
    """The ink's longer side in the frame. It moves in steps, so that two scans of one page are framed alike."""
    steps = round(math.log(min(max(fill, _LEAST_FILL), _FILL) / _FILL, _FILL_STEP))
    return FRAME * _FILL * _FILL_STEP**steps


def _pen_width(bitmap: Pixels, area: int) -> float:
    """Area over half the perimeter; or, if that is wide enough to matter, a measure that solid areas cannot sway."""
    padded = np.pad(bitmap, 1)
    crossings = np.count_nonzero(padded[1:] != padded[:-1]) + np.count_nonzero(padded[:, 1:] != padded[:, :-1])
    width = 2 * area / (crossings * np.pi / 4)
    if width * _FILL * FRAME / max(bitmap.shape) <= _WIDEST_PEN or width < 4:
        return width
    depth = cv2.distanceTransform(padded, cv2.DIST_L2, 5)
    middles = (depth >= cv2.dilate(depth, np.ones((3, 3), np.uint8)) - 0.3) & (padded > 0)
    return min(2 * float(np.median(depth[middles])), width)


def _hollowed(bitmap: Pixels, depth: float, rim: float) -> Pixels:
    """Areas that are deeper than `depth`, emptied up to a rim."""
    if not cv2.erode(bitmap, np.ones((int(1.4 * depth),) * 2, np.uint8), borderValue=(0,)).any():
        return bitmap  # a quick test that spares most drawings the two transforms
    is_shallow = cv2.distanceTransform(np.pad(bitmap, 1), cv2.DIST_L2, 5)[1:-1, 1:-1] <= depth
    return bitmap & (cv2.distanceTransform(is_shallow.view(np.uint8), cv2.DIST_L2, 5) >= depth - rim)


def _slimmed(bitmap: Pixels, pen: float) -> Pixels:
    """Wide lines pared on both sides. Narrow ones stay as they are."""
    depth = cv2.distanceTransform(np.pad(bitmap, 1), cv2.DIST_L2, 5)[1:-1, 1:-1]
    paring = _SLIMMING * pen
    reach = 2 * round(2 * paring) + 1
    narrow = cv2.dilate(depth, np.ones((reach, reach), np.uint8)) < 2 * paring
    return bitmap & ((depth > paring) | narrow)


def _one_per_block(dots: Dots, block: int) -> tuple[Dots, Indices]:
    """A dot from each block that has any, and for every block of the frame the index of the nearest of those."""
    chosen = np.full((FRAME // block + 1,) * 2, -1, np.intp)
    chosen[dots.y // block, dots.x // block] = np.arange(dots.size)
    # OpenCV numbers the occupied blocks from 1 in reading order.
    empty = (chosen < 0).view(np.uint8)
    nearest = cv2.distanceTransformWithLabels(empty, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)[1]
    return dots.subset(chosen[chosen >= 0]), nearest.astype(np.intp) - 1
