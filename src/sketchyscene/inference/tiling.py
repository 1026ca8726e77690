"""Looking at a crowded or very wide page in overlapping windows, and joining what they show."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sketchyscene.core.geometry import Box, Indices
from sketchyscene.inference.dots import Dots
from sketchyscene.inference.grouping import Floats
from sketchyscene.inference.look import Found, Look, look
from sketchyscene.inference.model import Model
from sketchyscene.inference.tokens import FRAME

_SMALL_OBJECTS, _SMALL_WITH_FAINT_PEN, _FAINT_PEN = 0.1, 0.15, 1.2
"""Objects below this share of the frame are too small to read. They are so sooner if shrinking has faded the lines."""
_WANTED_OBJECTS = 0.23
_OVERLAP = 0.4
_MAX_WINDOWS = 64
_CUT_WITHIN = 0.01
_SAME_FROM = 0.3
"""Two windows mean one object if they share this much of the smaller one's ink."""
_CONFIRMS_FROM = 0.7
"""A window helps to name an object if they share this much of the larger one's ink."""


class _Candidate(NamedTuple):
    """One window's idea of one object."""

    dots: Indices
    clearance: float
    """Its distance from the nearest edge at which the window cuts the page, in window sides."""
    features: Floats
    scores: Floats


def closer_look(model: Model, dots: Dots, whole: Look) -> Found:
    """The objects as windows show them if they were too small in the whole, and otherwise as they were."""
    box = dots.box
    if whole.object_size >= (_SMALL_WITH_FAINT_PEN if whole.pen < _FAINT_PEN else _SMALL_OBJECTS):
        return whole.found
    longest = max(box.width, box.height)
    side = max(longest * whole.object_size / _WANTED_OBJECTS, FRAME / 2)
    while len(windows := list(_windows(box, side))) > _MAX_WINDOWS:
        side *= 1.1
    if side > 0.7 * longest:
        return whole.found
    candidates = [candidate for window in windows for candidate in _candidates(model, dots, window, box)]
    return _joined(candidates, dots.size)


def _windows(box: Box, side: float) -> Iterator[Box]:
    def spans(start: int, stop: int) -> list[tuple[int, int]]:
        if stop - start <= 1.15 * side:
            return [(start, stop)]
        count = math.ceil((stop - start - side) / (side * (1 - _OVERLAP)) - 0.15) + 1
        return [(math.floor(first), math.ceil(first + side)) for first in np.linspace(start, stop - side, count)]

    for y0, y1 in spans(box.y0, box.y1):
        for x0, x1 in spans(box.x0, box.x1):
            yield Box(x0, y0, x1, y1)


def _candidates(model: Model, dots: Dots, window: Box, page: Box) -> Iterator[_Candidate]:
    chosen = np.flatnonzero((dots.x >= window.x0) & (dots.x < window.x1) & (dots.y >= window.y0) & (dots.y < window.y1))
    if not len(chosen):
        return
    found = look(model, dots.subset(chosen)).found
    cutting = [edge for edge in range(4) if window[edge] != page[edge]]
    for owner in np.unique(found.owners):
        own = chosen[found.owners == owner]
        box = dots.subset(own).box
        clearance = min(abs(box[edge] - window[edge]) for edge in cutting) / max(window.width, window.height)
        yield _Candidate(own, clearance, found.features[owner], found.scores[owner])


def _joined(candidates: list[_Candidate], dot_count: int) -> Found:
    """Those that their windows show whole claim their ink first. Later ones confirm or extend them."""
    owners = np.full(dot_count, -1, np.intp)
    views: list[list[_Candidate]] = []
    sizes: list[int] = []
    for candidate in sorted(candidates, key=lambda c: (-c.clearance if c.clearance > _CUT_WITHIN else 0, -len(c.dots))):
        claims = np.bincount(owners[candidate.dots] + 1, minlength=2)
        rival = int(claims[1:].argmax())
        free = candidate.dots[owners[candidate.dots] < 0]
        shared = claims[rival + 1]
        if shared and (
            len(free) < _SAME_FROM * len(candidate.dots) or shared > _SAME_FROM * min(sizes[rival], len(candidate.dots))
        ):
            owners[free] = rival
            if shared > _CONFIRMS_FROM * max(sizes[rival], len(candidate.dots)):
                views[rival].append(candidate)
            sizes[rival] += len(free)
        else:
            owners[free] = len(views)
            views.append([candidate])
            sizes.append(len(free))
    features = np.stack([np.mean([view.features for view in seen], axis=0) for seen in views])
    return Found(owners, features, np.stack([np.mean([view.scores for view in seen], axis=0) for seen in views]))
