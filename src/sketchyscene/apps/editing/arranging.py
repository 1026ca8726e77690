"""Finding a size, a spot and a layer for something that is added or moved. Scenes here are upright."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from sketchyscene.apps.kinds import FLAT, by_name, family, look_up, members, standard
from sketchyscene.apps.language.phrases import SIZES, Reference
from sketchyscene.apps.language.selection import Finder
from sketchyscene.apps.setting import is_aloft, standing
from sketchyscene.apps.shapes.boxes import union
from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Box
from sketchyscene.core.scene import Item, Scene

_SIZES = by_name(
    {
        0.07: "@fruit @food @flier star cup grass snail frog mouse mushroom",
        0.11: "@bird @household flower cat rabbit squirrel stone moon",
        0.16: "@animal @sea_life @sky @aircraft bush chair",
        0.22: "@person @vehicle @boat @outdoor @furniture cow horse",
        0.32: "@building @water @land tree bus truck train elephant giraffe whale rainbow",
    }
)
"""The longer side of a thing, as a share of the page's, in a usual drawing."""
_USUAL_SIZE = 0.12
_CROWDING = 3.0
"""What it costs to lie wholly on another thing, against 1 for straying to the end of the leash."""
_STEPS = 28
_SIDES = {
    "left": (0, 0.0),
    "right": (0, 1.0),
    "middle": (0, 0.5),
    "top": (1, 0.0),
    "bottom": (1, 1.0),
    "front": (1, 1.0),
}


@dataclass(frozen=True)
class Destination:
    """A place that an instruction names. With nothing set, it is anywhere that suits the thing.

    Attributes:
        sides: Of the page, such as ("top", "left").
        region: "sky" or "ground".
        relation: As in `phrases.Relation`, to the `anchors`.
    """

    sides: tuple[str, ...] = ()
    region: str | None = None
    relation: str | None = None
    anchors: Sequence[Item] = ()


def destination(place: Reference, finder: Finder, moving: Sequence[Item] = ()) -> Destination:
    """The place that a parsed phrase names, for the items that are moving there."""
    where = Destination(tuple(order for order in place.orders if order not in SIZES), place.region)
    if not place.relations:
        return where
    relation, *others = place.relations
    if others or where != Destination():
        raise InputError(f'"{place.text}" names more than one place; give one')
    anchors = [anchor for anchor in finder.find(relation.anchors) if all(anchor.id != item.id for item in moving)]
    if not anchors:
        raise InputError("an object cannot be placed with respect to itself")
    return Destination(relation=relation.kind, anchors=anchors)


def usual_size(scene: Scene, category: str) -> float:
    """The longer side for a new thing: that of its kind in the scene, or else one in scale with the rest."""

    def side(item: Item) -> int:
        return max(item.box.width, item.box.height)

    if same := [side(item) for item in scene if standard(item.category) == standard(category)]:
        return float(np.median(same))
    page = (scene.width * scene.height) ** 0.5
    scales = [side(item) / page / look_up(_SIZES, item.category, _USUAL_SIZE) for item in scene if not item.unsure]
    return float(page * look_up(_SIZES, category, _USUAL_SIZE) * np.clip(np.median(scales or [1]), 0.7, 1.6))


def spot(
    scene: Scene, category: str, box: Box, where: Destination, ignoring: Collection[int] = (), *, is_new: bool
) -> Box:
    """A box of the same size at the destination, inside the page and as clear of other things as it can be."""
    aim = _aim(scene, category, box, where, is_new)
    room = np.array([scene.width - box.width, scene.height - box.height], np.float64).clip(0)
    margin = np.minimum(0.02 * min(scene.width, scene.height), room / 2)
    start = np.clip(np.subtract(aim, (box.width / 2, box.height / 2)), margin, room - margin)
    xs, ys = (np.append(np.linspace(margin[k], room[k] - margin[k], _STEPS), start[k]) for k in (0, 1))
    x, y = xs[None], ys[:, None]
    touching = where.relation in {"on", "in", "front", "behind"}
    crowding = np.zeros((len(ys), len(xs)))
    swims = family(category) in {"sea life", "boat"} or where.relation or standard(category) in {"duck", "swan"}
    passable = (FLAT if swims or flies(category, where) else FLAT - members("water")) | {"others"}
    skipped = {*ignoring, *(anchor.id for anchor in where.anchors if touching)}
    for other in (item.box for item in scene if item.id not in skipped and standard(item.category) not in passable):
        across = (np.minimum(x + box.width, other.x1) - np.maximum(x, other.x0)).clip(0)
        down = (np.minimum(y + box.height, other.y1) - np.maximum(y, other.y0)).clip(0)
        crowding += across * down / max(min(box.width * box.height, 2 * other.width * other.height), 1)
    # A named place holds a thing close. Height matters more, because it says what the thing stands on.
    leash = (
        max(box.width, box.height) * (0.9 if where.relation else 1.6)
        if where.relation or where.sides
        else max(room.max(), 1)
    )
    if where.relation in {"on", "in"}:
        leash = max(0.4 * union([anchor.box for anchor in where.anchors]).width, 1)
    straying = ((x - start[0]) / leash) ** 2 + (3 * (y - start[1]) / leash) ** 2
    if not (where.relation or flies(category, where) or {"top", "back"} & {*where.sides}):
        # However crowded the ground is, what walks is not put above the farthest thing that stands.
        feet = [item.box.y1 for item in standing(scene) if item.id not in ignoring]
        farthest = min([0.7 * scene.height, *feet, *([] if is_new else [box.y1])])
        straying = straying + 10 * _CROWDING * (y + box.height < farthest)
    row, column = np.unravel_index((_CROWDING * crowding + straying).argmin(), crowding.shape)
    return Box(round(xs[column]), round(ys[row]), round(xs[column]) + box.width, round(ys[row]) + box.height)


def flies(category: str, where: Destination) -> bool:
    """Whether a thing that is put there will be in the air."""
    if where.relation:
        return where.relation == "above" or all(family(anchor.category) == "sky" for anchor in where.anchors)
    airborne = family(category) in {"sky", "aircraft", "flier"} or standard(category) == "bird"
    return where.region == "sky" or (airborne and where.region is None and "bottom" not in where.sides)


def _aim(scene: Scene, category: str, box: Box, where: Destination, is_new: bool) -> tuple[float, float]:
    """Where the centre would best be."""
    if where.relation:
        return _beside(category, box, where)
    aim = list(box.centre)
    if is_new or where.region:
        feet: list[float] = [item.box.y1 for item in standing(scene)] or [0.85 * scene.height]
        aim[1] = 0.15 * scene.height if flies(category, where) else float(np.quantile(feet, 0.7)) - box.height / 2
    if is_new:  # so that several of a kind do not line up
        aim[0] = scene.width * (0.1 + 0.8 * (scene.next_id * 0.618 % 1))
        aim[1] += 0.12 * scene.height * (scene.next_id * 0.414 % 1 - 0.5)
    for side in where.sides:
        axis, share = _SIDES.get(side, (1, 0.45))
        aim[axis] = share * (scene.width, scene.height)[axis]
    return aim[0], aim[1]


def _beside(category: str, box: Box, where: Destination) -> tuple[float, float]:
    anchor = union([item.box for item in where.anchors])
    x, y = anchor.centre
    lies_flat = all(standard(item.category) in FLAT for item in where.anchors)
    level = y if flies(category, where) else anchor.y1 - box.height / 2
    aside = anchor.width / 2 + 0.6 * box.width
    # One thing in front of another goes a little to the side, so that neither is wholly hidden.
    inward = 1 if box.centre[0] > x else -1
    for kind in (where.relation or "").split():
        match kind:
            case "left" | "right":
                x, y = x + (aside if kind == "right" else -aside), level
            case "near" | "around":
                x, y = x + inward * aside, level
            case "front":
                y = level + max(0.3 * box.height, 0.1 * anchor.height)
                x += inward * 0.5 * box.width * (x == anchor.centre[0] and box.height > 0.8 * anchor.height)
            case "behind":
                x, y = x + inward * 0.5 * anchor.width * (x == anchor.centre[0]), level - 0.15 * anchor.height
            case "above":
                y = anchor.y0 - 0.7 * box.height
            case "below":
                y = level if box.height < 0.5 * anchor.height else anchor.y1 + 0.6 * box.height
            case "on":
                sunk = 0.6 if lies_flat else 0.25 if family(where.anchors[0].category) == "furniture" else 0.04
                y = anchor.y0 + sunk * anchor.height - box.height / 2
            case "in":
                y -= 0.3 * box.height if lies_flat else 0.1 * anchor.height
            case _:  # among, between
                y = level
    return x, y


def layer_for(scene: Scene, item: Item, where: Destination) -> int:
    """Where an item that is not yet in the scene goes in its order."""
    layers = [scene.layer(anchor.id) for anchor in where.anchors]
    kinds = (where.relation or "").split()
    if "behind" in kinds:
        return min(layers)

    def depth(other: Item) -> float:
        return -2 if family(other.category) == "sky" else -1 if standard(other.category) in FLAT else other.box.y1

    own = depth(item) if not is_aloft(item, scene) or family(item.category) == "sky" else scene.height
    farther = {layer for layer, other in enumerate(scene) if depth(other) <= own}
    touched = {layer for layer, other in enumerate(scene) if other.box.overlap(item.box)}
    lowest = max([-1, *farther & touched, *(layers if {"on", "in", "front"} & {*kinds} else ())]) + 1
    highest = min((layer for layer in touched if layer >= lowest), default=len(scene))
    # What it does not touch counts too: once animated, it must not walk under a road.
    return min(max(lowest, max(farther, default=-1) + 1), highest)
