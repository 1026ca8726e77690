"""The areas of roads, rivers, seas and mountains, whose lines are edges and enclose nothing."""

import cv2
import numpy as np

from sketchyscene.apps.shapes.boxes import reframed
from sketchyscene.apps.shapes.lines import contours, hull, levelled
from sketchyscene.core.geometry import Box, Indices, Mask, Points
from sketchyscene.rendering.place import Placed

OPEN_SEA = 0.45
"""A sea that is drawn across this share of the page fills its width."""
_NEAR_THE_EDGE = 0.1
"""A road that stops within this share of the page's side from its edge goes on to the edge."""
_LEAST_PAIRED = 0.3
"""The share of a road's length along which both its sides must be seen."""
_SHORTEST = 0.35
"""The least length of a road, over its width."""
_HILLSIDE = 0.9
"""The slope by which a mountain's unfinished side goes on to its foot."""


def envelope(along: Indices, across: Points) -> tuple[Points, Points]:
    """The least and greatest `across` at each whole step from `along.min()`, and NaN where there is no point."""
    steps = along - along.min()
    low, high = np.full((2, steps.max() + 1), np.nan)
    np.fmin.at(low, steps, across)
    np.fmax.at(high, steps, across)
    return low, high


def bridged(values: Points, known: Mask) -> Points:
    """With straight lines across what is not known."""
    steps = np.arange(len(values))
    return np.interp(steps, steps[known], values[known])


def band(lines: Placed, pen: float, width: int, height: int) -> Placed | None:
    """The area between the two sides of a road or river, or None if only one is drawn."""
    rows, columns = np.nonzero(lines.ink)
    points = np.stack([columns + lines.box.x0, rows + lines.box.y0], axis=1).astype(np.float64)
    # A slanting axis must be clearly better, because it cuts the ends at a slant.
    tries = [_sides(points, np.radians(angle), pen) for angle in (0, 90, 45, 135)]
    best = int(np.argmax([paired - 0.15 * (index > 1) for index, (paired, _) in enumerate(tries)]))
    paired, sides = tries[best]
    if paired < _LEAST_PAIRED:
        return None
    if best < 2:
        page = (width, height)[best]
        for end, edge in ((0, 0), (-1, page)):
            if abs(sides[0, end, best] - edge) < _NEAR_THE_EDGE * page:
                sides[:, end, best] = edge
    return _with_polygon(lines, np.concatenate([sides[0], sides[1, ::-1]]), width, height)


def _sides(points: Points, angle: float, pen: float) -> tuple[float, Points]:
    """Along one axis: the share of it at which two sides are seen, and those sides, (2, n, 2), ends doubled."""
    axis, normal = np.array([np.cos(angle), np.sin(angle)]), np.array([-np.sin(angle), np.cos(angle)])
    along = np.rint(points @ axis).astype(np.intp)
    low, high = envelope(along, points @ normal)
    seen = ~np.isnan(low)
    wide = np.nan_to_num(high - low)
    # One line that runs steeply is wide too, but solid.
    apart = wide > 2 * np.bincount(along - along.min()) + 2 * pen
    paired = apart & (wide > 0.75 * levelled(wide * apart, cv2.MORPH_CLOSE, len(wide) // 3 + 1))
    paired &= wide > 0.3 * np.median(wide[paired]) if paired.any() else False
    # Seen end on, one wiggly line also crosses each step several times.
    if not paired.any() or len(wide) < _SHORTEST * wide.max():
        return 0.0, points
    guess_low, guess_high = bridged(low, paired), bridged(high, paired)
    slack = 0.25 * (guess_high - guess_low)
    low, high = (
        bridged(side, seen & (np.abs(side - guess) <= slack)) for side, guess in ((low, guess_low), (high, guess_high))
    )
    steps = np.r_[0, np.arange(len(low)), len(low) - 1]
    centre = (steps + along.min())[:, None] * axis
    return float(paired.mean()), np.stack([centre + side[steps, None] * normal for side in (low, high)])


def hill(lines: Placed, pen: float, width: int, height: int) -> Placed:
    """All that is under a mountain's skyline, down to its foot."""
    box = lines.box
    rows, columns = np.nonzero(lines.ink)
    top, _ = envelope(columns, rows.astype(np.float64))
    top = bridged(top, ~np.isnan(top))
    # A gap in the skyline must not cut a slit down to a line below it.
    top = np.minimum(top, levelled(top, cv2.MORPH_OPEN, round(6 * pen) + 1) + pen) + box.y0 + pen / 2
    skyline = np.stack([np.arange(len(top)) + columns.min() + box.x0, top], axis=1)
    foot = box.y0 + rows.max()
    feet: list[tuple[float, float]] = []
    for (x, y), side, edge in ((skyline[-1], 1, width), (skyline[0], -1, 0)):
        near_edge = abs(x - edge) < _NEAR_THE_EDGE / 2 * width
        slope = [(edge, y), (edge, foot)] if near_edge else [(x + side * (foot - y) / _HILLSIDE, foot)]
        feet += slope[::side]
    return _with_polygon(lines, np.concatenate([skyline, feet]), width, height)


def sea(lines: Placed, width: int, height: int) -> Placed:
    """The water round scattered waves. A long line at its top is the horizon, and one at its bottom the shore."""
    box = lines.box
    if box.width < OPEN_SEA * width:
        return Placed(box, lines.ink, hull(lines.ink))
    rows = np.flatnonzero(lines.ink.any(axis=1))
    top, bottom = (np.full(width, float(row + box.y0)) for row in (rows[0], rows[-1]))
    long = [edge for edge in contours(lines.ink) if np.ptp(edge[:, 0]) > box.width / 2]
    if levels := sorted((profiles(edge, box.x0, width)[0] + box.y0 for edge in long), key=np.mean):
        if levels[0].min() - top[0] < box.height / 4:
            top = levels[0]
        if bottom[0] - levels[-1].max() < box.height / 8 and np.mean(levels[-1] - top) > box.height / 3:
            bottom = np.maximum(levels[-1], top)
    across = np.arange(width)
    polygon = np.concatenate([np.stack([across, top], axis=1), np.stack([across, bottom], axis=1)[::-1]])
    return _with_polygon(lines, polygon, width, height)


def profiles(points: Indices, offset: int, width: int) -> tuple[Points, Points]:
    """The highest and lowest of some points in each column of a page, carried on level to its edges."""
    columns = np.arange(points[:, 0].min(), points[:, 0].max() + 1) + offset
    sides = envelope(points[:, 0], points[:, 1].astype(np.float64))
    upper, lower = (np.interp(np.arange(width), columns[~np.isnan(side)], side[~np.isnan(side)]) for side in sides)
    return upper, lower


def _with_polygon(lines: Placed, polygon: Points, width: int, height: int) -> Placed:
    corners = np.rint(polygon).astype(np.int32)
    low, high = np.minimum(corners.min(axis=0), lines.box[:2]), np.maximum(corners.max(axis=0) + 1, lines.box[2:])
    box = Box(*low.tolist(), *high.tolist()).grown(0, width, height)
    ink = reframed(lines, box).ink
    area = ink.astype(np.uint8)
    cv2.fillPoly(area, [corners - np.array(box[:2], np.int32)], 1)
    return Placed(box, ink, area.view(np.bool_))
