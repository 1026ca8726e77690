"""Boxes, and masks that lie at boxes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

import cv2
import numpy as np

from sketchyscene.core.drawing import Bitmap
from sketchyscene.core.geometry import Box, Mask
from sketchyscene.core.scene import Item
from sketchyscene.core.transform import Affine
from sketchyscene.rendering.place import Placed

Thing = TypeVar("Thing")


def gap(one: Box, other: Box) -> float:
    """The distance between the nearest points of two boxes."""
    return math.hypot(max(one.x0 - other.x1, other.x0 - one.x1, 0), max(one.y0 - other.y1, other.y0 - one.y1, 0))


def third(place: float, length: int) -> int:
    """Which third of a page's side a coordinate lies in, from 0 to 2."""
    return min(max(int(3 * place / length), 0), 2)


def union(boxes: Sequence[Box]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return Box(min(x0), min(y0), max(x1), max(y1))


class BoxIndex(Generic[Thing]):
    """Things by their boxes, so that finding each one's neighbours does not take a loop over all the others."""

    def __init__(self, things: Sequence[Thing], box_of: Callable[[Thing], Box]) -> None:
        self._things = things
        self._edges = np.array([box_of(thing) for thing in things], np.int64).reshape(-1, 4).T

    def touching(self, box: Box) -> list[Thing]:
        """Those with no gap to the box, in their order."""
        x0, y0, x1, y1 = self._edges
        found = np.flatnonzero((x0 <= box.x1) & (x1 >= box.x0) & (y0 <= box.y1) & (y1 >= box.y0))
        return [self._things[index] for index in found.tolist()]


def with_pixels(item: Item, placed: Placed) -> Item:
    """The same item, drawn as exactly these pixels."""
    tight = trimmed(placed)
    drawing, corner = Bitmap(tight.ink, tight.silhouette), Affine(e=tight.box.x0, f=tight.box.y0)
    return replace(item, drawing=drawing, transform=corner, warp=None, line_width=None)


def trimmed(placed: Placed) -> Placed:
    """Without a margin of paper."""
    x, y, width, height = cv2.boundingRect((placed.ink | placed.silhouette).view(np.uint8))
    box = Box(
        placed.box.x0 + x, placed.box.y0 + y, placed.box.x0 + x + max(width, 1), placed.box.y0 + y + max(height, 1)
    )
    return reframed(placed, box)


def reframed(placed: Placed, box: Box) -> Placed:
    """The same pixels as seen through another box."""
    return Placed(box, seen_through(placed.ink, placed.box, box), seen_through(placed.silhouette, placed.box, box))


def seen_through(mask: Mask, its_box: Box, window: Box) -> Mask:
    """A mask that lies at `its_box`, cut and padded to `window`."""
    seen = np.zeros((window.height, window.width), np.bool_)
    if its_box.overlap(window):
        source, target = shared_slices(its_box, window)
        seen[target] = mask[source]
    return seen


def shared_slices(one: Box, other: Box) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
    """Where the pixels that two overlapping boxes share are in an array of each."""
    x0, y0, x1, y1 = max(one.x0, other.x0), max(one.y0, other.y0), min(one.x1, other.x1), min(one.y1, other.y1)
    first, second = (Box(x0 - box.x0, y0 - box.y0, x1 - box.x0, y1 - box.y0).slices for box in (one, other))
    return first, second
