"""Joining the lines that an object had cut, once it is out of the way."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

import cv2
import numpy as np

from sketchyscene.apps.kinds import standard
from sketchyscene.apps.shapes.boxes import gap, reframed, seen_through, shared_slices, union, with_pixels
from sketchyscene.apps.shapes.lines import Ends, contours, facing_pairs, grown, line_width, loose_ends
from sketchyscene.apps.to_scene import shaped
from sketchyscene.core.geometry import Box, Indices, Mask, Points
from sketchyscene.core.scene import Item, Scene
from sketchyscene.rendering.place import Placed, place
from sketchyscene.rendering.trace import disc

_AIM = 0.8
"""The cosine within which each of two ends must point at the other."""
_COVERED = 0.75
"""The share of a new line that must lie where the object was."""
_MAX_ENDS = 400
_GROUND_SLOPE = 0.5
_SCENERY = {"others", "road", "river", "ocean", "mountain", "grass"}
"""The pieces of one long line may have been given any of these names."""


def mended(scene: Scene, leaving: Collection[int]) -> Scene:
    """The scene with the other items' lines carried on behind those that are leaving, where that is clear."""
    # Behind an opaque item the lines are whole already.
    covers = [place(item, (scene.width, scene.height)) for item in scene if item.id in leaving and not item.opaque]
    covers = [cover for cover in covers if cover.ink.size]
    if not covers:
        return scene
    pen = float(np.median([line_width(cover.ink) for cover in covers]))
    reach = round(2 * pen + 0.008 * max(scene.width, scene.height))
    window = union([cover.box for cover in covers]).grown(reach, scene.width, scene.height)
    hidden = np.zeros((window.height, window.width), np.bool_)
    for cover in covers:
        here, there = shared_slices(cover.box, window)
        hidden[there] |= cover.silhouette[here]
    hidden = grown(hidden, reach)
    groups: dict[str | int, list[Item]] = defaultdict(list)
    for item in scene:
        if item.id not in leaving and not gap(item.box, window):
            groups["scenery" if standard(item.category) in _SCENERY else item.id].append(item)
    return scene.updated(*(item for group in groups.values() for item in _joined(group, hidden, window, scene)))


def _joined(items: list[Item], hidden: Mask, window: Box, scene: Scene) -> list[Item]:
    """Those of the items that get new lines."""
    placed = [place(item) for item in items]
    pens = [line_width(pixels.ink) for pixels in placed]
    found = [loose_ends(contours(pixels.ink, cv2.RETR_LIST), pen) for pixels, pen in zip(placed, pens, strict=True)]
    points = np.concatenate([ends.points + pixels.box[:2] for ends, pixels in zip(found, placed, strict=True)])
    owners = np.repeat(np.arange(len(items)), [len(ends.points) for ends in found])
    cut = np.flatnonzero(_is_hidden(points, hidden, window))[:_MAX_ENDS]
    ends = Ends(points[cut], np.concatenate([ends.directions for ends in found])[cut])
    curves: dict[int, list[Indices]] = defaultdict(list)
    for first, second in facing_pairs(ends, np.hypot(window.width, window.height), _AIM):
        owner, other = int(owners[cut[first]]), int(owners[cut[second]])
        across, down = np.abs(ends.points[first] - ends.points[second])
        is_grass = "grass" in {standard(items[owner].category), standard(items[other].category)}
        if is_grass and owner != other and down > _GROUND_SLOPE * across:  # blades of two tufts, not a ground line
            continue
        curve = _curve(ends, first, second, pens[owner])
        if _is_hidden(curve, hidden, window).mean() >= _COVERED:
            curves[owner].append(curve)
    return [_with_lines(items[owner], placed[owner], lines, pens[owner], scene) for owner, lines in curves.items()]


def _is_hidden(points: Indices, hidden: Mask, window: Box) -> Mask:
    x, y = (points - window[:2]).T
    inside = (x >= 0) & (y >= 0) & (x < window.width) & (y < window.height)
    return np.asarray(inside & hidden[y * inside, x * inside])


def _curve(ends: Ends, first: int, second: int, pen: float) -> Indices:
    """A Bezier curve that leaves each end in its own direction."""
    start, stop = (ends.points[end] - ends.directions[end] * pen / 2 for end in (first, second))
    length = float(np.hypot(*(stop - start)))
    # A short handle, because the direction of a wobbly line's last few pixels says little of a long gap.
    handle = min(length / 3, 8 * pen)
    controls: Points = np.array(
        [start, start + ends.directions[first] * handle, stop + ends.directions[second] * handle, stop]
    )
    t = np.linspace(0, 1, round(length / 3) + 2)[:, None]
    weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return np.asarray(np.rint(weights @ controls), np.int32)


def _with_lines(item: Item, placed: Placed, curves: list[Indices], pen: float, scene: Scene) -> Item:
    x, y, width, height = cv2.boundingRect(np.concatenate(curves))
    margin = round(pen) + 1
    box = union([placed.box, Box(x - margin, y - margin, x + width + margin, y + height + margin)])
    lines = np.zeros((box.height, box.width), np.uint8)
    cv2.polylines(lines, [curve - np.array(box[:2], np.int32) for curve in curves], False, 1)
    placed = reframed(placed, box)
    ink = placed.ink | (cv2.dilate(lines, disc(max(round(pen), 1))) > 0)
    whole = shaped(replace(placed, ink=ink), item.category, scene.width, scene.height)
    return with_pixels(item, Placed(box, ink, ink | placed.silhouette | seen_through(whole.silhouette, whole.box, box)))
