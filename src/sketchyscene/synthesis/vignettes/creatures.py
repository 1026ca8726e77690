"""Whole animals, as a quick hand draws them. Asked for one alone, most people draw only its face."""

from typing import Literal, NamedTuple

import numpy as np

from sketchyscene.components.generators.figure import Figure, arc, at, oval, path, polar, tube, xy
from sketchyscene.core.geometry import Points


class Beast(NamedTuple):
    """Lengths are beside a body 100 long."""

    ears: Literal["pointed", "floppy", "round", "long", "flap"]
    tail: Literal["up", "down", "stub", "curl", "brush"]
    girth: float = 22
    legs: float = 32
    neck: float = 10
    muzzle: float = 1.0
    coat: Literal["plain", "spots", "stripes", "wool"] = "plain"
    extra: Literal["none", "whiskers", "horns", "mane", "ruff", "snout", "trunk", "hump"] = "none"


BEASTS = {
    "bear": Beast("round", "stub", girth=32, legs=26, neck=4, muzzle=1.2),
    "camel": Beast("round", "down", legs=55, neck=45, muzzle=1.5, extra="hump"),
    "cat": Beast("pointed", "up", girth=19, legs=25, extra="whiskers"),
    "cow": Beast("round", "down", girth=29, muzzle=1.25, coat="spots", extra="horns"),
    "dog": Beast("floppy", "up", girth=19, neck=14, muzzle=1.4),
    "elephant": Beast("flap", "down", girth=36, neck=4, extra="trunk"),
    "giraffe": Beast("pointed", "down", legs=65, neck=100, muzzle=1.5, coat="spots", extra="horns"),
    "horse": Beast("pointed", "brush", legs=55, neck=42, muzzle=1.8, extra="mane"),
    "lion": Beast("round", "up", extra="ruff"),
    "pig": Beast("pointed", "curl", girth=32, legs=16, neck=2, extra="snout"),
    "rabbit": Beast("long", "stub", girth=30, legs=10, extra="whiskers"),
    "sheep": Beast("floppy", "stub", girth=32, legs=26, neck=4, muzzle=1.2, coat="wool"),
    "zebra": Beast("pointed", "down", legs=50, neck=36, muzzle=1.7, coat="stripes", extra="mane"),
}


def on_four_legs(beast: Beast, figure: Figure) -> None:
    girth, legs, neck = (length * figure.between(0.75, 1.25) for length in (beast.girth, beast.legs, beast.neck))
    limb, radius = figure.either(0, figure.between(3, 6)) + 4 * (beast.extra == "trunk"), figure.between(14, 23)
    for hip in figure.either((-36, -22, 20, 34), (-36, -14, 12, 34), (-36, -27, 25, 34)):
        leg = path((hip, 0), (hip + figure.between(-9, 9), -girth * 0.8 - legs))
        figure.shape(tube(leg, limb)) if limb else figure.line(leg)
    _tail(figure, beast, girth)
    shoulder = path((36, girth * 0.2))[0]
    x, y = xy(polar(figure.between(35, 55) + neck / 4, neck + radius + 8, shoulder))
    if neck > 12:
        figure.shape(tube(path(shoulder, (x, y)), min(girth * 0.6, 13), 8))
    if beast.extra == "hump":
        figure.shape(*(oval(middle, girth * 0.8, 18, 26) for middle in figure.either((-5,), (-22, 14))))
    body = oval(0, 0, 50, girth)
    if beast.coat == "wool":
        body = figure.scalloped(body, figure.count(8, 16))
    elif figure.chance(0.4):
        body = np.sign(body) * (np.abs(body) / (50, girth)) ** 0.55 * (50, girth)  # boxier
    figure.shape(body)
    _coat(figure, beast, body, girth)
    if beast.extra == "mane":
        for root in np.linspace(shoulder + np.array([-12, girth * 0.6]), (x - 10, y + 4), figure.count(4, 8)):
            figure.line(path(root, polar(figure.between(140, 190), 12, root)))
    _head(figure, beast, x, y, radius / beast.muzzle**0.6)


def _tail(figure: Figure, beast: Beast, girth: float) -> None:
    if beast.tail == "stub":
        return figure.shape(oval(-53, girth * 0.3, 7))
    knots = {
        "up": "0 0, -14 8, -20 26, -14 42",
        "down": "0 0, -12 -2, -17 -18, -19 -36",
        "brush": "0 0, -14 2, -22 -18, -26 -46",
        "curl": "0 0, -14 4, -16 14, -8 12, -16 2, -26 8",
    }[beast.tail]
    tail = at(figure.curve(knots, 0.12), -46, girth * 0.3, figure.between(0.7, 1.3))
    if beast.tail == "brush":
        return figure.line(*(at(tail - tail[0], *xy(tail[0]), 1, turn) for turn in (-14, 0, 14)))
    return figure.shape(tube(tail[::4], 3)) if beast.tail == "up" and figure.chance(0.4) else figure.line(tail)


def _coat(figure: Figure, beast: Beast, body: Points, girth: float) -> None:
    if beast.coat == "stripes":
        xs = np.linspace(-38, 38, figure.count(5, 11))
        figure.within(body, *(figure.shaken(path((x, girth), (x, -girth)), 5) for x in xs))
    elif beast.coat == "spots" and figure.chance(0.75):
        for x in np.linspace(-30, 28, figure.count(3, 5)):
            figure.ring(figure.shaken(oval(x, figure.between(-girth, girth) / 2, figure.between(4, 9))[::4], 1.5))


def _head(figure: Figure, beast: Beast, x: float, y: float, radius: float) -> None:
    def placed(points: Points) -> Points:
        return at(figure.shaken(points, 0.05), x, y, radius)

    if beast.extra == "ruff":
        figure.shape(placed(figure.scalloped(oval(0, 0, 1.55), figure.count(9, 15))))
    for side in (-1, 1):
        if beast.ears == "pointed":
            figure.shape(placed(path((side * 0.15, 0.8), (side * 0.7, 1.6), (side * 0.85, 0.4))))
        elif beast.ears in ("round", "long"):
            tall = 0.35 if beast.ears == "round" else 1.1
            figure.shape(at(oval(side * 0.6, 0.65 + tall, 0.33, tall), x, y, radius))
        if beast.extra == "horns":
            figure.line(placed(path((side * 0.25, 0.9), (side * 0.5, 1.4), (side * 0.4, 1.9))))
    if beast.extra == "trunk":
        figure.shape(tube(placed(path((0.6, 0), (1.5, -0.6), (1.7, figure.between(-2.8, -1)), (2.3, -2.4))), 6, 4))
    droop = -figure.between(0, 35) * (beast.muzzle > 1)
    figure.shape(at(oval(beast.muzzle - 1, 0, beast.muzzle, 1), x, y, radius, droop))
    if beast.ears in ("floppy", "flap"):
        across, down = (0.32, 0.75) if beast.ears == "floppy" else (0.75, 1.1)
        figure.shape(at(oval(-0.75, 0.1, across, down), x, y, radius))
    if figure.chance(0.85):
        for eye in (-0.35, 0.35) if beast.muzzle == 1 and beast.ears != "flap" else (0.35,):
            figure.dot(x + eye * radius, y + 0.25 * radius)
    if beast.extra == "snout":
        figure.shape(at(oval(figure.either(0, 1), -0.25, 0.36, 0.3), x, y, radius))
    elif beast.extra == "whiskers" and figure.chance(0.75):
        for side, rise in np.ndindex(2, 3):
            figure.line(placed(path((0.4, -0.25), (1.5, 0.1 - 0.35 * rise)) * (2 * side - 1, 1)))
    elif figure.chance(0.5):
        figure.line(at(arc(beast.muzzle - 1, -0.2, 0.4, 0.3, 200, 340), x, y, radius, droop))


def upright_bear(figure: Figure, patched: bool = False) -> None:
    across, up, head = figure.between(24, 36), figure.between(38, 52), figure.between(19, 26)
    for side in (-1, 1):
        figure.shape(at(oval(0, 0, 20, 8), side * (across + 8), up * 0.35, 1, side * figure.between(-50, 30)))
        figure.shape(oval(side * across * 0.55, -up - 5, 11, figure.between(10, 22)))
        (figure.solid if patched else figure.shape)(oval(side * head * 0.75, up + head * 1.65, 7))
    figure.shape(oval(0, 0, across, up), oval(0, up + head * 0.8, head))
    figure.ring(oval(0, up + head * 0.5, 7, 5))
    for side in (-1, 1):
        figure.dot(side * head * 0.4, up + head, 5 if patched else 1.3)
