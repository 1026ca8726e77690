"""Drawing with shapes that cover each other, as with cut paper. What stays in sight becomes strokes."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from random import Random
from typing import TypeVar

import cv2
import numpy as np

from sketchyscene.core.drawing import Strokes
from sketchyscene.core.geometry import Indices, Mask, Pixels, Points
from sketchyscene.core.transform import Affine
from sketchyscene.rendering.trace import outlines, simplified, subdivided

Choice = TypeVar("Choice")

_SIDE = 360
_MARGIN = 4
_PEN = 4.0
_STRETCH = 0.07
_STEPS = 7
"""Points on a curve between two of its knots."""
_t = np.linspace(0, 1, _STEPS, endpoint=False)
_HERMITE = np.stack([2 * _t**3 - 3 * _t**2 + 1, _t**3 - 2 * _t**2 + _t, 3 * _t**2 - 2 * _t**3, _t**3 - _t**2], axis=1)


def path(*points: Sequence[float] | Points) -> Points:
    return np.array(points, np.float64)


def rectangle(x0: float, y0: float, x1: float, y1: float, radius: float = 0) -> Points:
    if not radius:
        return path((x0, y0), (x1, y0), (x1, y1), (x0, y1))
    corners = (
        (x1 - radius, y1 - radius),
        (x0 + radius, y1 - radius),
        (x0 + radius, y0 + radius),
        (x1 - radius, y0 + radius),
    )
    return np.concatenate([arc(x, y, radius, radius, 90 * turn, 90 * turn + 90) for turn, (x, y) in enumerate(corners)])


def arc(x: float, y: float, across: float, up: float, start: float, stop: float) -> Points:
    """Part of an ellipse, between two angles in degrees, anticlockwise from the right."""
    return _unit_arc(round(start), round(stop)) * (across, up) + (x, y)


@cache
def _unit_arc(start: int, stop: int) -> Points:
    angles = np.radians(np.linspace(start, stop, max(abs(stop - start) // 10, 3) + 1))
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def oval(x: float, y: float, across: float, up: float | None = None) -> Points:
    return arc(x, y, across, up or across, 0, 360)[:-1]


def polar(degrees: float, length: float, start: Sequence[float] | Points = (0, 0)) -> Points:
    return np.array(
        [start[0] + length * math.cos(math.radians(degrees)), start[1] + length * math.sin(math.radians(degrees))]
    )


def xy(point: Points) -> tuple[float, float]:
    return float(point[0]), float(point[1])


def at(points: Points, x: float, y: float, scale: float | tuple[float, float] = 1, turn: float = 0) -> Points:
    """Scale about the origin, turn anticlockwise by degrees, then move."""
    across, up = scale if isinstance(scale, tuple) else (scale, scale)
    return Affine(across, 0, 0, up).rotated(turn).moved(x, y).apply(points)


def mirrored(half: Points) -> Points:
    """A shape from its right half."""
    return np.concatenate([half, half[::-1] * (-1, 1)])


def spline(knots: Points, closed: bool = False, sharp: Sequence[int] = ()) -> Points:
    """A Catmull-Rom curve through the knots, with corners at the `sharp` ones."""
    before, after = (knots[-1:], knots[:1]) if closed else (2 * knots[:1] - knots[1:2], 2 * knots[-1:] - knots[-2:-1])
    ring = np.concatenate([before, knots, after])
    tangents = (ring[2:] - ring[:-2]) / 2
    tangents[list(sharp)] = 0
    if closed:
        knots, tangents = ring[1:], np.concatenate([tangents, tangents[:1]])
    pieces = _HERMITE @ np.stack([knots[:-1], tangents[:-1], knots[1:], tangents[1:]], axis=1)
    return np.concatenate([pieces.reshape(-1, 2), knots[-1:]])


def tube(knots: Points, start: float, end: float | None = None) -> Points:
    """A limb along a curve, whose half-width goes from `start` to `end`, with round ends."""
    end = start if end is None else end
    spine = spline(knots)
    along = np.gradient(spine, axis=0)
    side = along[:, ::-1] * (-1, 1) / np.hypot(*along.T)[:, None] * np.linspace(start, end, len(spine))[:, None]
    first, last = (math.degrees(math.atan2(y, x)) for x, y in along[[0, -1]])
    tip = at(_unit_arc(90, -90), *xy(spine[-1]), end, last)
    root = at(_unit_arc(270, 90), *xy(spine[0]), start, first)
    return np.concatenate([spine + side, tip, (spine - side)[::-1], root])


@cache
def _parsed(text: str) -> tuple[Points, list[int]]:
    knots = text.split(",")
    points = np.array([knot.replace("!", "").split() for knot in knots], np.float64)
    return points, [index for index, knot in enumerate(knots) if "!" in knot]


class Figure:
    """A drawing in the making. Each shape hides what was drawn before it.

    Outlines are written as knots, "x y, x y, ...", where "!" marks a corner.
    """

    def __init__(self, seed: str) -> None:
        self.random = Random(seed)
        self._lines: list[tuple[int, Points]] = []
        self._covers: list[list[Points]] = [[]]
        self._solids: list[Points] = []

    def between(self, low: float, high: float) -> float:
        return self.random.uniform(low, high)

    def count(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def either(self, *choices: Choice) -> Choice:
        return self.random.choice(choices)

    def shaken(self, points: Points, amount: float) -> Points:
        noise = [self.random.uniform(-amount, amount) for _ in range(points.size)]
        shaken: Points = points + np.reshape(noise, points.shape)
        return shaken

    def curve(self, knots: str, shake: float = 0.015, *, closed: bool = False) -> Points:
        """A smooth path whose knots each stray by up to `shake` of its size."""
        points, sharp = _parsed(knots)
        return spline(self.shaken(points, shake * float(np.ptp(points, axis=0).mean())), closed, sharp)

    def blob(self, knots: str, shake: float = 0.015) -> Points:
        return self.curve(knots, shake, closed=True)

    def scalloped(self, outline: Points, lobes: int, bulge: float = 0.4) -> Points:
        """Bumps of uneven size round an anticlockwise outline, as on a cloud."""
        ring = np.concatenate([outline, outline[:1]])
        along = np.concatenate([[0], np.hypot(*np.diff(ring, axis=0).T).cumsum()])
        stops = np.cumsum([0, *(self.between(0.65, 1.35) for _ in range(lobes))])
        knots = np.interp(stops / stops[-1] * along[-1], along, ring[:, 0] + 1j * ring[:, 1])
        bump = _unit_arc(180, 0)[::2]
        points = (knots[:-1, None] + np.diff(knots)[:, None] * ((bump[:, 0] + 1) / 2 - 1j * bulge * bump[:, 1])).ravel()
        return np.stack([points.real, points.imag], axis=1)

    def line(self, *paths: Points) -> None:
        self._lines += [(len(self._covers) - 1, points) for points in paths]

    def ring(self, *outlines: Points) -> None:
        """Closed lines that hide nothing."""
        self.line(*(np.concatenate([outline, outline[:1]]) for outline in outlines))

    def cover(self, *areas: Points) -> None:
        """Hide what is behind, and draw nothing."""
        self._covers.append(list(areas))

    def shape(self, *outlines: Points) -> None:
        for outline in outlines:
            self.cover(outline)
            self.ring(outline)

    def flap(self, *paths: Points) -> None:
        """Shapes left open between their ends, where they join what is behind."""
        for points in paths:
            self.cover(points)
            self.line(points)

    def merged(self, *parts: Points) -> None:
        """One shape round several overlapping parts."""
        to_canvas, canvas = _canvas(np.concatenate(parts))
        for part in parts:
            cv2.fillPoly(canvas, [to_canvas.apply(part).astype(np.int32)], 1)
        self.cover(*parts)
        for contour in cv2.findContours(canvas, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
            edge = contour[:, 0] + 0.5
            for _ in range(3):
                edge = (np.roll(edge, 1, axis=0) + edge + np.roll(edge, -1, axis=0)) / 3
            self.ring((edge[::2] - (to_canvas.e, to_canvas.f)) / (to_canvas.a, to_canvas.d))

    def within(self, area: Points, *paths: Points) -> None:
        """Lines, as far as they lie inside an area."""
        to_canvas, canvas = _canvas(np.concatenate([area, *paths]))
        cv2.fillPoly(canvas, [to_canvas.apply(area).astype(np.int32)], 1)
        points, owners = subdivided(paths, 2 / to_canvas.a)
        x, y = to_canvas.apply(points).astype(np.intp).T
        self.line(*_runs(points, owners, canvas[y, x] > 0))

    def solid(self, *outlines: Points) -> None:
        """Filled with ink, and never hidden."""
        self._solids += outlines

    def dot(self, x: float, y: float, radius: float = 1.3) -> None:
        self.solid(oval(x, y, radius, radius * 1.2)[::3])

    def strokes(self) -> Strokes:
        layers, paths = zip(*self._lines, strict=True)
        to_canvas, canvas = _canvas(np.concatenate([*paths, *self._solids, *(a for c in self._covers for a in c)]))
        top = canvas.astype(np.uint16)
        for layer, areas in enumerate(self._covers):
            for area in areas:
                cv2.fillPoly(top, [to_canvas.apply(area).astype(np.int32)], layer)
        points, owners = subdivided(paths, 1.5 / to_canvas.a)
        points = to_canvas.apply(points)
        x, y = points.astype(np.intp).T
        runs = _runs(points, owners, top[y, x] <= np.array(layers)[owners])
        proportions = np.array([self.between(1 - _STRETCH, 1 + _STRETCH), 1])
        parts = [simplified(run, 0.35) for run in runs], outlines(top > 0), map(to_canvas.apply, self._solids)
        lines, silhouette, solids = ([(points * proportions).round(1) for points in part] for part in parts)
        return Strokes.framed(lines, silhouette, solids, _PEN)[0]


def _canvas(points: Points) -> tuple[Affine, Pixels]:
    """Blank pixels that hold the points, and the way there, which turns y downwards."""
    (x0, y0), (x1, y1) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    scale = _SIDE / max(x1 - x0, y1 - y0)
    shape = round((y1 - y0) * scale) + 2 * _MARGIN, round((x1 - x0) * scale) + 2 * _MARGIN
    return Affine(scale, 0, 0, -scale, _MARGIN - x0 * scale, _MARGIN + y1 * scale), np.zeros(shape, np.uint8)


def _runs(points: Points, owners: Indices, keep: Mask) -> list[Points]:
    """The stretches of each path that are kept, without crumbs."""
    bounds = np.flatnonzero(np.diff(np.where(keep, owners, -1), prepend=-2, append=-2)).tolist()
    return [points[start:stop] for start, stop in pairwise(bounds) if keep[start] and stop - start > 2]
