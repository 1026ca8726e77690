"""Sky, land and plants."""

import numpy as np

from sketchyscene.components.generators.figure import Figure, arc, at, mirrored, oval, path, polar, spline, tube, xy
from sketchyscene.core.geometry import Points


def smile(figure: Figure, x: float, y: float, size: float) -> None:
    """Two eyes and a mouth, for a face of this radius."""
    for side in (-1, 1):
        figure.dot(x + side * 0.36 * size, y + 0.12 * size, 0.085 * size)
    figure.line(arc(x, y - 0.15 * size, size * figure.between(0.3, 0.48), size * figure.between(0.25, 0.4), 205, 335))


def star_shape(points: int, inner: float, outer: float) -> Points:
    return path(*(polar(90 + step * 180 / points, inner if step % 2 else outer) for step in range(2 * points)))


def sun(figure: Figure) -> None:
    rays, reach = figure.count(9, 15), figure.between(42, 54)
    look = figure.either("lines", "lines", "crown", "wedges", "waves")
    if look == "crown":
        figure.shape(figure.shaken(star_shape(rays, 31, reach), 1.2))
    for ray in range(rays):
        turn = 360 * ray / rays
        if look == "lines":
            figure.line(at(figure.shaken(path((35, 0), (reach + (5, -1)[ray % 2], 0)), 1), 0, 0, 1, turn))
        elif look == "wedges":
            figure.shape(at(figure.shaken(path((33, -5), (reach + 3, 0), (33, 5)), 0.8), 0, 0, 1, turn))
        elif look == "waves":
            figure.line(at(figure.curve("33 0, 39 2.5, 46 -2.5, 53 1"), 0, 0, 1, turn))
    figure.shape(oval(0, 0, 28))
    if figure.chance(0.5):
        smile(figure, 0, 0, 27)


def moon(figure: Figure) -> None:
    if figure.chance(0.2):
        figure.shape(oval(0, 0, 50))
        for crater in range(figure.count(3, 5)):
            figure.ring(
                oval(*xy(polar(75 * crater + figure.between(0, 25), figure.between(24, 33))), figure.between(4, 10))
            )
        return
    tip = figure.between(55, 75)
    inner = spline(path(polar(-tip, 50), (-4, -27), (figure.between(-20, -12), 0), (-4, 27), polar(tip, 50)))
    figure.shape(at(np.concatenate([arc(0, 0, 50, 50, tip, 360 - tip), inner]), 0, 0, 1, figure.between(5, 30)))


def star(figure: Figure) -> None:
    points = figure.either(5, 5, 5, 5, 4, 6)
    outline = star_shape(points, figure.between(19, 27) - 6 * (points == 4), 50)
    figure.shape(at(figure.shaken(outline, 2), 0, 0, 1, figure.between(-15, 15)))


def cloud(figure: Figure) -> None:
    height = figure.between(13, 22)
    if figure.chance(0.55):
        figure.shape(figure.scalloped(oval(0, 0, 45, height), figure.count(7, 11), figure.between(0.3, 0.42)))
        return
    puffs = figure.count(2, 3)
    tops = [oval(x, figure.between(12, 20), height * figure.between(0.75, 1.05)) for x in np.linspace(-16, 16, puffs)]
    ends = [oval(side * 36, radius, radius * 1.3, radius) for side, radius in ((-1, figure.between(8, 12)), (1, 10))]
    figure.merged(
        *(np.maximum(puff, (-99, 0)) for puff in (*tops, *ends)), path((-36, 0), (36, 0), (30, 14), (-30, 14))
    )


def mountain(figure: Figure) -> None:
    peaks, snowy, round_top = figure.count(1, 4), figure.chance(0.6), figure.chance(0.25)
    places = [(index * figure.between(36, 44), figure.between(32, 58)) for index in range(peaks)]
    for x, height in sorted(places, key=lambda place: -place[1]):
        half = height * figure.between(1.0, 1.3)
        if round_top:
            figure.flap(
                at(figure.curve("-1.3 0, -.75 .38, -.2 .78, .25 .76, .75 .36, 1.3 0", 0.03), x, 0, (half, height))
            )
            continue
        ridge = figure.curve("-1 0, -.62 .36!, -.5 .42!, -.27 .76, 0 1!, .22 .76!, .33 .7!, .6 .34, 1 0", 0.03)
        slopes = at(ridge, x, 0, (half * figure.either(1, -1), height))
        figure.flap(slopes)
        if snowy:
            snow = path(*((step / 10 - 0.5, 0.6 + 0.1 * (step % 2)) for step in range(11)))
            figure.within(slopes, at(figure.shaken(snow, 0.025), x, 0, (half, height)))
        else:
            figure.line(at(figure.curve("0 1, .04 .75!, -.08 .58!, .06 .36", 0.04), x, 0, (half, height)))


def _trunk(figure: Figure, half: float, height: float) -> None:
    flare, lean = figure.between(1.6, 2.6), figure.between(-3, 3)
    left, right = (
        spline(
            path(
                (side * half * flare, 0),
                (side * half * 1.15, 8),
                (side * half, height / 2),
                (side * half + lean, height),
            )
        )
        for side in (-1, 1)
    )
    roots = path((half * 0.8, 1.5), (0, -1.5), (-half * 0.8, 1.5))
    figure.shape(np.concatenate([left, right[::-1], roots]))
    if figure.chance(0.6):
        figure.line(at(figure.curve("0 0, 1 6, 0 13"), -half / 3, 6), at(figure.curve("0 0, -1 5, 0 9"), half / 3, 15))


def _foliage(figure: Figure, x: float, y: float, across: float, up: float) -> None:
    lobes = figure.count(8, 15)
    figure.shape(
        figure.scalloped(figure.shaken(oval(x, y, across, up)[::3], across / 12), lobes, figure.between(0.28, 0.4))
    )
    marks = figure.count(0, 6) * (across > 20)
    for mark in range(marks):
        dx, dy = polar(360 * (mark + figure.between(0, 0.5)) / marks, figure.between(0.35, 0.68))
        curl = np.concatenate([arc(-2.8, 0, 2.8, 2.8, 180, 350), arc(2.8, 0, 2.8, 2.8, 200, 370)])
        figure.line(at(curl, x + dx * across, y + dy * up, 1, figure.between(-25, 25)))


def leafy_tree(figure: Figure) -> None:
    across, up, half = figure.between(24, 40), figure.between(25, 34), figure.between(3.2, 5.5)
    centre = 100 - up
    look = figure.either("plain", "plain", "forked", "forked", "clumps")
    if look == "forked":
        _foliage(figure, 0, centre, across, up)
        fork = centre - up - 2
        limbs = [
            tube(
                figure.shaken(path((0, fork - 6), (dx * 0.4, fork + dy * 0.45), (dx, fork + dy)), 1.5), half * 0.8, 0.8
            )
            for dx, dy in ((-across * 0.5, 22), (1, 30), (across * 0.5, 20))
        ]
        stem = mirrored(spline(path((half * 2.2, 0), (half * 1.15, 8), (half, fork))))
        figure.merged(stem, *limbs)
        return
    _trunk(figure, half, centre)
    if look == "clumps":
        _foliage(figure, 0, centre + up * 0.4, across * 0.68, up * 0.62)
        for side in (-1, 1):
            _foliage(figure, side * across * 0.5, centre - up * figure.between(0.15, 0.4), across * 0.58, up * 0.5)
    else:
        _foliage(figure, 0, centre, across, up)


def conifer(figure: Figure) -> None:
    tiers, half, foot = figure.count(3, 5), figure.between(22, 32), figure.between(10, 18)
    hem = figure.either(".5 -.08, 0 -.1, -.5 -.08", ".6 .06!, .35 -.12!, 0 .04!, -.35 -.12!, -.6 .06!")
    figure.shape(path((-4.5, 0), (4.5, 0), (3.5, 30), (-3.5, 30)))
    step = (100 - foot) / (tiers + 0.6)
    skirts = [
        at(figure.blob(f"-1 0!, -.45 .42, 0 1!, .45 .42, 1 0!, {hem}"), 0, foot + tier * step, (width, step * tall))
        for tier, (width, tall) in enumerate(
            zip(np.linspace(half, half * 0.45, tiers), np.linspace(2.3, 1.6, tiers), strict=True)
        )
    ]
    (figure.merged if figure.chance(0.4) else figure.shape)(*skirts)


def palm(figure: Figure) -> None:
    lean = figure.between(4, 16)
    stem = np.maximum(tube(path((0, 0), (lean * 0.25, 38), (lean, 75)), 5, 2.8), (-99, 0))
    figure.shape(stem)
    figure.within(stem, *(arc(lean * (y / 75) ** 2, y, 9, 3, 200, 340) for y in range(10, 70, 9)))
    for side in (-1, 1):
        for turn in (65, 25, -20):
            frond = figure.blob("0 0!, 12 9, 27 8, 38 -4!, 30 0!, 28 -3!, 22 1!, 18 -2!, 12 1")
            figure.shape(at(at(frond, 0, 0, 1, turn + figure.between(-8, 8)), lean, 74, (side, 1)))


def bush(figure: Figure) -> None:
    dome = arc(0, 0, 45, figure.between(28, 45), -5, 185)
    figure.shape(np.maximum(figure.scalloped(dome, figure.count(12, 18)), (-99, 0)))
    for x in (-22, 0, 22):
        figure.line(arc(x + figure.between(-5, 5), figure.between(8, 20), 5, 4, 10, 170))


def grass(figure: Figure) -> None:
    blades, spread, look = figure.count(3, 7), figure.between(25, 48), figure.either("lines", "blades", "tuft", "tuft")
    sides = np.linspace(-1, 1, blades).tolist()
    tips = [(side * spread + figure.between(-5, 5), figure.between(48, 62) * (1 - 0.42 * side**2)) for side in sides]
    half = spread * 0.55 / blades
    tuft = []
    for side, (x, y) in zip(sides, tips, strict=True):
        root = side * (spread * 0.55 - half)
        left, spine, right = (
            spline(path((root + edge, 0), (root + (x - root) * 0.35 + edge * 0.7, y * 0.55), (x, y)))
            for edge in (-half, 0, half)
        )
        if look == "lines":
            figure.line(spine)
        elif look == "blades":
            figure.flap(np.concatenate([left, right[::-1]]))
        tuft += [left[3 * (side > -1) :], right[3 * (side < 1) :][::-1]]
    if look == "tuft":
        figure.flap(np.concatenate(tuft))


def flower(figure: Figure) -> None:
    sway, height = figure.between(-7, 7), figure.between(55, 75)
    figure.line(spline(path((0, 0), (-sway * 0.2, height / 2), (sway, height))))
    for side in (-1, 1)[: figure.either(1, 2, 2)]:
        leaf = at(figure.blob("0 0!, 10 6, 20 5, 28 0!, 18 -5, 8 -4", 0.04), 0, 0, 1, figure.between(30, 55))
        figure.shape(at(leaf, -sway * 0.15, figure.between(5, 22), (side, 1)))
    if figure.chance(0.3):
        tulip = figure.blob("0 -4, 12 1, 16 14, 14 28!, 7 18!, 0 29!, -7 18!, -14 28!, -16 14, -12 1", 0.03)
        figure.shape(at(tulip, sway, height, 1, -sway))
        return
    petals, heart = figure.count(5, 9), figure.between(5, 8)
    if petals < 7:
        figure.shape(figure.scalloped(oval(sway, height, 14), petals, 0.62))
    else:
        figure.shape(*(at(oval(14, 0, 10, 40 / petals), sway, height, 1, 360 * n / petals) for n in range(petals)))
    figure.shape(oval(sway, height, heart))


def stone(figure: Figure) -> None:
    figure.shape(figure.blob("-45 2!, -40 25, -15 44!, 18 42, 40 22!, 46 2!, 0 -3", 0.1))
    figure.line(figure.curve("14 32, 25 22!, 27 10", 0.15))


def pond(figure: Figure) -> None:
    figure.shape(figure.blob("-50 0, -38 10, -8 12, 22 14, 48 5, 42 -8, 10 -13, -14 -10, -38 -10", 0.04))
    for x, y in ((-28, 1), (0, -4), (24, 4)):
        figure.line(at(figure.curve("-7 0, -3 1, 2 -1, 7 0", 0.05), x + figure.between(-4, 4), y))


def rainbow(figure: Figure) -> None:
    up, bands = figure.between(0.7, 1), figure.count(3, 6)
    inner = 50 - 4.5 * bands
    figure.shape(np.concatenate([arc(0, 0, 50, 50 * up, 0, 180), arc(0, 0, inner, inner * up, 180, 0)]))
    figure.line(*(arc(0, 0, 50 - 4.5 * band, (50 - 4.5 * band) * up, 0, 180) for band in range(1, bands)))


def ocean(figure: Figure) -> None:
    crests = figure.count(9, 18)
    half = 50 / crests

    def swell(x: float, y: float, length: int) -> Points:
        return np.concatenate([arc(x + 2 * half * n, y, half, half * 0.55, 180, 360) for n in range(length)])

    figure.line(swell(half, 0, crests))
    for row in range(1, figure.count(3, 6)):
        for start in range(row % 2 * 18, 70, 36):
            figure.line(swell(start + figure.between(4, 12), -6 * row + figure.between(-1, 1), figure.count(2, 3)))


def road(figure: Figure) -> None:
    """A stretch from left to right. The composer draws its own roads, to fit the page."""
    half = figure.between(6, 11)
    middle = figure.curve("0 0, 25 0, 50 0, 75 0, 100 0", 0.025)
    far, near = at(middle, 0, half), at(middle, 0, -half)
    figure.cover(np.concatenate([far, near[::-1]]))
    figure.line(far, near, *(middle[start : start + 3] for start in range(1, 26, 4)))
