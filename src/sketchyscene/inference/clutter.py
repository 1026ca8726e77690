"""Ink that is no part of the scene: dust, and a frame round the page. It would mislead the network."""

import cv2
import numpy as np

from sketchyscene.core.geometry import Mask, Pixels, pieces_of
from sketchyscene.inference.dots import Dots

_SPECK = 0.012
"""The largest speck, as a share of the page's side."""
_NEAR = 0.03
"""A speck this close to a line, as a share of the drawing's longer side, may be an eye or a seed."""
_CELLS = 200
_MANY_SPECKS = 30
_FRAME_SPAN = 0.75
"""How much of the page's width and height a frame spans, at least."""
_FRAME_SIDE = 500
_MOST_RULES = 3
_SOLID_FROM = 0.3
"""A crumb fills this share of the square round it."""
_ENCLOSES, _SQUARENESS = 0.75, 0.92
"""A frame's area, as a share of the ink's box and of the smallest rectangle round it."""
_RULE_INKED, _THICKEST_RULE = 0.25, 0.12


def dust(bitmap: Pixels, dots: Dots) -> Mask:
    """Which dots are specks that lie away from the drawing."""
    piece = pieces_of(bitmap)[dots.y, dots.x]
    areas, largest = np.bincount(piece), max(_SPECK * bitmap.size**0.5, 4)
    count = len(areas)
    # An upper bound on the area spares nearly all ink the measuring.
    small = np.flatnonzero(areas[piece] <= largest**2)
    extents = np.zeros(count)
    for values in dots.subset(small):
        low, high = np.full(count, values.max(initial=0)), np.zeros(count, values.dtype)
        np.minimum.at(low, piece[small], values)
        np.maximum.at(high, piece[small], values)
        extents = np.maximum(extents, high - low + 1)
    # A tiny drawing, such as a star on a large page, is as small as a crumb but not as solid.
    is_blot = (areas > _SOLID_FROM * extents**2) | (extents <= largest / 2)
    is_speck: Mask = (areas > 0) & (areas <= largest**2) & (extents <= largest) & is_blot
    speck = is_speck[piece]
    if not speck.any():
        return speck
    if speck.all():
        # Either a dusty blank, or a drawing made of dots, which then lie close together.
        return np.full(dots.size, _is_sparse(bitmap, dots, largest))

    lines = dots.subset(~speck)
    cell = max(max(bitmap.shape) // _CELLS, 1)
    shape = bitmap.shape[0] // cell + 1, bitmap.shape[1] // cell + 1
    distance = cv2.distanceTransform(1 - Dots(lines.x // cell, lines.y // cell).drawn(shape), cv2.DIST_L2, 3) * cell
    nearest = np.full(count, np.inf, np.float32)
    np.minimum.at(nearest, piece[speck], distance[dots.y[speck] // cell, dots.x[speck] // cell])
    stray = is_speck & (nearest > _NEAR * max(lines.box.width, lines.box.height))
    if np.count_nonzero(stray) > _MANY_SPECKS:  # on so dusty a page, those beside the lines are dust too
        stray |= is_speck & (areas <= np.quantile(areas[stray], 0.98))
    return stray[piece]


def _is_sparse(bitmap: Pixels, dots: Dots, speck: float) -> bool:
    reach = round(speck)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(bitmap, np.ones((reach, reach), np.uint8)))
    return bool(np.median(stats[np.asarray(labels, np.int32)[dots.y, dots.x], 2:4].max(axis=1)) < 4 * speck)


def page_frame(shape: tuple[int, ...], dots: Dots) -> Mask:
    """Which dots belong to lines that run round the whole drawing, near the page's edges."""
    frame = np.zeros(dots.size, np.bool_)
    for _ in range(_MOST_RULES):
        rest = np.flatnonzero(~frame)
        ring = _outer_ring(shape, dots.subset(rest) if frame.any() else dots)
        if ring is None:
            break
        frame[rest[ring]] = True
    return frame


def _outer_ring(shape: tuple[int, ...], dots: Dots) -> Mask | None:
    box = dots.box
    if box.width < _FRAME_SPAN * shape[1] or box.height < _FRAME_SPAN * shape[0] or min(shape) < 50:
        return None
    step = -(-max(shape) // _FRAME_SIDE)
    small = Dots((dots.x - box.x0) // step + 1, (dots.y - box.y0) // step + 1)
    bitmap = small.drawn((box.height // step + 3, box.width // step + 3))
    outline = max(cv2.findContours(bitmap, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
    area = cv2.contourArea(outline)
    if area < _ENCLOSES * bitmap.size or area < _SQUARENESS * np.prod(cv2.minAreaRect(outline)[1]):
        return None

    # The frame is as thick as the rings inside the outline stay mostly ink.
    inside = cv2.drawContours(np.zeros_like(bitmap), [outline], -1, (1,), cv2.FILLED)
    depth = np.rint(cv2.distanceTransform(inside, cv2.DIST_L2, 3)).astype(np.intp)
    inked = np.bincount(depth.ravel(), bitmap.ravel())[1:] / np.bincount(depth.ravel())[1:].clip(1)
    thickness = int((inked < _RULE_INKED).argmax())
    ring = (depth[small.y, small.x] <= thickness + 1) & (depth[small.y, small.x] > 0)
    return ring if 0 < thickness < _THICKEST_RULE * min(bitmap.shape) and not ring.all() else None
