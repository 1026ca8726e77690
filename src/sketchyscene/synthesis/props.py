"""A component in its place on a page of 1 by 1, and how good that place is."""

import math
from dataclasses import dataclass, field

from sketchyscene.components.component import Component
from sketchyscene.synthesis.pen import Road
from sketchyscene.synthesis.recipe import Manner
from sketchyscene.synthesis.traits import VEHICLES, Perch, Zone, traits_of

_SAME_DEPTH = 0.04
_GLIMPSE = 0.14
"""Boxes that overlap less than this seldom hide any ink."""
_AT_FEET = 0.1
"""Something that covers less of another than this may stand right at its feet."""
_MAY_USE_ROAD = ("people", "dog", "cat", "bicycle", *VEHICLES)
_SOUGHT = {"grass": 1, "flower": 1, "tree": 1, "cloud": 0.25, "house": 0.1}
"""How welcome it is that one of these overlaps something."""


@dataclass(slots=True)
class Prop:
    """A component in its place. Those of a higher `order` are nearer."""

    component: Component
    zone: Zone
    x: float
    bottom: float
    width: float
    height: float
    scale: float
    order: float
    flip: bool
    taken: list[Perch] = field(default_factory=list)
    host: "Prop | None" = None

    @property
    def category(self) -> str:
        return self.component.category


def judge(
    prop: Prop, others: list[Prop], road: Road | None, manner: Manner, overlap: float, loose: bool
) -> tuple[float, float]:
    """How wrong a place is, and a small reward for the room round it and for the overlaps that it makes."""
    x, bottom, half, height = prop.x, prop.bottom, prop.width / 2, prop.height
    standing = prop.zone == "ground" and prop.host is None
    allowed = overlap * (1 if standing or prop.category == "cloud" else 0 if prop.zone == "wall" else 0.3)
    fault, nearest, occlusions = 0.0, 0.09, 0
    # The innermost loop of composing, so it leaves early and calls nothing until two boxes meet.
    for other in others:
        dx, dy = other.x - x, other.bottom - bottom
        if (distance := dx * dx + 2 * dy * dy) < nearest:
            nearest = distance
        across = half + other.width / 2 - (dx if dx > 0 else -dx)
        if across <= 0 or not -height < dy < other.height:
            continue
        down = min(height + dy, other.height - dy, height, other.height)
        across = min(across, prop.width, other.width)
        farther = other if other.order <= prop.order else prop
        covered = across * down / (farther.width * farther.height)
        fault += max(covered - allowed - 0.5 * (farther.zone == "backdrop" != prop.zone), 0) * 3
        occlusions += _GLIMPSE < covered < allowed and farther.zone != "flat"
        if (farther.component.facing or farther.category == "house") and covered > _AT_FEET:
            # Creatures, vehicles and houses are the subject, so keep them in sight.
            fault += (covered - _AT_FEET) * max(1 - manner.roughness, 0) / 2
        if loose or prop.host:
            continue
        share = across / min(prop.width, other.width)
        if other.zone == "flat":
            fault += share * (bottom < other.bottom + 0.02)
        elif standing and other.zone == "ground" and abs(other.bottom - bottom) < _SAME_DEPTH:
            if covered > _AT_FEET:
                fault += max(share - overlap, 0)
        elif prop.zone in ("air", "sky", "wall") and not (prop.category == "cloud" and other.zone != "ground"):
            fault += share * down / prop.height / 2
    if road and prop.zone in ("ground", "flat") and not prop.host and prop.category not in _MAY_USE_ROAD:
        low = bottom - (height if prop.zone == "flat" else min(height * 0.8, 0.07))
        fault += road.touches(x, bottom, half * 0.7) + road.touches(x, low, half * 0.7) / 2
    room = math.sqrt(nearest) * (1 - traits_of(prop.category).sociable) / 4
    return fault, room + min(occlusions, 1) * manner.occlusion * _SOUGHT.get(prop.category, 0.5) / 7
