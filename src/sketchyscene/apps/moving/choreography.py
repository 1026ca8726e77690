"""What each item does in the loop when no instruction says, and where it is at each moment."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sketchyscene.apps.kinds import CREATURES, FLAT, family, is_dust, standard
from sketchyscene.apps.moving.gaits import BENDS, Body, usual_gait
from sketchyscene.apps.setting import holders, is_aloft
from sketchyscene.apps.shapes.anatomy import facing, legs
from sketchyscene.apps.shapes.boxes import BoxIndex, gap, seen_through
from sketchyscene.apps.shapes.lines import grown
from sketchyscene.apps.shapes.silhouettes import is_bare
from sketchyscene.core.geometry import Box
from sketchyscene.core.motion import Gait, Motion
from sketchyscene.core.scene import Item, Scene
from sketchyscene.core.transform import Affine
from sketchyscene.rendering.place import Placed

_TRAVELS: frozenset[Gait] = frozenset({"walk", "hop", "drive", "swim", "flap", "flutter", "glide", "slither"})
_RIDDEN = {"bicycle", "motorbike"}
_CARRIED = {"thing", "food", "fruit", "mark"}
_LONGEST_CARRIED = 1.5
"""In lengths of the carrier."""
_STROLL = 0.09
"""How far a creature wanders each way, as a share of the page's width."""
_DRIFT = 0.035
_TURN = 0.035
"""The share of the loop that turning round takes."""
_GOLDEN = 0.618
_HIDDEN = 0.04
"""An item that shares more of its silhouette with another is drawn only in part, or is sitting on it."""


class _Offset(NamedTuple):
    """As in a `Keyframe`."""

    dx: float
    dy: float
    angle: float = 0
    scale: float = 1


@dataclass(frozen=True)
class Rig:
    """All that moves one drawing. Things that ride on it share its rig.

    Attributes:
        box: Where the drawing is at rest.
        phase: An angle, so that neighbours do not move in step.
        stroll: Pixels that it goes to each side and back.
        head_start: An angle: how far through that stroll it is where it was drawn.
        lap: Pixels that it goes in one loop, leaving at one edge of the page and coming in at the other.
    """

    box: Box
    body: Body
    gait: Gait
    motion: Motion
    phase: float = 0.0
    stroll: float = 0.0
    head_start: float = 0.0
    lap: float = 0.0

    @property
    def is_still(self) -> bool:
        return (self.gait == "still" or not self.motion.strength) and not self.motion.keyframes

    def beat(self, time: float) -> float:
        return 2 * math.pi * max(round(BENDS[self.gait].beats * self.motion.tempo), 1) * time + self.phase

    def pose(self, time: float) -> Affine:
        """From its place at rest to its place at a time from 0 to 1."""
        centre, key = self.box.centre, self._offset(time)
        spin = math.degrees(self.beat(time) - self.phase) if self.gait == "spin" else 0
        pose = Affine().scaled(self._turn(time) * key.scale, key.scale, about=(centre[0], self.box.y1))
        return pose.rotated(key.angle + spin, about=centre).moved(key.dx, key.dy)

    def _offset(self, time: float) -> _Offset:
        if keys := self.motion.keyframes:
            times = [key.time for key in keys]
            stops = np.array([(key.dx, key.dy, key.angle, key.scale) for key in keys]).T
            return _Offset(*(float(np.interp(time, times, values)) for values in stops))
        angle = 2 * math.pi * time
        dx = self.stroll * (math.sin(angle + self.head_start) - math.sin(self.head_start)) + self.lap * time
        if self.lap:
            margin = self.box.width / 2 + 4
            dx = (self.box.centre[0] + dx + margin) % abs(self.lap) - margin - self.box.centre[0]
        rises = self.gait in {"flap", "flutter", "swim"}
        return _Offset(dx, 0.2 * abs(self.stroll) * math.sin(2 * angle) * rises)

    def _turn(self, time: float) -> float:
        """1 as drawn and -1 mirrored, so that it faces the way it goes. In between, it is turning like a cut-out."""
        if not self.body.facing or self.gait not in _TRAVELS or self.lap:
            return 1.0
        if self.motion.keyframes:
            headings = [self._heading((time + step * _TURN / 2) % 1) for step in (-1, 0, 1)]
            turn = sum(headings) / 3 * self.body.facing
        elif self.stroll and self.gait != "drive":
            turn = min(max(math.cos(2 * math.pi * time + self.head_start) / (math.pi * _TURN * 2), -1), 1)
        else:
            return 1.0
        return math.copysign(max(abs(turn), 0.3), turn)

    def _heading(self, time: float) -> int:
        """The way it last went sideways. It starts and ends the loop as it was drawn."""
        keys = self.motion.keyframes
        if not _TURN / 2 < time < 1 - _TURN:
            return self.body.facing
        steps = [after.dx - before.dx for before, after in pairwise(keys) if before.time <= time]
        return next((1 if step > 0 else -1 for step in reversed(steps) if abs(step) > 0.5), self.body.facing)


def rigs(scene: Scene, placed: Mapping[int, Placed]) -> dict[int, Rig]:
    """For each item of an upright scene."""
    hosts = _hosts(scene, placed)
    index = BoxIndex(scene.items, lambda item: placed[item.id].box)
    own = {}
    for item in (item for item in scene if item.id not in hosts):
        box = placed[item.id].box
        lane = index.touching(Box(0, box.y0 - box.height, scene.width, box.y1 + box.height))
        others = [other for other in lane if item.id not in (other.id, hosts.get(other.id))]
        own[item.id] = _rig(item, others, scene, placed)
    if all(rig.is_still for rig in own.values()):  # a still life dances, as nothing else would move
        for item in scene:
            if item.id in own and item.motion is None and standard(item.category) not in FLAT and not is_dust(item):
                own[item.id] = Rig(own[item.id].box, own[item.id].body, "dance", Motion(strength=0.45), item.id)
    return own | {rider: own[host] for rider, host in hosts.items()}


def _hosts(scene: Scene, placed: Mapping[int, Placed]) -> dict[int, int]:
    """For each item that must move with another, such as a hat, an apple in a tree or a piece of a cow: the other."""
    hosts, held = {}, holders(scene)
    carriers = [
        item for item in scene if not item.unsure and (family(item.category) in CREATURES or item.category in _RIDDEN)
    ]
    index = BoxIndex(carriers, lambda carrier: placed[carrier.id].box)
    for item in (item for item in scene if item.motion is None and not is_dust(item)):
        host, pixels = held.get(item.id), placed[item.id]
        is_alive = family(item.category) in CREATURES and not item.unsure
        if (
            host
            and placed[host.id].ink.size > pixels.ink.size
            and (usual_gait(host.category) != "still" or host.motion)
        ):
            in_front = is_alive and pixels.box.y1 > placed[host.id].box.y1 - 0.25 * host.box.height
            in_front &= item.category != host.category
            if not in_front and family(item.category) not in {"sky", "plant"} - {family(host.category)}:
                hosts[item.id] = host.id
        elif not item.opaque or not is_alive:
            is_small_thing = item.unsure or family(item.category) in _CARRIED or item.category == "face"
            for carrier in index.touching(pixels.box):
                theirs = placed[carrier.id]
                if pixels.ink.size >= theirs.ink.size:
                    continue
                if max(pixels.ink.shape) > _LONGEST_CARRIED * max(theirs.ink.shape):  # such as the horizon
                    continue
                # A wing is sometimes taken for a second bird.
                is_piece = item.category == carrier.category and pixels.ink.size < 0.4 * theirs.ink.size
                is_riding = carrier.category in _RIDDEN and family(item.category) == "person"
                if (is_small_thing or is_piece or is_riding) and _touch(pixels, theirs):
                    hosts[item.id] = carrier.id
    for rider in hosts:  # a host is always larger than its rider, so this ends
        while hosts[rider] in hosts:
            hosts[rider] = hosts[hosts[rider]]
    return hosts


def _touch(one: Placed, other: Placed) -> bool:
    return bool((grown(one.silhouette, 3) & seen_through(other.silhouette, other.box, one.box)).any())


def _rig(item: Item, others: list[Item], scene: Scene, placed: Mapping[int, Placed]) -> Rig:
    """`others` are the items at about its height on the page, less those that it carries."""
    pixels, motion = placed[item.id], item.motion or Motion()
    box, area = pixels.box, pixels.silhouette
    middle = float(np.average(np.linspace(0, 1, box.height), weights=area.sum(axis=1)))
    body = Body(box.width / box.height, facing(item, pixels.ink, area), legs(area), middle, is_bare(pixels.ink, area))
    gait = motion.gait or _gait(item, scene)
    stroll = head_start = lap = 0.0
    if gait in _TRAVELS and not motion.keyframes:
        # The part of a body that was never drawn would show if it left its place.
        is_cut = min(box.x0, scene.width - box.x1) < 2 or _is_hidden(item, others, scene, placed)
        if is_cut and item.motion is None:
            gait = "wave" if family(item.category) == "person" else "breathe" if gait in {"walk", "hop"} else gait
        elif gait in {"drive", "glide"} and _has_clear_lane(item, others, scene, placed):
            lap = (body.facing or 1) * (scene.width + box.width + 8)
        else:
            left, right = _room(item, others, scene, placed)
            stroll = (body.facing or (-1) ** item.id) * (left + right) / 2
            head_start = math.asin(min(max((left - right) / 2 / stroll, -0.85), 0.85))
    elif gait == "drift":
        stroll = _DRIFT * scene.width
    # The wind reaches neighbours nearly together, so a tree that was taken for two does not tear.
    phase = 5 * box.centre[0] / scene.width if gait in {"sway", "drift"} else 2 * math.pi * _GOLDEN * item.id
    if item.motion is None and standard(item.category) in {"grass", "flower"}:
        motion = Motion(strength=2.2)
    return Rig(box, body, gait, motion, phase, stroll * min(motion.strength, 1), head_start, lap)


def _room(item: Item, others: list[Item], scene: Scene, placed: Mapping[int, Placed]) -> tuple[float, float]:
    """How far an item can go to the left and to the right before it meets a neighbour or the edge of the page."""
    box = placed[item.id].box
    farthest = min(_STROLL * scene.width, max(box.width, box.height))
    # Unequal shares keep creatures from all turning round at one moment.
    share = 0.5 * math.sin(2 * math.pi * _GOLDEN * item.id)
    left, right = min(farthest * (1 + share), box.x0), min(farthest * (1 - share), scene.width - box.x1)
    for other in others:
        theirs = placed[other.id].box
        if _shares_lane(box, theirs, other):
            part = 0.5 if usual_gait(other.category) in _TRAVELS else 1
            if theirs.centre[0] < box.centre[0]:
                left = min(left, part * (box.x0 - theirs.x1))
            else:
                right = min(right, part * (theirs.x0 - box.x1))
    return max(left, 0.12 * box.width), max(right, 0.12 * box.width)


def _shares_lane(box: Box, theirs: Box, other: Item) -> bool:
    """Whether something stands at about the same depth, and cannot be walked over."""
    is_solid = standard(other.category) not in FLAT | {"grass", "flower", "others"} and family(other.category) != "sky"
    return is_solid and abs(theirs.y1 - box.y1) < 0.3 * box.height


def _gait(item: Item, scene: Scene) -> Gait:
    gait = usual_gait(item.category)
    if item.unsure and item.motion is None and gait in {"walk", "hop", "drive", "glide"}:
        return "breathe"
    if family(item.category) == "bird":
        x, y = item.box.centre[0], item.box.y1
        waters = (other.box for other in scene if family(other.category) == "water")
        afloat = any(box.x0 < x < box.x1 and box.y0 < y < box.y1 for box in waters)
        return "flap" if is_aloft(item, scene) else "float" if afloat else gait
    return gait


def _is_hidden(item: Item, others: list[Item], scene: Scene, placed: Mapping[int, Placed]) -> bool:
    """Whether an item is partly behind something, or sits on something."""
    pixels, layer = placed[item.id], scene.layer(item.id)
    for other in others:
        theirs = placed[other.id]
        if gap(pixels.box, theirs.box) or standard(other.category) in FLAT | {"grass", "mountain", "others", "cloud"}:
            continue
        shared = np.count_nonzero(pixels.silhouette & seen_through(theirs.silhouette, theirs.box, pixels.box))
        is_behind = not other.opaque and scene.layer(other.id) > layer
        if is_behind and shared > _HIDDEN * np.count_nonzero(pixels.silhouette):
            return True
        is_seat = family(other.category) == "furniture" or standard(other.category) in {"bench", "bicycle", "swing set"}
        is_perch = pixels.box.y1 < theirs.box.y0 + 0.5 * theirs.box.height and theirs.ink.size > pixels.ink.size
        if (is_seat or is_perch) and _touch(pixels, theirs):
            return True
    return False


def _has_clear_lane(item: Item, others: list[Item], scene: Scene, placed: Mapping[int, Placed]) -> bool:
    """Whether a vehicle could go right across the page without leaving its road or running into anything."""
    pixels = placed[item.id]
    box, way = pixels.box, facing(item, pixels.ink, pixels.silhouette)
    if box.width < 1.25 * box.height:  # it is seen from the front, so it would slide sideways
        return False
    for other in others:
        theirs, name = placed[other.id], standard(other.category)
        if name == "road" and theirs.box.overlap(box) and theirs.box.width < 0.75 * scene.width:
            return False
        if _shares_lane(box, theirs.box, other):
            keeps_pace = family(name) == family(item.category) and facing(other, theirs.ink, theirs.silhouette) == way
            rest = [third for third in others if third is not other]
            if not keeps_pace or other.motion or other.unsure or _is_hidden(other, rest, scene, placed):
                return False
    return True
