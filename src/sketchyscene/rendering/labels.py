"""Finding room for the names on an overlay."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from PIL import ImageFont

from sketchyscene.core.geometry import Box, Indices, Points
from sketchyscene.core.segmentation import SketchObject

MAX_LABELS = 300
_SMALLEST_TEXT = 12
_POINTS_PER_OBJECT, _ANCHORS_PER_OBJECT = 60, 20
_SPACING = 2
_HIDING_COST, _FROM_TOP_COST = 12, 0.12
"""Beside the cost of 1 for lying a label's height away from the object."""

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


class Label(NamedTuple):
    found: SketchObject
    text: str
    font: Font
    box: Box
    target: tuple[int, int]
    """The nearest point of the object, for a leader line."""


def place_labels(objects: Sequence[SketchObject], owners: Indices, scale: float) -> list[Label]:
    """Labels that touch no other, hide little ink and lie near their objects. One that has no room is left out.

    Args:
        owners: The instance map at the picture's size, which is `scale` times the objects' own.
    """
    ink = (owners > 0).view(np.uint8)
    _, _, width, height = cv2.boundingRect(ink)
    extent = (width * height * owners.size) ** 0.25  # between the drawing's size and the picture's
    crowding = min((25 / max(len(objects), 1)) ** 0.35, 1)
    text_size = max(round(extent / 44 * crowding), _SMALLEST_TEXT)
    font, ink_above_left = _font(text_size), np.asarray(cv2.integral(ink))

    labels: list[Label] = []
    # Small objects have the fewest good places, so they choose first.
    for found in sorted(objects, key=lambda found: found.area)[-MAX_LABELS:]:
        text, box = f"#{found.id} {found.category}{'?' * found.unsure}", found.box.scaled(scale)
        window = owners[box.slices]
        pixels = np.flatnonzero(window == found.id)
        y, x = np.divmod(pixels[:: len(pixels) // _POINTS_PER_OBJECT + 1], window.shape[1])
        points = np.stack([x + box.x0, y + box.y0], axis=1).astype(np.float64)
        size = round(font.getlength(text) + text_size), round(text_size * 1.45)
        if len(points) and (place := _best_place(points, size, ink_above_left, [label.box for label in labels])):
            target_x, target_y = points[np.hypot(*(points - place.centre).T).argmin()]
            labels.append(Label(found, text, font, place, (int(target_x), int(target_y))))
    return labels


@cache
def _font(size: int) -> Font:
    return ImageFont.load_default(size)


def _best_place(points: Points, size: tuple[int, int], ink_above_left: np.ndarray, taken: list[Box]) -> Box | None:
    width, height = size
    furthest = np.array(ink_above_left.shape[::-1]) - 1 - size
    if furthest.min() < 0:
        return None
    top = (points[:, 0].min() + points[:, 0].max()) / 2, points[:, 1].min()
    anchors = np.concatenate([[top], points[:: len(points) // _ANCHORS_PER_OBJECT + 1]])
    distances = np.divide(size, 2) + height * np.array([[0.25], [1.3], [2.5], [5]])
    offsets = (distances[:, None] * np.array([(0, -1), (0, 1), (-1, 0), (1, 0)])).reshape(-1, 1, 2)
    x, y = (anchors + offsets - np.divide(size, 2)).reshape(-1, 2).clip(0, furthest).astype(np.intp).T

    total = ink_above_left
    hidden = (total[y + height, x + width] - total[y, x + width] - total[y + height, x] + total[y, x]) / (
        width * height
    )
    across = np.abs(np.subtract.outer(x + width / 2, points[:, 0])) - width / 2
    down = np.abs(np.subtract.outer(y + height / 2, points[:, 1])) - height / 2
    gap = np.maximum(across, down).min(axis=1).clip(0)
    from_top = np.hypot(x + width / 2 - top[0], y + height / 2 - top[1])
    cost = _HIDING_COST * hidden + (gap + _FROM_TOP_COST * from_top) / height

    x0, y0, x1, y1 = (np.reshape(taken, (-1, 4)) + np.array([-1, -1, 1, 1]) * _SPACING).T[..., None]
    cost[((x < x1) & (x + width > x0) & (y < y1) & (y + height > y0)).any(axis=0)] = np.inf
    best = cost.argmin()
    left, upper = int(x[best]), int(y[best])
    return Box(left, upper, left + width, upper + height) if np.isfinite(cost[best]) else None
