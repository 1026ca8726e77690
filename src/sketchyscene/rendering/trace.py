"""From pixels back to shapes: centre lines, outlines, and the area that a line drawing encloses."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from sketchyscene.core.drawing import MAX_LINE_WIDTH, Bitmap, Strokes
from sketchyscene.core.geometry import Indices, Mask, Pixels, Points

_TOLERANCE = 0.7
"""How far, in pixels, a simplified path may stray."""
_SOLID_FROM = 1.5
"""Ink this many times wider than the usual line is a filled area."""
_GAPS_PER_SIDE = 16
_WIDEST_GAP = 40
_NEIGHBOURS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
"""Clockwise from north, as (dy, dx)."""


@cache
def disc(diameter: int) -> Pixels:
    """A round pen tip, as a kernel."""
    offsets = np.arange(diameter) - (diameter - 1) / 2
    return np.asarray(np.hypot(offsets, offsets[:, None]) <= diameter / 2 - 0.1, np.uint8)


def enclosed(ink: Mask, gap: int) -> Mask:
    """The ink and all that it surrounds, as if openings up to `gap` pixels wide were closed."""
    margin = gap // 2 + 1
    tip = disc(2 * margin - 1)
    area = cv2.dilate(np.pad(ink, margin).view(np.uint8), tip)
    cv2.drawContours(area, cv2.findContours(area, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, 1, cv2.FILLED)
    return (cv2.erode(area, tip)[margin:-margin, margin:-margin] > 0) | ink


def outlines(area: Mask) -> tuple[Points, ...]:
    """Polygons whose even-odd filling is the area."""
    contours, _ = cv2.findContours(area.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return tuple(cv2.approxPolyDP(contour, _TOLERANCE, closed=True)[:, 0] + 0.5 for contour in contours)


def thinned(ink: Mask) -> Mask:
    """The centre lines of the ink, one pixel wide, by the method of Guo and Hall (1989)."""
    padded = np.pad(ink, 1)
    flat = padded.ravel()
    steps = np.array([dy * padded.shape[1] + dx for dy, dx in _NEIGHBOURS])
    # Only pixels beside paper can go, so the work follows the edge inwards and never scans the picture again.
    edge: Indices = np.flatnonzero(padded & (cv2.erode(padded.view(np.uint8), np.ones((3, 3), np.uint8)) == 0))
    while len(edge):
        touched = []
        for removable in _removable():
            codes = np.packbits(flat[edge[:, None] + steps], axis=1, bitorder="little")[:, 0]
            gone = edge[removable[codes] & flat[edge]]
            flat[gone] = False
            beside = (gone[:, None] + steps).ravel()
            touched.append(beside[flat[beside]])
            edge = _distinct(np.concatenate([edge, touched[-1]]))
        edge = _distinct(np.concatenate(touched))
    return padded[1:-1, 1:-1]


def _distinct(indices: Indices) -> Indices:
    indices = np.sort(indices)
    return indices[np.diff(indices, prepend=-1) > 0]


@cache
def _removable() -> tuple[Mask, Mask]:
    """For each of the two passes, whether a pixel goes, by the bits of its eight neighbours."""
    n, ne, e, se, s, sw, w, nw = (np.arange(256) >> bit & 1 for bit in range(8))
    crossings = (1 - n & (ne | e)) + (1 - e & (se | s)) + (1 - s & (sw | w)) + (1 - w & (nw | n))
    pairs = np.minimum((nw | n) + (ne | e) + (se | s) + (sw | w), (n | ne) + (e | se) + (s | sw) + (w | nw))
    simple = (crossings == 1) & (pairs >= 2) & (pairs <= 3)
    return simple & ((s | sw | 1 - nw) & w == 0), simple & ((n | ne | 1 - se) & e == 0)


def paths_along(skeleton: Mask) -> tuple[Points, ...]:
    """Paths that cover lines of one pixel's width, each part once."""
    seen = np.zeros(skeleton.size, np.bool_)
    paths = []
    for contour in cv2.findContours(skeleton.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        # A contour runs along both sides of a line. Keep first visits, and one pixel more to join the runs up.
        walk = np.concatenate([contour[:, 0], contour[:1, 0]], dtype=np.intp)
        pixels, first = np.unique(walk[:, 1] * skeleton.shape[1] + walk[:, 0], return_index=True)
        fresh = np.zeros(len(walk) + 2, np.bool_)
        fresh[first[~seen[pixels]] + 1] = True
        seen[pixels] = True
        for start, stop in np.flatnonzero(fresh[1:] != fresh[:-1]).reshape(-1, 2).tolist():
            paths.append(_smoothed(walk[max(start - 1, 0) : stop + 1]))
    return tuple(paths)


def _smoothed(walk: Indices) -> Points:
    path = walk.astype(np.float32) + 0.5
    for _ in range(2):
        path[1:-1] = (path[:-2] + 2 * path[1:-1] + path[2:]) / 4  # takes out the pixels' stair steps
    return simplified(path, _TOLERANCE / 2)


def simplified(path: Points, tolerance: float) -> Points:
    """A path with the same ends and fewer points."""
    if len(path) < 3:
        return path.astype(np.float64)
    # OpenCV takes a path that ends where it starts for a polygon, and drops its end.
    loops = bool((path[0] == path[-1]).all())
    kept = cv2.approxPolyDP(path[: len(path) - loops].astype(np.float32), tolerance, closed=False)[:, 0]
    return np.concatenate([kept, path[: int(loops)]], dtype=np.float64)


def traced(bitmap: Bitmap) -> Strokes:
    """A bitmap that has ink as strokes in the same frame. Filled areas stay filled."""
    skeleton = thinned(bitmap.ink)
    depth = cv2.distanceTransform(np.pad(bitmap.ink, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    pen = max(2 * float(np.median(depth[skeleton])) - 0.5, 1.0)
    tip = disc(round(pen * _SOLID_FROM + 1) | 1)
    solids = cv2.dilate(cv2.erode(bitmap.ink.astype(np.uint8), tip, borderValue=0), tip)
    return Strokes(
        bitmap.width,
        bitmap.height,
        paths_along(skeleton),
        outlines(bitmap.silhouette),
        outlines(solids > 0),
        min(round(pen, 1), MAX_LINE_WIDTH),
    )


def filled(ink: Mask) -> Bitmap:
    """The drawing of one object, with the area that its lines enclose as its silhouette."""
    return Bitmap(ink, enclosed(ink, min(max(ink.shape) // _GAPS_PER_SIDE, _WIDEST_GAP)))


def subdivided(paths: Sequence[Points], longest: float, most_pieces: int = 10_000) -> tuple[Points, Indices]:
    """The paths end to end, with points added so that no step is longer than `longest`, and each point's path."""
    points = np.concatenate(paths)
    lengths = np.array([len(path) for path in paths])
    steps = np.diff(points, axis=0, append=points[-1:])
    steps[lengths.cumsum() - 1] = 0
    pieces = np.ceil(np.hypot(*steps.T) / longest).clip(1, most_pieces).astype(np.intp)
    origin = np.arange(len(points)).repeat(pieces)
    share = (np.arange(len(origin)) - (pieces.cumsum() - pieces)[origin]) / pieces[origin]
    return points[origin] + steps[origin] * share[:, None], np.arange(len(paths)).repeat(lengths)[origin]
