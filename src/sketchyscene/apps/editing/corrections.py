"""Putting right what the model got wrong. None of these changes a pixel of the drawing."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import cv2
import numpy as np

from sketchyscene.apps.shapes.boxes import reframed, trimmed, union, with_pixels
from sketchyscene.apps.shapes.lines import distance_to, hull, line_width
from sketchyscene.apps.to_scene import shaped
from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Box, Indices, Mask
from sketchyscene.core.scene import Item, Scene
from sketchyscene.rendering.place import Placed, place
from sketchyscene.rendering.render import render

MAX_PIECES = 50
_SMALLEST_PIECE = 0.15
"""Of an even share of the ink."""


def rename(scene: Scene, item_id: int, category: str) -> Scene:
    """Give an item another name, and the silhouette that suits it. It is no longer unsure."""
    item = replace(scene.item(item_id), category=category, score=1.0, unsure=False, alternatives=(), colours={})
    return scene.updated(item if item.opaque else _reshaped(item, place(item), scene))


def merge(scene: Scene, item_ids: Sequence[int], category: str | None = None) -> Scene:
    """Make one item of several. It has the id of the one with the most ink, and by default its name too."""
    if len(set(item_ids)) < 2:
        raise InputError("a merge needs at least two objects")
    drawn = render(scene)
    items = [scene.item(item_id) for item_id in item_ids]
    areas = {found.id: found.area for found in drawn}
    main = max(items, key=lambda item: areas.get(item.id, 0))
    box = union([place(item).box for item in items]).grown(0, scene.width, scene.height)
    ink = np.isin(drawn.instances[box.slices], item_ids)
    if not ink.any():
        raise InputError("none of those objects can be seen")
    whole = _reshaped(replace(main, category=category or main.category), Placed(box, ink, ink), scene)
    if any(item.opaque for item in items):
        # It must hide just what its pieces hid.
        hides = np.any([reframed(place(item), box).silhouette for item in items if item.opaque], axis=0)
        whole = replace(
            with_pixels(whole, Placed(box, ink, ink | hides & (drawn.instances[box.slices] == 0))), opaque=True
        )
    if category:
        whole = replace(whole, score=1.0, unsure=False, alternatives=())
    front = max(map(scene.layer, item_ids)) - len(set(item_ids)) + 1
    return scene.removed(*item_ids).added(whole, front)


def split(scene: Scene, item_id: int, pieces: int = 2, *, mask: Mask | None = None) -> Scene:
    """Make several items of one, which keep its name. The first keeps its id, and the rest get new ones.

    Args:
        pieces: How many. The cuts go through the widest gaps, or else across the item's longer side.
        mask: (height, width) of the page. Instead, the ink under this becomes a second item.
    """
    item = scene.item(item_id)
    placed = trimmed(place(item))
    labels: Indices
    if mask is not None:
        if mask.shape != (scene.height, scene.width):
            raise InputError(f"the mask must have the shape {(scene.height, scene.width)}, not {mask.shape}")
        page = Placed(Box(0, 0, scene.width, scene.height), mask > 0, mask > 0)
        labels, pieces = reframed(page, placed.box).ink.astype(np.intp), 2
    elif not 2 <= pieces <= MAX_PIECES:
        raise InputError(f"an object splits into 2 to {MAX_PIECES} pieces, not {pieces}")
    else:
        parted = _by_gaps(placed.ink, pieces)
        labels = _by_cuts(placed, pieces) if parted is None else parted
    inks = [placed.ink & (labels == piece) for piece in range(pieces)]
    if not all(ink.any() for ink in inks):
        raise InputError(f"that would not leave ink in each of {pieces} pieces")
    layer, rest = scene.layer(item_id), scene.removed(item_id)
    ids = [item_id, *range(scene.next_id, scene.next_id + pieces - 1)]
    for piece, (new_id, ink) in enumerate(zip(ids, inks, strict=True)):
        part, area = replace(item, id=new_id), placed.silhouette & (labels == piece)
        pixels = Placed(placed.box, ink, area)
        rest = rest.added(with_pixels(part, pixels) if item.opaque else _reshaped(part, pixels, scene), layer + piece)
    return rest


def _reshaped(item: Item, placed: Placed, scene: Scene) -> Item:
    """An item with this ink and a new silhouette. The rules for land and water need it on an upright sheet."""
    if not placed.ink.any():
        return item
    lines = trimmed(replace(placed, silhouette=placed.ink))
    is_in_place = not scene.page and lines.box.overlap(Box(0, 0, scene.width, scene.height))
    whole = shaped(lines, item.category if is_in_place else "thing", scene.width, scene.height)
    box = union([lines.box, whole.box])
    ink = reframed(lines, box).ink
    return with_pixels(item, Placed(box, ink, ink | reframed(whole, box).silhouette))


def _by_gaps(ink: Mask, pieces: int) -> Indices | None:
    """The piece at each pixel, if gaps of some width part the ink into just so many."""
    distances = distance_to(ink)
    for radius in np.geomspace(max(ink.shape) / 4, max(line_width(ink) / 2, 1), 12):
        _, labels = cv2.connectedComponents((distances <= radius).view(np.uint8))
        large = np.flatnonzero(np.bincount(labels[ink]) > _SMALLEST_PIECE * np.count_nonzero(ink) / pieces)
        if len(large) == pieces:
            parts = [ink & (labels == label) for label in large]
            hulls = [hull(part) for part in parts]
            if any(hulls[one][parts[other]].all() for one, other in permutations(range(pieces), 2)):
                continue  # a window is not a second house
            return np.asarray(np.argmin([distance_to(part) for part in parts], axis=0))
    return None


def _by_cuts(placed: Placed, pieces: int) -> Indices:
    """The piece at each pixel, by straight cuts where the silhouette is thinnest near even spacing."""
    height, width = placed.ink.shape
    # Things of a kind mostly stand side by side, so only a much taller item is cut into rows.
    in_rows = height > 1.6 * width
    thickness = placed.silhouette.sum(axis=int(in_rows))
    steps, spacing = np.arange(len(thickness)), len(thickness) / pieces
    costs = (thickness / thickness.max() + 2 * ((steps - cut * spacing) / spacing) ** 2 for cut in range(1, pieces))
    labels = np.searchsorted(sorted(cost.argmin() for cost in costs), steps)
    return np.broadcast_to(labels[:, None] if in_rows else labels, (height, width))
