"""From a segmented drawing to a Scene: one layer for each object, with its silhouette and its depth."""

import heapq
from collections import defaultdict
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, TypeAlias

import cv2
import numpy as np

from sketchyscene.apps.kinds import FLAT, family, standard
from sketchyscene.apps.shapes import terrain
from sketchyscene.apps.shapes.boxes import reframed, seen_through, shared_slices, union, with_pixels
from sketchyscene.apps.shapes.lines import grown, hull, line_width
from sketchyscene.apps.shapes.silhouettes import is_bare, is_solid, silhouette
from sketchyscene.apps.upright import projected
from sketchyscene.core.drawing import Bitmap
from sketchyscene.core.errors import LimitError
from sketchyscene.core.geometry import Box, Mask, Points
from sketchyscene.core.scene import MAX_ITEMS, Item, Scene
from sketchyscene.core.segmentation import Segmentation, SketchObject
from sketchyscene.core.transform import Affine
from sketchyscene.formats.result import is_result_file, load_result
from sketchyscene.formats.scene import is_scene_file, load_scene
from sketchyscene.rendering.place import Placed, place

if TYPE_CHECKING:
    from sketchyscene.formats.read import Source

Drawn: TypeAlias = "Scene | Segmentation | Source"

_RIM = 0.012
"""A line that stops within this share of the page's side from its edge runs off the page."""
_SKY, _HILLS, _GROUND, _STANDING = range(4)
"""The planes of depth, from the back."""
_MOSTLY = 0.7
"""A closed patch of paper that an object covers this far is all the object's."""


def to_scene(source: Drawn) -> Scene:
    """A Scene from a Segmentation, a saved scene or result, anything that `segment` takes, or a Scene itself.

    Each object becomes a layer. Rendering the result gives back the same ink, with the same ids.
    """
    if isinstance(source, Scene):
        return source
    if isinstance(source, Segmentation):
        return _lifted(source)
    if isinstance(source, str | PathLike) and is_scene_file(source):
        return load_scene(source)
    if isinstance(source, str | PathLike) and is_result_file(source):
        return _lifted(load_result(source))
    from sketchyscene.inference.segmenter import segment  # only now is the model needed

    return _lifted(segment(source))


def _lifted(segmentation: Segmentation) -> Scene:
    if len(segmentation) > MAX_ITEMS:
        raise LimitError(f"a scene has at most {MAX_ITEMS:,} items, and this drawing has {len(segmentation):,}")
    flat = segmentation.flattened()
    shapes = _shapes(flat)
    order = depth_order(shapes, {found.id: found.category for found in flat})
    shapes = _snapped(flat, shapes)
    page, objects = segmentation.sketch.page, {found.id: found for found in segmentation}
    items = []
    for item_id in [*sorted(objects.keys() - shapes.keys()), *order]:
        item = _item(objects[item_id])
        if item_id in shapes:
            whole: Item | None = with_pixels(item, shapes[item_id])
            if page and whole:
                whole = projected(whole, np.linalg.inv(page.flatten), segmentation.width, segmentation.height)
                whole = whole and _with_own_ink(item, place(whole))
            item = whole or item
        items.append(item)
    return Scene(segmentation.width, segmentation.height, tuple(items), page=page)


def _item(found: SketchObject) -> Item:
    ink = found.cropped_mask
    return Item(
        id=found.id,
        category=found.category,
        drawing=Bitmap(ink, ink),
        transform=Affine(e=found.box.x0, f=found.box.y0),
        opaque=False,
        score=min(max(found.score, 0), 1),  # another program's result may score on any scale
        unsure=found.unsure,
        alternatives=found.alternatives,
    )


def _with_own_ink(item: Item, shape: Placed) -> Item:
    """The trip to the flat sheet and back has resampled the ink, so only the silhouette is taken from it."""
    box = union([item.box, shape.box])
    ink = reframed(place(item), box).ink
    return with_pixels(item, Placed(box, ink, ink | seen_through(shape.silhouette & ~shape.ink, shape.box, box)))


def shaped(lines: Placed, category: str, width: int, height: int, others: Mask | None = None) -> Placed:
    """One object's ink with its silhouette. `others` is the ink of the rest, in the same box."""
    pen, name, box = line_width(lines.ink), standard(category), lines.box
    if name in {"road", "river"} and (between := terrain.band(lines, pen, width, height)):
        return between
    if name == "mountain":
        return terrain.hill(lines, pen, width, height)
    if name == "ocean":
        return terrain.sea(lines, width, height)
    rim, reach = None, round(_RIM * max(width, height) + pen)
    if min(box.x0, box.y0, width - box.x1, height - box.y1) < reach:
        inner = Box(reach, reach, max(width - reach, reach), max(height - reach, reach))
        rim = ~seen_through(np.broadcast_to(True, (inner.height, inner.width)), inner, box)
    hiding = grown(others, 1.5 * pen + 2) if others is not None and others.any() else None
    return Placed(box, lines.ink, silhouette(lines.ink, category, pen, hiding, rim))


def _shapes(flat: Segmentation) -> dict[int, Placed]:
    shapes = {}
    for found in (found for found in flat if found.score):
        box = found.box.grown(round(_RIM * max(flat.width, flat.height)), flat.width, flat.height)
        ink = np.equal(flat.instances[box.slices], found.id)
        others = flat.sketch.ink[box.slices] & ~ink
        shapes[found.id] = shaped(Placed(box, ink, ink), found.category, flat.width, flat.height, others)
    for name in ("road", "river"):
        # The sides of a road are far apart, and are often taken for two objects.
        sides = [found.id for found in flat if found.score and standard(found.category) == name]
        sides = [side for side in sides if is_bare(shapes[side].ink, shapes[side].silhouette)]
        if len(sides) > 1:
            box = union([shapes[side].box for side in sides])
            ink = np.isin(flat.instances[box.slices], sides)
            if between := terrain.band(Placed(box, ink, ink), line_width(ink), flat.width, flat.height):
                longest = max(sides, key=lambda side: np.count_nonzero(shapes[side].ink))
                shapes[longest] = replace(between, ink=reframed(shapes[longest], between.box).ink)
    return shapes


def _snapped(flat: Segmentation, shapes: dict[int, Placed]) -> dict[int, Placed]:
    """Where a neighbour's line closes an outline, the silhouette goes right up to that line."""
    _, patches, stats, centres = cv2.connectedComponentsWithStats((~flat.sketch.ink).view(np.uint8), connectivity=4)
    areas = stats[:, cv2.CC_STAT_AREA]
    is_closed = areas < flat.width * flat.height / 3
    is_closed[0] = False

    def cover(box: Box, area: Mask) -> Points:
        return np.bincount(patches[box.slices][area], minlength=len(areas)) / np.maximum(areas, 1)

    seas = [shapes[found.id] for found in flat if found.score and standard(found.category) == "ocean"]
    free = np.ones(patches.shape, np.bool_)
    for shape in (shapes[found.id] for found in flat if found.score and _plane(found.category) in (_SKY, _STANDING)):
        free[shape.box.slices] &= ~shape.silhouette
    snapped = {}
    for found in (found for found in flat if found.id in shapes):
        shape, name = shapes[found.id], standard(found.category)
        covered = cover(shape.box, shape.silhouette)
        wanted = covered > _MOSTLY
        if is_solid(name):
            # Low down, a patch within the hull is the gap under a car or beside a trunk.
            is_high = centres[:, 1] < found.box.y0 + 0.85 * found.box.height
            is_small = areas < 0.15 * np.count_nonzero(shape.silhouette)
            in_hull = cover(shape.box, hull(shape.ink))
            wanted |= (
                in_hull > _MOSTLY if is_bare(shape.ink, shape.silhouette) else (in_hull > 0.97) & is_high & is_small
            )
        extra = np.flatnonzero(wanted & is_closed & (covered < 1))
        if name == "mountain":
            for sea in seas:  # its foot is not under the sea
                dry = shape.silhouette & ~seen_through(sea.silhouette, sea.box, shape.box)
                shape = replace(shape, silhouette=dry | shape.ink)
        elif len(extra) and name != "ocean":
            box = union([shape.box, *(Box(x, y, x + w, y + h) for x, y, w, h, _ in stats[extra].tolist())])
            shape = reframed(shape, box)
            shape = replace(
                shape, silhouette=shape.silhouette | (np.isin(patches[box.slices], extra) & free[box.slices])
            )
        snapped[found.id] = shape
    return snapped


def depth_order(shapes: dict[int, Placed], categories: dict[int, str]) -> list[int]:
    """Ids from back to front. Occlusion decides where it can; otherwise what stands lower on the page is nearer."""
    ids = list(shapes)
    planes = {key: _plane(categories[key]) for key in ids}
    inks = {key: int(np.count_nonzero(shapes[key].ink)) or 1 for key in ids}
    x0, y0, x1, y1 = np.array([shapes[key].box for key in ids]).reshape(-1, 4).T
    meet = (x0[:, None] < x1) & (x0 < x1[:, None]) & (y0[:, None] < y1) & (y0 < y1[:, None])
    nearer: dict[int, list[int]] = defaultdict(list)
    waiting = dict.fromkeys(ids, 0)
    for one, other in ((ids[a], ids[b]) for a, b in zip(*np.nonzero(np.triu(meet, 1)), strict=True)):
        here, there = shared_slices(shapes[one].box, shapes[other].box)
        # The lines that can be seen where two objects overlap belong to the nearer one.
        shows = np.count_nonzero(shapes[one].ink[here] & shapes[other].silhouette[there]) / inks[one]
        other_shows = np.count_nonzero(shapes[other].ink[there] & shapes[one].silhouette[here]) / inks[other]
        front, back = (one, other) if shows > other_shows else (other, one)
        most, least = max(shows, other_shows), min(shows, other_shows)
        is_clear = most > 0.02 and most > 2 * least
        if is_clear and (planes[front] >= planes[back] or (most > 0.6 and planes[front] != _GROUND)):
            nearer[back].append(front)
            waiting[front] += 1

    def rank(key: int) -> tuple[int, int, int]:
        return planes[key], shapes[key].box.y1, key

    ready = sorted(rank(key) for key in ids if not waiting[key])
    order = []
    while waiting:
        key = heapq.heappop(ready)[2] if ready else min(waiting, key=rank)  # nothing is ready in a cycle
        del waiting[key]
        order.append(key)
        for front in nearer[key]:
            if front in waiting:
                waiting[front] -= 1
                if not waiting[front]:
                    heapq.heappush(ready, rank(front))
    return order


def _plane(category: str) -> int:
    name = standard(category)
    return _SKY if family(name) == "sky" else _HILLS if name == "mountain" else _GROUND if name in FLAT else _STANDING
