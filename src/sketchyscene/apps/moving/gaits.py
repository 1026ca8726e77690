"""How each kind of thing bends.

A bend gives, for points (u, v) of a body's box, how far they move, in shares of that box. `beat` is an angle that goes
round a whole number of times in one loop, so that every bend ends as it began.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from sketchyscene.apps.kinds import by_name, look_up
from sketchyscene.core.geometry import Points
from sketchyscene.core.motion import Gait

Shift: TypeAlias = tuple[Points | float, Points | float]


@dataclass(frozen=True)
class Body:
    """What a bend needs to know of one drawing.

    Attributes:
        aspect: Width over height.
        facing: 1 for right, -1 for left, 0 for neither.
        legs: The u of each.
        middle: The v of its centre of area.
        is_bare: It is only lines, like a bird drawn as a V.
    """

    aspect: float
    facing: int
    legs: Points
    middle: float
    is_bare: bool

    def forward(self, u: Points) -> Points:
        """0 at the tail and 1 at the head."""
        return u if self.facing >= 0 else 1 - u


def _ramp(values: Points, start: float, stop: float) -> Points:
    """A smooth step from 0 at `start` to 1 at `stop`."""
    t = ((values - start) / (stop - start)).clip(0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def _breathe(u: Points, v: Points, beat: float, body: Body) -> Shift:
    head = _ramp(v, 0.55, 0)
    return 0.025 * head * np.sin(beat) / max(body.aspect, 0.6), 0.018 * (v - 1) * np.sin(2 * beat)


def _sway(u: Points, v: Points, beat: float, body: Body) -> Shift:
    up = (1 - v).clip(0)
    lean = 0.05 * up**2 * np.sin(beat - 0.9 * up) / max(body.aspect, 0.45)
    return lean + 0.008 * up * np.sin(3 * beat + 9 * v), 0.012 * up * np.sin(2 * beat + 7 * u)


def _drift(u: Points, v: Points, beat: float, body: Body) -> Shift:
    return 0.012 * np.sin(beat + 4 * v), 0.035 * np.sin(beat + 7 * u)


def _flap(u: Points, v: Points, beat: float, body: Body) -> Shift:
    if body.is_bare:
        return 0, (0.17 * np.abs(2 * u - 1).clip(0, 1.2) ** 1.5 - 0.05) * np.sin(beat) * min(body.aspect, 2.5)
    wings = _ramp(body.forward(u), 0.95, 0.55)
    return 0, wings * (body.middle - v) * (0.3 * np.sin(beat) + 0.14) - 0.04 * np.sin(beat)


def _flutter(u: Points, v: Points, beat: float, body: Body) -> Shift:
    return (0.5 - u) * 0.3 * (1 - np.cos(beat)), 0


def _glide(u: Points, v: Points, beat: float, body: Body) -> Shift:
    return 0, 0.06 * np.sin(beat + 1.2 * body.forward(u))


def _walk(u: Points, v: Points, beat: float, body: Body) -> Shift:
    legs = body.legs if 2 <= len(body.legs) <= 6 else np.array([0.3, 0.7])
    which = np.interp(u, legs, (-1.0) ** np.arange(len(legs)))
    stride = min(0.3 * float(np.diff(legs).mean()), 0.11 / min(body.aspect, 1))
    low = _ramp(v, 0.55, 1.05)
    lift = 0.055 * low * (which * np.cos(beat)).clip(0)
    bob = 0.014 * (1 - low) * np.cos(2 * beat)
    if body.facing:  # the head nods and the tail wags
        ends = 0.03 * _ramp(body.forward(u), 0.6, 1) * np.sin(beat) + 0.035 * _ramp(body.forward(u), 0.2, 0) * np.sin(
            2 * beat
        )
        return stride * low * which * np.sin(beat), bob - lift + ends * (1 - low)
    arms = 0.05 * (2 * u - 1) * _ramp(v, 0.15, 0.35) * (1 - low) * np.sin(beat)
    return stride * low * which * np.sin(beat) + 0.03 * _ramp(v, 0.5, 0) * np.sin(beat), bob - lift + arms


def _hop(u: Points, v: Points, beat: float, body: Body) -> Shift:
    rise = max(np.sin(beat), 0)
    stretch = 0.09 * np.sin(beat)
    return (0.5 - u) * stretch / 2, (v - 1) * stretch - 0.17 * rise


def _wave(u: Points, v: Points, beat: float, body: Body) -> Shift:
    arms = _ramp(np.abs(2 * u - 1), 0.35, 1) * _ramp(v, 0.75, 0.55)
    return 0.03 * _ramp(v, 0.7, 0) * np.sin(beat), 0.05 * arms * np.sin(2 * beat)


def _drive(u: Points, v: Points, beat: float, body: Body) -> Shift:
    sprung = _ramp(v, 0.85, 0.6)  # the wheels stay on the road
    return 0.008 * (1 - v) * np.sin(beat), sprung * 0.03 * np.sin(beat + 2 * body.forward(u))


def _swim(u: Points, v: Points, beat: float, body: Body) -> Shift:
    tail = (1 - body.forward(u)).clip(0)
    return 0.025 * tail**2 * np.sin(2 * beat), (0.015 + 0.085 * tail**2) * np.sin(beat - 4 * tail) * min(body.aspect, 2)


def _float(u: Points, v: Points, beat: float, body: Body) -> Shift:
    return 0.05 * (0.8 - v) * np.sin(beat) / body.aspect, 0.04 * np.cos(beat) + 0.05 * (u - 0.5) * np.sin(beat) * min(
        body.aspect, 2
    )


def _ripple(u: Points, v: Points, beat: float, body: Body) -> Shift:
    calm = _ramp(v, 0, 0.2) * _ramp(v, 1, 0.8)  # the shore and the horizon stay
    return 0.008 * calm * np.sin(beat + 9 * v), 0.005 * calm * np.sin(beat - 22 * u) * min(body.aspect, 5)


def _slither(u: Points, v: Points, beat: float, body: Body) -> Shift:
    return 0.02 * np.cos(beat + 9 * body.forward(u)), 0.04 * np.sin(beat + 9 * body.forward(u)) * min(body.aspect, 3)


def _flicker(u: Points, v: Points, beat: float, body: Body) -> Shift:
    flame = _ramp(v, 0.6 if body.aspect > 0.6 else 0.3, 0)
    return 0.06 * flame * np.sin(beat + 8 * v), 0.04 * flame * np.sin(2 * beat + 6 * u)


def _shine(u: Points, v: Points, beat: float, body: Body) -> Shift:
    x, y = u - 0.5, v - 0.5
    rays = _ramp(np.hypot(x, y), 0.24, 0.5)
    swell, swirl = 0.07 * rays * np.sin(2 * beat + 3 * np.arctan2(y, x)), 0.12 * rays * np.sin(beat)
    return x * swell - y * swirl, y * swell + x * swirl


def _twinkle(u: Points, v: Points, beat: float, body: Body) -> Shift:
    swell, swirl = 0.14 * np.sin(beat), 0.12 * np.cos(beat)
    return (u - 0.5) * swell - (v - 0.5) * swirl, (v - 0.5) * swell + (u - 0.5) * swirl


def _fall(u: Points, v: Points, beat: float, body: Body) -> Shift:
    return 0.01 * np.sin(beat + 6 * v), 0


def _dance(u: Points, v: Points, beat: float, body: Body) -> Shift:
    up = (1 - v).clip(0)
    return 0.07 * np.sin(np.pi * up * 0.8) * np.sin(beat) / max(body.aspect, 0.5), 0.05 * up * np.cos(2 * beat)


def _rigid(u: Points, v: Points, beat: float, body: Body) -> Shift:
    return 0, 0


class Bend(NamedTuple):
    shift: Callable[[Points, Points, float, Body], Shift]
    beats: int
    """In one loop."""


BENDS: dict[Gait, Bend] = {
    "still": Bend(_rigid, 1), "breathe": Bend(_breathe, 1), "sway": Bend(_sway, 2), "drift": Bend(_drift, 1),
    "flap": Bend(_flap, 6), "flutter": Bend(_flutter, 8), "glide": Bend(_glide, 2), "walk": Bend(_walk, 5),
    "hop": Bend(_hop, 4), "wave": Bend(_wave, 2), "drive": Bend(_drive, 6), "swim": Bend(_swim, 4),
    "float": Bend(_float, 2), "ripple": Bend(_ripple, 2), "slither": Bend(_slither, 3), "flicker": Bend(_flicker, 6),
    "shine": Bend(_shine, 1), "twinkle": Bend(_twinkle, 3), "spin": Bend(_rigid, 1), "fall": Bend(_fall, 2),
    "dance": Bend(_dance, 3),
}  # fmt: skip

_USUAL: dict[str, Gait] = by_name(
    {
        "walk": "@person @animal @bird crab lobster",
        "hop": "rabbit frog kangaroo squirrel soccer_ball basketball",
        "sway": "@plant house_plant leaf feather tornado",
        "drift": "cloud",
        "flap": "bat bee mosquito",
        "flutter": "butterfly",
        "glide": "airplane helicopter flying_saucer",
        "drive": "@vehicle",
        "swim": "@sea_life",
        "float": "@boat @aircraft moon angel",
        "ripple": "@water",
        "slither": "snake snail",
        "flicker": "campfire candle",
        "shine": "sun",
        "twinkle": "star snowflake lightning heart",
        "fall": "rain",
        "breathe": "face teddy-bear snowman",
    }
)


def usual_gait(category: str) -> Gait:
    return look_up(_USUAL, category, "still")
