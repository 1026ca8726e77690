"""Instructions that set things moving, such as "the chicken crosses the road"."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from typing import TypeAlias

import numpy as np

from sketchyscene.apps.editing.arranging import destination, spot
from sketchyscene.apps.kinds import by_name, family
from sketchyscene.apps.language.english import singular
from sketchyscene.apps.language.instructions import Step, follow, paraphrased, understood
from sketchyscene.apps.language.phrases import Reference, leading_phrases, parse_place
from sketchyscene.apps.language.selection import Finder
from sketchyscene.apps.moving.gaits import usual_gait
from sketchyscene.apps.painting import recolour
from sketchyscene.apps.shapes.boxes import seen_through, union
from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Box, Mask
from sketchyscene.core.motion import Gait, Keyframe, Motion
from sketchyscene.core.scene import Item, Scene
from sketchyscene.rendering.place import place

Point: TypeAlias = tuple[float, float]
Route: TypeAlias = Callable[[Finder, Item], tuple[Keyframe, ...]]

EXAMPLES = '"the chicken crosses the road", "the bird flies to the tree", "the dog jumps", "the clouds stay still"'

_GAITS: dict[str, Gait | None] = by_name(
    {
        None: "go move cross come run travel",
        "walk": "walk stroll",
        "flap": "fly flap",
        "hop": "hop jump bounce",
        "drive": "drive ride",
        "swim": "swim",
        "float": "float sail rock bob",
        "drift": "drift",
        "sway": "sway",
        "spin": "spin roll rotate turn",
        "dance": "dance wiggle",
        "wave": "wave",
        "shine": "shine",
        "twinkle": "twinkle",
        "flicker": "flicker",
        "still": "stop stay stand freeze rest sleep",
    }
)
_GAITS |= {"rise": None, "set": None, "fall": None}
_PARAPHRASES = (
    (r"^(?:make|let|have|keep) ", ""),
    (r" (slowly|quickly) (.+)", r" \2 \1"),
    (r" (?:chases?|follows?) ", " runs after "),
    (r" (?:its|their|his|her) (?:wings|arms?|hands?)\b", ""),
    (r" from (?:left to right|right to left|side to side)\b", " across"),
    (r" (?:back and forth|to and fro|up and down|in the wind)\b", ""),
)
_OWN_WAY = {"rise": "up", "set": "down", "fall": "down"}
_WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_PAUSE = 0.06
"""The share of the loop that is spent at the far end of a journey."""
_TRIP = 0.3
"""Of the page, for "goes left"."""


def direct(scene: Scene, instructions: str) -> Scene:
    """The scene with motions, and colours too, chosen for its items. `animate` then uses them."""
    return follow(scene, instructions, _readings, EXAMPLES)


def check_instructions(instructions: str) -> None:
    """Refuse what `direct` would not understand of any drawing."""
    understood(instructions, _readings, EXAMPLES)


def along(item: Item, points: Sequence[Point], *, and_back: bool = True) -> tuple[Keyframe, ...]:
    """Keyframes that take an item's centre through points of the upright page, at an even speed.

    It comes back the same way, or without `and_back` straight from the last point, so that the loop closes.
    """
    x, y = item.box.centre
    stops = [(0.0, 0.0), *((px - x, py - y) for px, py in points)]
    stops = [stop for stop, before in zip(stops, [None, *stops], strict=False) if stop != before]
    if len(stops) < 2:
        return ()
    stops += stops[::-1] if and_back else [stops[0]] * (stops[-1] != stops[0])
    lengths = [math.dist(*leg) for leg in pairwise(stops)]
    spans = [length or _PAUSE * sum(lengths) for length in lengths]
    times = [0.0, *accumulate(spans)]
    return tuple(Keyframe(time=time / times[-1], dx=dx, dy=dy) for time, (dx, dy) in zip(times, stops, strict=True))


def _readings(clause: str) -> Iterator[Step]:
    if clause.startswith("only "):
        yield from (partial(_alone, step) for step in _readings(clause.removeprefix("only ")))
        return
    for references, rest in leading_phrases(paraphrased(clause, _PARAPHRASES)):
        if re.fullmatch(r"(?:(?:is|are|stays?|stands?|keeps?) )?still|(?:does not|do not|doesn't|don't) move", rest):
            yield partial(_set, references, Motion(gait="still"), None)
            continue
        said = re.fullmatch(r"(?:is |are )?(\w+)(?: (.+?))??( quickly| fast| slowly)?", rest)
        verb = said and _verb(said[1])
        if not said or not verb:
            continue
        pace = said[3] or ""
        motion = Motion(gait=_GAITS[verb], tempo=0.5 if "slow" in pace else 1.8 if pace or verb == "run" else 1)
        tail = f"across {said[2] or 'the page'}" if verb == "cross" else said[2] or _OWN_WAY.get(verb, "")
        if tail in {"", "around", "about"}:
            yield partial(_set, references, motion, None)
        elif route := _route(tail):
            yield partial(_set, references, motion, route)
    yield from recolour.readings(clause)


def _verb(word: str) -> str | None:
    stem = re.sub(r"(ing|es|s)$", "", word)
    forms = (word, word[:-1], stem, stem + "e", stem[:-1], word[:-3] + "y")
    return next((form for form in forms if form in _GAITS), None)


def _set(
    references: Sequence[Reference], motion: Motion, route: Route | None, finder: Finder
) -> tuple[Scene, list[int]]:
    moved = []
    for item in finder.find(references):
        # A plane that flies does not flap, and a thing that is only told to move needs some way of moving.
        own = usual_gait(item.category)
        gait = own if motion.gait == "flap" and family(item.category) in {"aircraft", "flier"} else motion.gait
        gait = gait or (None if own != "still" or route else "dance")
        keyframes = route(finder, item) if route else ()
        moved.append(replace(item, motion=motion.model_copy(update={"gait": gait, "keyframes": keyframes})))
    return finder.scene.updated(*moved), [item.id for item in moved]


def _alone(step: Step, finder: Finder) -> tuple[Scene, Sequence[int]]:
    scene, moving = step(finder)
    others = (replace(item, motion=Motion(gait="still")) for item in scene if item.id not in moving)
    return scene.updated(*others), moving


def _route(tail: str) -> Route | None:
    if way := re.fullmatch(r"(?:to the )?(left|right|up|down)", tail):
        return partial(_towards, _WAYS[way[1]])
    if re.fullmatch(r"across(?: the (?:page|picture|scene|drawing|sky))?|away", tail):
        return _across_the_page
    said = re.fullmatch(r"(across|over|along|down|around|round|to|towards?|after) (.+)", tail)
    targets = said and next((found for found, rest in leading_phrases(said[2]) if not rest), None)
    if said and targets and said[1] in _PASSAGES:
        return partial(_PASSAGES[said[1]], targets)
    goal = parse_place(tail) or parse_place(re.sub(r"^(?:to|towards?|after) ", "near ", tail))
    return partial(_to, goal) if goal else None


def _inside(scene: Scene, box: Box, x: float, y: float) -> Point:
    return (
        min(max(x, box.width / 2), scene.width - box.width / 2),
        min(max(y, box.height / 2), scene.height - box.height / 2),
    )


def _towards(way: tuple[int, int], finder: Finder, item: Item) -> tuple[Keyframe, ...]:
    scene, (x, y) = finder.scene, item.box.centre
    return along(item, [_inside(scene, item.box, x + way[0] * _TRIP * scene.width, y + way[1] * _TRIP * scene.height)])


def _across_the_page(finder: Finder, item: Item) -> tuple[Keyframe, ...]:
    x, y = item.box.centre
    return along(item, [_inside(finder.scene, item.box, finder.scene.width * (x < finder.scene.width / 2), y)])


def _to(goal: Reference, finder: Finder, item: Item) -> tuple[Keyframe, ...]:
    where = destination(goal, finder, [item])
    if (
        where.relation == "near"
        and family(item.category) in {"bird", "flier"}
        and item.box.y1 < where.anchors[0].box.y1 - item.box.height
    ):
        where = replace(where, relation="on")  # it lands on the tree, and not at its foot
    everything = [other.id for other in finder.scene]
    return along(item, [spot(finder.scene, item.category, item.box, where, everything, is_new=False).centre])


def _area(targets: Sequence[Reference], finder: Finder, item: Item) -> tuple[Box, Mask]:
    """The box and the silhouette of what is to be crossed."""
    size = finder.scene.width, finder.scene.height
    pieces = [place(other, size) for other in finder.find(targets) if other.id != item.id]
    pieces = [piece for piece in pieces if piece.silhouette.any()]
    if not pieces:
        raise InputError(f"the {singular(item.category)} needs something else on the page to go by")
    box = union([piece.box for piece in pieces])
    return box, np.any([seen_through(piece.silhouette, piece.box, box) for piece in pieces], axis=0)


def _cross(targets: Sequence[Reference], finder: Finder, item: Item) -> tuple[Keyframe, ...]:
    """To the far side, by the shorter way over."""
    scene, own = finder.scene, item.box
    box, area = _area(targets, finder, item)
    rows, columns = np.nonzero(area)
    feet = np.array([own.centre[0], own.y1], np.float64)
    points = np.stack([columns + box.x0, rows + box.y0], axis=1)
    runs_sideways = box.width > 1.5 * box.height or box.width > 0.9 * scene.width
    axis = int(runs_sideways)
    # Measure it where the crossing will be, which for a road in perspective is not its widest part.
    apart = np.abs(points[:, 1 - axis] - feet[1 - axis])
    there = points[apart <= apart.min() + own.width / 2]
    low, high = there[:, axis].min(), there[:, axis].max()
    onward = 1 if feet[axis] < (low + high) / 2 else -1
    clear = (0.7 * own.width, 0.35 * own.height if onward > 0 else 0.06 * own.height)[axis]
    goal = there.mean(axis=0)
    goal[axis] = (high if onward > 0 else low) + onward * clear
    if runs_sideways:  # a side view cannot walk straight up the page, so it goes at a slant
        goal[0] += math.copysign(0.6 * abs(goal[1] - feet[1]), scene.width / 2 - feet[0])
    return along(item, [_inside(scene, own, goal[0], goal[1] - own.height / 2)])


def _leap(targets: Sequence[Reference], finder: Finder, item: Item) -> tuple[Keyframe, ...]:
    box, _ = _area(targets, finder, item)
    if box.width > finder.scene.width / 2:
        return _cross(targets, finder, item)
    own, (x, y) = item.box, item.box.centre
    end = box.centre[0] + math.copysign(box.width / 2 + 0.7 * own.width, box.centre[0] - x)
    height = max(y - (box.y0 - 0.6 * own.height), 0)
    arc = [(x + (end - x) * t, y - height * math.sin(math.pi * t)) for t in np.linspace(0, 1, 9)[1:].tolist()]
    return along(item, [_inside(finder.scene, own, *point) for point in arc])


def _follow(targets: Sequence[Reference], finder: Finder, item: Item) -> tuple[Keyframe, ...]:
    """Down the middle of a road or river, to its farther end."""
    box, area = _area(targets, finder, item)
    axis = int(box.height > box.width / 1.5)
    rows, columns = np.nonzero(area)
    points = np.stack([columns + box.x0, rows + box.y0], axis=1)
    start = (item.box.centre[0], item.box.y1)[axis]
    end = max(points[:, axis].min(), points[:, axis].max(), key=lambda edge: abs(edge - start))
    path = []
    for step in np.linspace(start, end, 6)[1:]:
        apart = np.abs(points[:, axis] - step)
        x, y = points[apart <= apart.min() + 2].mean(axis=0)
        path.append(_inside(finder.scene, item.box, x, y - 0.4 * item.box.height))
    return along(item, path)


def _circle(targets: Sequence[Reference], finder: Finder, item: Item) -> tuple[Keyframe, ...]:
    box, _ = _area(targets, finder, item)
    own, (x, y) = item.box, box.centre
    across, down = (box.width + own.width) / 2, (box.height + own.height) / 2
    if own.y1 > box.y1 - box.height / 3:  # on the ground, the ring lies flat
        y, down = box.y1 - own.height / 2, 0.2 * across
    angles = math.atan2((own.centre[1] - y) / down, (own.centre[0] - x) / across) + np.linspace(0, 2 * math.pi, 17)
    ring = [_inside(finder.scene, own, x + across * math.cos(angle), y + down * math.sin(angle)) for angle in angles]
    return along(item, ring, and_back=False)


_PASSAGES = {"across": _cross, "over": _leap, "along": _follow, "down": _follow, "around": _circle, "round": _circle}
