"""Children and grown-ups, as in a picture book."""

import numpy as np

from sketchyscene.components.generators.figure import Figure, arc, at, oval, path, polar, rectangle, tube, xy
from sketchyscene.components.generators.scenery import smile
from sketchyscene.core.geometry import Points

_HIP = 36
_SHOULDER = 64
_FRINGES = (
    "-1.04 -.05!, -.75 .3, -.45 .62!, .1 .42, .7 .36, 1.04 0!",
    "-1.04 0!, -.55 .35, 0 .7!, .55 .35, 1.04 0!",
    "-1.04 .05!, -.7 .5!, -.45 .35!, -.2 .58!, .1 .38!, .35 .6!, .65 .38!, 1.04 .1!",
    "-1.04 0!, -.8 .42!, 0 .48, .8 .42!, 1.04 0!",
)


def person(figure: Figure) -> None:
    stride = figure.either(0, 0, figure.between(10, 22))
    spread = figure.between(2, 8)
    legs = []
    for side in (-1, 1):
        turn = -90 + side * (stride or spread)
        knee = polar(turn + stride / 3, 17, (side * 4.5, _HIP))
        legs.append(path((side * 4.5, _HIP + 2), knee, polar(turn - stride / 2, 16, knee)))
    _dress(figure, legs, (1, 1) if stride else (-1, 1))


def seated_person(figure: Figure) -> None:
    """Seen from the side, with the seat a third of the way up."""
    legs = [path((x, _HIP + 2), (x + 10, _HIP + 1.5), (x + 17, _HIP - 2), (x + 18, _HIP - 22)) for x in (3, -3)]
    _dress(figure, legs, (1, 1), seated=True)


def _dress(figure: Figure, legs: list[Points], toes: tuple[int, int], *, seated: bool = False) -> None:
    head, chest = figure.between(11, 16), figure.between(9, 11)
    clothes = figure.either("trousers", "trousers", "shorts", "dress", "dress", "skirt")
    skirted = clothes in ("dress", "skirt")
    hair = (
        figure.either("long", "bunches", "bun", "bob", "curls")
        if skirted
        else figure.either("short", "short", "curls", "cap", "hat")
    )
    y = _SHOULDER + head + 1
    _back_hair(figure, hair, y, head)
    for leg, toe in zip(legs, toes, strict=True):
        figure.shape(tube(leg, 5, 3.6) if clothes == "trousers" else tube(leg, 3.2, 2.4))
        figure.shape(at(figure.blob("-4 -3!, -3.5 1.5, 2 1.5, 7.5 -1, 7 -3!"), *xy(leg[-1] - (0, 1)), (toe, 1)))
    if clothes == "shorts":
        figure.merged(*(tube(path(leg[0], leg[0] + (leg[1] - leg[0]) * 0.55), 5.4) for leg in legs))
    for side in (-1, 1):
        _arm(figure, side, chest, resting=seated)
    figure.shape(rectangle(-2.6, _SHOULDER - 2, 2.6, y))
    flare = figure.between(15, 20)
    if skirted:
        hem = "-11 33!, 4 31, 19 32!, 16 42" if seated else f"{-flare:.0f} 24!, 0 22, {flare:.0f} 24!"
        figure.shape(figure.blob(f"-8 48!, {hem}, 8 48!"))
    waist, width = (46, 8.5) if clothes == "dress" else (_HIP + 1 + 5 * skirted, chest + 0.5)
    figure.shape(path((-width, waist), (width, waist), (chest, 61), (4, 65), (0, 62.5), (-4, 65), (-chest, 61)))
    trim = figure.either("plain", "buttons", "stripes")
    for level in (51, 56):
        if trim == "buttons":
            figure.dot(0.5, level, 0.8)
        elif trim == "stripes":
            figure.line(path((-chest + 1, level - 1), (chest - 1, level - 1)))
    figure.shape(*(oval(side * head, y - 1, 2.6) for side in (-1, 1)), oval(0, y, head))
    _front_hair(figure, hair, y, head)
    smile(figure, head * 0.08, y - head * 0.2, head * 0.95)


def _arm(figure: Figure, side: int, chest: float, *, resting: bool) -> None:
    down = (figure.between(-72, -55), figure.between(-85, -60))
    upper, fore = down if resting else figure.either(down, down, down, (-20, 55), (-45, -10), (-40, -130), (25, 50))
    shoulder = np.array([chest - 2.5, _SHOULDER - 5])
    elbow = polar(upper, 13, shoulder)
    hand = polar(fore, 12, elbow)
    mirror = np.array([side, 1])
    figure.merged(tube(path(shoulder, elbow, hand) * mirror, 2.8, 2.2), oval(*xy(hand * mirror), 3.3))
    figure.shape(tube(path(shoulder, polar(upper, 5, shoulder)) * mirror, 4))


def _back_hair(figure: Figure, hair: str, y: float, head: float) -> None:
    if hair in ("long", "bob"):
        drop = -1.7 if hair == "long" else -1.0
        figure.shape(
            at(figure.blob(f"0 1.15, 1.05 .6, 1.25 -.4, 1.3 {drop}!, -1.3 {drop}!, -1.25 -.4, -1.05 .6"), 0, y, head)
        )
    elif hair == "bunches":
        bunch = figure.blob(".8 .6!, 1.4 .7, 1.75 0, 1.65 -.8!, 1.2 -.2", 0.05)
        figure.shape(*(at(bunch, 0, y, (side * head, head)) for side in (-1, 1)))
    elif hair == "bun":
        figure.shape(oval(0, y + head * 1.2, head * 0.45))
    elif hair == "curls":
        figure.shape(figure.scalloped(oval(0, y + head * 0.3, head * 1.15, head), 13))


def _front_hair(figure: Figure, hair: str, y: float, head: float) -> None:
    if hair == "cap":
        figure.shape(at(arc(0, 0.4, 1, 0.8, 0, 180), 0, y, head), at(rectangle(0, 0.34, 1.6, 0.56, 0.1), 0, y, head))
    elif hair == "hat":
        figure.shape(at(oval(0, 0.6, 1.6, 0.24), 0, y, head), at(arc(0, 0.65, 0.85, 0.8, 0, 180), 0, y, head))
    elif hair != "curls":
        fringe = figure.curve(figure.either(*_FRINGES), 0.02)
        figure.shape(at(np.concatenate([fringe, arc(0, 0.08, 1.08, 1.08, 5, 175)]), 0, y, head))
