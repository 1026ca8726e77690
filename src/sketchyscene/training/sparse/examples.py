"""From a labelled scene to InkNet's inputs and targets, with the wear of real pens and paper."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from sketchyscene.core.categories import canonical
from sketchyscene.core.geometry import Indices, Pixels
from sketchyscene.datasets.sample import Sample
from sketchyscene.inference.dots import Dots
from sketchyscene.inference.framing import framed
from sketchyscene.inference.tokens import FRAME, GRID, PATCH, REACH_OFFSET, REACH_UNIT, Tokens, tokenise
from sketchyscene.training.task import Arrays

POINTS = 512
UNKNOWN = -100
"""The class of an object whose name the network does not have."""
_USUAL_TOKENS, _FEWEST_TOKENS_CHARGED = 512, 300
_LEAST_INK = 50
_MARKER, _DRY_PEN, _DUST, _SOFT_EDGES, _MIRRORED = 0.12, 0.15, 0.15, 0.7, 0.5
"""The share of scenes that get each."""
_MARKER_GROWTH = 3, 11
"""The least and the most that a marker adds to a line's width, in the frame's pixels."""
_AS_SEGMENT_FRAMES = 0.4
"""Of the scenes that already have the frame's size, this share is still framed as `segment` does it."""


class _View(NamedTuple):
    frame: Pixels
    dots: Dots
    owners: Indices


@dataclass(frozen=True)
class InkExamples:
    """Scenes with like amounts of ink share a batch. Blank patches pad them, so attention needs no mask.

    Attributes:
        places: Each category's row in the network.
        turned: Turn each scene by some quarters, and say how many set it upright again.
        step: With the summary token, each count of tokens is a multiple of this.
    """

    places: Mapping[str, int]
    batch: int
    augment: bool
    turned: bool = False
    step: int = 128

    def make(self, scene: Sample, random: np.random.Generator) -> Arrays | None:
        truth = scene.truth
        if len(truth.sketch.ink_indices) < _LEAST_INK:
            return None
        instances: Indices = truth.instances
        quarters = int(random.integers(4)) if self.turned else 0
        if self.augment and random.random() < _MIRRORED and all(found.category != "text" for found in truth):
            instances = instances[:, ::-1]
        instances = np.ascontiguousarray(np.rot90(instances, -quarters))
        if self.augment and random.random() < _MARKER:
            instances = _in_marker(instances, random)
        direct = self.augment and instances.shape == (FRAME, FRAME) and random.random() >= _AS_SEGMENT_FRAMES
        frame, dots, owners = _as_it_is(instances) if direct else _as_segment_sees(instances)
        if self.augment:
            frame = _worn(frame, random, soften=direct)

        # An object's share of the points grows with the root of its ink, so that small ones are not drowned.
        weights = np.cumsum((np.bincount(owners).clip(1) ** -0.5)[owners])
        chosen = np.searchsorted(weights, random.random(POINTS) * weights[-1])
        points, owners = dots.subset(chosen), owners[chosen]
        classes = np.full(truth.objects[-1].id + 1, UNKNOWN, np.int32)
        for found in truth:
            classes[found.id] = self.places.get(found.category, self.places.get(canonical(found.category), UNKNOWN))
        return _padded(tokenise(frame, *points), self.step, random) | {
            "owners": owners.astype(np.int32),
            "classes": classes[owners],
            "points": np.stack(points, axis=1).astype(np.int16),
            "reach": _reach(points, owners),
            "quarters": np.array(quarters),
        }

    def bucket(self, example: Arrays) -> tuple[int, int]:
        tokens = len(example["places"])
        return tokens, math.ceil(self.batch * _USUAL_TOKENS / max(tokens + 1, _FEWEST_TOKENS_CHARGED))


def _in_marker(instances: Indices, random: np.random.Generator) -> Indices:
    width = max(round(random.uniform(*_MARKER_GROWTH) * max(instances.shape) / FRAME), 1) | 1
    grown = cv2.dilate(instances, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width)))
    return np.where(instances > 0, instances, grown)


def _as_it_is(instances: Indices) -> _View:
    ink = instances > 0
    dots = Dots.of(ink)
    return _View(ink.view(np.uint8) * np.uint8(255), dots, instances[dots.y, dots.x])


def _as_segment_sees(instances: Indices) -> _View:
    dots = Dots.of(instances > 0)
    seen = framed(dots)
    patches = np.zeros((GRID**2, PATCH**2), np.uint8)
    patches[seen.tokens.places] = _bytes(seen.tokens)
    owners = np.zeros(seen.queries.size, instances.dtype)
    owners[seen.query_of_dot] = instances[dots.y, dots.x]
    frame = patches.reshape(GRID, GRID, PATCH, PATCH).swapaxes(1, 2).reshape(FRAME, FRAME)
    return _View(frame, seen.queries, owners)


def _worn(frame: Pixels, random: np.random.Generator, soften: bool) -> Pixels:
    if random.random() < _DRY_PEN:
        grain = cv2.resize(random.integers(256, size=(FRAME // 2,) * 2, dtype=np.uint8), (FRAME, FRAME))
        frame = np.where(grain < random.uniform(20, 80), frame // 6, frame)
    if random.random() < _DUST:  # it belongs to no object
        y, x = random.integers(FRAME, size=(2, random.integers(1, 60)))
        frame[y, x] = random.integers(80, 256)
    if soften and random.random() < _SOFT_EDGES:
        blurred = cv2.GaussianBlur(frame, (3, 3), random.uniform(0.35, 0.9))
        frame = np.asarray(cv2.convertScaleAbs(blurred, alpha=random.uniform(0.9, 1.7)))
    return frame


def _bytes(tokens: Tokens) -> Pixels:
    return np.asarray(cv2.convertScaleAbs(tokens.patches, alpha=255))


def _padded(tokens: Tokens, step: int, random: np.random.Generator) -> Arrays:
    """In narrow types, since a GPU takes over a thousand scenes a second from the workers."""
    length = min(math.ceil((len(tokens.places) + 1) / step) * step - 1, GRID**2)
    blank = random.permutation(np.delete(np.arange(GRID**2), tokens.places))[: length - len(tokens.places)]
    return {
        "patches": np.pad(_bytes(tokens), ((0, len(blank)), (0, 0))),
        "places": np.concatenate([tokens.places, blank]).astype(np.int16),
        "around": tokens.around.astype(np.int16),
        "cell": tokens.cell.astype(np.int16),
        "inked": np.array(len(tokens.places)),
    }


def _reach(points: Dots, owners: Indices) -> np.ndarray:
    """The target of `Description.reach`."""
    outwards = np.stack([points.x, points.y, -points.x, -points.y], axis=1)
    furthest = np.full((int(owners.max()) + 1, 4), -FRAME)
    np.maximum.at(furthest, owners, outwards)
    reach: np.ndarray = np.log((furthest[owners] - outwards) / REACH_UNIT + REACH_OFFSET, dtype=np.float32)
    return reach
