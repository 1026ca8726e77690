"""Farm and garden animals."""

import numpy as np

from sketchyscene.components.generators.figure import Figure, arc, at, oval, path, spline, tube, xy
from sketchyscene.core.geometry import Points


def _legs(figure: Figure, reach: float, hip: float, thigh: float, ankle: float, *, paws: bool) -> list[list[Points]]:
    """Four legs from the height of `hip` to the ground: the far pair, then the near pair, each as a list of parts."""
    stride = figure.either(0, 1, 1) * figure.between(0.1, 0.22) * hip
    pairs = []
    for shift, swing in ((thigh * 1.5, -stride), (0, stride)):
        parts = []
        for x, bend, step in ((-reach + shift, -0.1 * hip, -swing), (reach - shift, 0.02 * hip, swing)):
            foot = x + step + min(bend, 0) / 2
            leg = tube(path((x, hip), (x + bend + step / 2, hip * 0.42), (foot, ankle * paws)), thigh, ankle)
            parts += [
                np.maximum(leg, (-999, 0)),
                *[oval(foot + ankle * 0.6, ankle * 0.8, ankle * 1.5, ankle * 0.8)] * paws,
            ]
        pairs.append(parts)
    return pairs


def _body(figure: Figure, legs: list[list[Points]], *parts: Points, hooves: float = 0) -> None:
    for pair, others in zip(legs, ((), parts), strict=True):
        figure.merged(*pair, *others)
        for leg in pair if hooves else ():
            figure.within(leg, path((leg[:, 0].min() - 1, hooves), (leg[:, 0].max() + 1, hooves)))


def cow(figure: Figure) -> None:
    length, belly = figure.between(34, 41), figure.between(21, 27)
    tail = spline(path((-length + 3, belly + 33), (-length - 6, belly + 24), (-length - 8, belly + 6)))
    figure.line(tail)
    figure.shape(at(figure.blob("0 0!, 3 -5, 0 -11!, -3 -5"), *tail[-1]), oval(-length * 0.2, belly, 7, 5.5))
    torso = at(figure.blob("-1 .5, -.85 .95, 0 .94, .8 1, 1 .55, .8 .08, 0 0, -.8 .1"), 0, belly, (length, 38))
    _body(figure, _legs(figure, length * 0.7, belly + 12, 6.5, 4, paws=False), torso, hooves=4.5)
    for along, up in ((-0.55, 30), (0.05, 15), (0.3, 38))[: figure.count(2, 3)]:
        patch = at(figure.blob("-9 0, -5 8, 2 6, 9 6, 9 -3, 2 -8, -4 -5", 0.12), along * length, belly + up)
        figure.within(torso, patch)
    x, y, size = length + 2, belly + figure.between(24, 38), figure.between(1, 1.2)
    for side in (-1, 1):
        figure.shape(at(figure.blob("4 12!, 10 15, 11 23!, 14 15, 9 8!"), x, y, (side * size, size)))
        figure.shape(at(figure.blob("9 8!, 16 11, 22 7!, 16 2, 10 3!"), x, y, (side * size, size)))
    figure.shape(at(figure.blob("0 15, 10 11, 12 -2, 9 -13, -9 -13, -12 -2, -10 11"), x, y, size))
    figure.shape(oval(x + 1, y - 11 * size, 13 * size, 8.5 * size))
    for side in (-1, 1):
        figure.dot(x + 1 + side * 5 * size, y + 4 * size, 1.6)
        figure.dot(x + 1 + side * 5 * size, y - 10 * size, 1.2)


def horse(figure: Figure) -> None:
    length, belly, lift = figure.between(29, 34), figure.between(31, 38), figure.between(-22, 6)
    figure.shape(
        at(figure.blob("2 0!, -8 1, -15 -12, -16 -26, -21 -36!, -9 -29, -5 -14", 0.04), -length + 1, belly + 24)
    )
    x, y = length - 10, belly + 18
    mane = figure.blob("-10 6!, -11 14!, -7 15!, -6 24!, -2 24!, 1 33!, 5 32!, 9 40!, 18 38!, 10 20")
    neck = figure.blob(
        "-10 5, 2 21, 13 35!, 13 44!, 19 37!, 26 32, 37 19, 35 13, 29 13, 19 19!, 14 6, 9 -8, -4 -6", 0.01
    )
    figure.shape(at(mane, x, y, 1, lift))
    torso = at(figure.blob("-1 .55, -.7 1, 0 .9, .7 1, 1 .5, .7 .05, 0 0, -.7 .12"), 0, belly, (length, 28))
    _body(figure, _legs(figure, length * 0.7, belly + 12, 6, 2.6, paws=False), torso, at(neck, x, y, 1, lift), hooves=4)
    eye, nostril = at(path((22, 29), (33, 18)), x, y, 1, lift)
    figure.dot(*xy(eye), 1.4)
    figure.dot(*xy(nostril), 0.8)


def sheep(figure: Figure) -> None:
    across, up, belly = figure.between(31, 37), figure.between(20, 25), figure.between(15, 20)
    _body(figure, _legs(figure, across * 0.6, belly + 10, 4.2, 3, paws=False), hooves=3.5)
    figure.shape(figure.scalloped(oval(-across - 4, belly + up * 1.3, 5), 5))
    figure.shape(figure.scalloped(oval(0, belly + up, across, up), figure.count(12, 17)))
    for curl in (-18, -3, 11)[: figure.count(0, 3)]:
        figure.line(arc(curl, belly + up + figure.between(-9, 9), 4, 4, 120, 380))
    x, y = across, belly + up * figure.between(1.1, 1.6)
    for side in (-1, 1):
        figure.shape(at(oval(15, 0, 7.5, 3.4), x, y + 7, (side, 1), -side * figure.between(10, 30)))
    figure.shape(at(figure.blob("0 13, 10 8, 10 -5, 5 -15, -3 -15, -9 -5, -10 8"), x, y))
    figure.shape(figure.scalloped(oval(x, y + 12, 9, 3.5), 7))
    figure.dot(x - 3.5, y, 1.4)
    figure.dot(x + 5, y, 1.4)
    figure.line(path((x - 1.5, y - 7), (x + 1, y - 9.5), (x + 3.5, y - 7)))


def pig(figure: Figure) -> None:
    across, up, belly = figure.between(32, 39), figure.between(21, 26), figure.between(10, 13)
    figure.line(at(figure.curve("2 0, -6 1, -10 6, -7 9, -5 5, -9 2, -15 4"), -across, belly + up * 1.2))
    torso = oval(0, belly + up, across, up)
    _body(figure, _legs(figure, across * 0.58, belly + 14, 7, 4, paws=False), torso, hooves=3.5)
    x, y = across * 0.8, belly + up * figure.between(1.05, 1.35)
    for side in (-1, 1):
        figure.shape(at(figure.blob("3 15!, 11 23, 19 24!, 19 15, 15 7!", 0.04), x, y, (side, 1)))
    figure.shape(oval(x, y, 19, 17.5), oval(x + 4, y - 4, 8, 6))
    for side in (-1, 1):
        figure.dot(x + 3 + side * 7.5, y + 6, 1.6)
        figure.dot(x + 4 + side * 3, y - 4, 1.1)


def _pet_body(figure: Figure, tail: Points, girth: float) -> tuple[float, float]:
    """Sitting or standing. Gives where the head goes."""
    if figure.chance(0.4):
        figure.shape(at(tail, -19, 6), tube(path((13, 34), (15, 16), (16, 4)), 4.5, 3.6), oval(18, 3, 6, 3))
        back = figure.blob("-20 2, -24 15, -13 32, 0 50, 15 48, 17 30, 8 8, -5 1")
        figure.shape(back, oval(-6, 3.2, 10, 3.2))
        figure.line(arc(-13, 13, 12, 12, -30, 110))
        figure.flap(figure.curve("2 28, 3 14, 3 2, 9 0, 14 2, 11 7!, 12 26", 0.01))
        return 10, 54
    length, belly = figure.between(23, 30), figure.between(14, 22)
    torso = tube(path((-length + girth, belly + girth), (0, belly + girth), (length - girth, belly + girth + 1)), girth)
    legs = _legs(figure, length - 6, belly + girth, 5.2, 3, paws=True)
    _body(figure, legs, torso, at(tail, -length + 5, belly + girth * 1.3))
    return length, belly + girth * 2 + 7


def dog(figure: Figure) -> None:
    tail = tube(figure.shaken(path((0, 0), (-9, 6), (-12, 18)), 3), 3.4, 1.4)
    x, y = _pet_body(figure, tail, figure.between(10, 12.5))
    muzzle, floppy = figure.between(17, 22), figure.chance(0.7)
    if not floppy:
        figure.shape(at(figure.blob("-2 10!, 4 24!, 9 8!"), x, y))
    figure.merged(oval(x, y, 13.5, 13), tube(path((x + 4, y - 4), (x + muzzle - 4, y - 4)), 7.5, 6))
    ear = "-3 11, -11 12, -17 0, -15 -13, -8 -11, -4 0" if floppy else "-12 4!, -11 16, -7 25!, -1 17, 1 10!"
    (figure.shape if floppy else figure.flap)(at(figure.curve(ear, 0.04, closed=floppy), x, y))
    figure.dot(x + 5, y + 4, 1.6)
    figure.dot(x + muzzle + 0.5, y - 1.5, 2.2)
    figure.line(arc(x + muzzle - 7, y - 4, 7, 3, 190, 300))


def cat(figure: Figure) -> None:
    tail = tube(figure.shaken(path((0, 0), (-11, 5), (-13, 18), (-10, 28), (-15, 34)), 2), 2.6, 2.2)
    x, y = _pet_body(figure, tail, figure.between(9, 11))
    ears = [at(figure.blob("3 11!, 9 18, 14 22!, 15.5 13, 14 3!", 0.04), x, y, (side, 1)) for side in (-1, 1)]
    figure.merged(oval(x, y, 16, 13.5), *ears)
    figure.solid(path((x - 1, y - 1.5), (x + 3, y - 1.5), (x + 1, y - 4)))
    for side in (-1, 1):
        figure.dot(x + 1 + side * 6.5, y + 2.5, 1.7)
        figure.line(arc(x + 1 + side * 2.6, y - 4.5, 2.6, 2.6, 190, 350))
        figure.line(*(path((x + side * 11, y - 4 + tilt / 2), (x + side * 23, y - 4 + 1.5 * tilt)) for tilt in (-2, 2)))


def rabbit(figure: Figure) -> None:
    upright = figure.between(0, 1)
    x, y = 20 - 10 * upright, 36 + 12 * upright
    figure.shape(
        figure.scalloped(oval(-25, 12, 5.5), 6), at(oval(17, 0, 16, 4.8), x + 1, y + 6, 1, figure.between(72, 92))
    )
    torso = at(oval(0, 0, 25, 18.5), -1, 20 + 3 * upright, 1, 15 + 40 * upright)
    figure.merged(torso, tube(path((12, 22), (15, 4)), 5, 3.4), oval(18, 3, 6, 3))
    figure.line(arc(-10, 14, 12, 12, -10, 110))
    figure.shape(oval(-5, 3.4, 13, 3.6))
    turn = figure.between(102, 130)
    head = at(figure.blob("-12 0, -7 11, 5 11, 15 1, 14 -6, 3 -11, -8 -9"), x, y)
    figure.merged(head, at(oval(19, 0, 17, 5.4), x - 2, y + 5, 1, turn))
    figure.line(at(path((12, 0), (28, 0)), x - 2, y + 5, 1, turn), arc(x + 11, y - 3, 4, 3.5, 220, 320))
    figure.dot(x + 5, y + 2.5, 1.6)
    figure.dot(x + 14.5, y - 1.5, 1.2)


def _bird_legs(figure: Figure, length: float, toes: float) -> None:
    for x in (-5, 5):
        figure.line(
            path((x - 1, length + 6), (x, 1), (x + toes, 0)), path((x - toes * 0.6, 0), (x, 1), (x + toes * 0.7, 3))
        )


def _wing(figure: Figure, x: float, y: float, size: float = 1) -> None:
    feathered = "10 8, -4 9, -19 7!, -14 1!, -16 -1!, -9 -4!, -10 -7!, 2 -8, 11 -2"
    figure.line(at(figure.curve(figure.either(feathered, "8 8, -5 7, -19 7!, -10 -5, 3 -8, 11 -2"), 0.03), x, y, size))


def chicken(figure: Figure) -> None:
    legs, neck, rooster = figure.between(10, 16), figure.between(40, 50), figure.chance(0.4)
    _bird_legs(figure, legs, 7)
    for turn in (20, -5, -30):
        plume = figure.blob("0 0!, -6 18, -20 24, -30 12!, -18 15, -10 2" if rooster else "0 0!, -4 14, -15 21, -15 8")
        figure.shape(at(plume, -14, legs + 20, 1, turn + 10))
    x, y = 19, legs + neck
    figure.shape(figure.scalloped(oval(x - 1, y + 9, 6 + rooster, 4 + 2 * rooster), 6, 0.7), oval(x + 8, y - 8, 2.6, 5))
    figure.shape(path((x + 7, y + 3), (x + 17, y - 1), (x + 7, y - 4)))
    torso = at(figure.blob("-26 32!, -12 28, 4 29, 24 26, 22 9, 4 0, -16 6"), 0, legs)
    figure.merged(torso, tube(path((13, legs + 22), (x - 1, y - 10), (x, y)), 12, 9))
    _wing(figure, 1, legs + 16, 0.9)
    figure.dot(x + 3, y + 2, 1.5)


def _duck(figure: Figure, legs: float) -> None:
    x, y = figure.between(18, 23), legs + figure.between(40, 50)
    figure.shape(at(figure.blob("0 3!, 8 1, 15 1, 14 -3, 6 -5, 0 -4!", 0.03), x + 8, y - 1))
    torso = at(figure.blob("-35 30!, -20 24, 0 27, 20 25, 29 13, 20 1, -4 0, -24 7"), 0, legs)
    figure.merged(torso, tube(path((17, legs + 18), (x - 2, y)), 7.5, 6), oval(x, y, 11.5, 11))
    _wing(figure, -1, legs + 13, 0.95)
    figure.dot(x + 4, y + 3, 1.5)


def duck(figure: Figure) -> None:
    for x in (-6, 5):
        figure.line(path((x, 14), (x + 1, 2)))
        figure.shape(path((x, 0), (x + 1, 4), (x + 10, 2.5), (x + 9, -1)))
    _duck(figure, figure.between(9, 12))


def swimming_duck(figure: Figure) -> None:
    _duck(figure, 0)
    water = figure.curve("-36 3, -25 5, -13 3, 0 5, 13 3, 25 5, 36 3", 0.01)
    figure.cover(np.concatenate([water, path((20, -2), (-20, -2))]))
    figure.line(water)


def _songbird(figure: Figure, y: float, tilt: float) -> None:
    plump = figure.between(11, 15)
    tail = figure.blob("-12 5!, -40 8!, -35 1!, -39 -5!, -12 -5!", 0.04)
    x, head = at(path((19, 5)), 0, y, 1, tilt)[0]
    figure.shape(path((x + 8, head + 3), (x + figure.between(17, 21), head - 1), (x + 8, head - 4)))
    figure.merged(at(oval(0, 0, 22, plump), 0, y, 1, tilt), at(tail, 0, y, 1, tilt / 2), oval(x, head, 10.5))
    figure.dot(x + 3, head + 2, 1.5)


def perched_bird(figure: Figure) -> None:
    _bird_legs(figure, 10, 5)
    _songbird(figure, 24, figure.between(18, 38))
    _wing(figure, -1, 23, 0.85)


def flying_bird(figure: Figure) -> None:
    wing = figure.curve("10 0, 10 16, 0 32, -18 43!, -15 33!, -20 30!, -14 23!, -18 18!, -11 13!, -13 8!, -8 0", 0.02)
    figure.shape(at(wing, 7, 5, 0.85, figure.between(-35, -20)))
    _songbird(figure, 0, figure.between(0, 15))
    figure.flap(at(wing, -1, 3, (1, figure.either(1, 1, -0.8)), figure.between(0, 12)))


def butterfly(figure: Figure) -> None:
    upper = figure.blob("0 2!, 12 26, 34 38, 44 26, 34 7", 0.07)
    lower = figure.blob("0 0!, 26 2, 34 -14, 22 -29, 8 -20", 0.07)
    spot, turn = figure.between(4, 7), figure.between(-30, 30)
    feeler = figure.curve("0 18, 3 31, 9 39", 0.05)
    for side in (-1, 1):
        figure.shape(*(at(part, 0, 0, (side, 1), turn) for part in (lower, upper)))
        figure.ring(*(at(mark, 0, 0, (side, 1), turn) for mark in (oval(28, 22, spot), oval(20, -13, spot * 0.7))))
        figure.line(at(feeler, 0, 0, (side, 1), turn))
    figure.shape(at(oval(0, -3, 4, 19), 0, 0, 1, turn), at(oval(0, 18, 5), 0, 0, 1, turn))


def bee(figure: Figure) -> None:
    up = figure.between(17, 22)
    for turn in (figure.between(70, 85), figure.between(110, 130)):
        figure.shape(at(oval(19, 0, 18, 10), 0, up - 8, 1, turn))
    body = oval(0, 0, 30, up)
    figure.shape(path((-28, 4), (-40, 0), (-28, -4)), body)
    figure.within(body, *(arc(x + 8, 0, 8, 26, 100, 260) for x in (-19, -8, 3)))
    figure.line(figure.curve("26 12, 27 24, 33 31", 0.05), figure.curve("31 10, 36 20, 44 24", 0.05))
    figure.shape(oval(26, 2, 14))
    figure.dot(31, 5, 2.2)
    figure.line(arc(32, -1, 6, 5, 220, 310))
