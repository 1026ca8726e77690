"""Fitting ink into the network's frame, and choosing the pixels to ask about."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from sketchyscene.core.geometry import Indices, Mask, Pixels, pieces_of
from sketchyscene.inference.dots import Dots
from sketchyscene.inference.pen import as_lines
from sketchyscene.inference.tokens import FRAME, PATCH, Tokens, tokenise

_FILL, _LEAST_FILL = 0.96, 0.45
"""How much of the frame the ink's box takes: all of it, unless that would make the pen too wide."""
_FILL_STEP = 0.88
_WIDEST_PEN = 4.0
"""In the frame's pixels."""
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
    bitmap, pen = as_lines(bitmap)
    span = _span(_WIDEST_PEN / pen * longest / FRAME)
    frame, placed = _centred(bitmap, dots, span)
    if (patches := np.count_nonzero(_ink_in_patches(frame))) > _PATCH_BUDGET:
        span = _span(span / FRAME * max((_PATCH_BUDGET / patches) ** 0.5, _MOST_SHRINKING))
        frame, placed = _centred(bitmap, dots, span)

    drawn = placed.subset(bitmap[dots.y, dots.x] > 0)
    pieces = pieces_of(frame | drawn.drawn(frame.shape))
    kept = _worthwhile_patches(frame, drawn)
    frame *= kept.repeat(PATCH, axis=0).repeat(PATCH, axis=1)
    block = _BLOCK if span > 0.7 * FRAME else _BLOCK - 1
    if np.count_nonzero(kept) > _CROWDED_FROM:
        block *= 2
    queries, nearest_query = _one_per_block(drawn.subset(kept[drawn.y // PATCH, drawn.x // PATCH]), block)
    query_of_dot = nearest_query[placed.y // block, placed.x // block]
    return Framed(
        tokenise(frame, *queries), queries, pieces[queries.y, queries.x], query_of_dot, span, pen * span / longest
    )


def _worthwhile_patches(frame: Pixels, dots: Dots) -> Mask:
    """A patch that a line only grazes costs as much as any other, and tells nothing."""
    amounts = _ink_in_patches(frame)
    return np.greater_equal(amounts, _GRAZED * np.median(amounts[dots.y // PATCH, dots.x // PATCH]))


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


def _one_per_block(dots: Dots, block: int) -> tuple[Dots, Indices]:
    """A dot from each block that has any, and for every block of the frame the index of the nearest of those."""
    chosen = np.full((FRAME // block + 1,) * 2, -1, np.intp)
    chosen[dots.y // block, dots.x // block] = np.arange(dots.size)
    # OpenCV numbers the occupied blocks from 1 in reading order.
    empty = (chosen < 0).view(np.uint8)
    nearest = cv2.distanceTransformWithLabels(empty, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)[1]
    return dots.subset(chosen[chosen >= 0]), nearest.astype(np.intp) - 1
