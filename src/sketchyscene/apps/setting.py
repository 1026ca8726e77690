"""Where and when a scene takes place, as far as its objects tell."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from sketchyscene.apps.kinds import FLAT, by_name, family, look_up, standard
from sketchyscene.core.scene import Item, Scene

Place: TypeAlias = Literal["outdoors", "indoors", "underwater", "nowhere"]

_VOTES: dict[str, tuple[Place, float]] = by_name(
    {
        ("outdoors", 3): "@sky @building @land @water @boat tree grass bush",
        ("outdoors", 2): "@vehicle @outdoor @aircraft",
        ("outdoors", 0.9): "@animal @bird @flier @plant ocean",
        ("outdoors", 0.3): "@person cat dog mouse umbrella balloon star soccer_ball baseball basketball skateboard",
        ("indoors", 2): "@furniture @fitting",
        ("indoors", 1): "@household",
        ("indoors", 0.4): "@food @fruit",
        ("underwater", 1.5): "@sea_life",
    }
)
STANDING = {"person", "animal", "bird", "vehicle", "building", "plant", "outdoor", "furniture"}
_HOLDS_NOTHING = FLAT | {"mountain", "fence", "others", "grass", "rain", "rainbow"}
_UNSURE_VOTE = 0.25
_CLEAR = 1.5
"""The lead that a place needs before a caption names it."""


@dataclass(frozen=True)
class Setting:
    """The likeliest place and time.

    Attributes:
        is_clear: The objects leave little doubt of the place.
    """

    place: Place
    is_clear: bool
    is_night: bool


def setting_of(scene: Scene) -> Setting:
    weights: dict[str, float] = {}
    for item in scene:
        name = standard(item.category)
        weights[name] = max(weights.get(name, 0), _UNSURE_VOTE if item.unsure else 1)
    votes: dict[Place, float] = {"nowhere": 0.26, "outdoors": 0, "indoors": 0, "underwater": 0}
    for name, weight in weights.items():
        place, vote = look_up(_VOTES, name, ("nowhere", 0))
        votes[place] += vote * weight
    if votes["outdoors"] >= 2:  # fish under a sun are in a landscape
        votes["underwater"] = 0
    best, second = sorted(votes, key=votes.__getitem__, reverse=True)[:2]
    sure = Counter(standard(item.category) for item in scene if not item.unsure)
    is_night = best == "outdoors" and not sure["sun"] and (sure["moon"] > 0 or sure["star"] > 1)
    return Setting(best, votes[best] - votes[second] >= _CLEAR, is_night)


def is_aloft(item: Item, scene: Scene) -> bool:
    """Whether an item is up in the air, and so stands on nothing."""
    kind, box = family(item.category), item.box
    if kind == "sky":
        return True
    flies = kind in {"flier", "aircraft"} or standard(item.category) in {"bird", "owl", "parrot", "angel", "dragon"}
    return flies and box.y1 < scene.height * (0.7 if kind == "aircraft" else 0.55)


def holders(scene: Scene) -> dict[int, Item]:
    """For each item that is mostly inside a larger standing thing's box, such as an apple in a tree: the smallest."""
    x0, y0, x1, y1 = np.array([item.box for item in scene], np.int64).reshape(-1, 4).T
    areas = (x1 - x0) * (y1 - y0)
    can_hold = np.array([standard(item.category) not in _HOLDS_NOTHING for item in scene], np.bool_)
    held = {}
    for index, item in enumerate(scene):
        across = (np.minimum(x1, x1[index]) - np.maximum(x0, x0[index])).clip(0)
        down = (np.minimum(y1, y1[index]) - np.maximum(y0, y0[index])).clip(0)
        around = np.flatnonzero(can_hold & (areas > 2 * areas[index]) & (across * down > 0.7 * areas[index]))
        if len(around):
            held[item.id] = scene.items[around[areas[around].argmin()]]
    return held


def standing(scene: Scene) -> list[Item]:
    """The items whose feet are on the ground or the floor."""
    held = holders(scene)
    return [
        item
        for item in scene
        if family(item.category) in STANDING and item.id not in held and not is_aloft(item, scene)
    ]
