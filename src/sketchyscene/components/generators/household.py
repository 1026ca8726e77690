"""Furniture, tableware, fruit and playthings."""

import numpy as np

from sketchyscene.components.generators.figure import Figure, arc, at, mirrored, oval, path, rectangle, spline, tube, xy


def table(figure: Figure) -> None:
    """Its top takes the upper quarter, where the composer sets things down."""
    look, half = figure.either("square", "square", "round", "cloth"), figure.between(48, 58)
    if look == "round":
        figure.shape(oval(0, 3, 19, 4), mirrored(spline(path((7, 4), (3.5, 12), (3.5, 45)))))
        figure.shape(oval(0, 44, half, 10), oval(0, 47.5, half, 10))
        return
    inset = figure.between(9, 14)
    for x, foot in ((half - inset - 7, 10), (half - 6, 0)):
        figure.shape(*(at(mirrored(path((2, foot), (2.8, 42))), side * x, 0) for side in (-1, 1)))
    if look == "cloth":
        hem = np.concatenate([arc(x, 29, half / 8, 3, 180, 360) for x in np.linspace(-half, half, 17)[1::2]])
        figure.shape(np.concatenate([hem, path((half, 42), (-half, 42))]))
    else:
        figure.shape(rectangle(-half, 37.5, half, 42))
    figure.shape(mirrored(path((half, 42), (half - inset, 58))))


def front_chair(figure: Figure) -> None:
    half, top = figure.between(17, 21), figure.between(88, 100)
    for side in (-1, 1):
        figure.shape(rectangle(side * half - 2, 8, side * half + 2, top, 1.5))
    if figure.chance(0.5):
        figure.shape(*(rectangle(x - 1.6, 46, x + 1.6, top - 8) for x in (-half / 2, 0, half / 2)))
    else:
        figure.shape(*(rectangle(2 - half, y, half - 2, y + 6) for y in (58, 71)))
    figure.shape(rectangle(-half - 3, top - 12, half + 3, top - 2, 3))
    figure.shape(*(rectangle(side * (half + 4) - 2.2, 0, side * (half + 4) + 2.2, 38) for side in (-1, 1)))
    figure.shape(mirrored(path((half + 7, 39), (half + 1, 49))), rectangle(-half - 7, 34, half + 7, 39))


def side_chair(figure: Figure) -> None:
    top, depth, lean = figure.between(88, 100), figure.between(30, 36), figure.between(3, 7)
    for dx, dy in ((13, 7), (0, 0)):
        figure.shape(tube(path((dx - 2, dy), (dx, 42 + dy), (dx - lean, top + dy - 7)), 2.1))
        figure.shape(rectangle(depth + dx - 2, dy, depth + dx + 2, 38 + dy))
        for y in (58, 70, 82)[figure.count(0, 1) :] if dx else ():
            x = -lean * (y - 42) / (top - 42)
            figure.shape(path((x, y), (x + 12, y + 6), (x + 12, y + 13), (x, y + 7)))
    figure.shape(path((-2, 36), (depth + 3, 36), (depth + 16, 43), (depth + 16, 47), (12, 47), (-2, 40)))
    figure.line(path((-2, 40), (depth + 3, 40), (depth + 16, 47)))


def sofa(figure: Figure) -> None:
    seats, back, round_by = figure.count(2, 3), figure.between(52, 62), figure.between(3, 6)
    width = figure.between(27, 33)
    half = seats * width / 2
    figure.shape(*(rectangle(side * half - 3, 0, side * half + 3, 8) for side in (-1, 1)))
    starts = [n * width - half for n in range(seats)]
    if figure.chance(0.5):
        figure.shape(*(rectangle(x, 24, x + width, back, round_by) for x in starts))
    else:
        figure.shape(rectangle(-half - 4, 20, half + 4, back, 2 * round_by))
        for x in starts:
            figure.dot(x + width / 2, back - 13)
    figure.shape(rectangle(-half, 6, half, 19), *(rectangle(x, 18, x + width, 29, 4) for x in starts))
    figure.shape(*(rectangle(side * (half + 5) - 6.5, 6, side * (half + 5) + 6.5, 40, round_by) for side in (-1, 1)))


def picnic_rug(figure: Figure) -> None:
    depth, skew = figure.between(26, 36), figure.between(-6, 10)
    corners = figure.shaken(path((-50, 0), (50, 0), (34 + skew, depth), (-34 + skew, depth)), 2.5)
    figure.shape(corners)
    a, b, c, d = corners
    if figure.chance(0.3):
        figure.ring(corners * 0.84 + corners.mean(axis=0) * 0.16)
    else:
        figure.line(*(path(a + (b - a) * t, d + (c - d) * t) for t in np.linspace(0, 1, figure.count(5, 8))[1:-1]))
        figure.line(*(path(a + (d - a) * t, b + (c - b) * t) for t in np.linspace(0, 1, figure.count(4, 5))[1:-1]))


def basket(figure: Figure) -> None:
    height, foot, handle = figure.between(34, 46), figure.between(28, 38), figure.between(32, 44)
    figure.shape(np.concatenate([arc(0, height, 38, handle, 0, 180), arc(0, height, 32, handle - 6, 180, 0)]))
    body = mirrored(spline(path((foot - 4, 0), (foot + 3, height * 0.3), (44, height))))
    figure.shape(body)
    slant = figure.either(0, 30)
    weave = [path((x - slant / 2, 0), (x + slant / 2, height)) for x in range(-48, 49, 16)]
    across = (
        [line * (-1, 1) for line in weave] if slant else [path((-45, y * height), (45, y * height)) for y in (0.3, 0.6)]
    )
    figure.within(body, *weave, *across)
    figure.shape(rectangle(-47, height - 4, 47, height + 4, 3.5))


def _vessel(figure: Figure, foot: float, rim: float, height: float, belly: float = 0) -> None:
    side = spline(path((foot, 0), ((foot + rim) / 2 + belly, height * 0.45), (rim, height)))
    figure.shape(np.concatenate([side, side[::-1] * (-1, 1), arc(0, 0, foot, foot * 0.2, 180, 360)]))
    figure.shape(oval(0, height, rim, rim * 0.22))


def bucket(figure: Figure) -> None:
    height, rim = figure.between(55, 68), figure.between(30, 36)
    raised = figure.chance(0.6)
    if raised:
        figure.line(arc(0, height, rim, figure.between(28, 38), 0, 180))
    _vessel(figure, rim * figure.between(0.68, 0.8), rim, height)
    figure.line(arc(0, height - 6, rim - 1, rim * 0.22 if raised else 28, 180, 360))


def cup(figure: Figure) -> None:
    saucer = figure.chance(0.45)
    height, foot = (figure.between(38, 46), 16) if saucer else (figure.between(55, 70), figure.between(22, 29))
    if saucer:
        figure.shape(oval(0, 1, 46, 9))
    figure.shape(tube(arc(27, height * 0.52, 18, height * 0.26, 110, -110)[::4], 3))
    _vessel(figure, foot, 30, height, 5 * saucer)
    if figure.chance(0.4):
        figure.line(arc(0, height * 0.72, 29, 6.5, 180, 360))


def dinnerware(figure: Figure) -> None:
    if figure.chance(0.5):
        up, well = figure.between(14, 19), figure.between(0.55, 0.7)
        figure.shape(oval(0, 0, 50, up))
        figure.ring(oval(0, -1, 50 * well, up * well * 0.9))
        return
    height = figure.between(28, 40)
    figure.shape(rectangle(-17, -7, 17, 2, 2))
    _vessel(figure, 20, 46, height, 6)


def bottle(figure: Figure) -> None:
    half, neck, shoulder = figure.between(13, 18), figure.between(4.5, 7), figure.between(50, 66)
    slope = spline(path((half, shoulder - 4), (half - 1.5, shoulder + 4), (neck + 1.5, shoulder + 16), (neck, 93)))
    figure.shape(
        mirrored(np.concatenate([arc(half - 4, 4, 4, 4, 270, 360), slope])), rectangle(-neck - 1, 92, neck + 1, 100, 1)
    )
    figure.ring(rectangle(-half, 16, half, shoulder - 12))


def apple(figure: Figure) -> None:
    figure.line(figure.curve("0 60, 1 76, 6 88", 0.04))
    if figure.chance(0.8):
        figure.shape(
            at(figure.blob("0 0!, 10 7, 27 0!, 14 -7"), 2, 76, (figure.either(1, -1), 1), figure.between(-10, 10))
        )
    figure.shape(figure.blob("0 64!, 18 71, 37 56, 37 26, 17 1, 0 3, -17 1, -37 26, -37 56, -18 71", 0.03))


def banana(figure: Figure) -> None:
    bend = figure.between(0.8, 1.2)
    for turn in (-36, -18, 0)[figure.either(0, 1, 2, 2) :]:
        outline = figure.blob(
            "0 0!, -8 -24, -36 -42, -70 -36!, -71 -40!, -44 -59, -8 -46, 6 -18, 5 0!, 6 9!, 0 9!", 0.01
        )
        figure.shape(at(outline, 0, 0, (1, bend), turn + 12))
        figure.line(at(figure.curve("1 -14, -10 -37, -38 -50, -62 -42", 0.01), 0, 0, (1, bend), turn + 12))


def grape(figure: Figure) -> None:
    rows = figure.either((1, 2, 3, 4, 3), (1, 2, 3, 2), (1, 2, 3, 3), (1, 2, 2, 3, 2))
    top, turn = len(rows) * 14, figure.between(-35, 35)
    figure.line(at(path((0, top - 10), (1, top + 6), (6, top + 14)), 0, 0, 1, turn))
    figure.shape(at(at(figure.blob("0 0!, 8 10, 18 9, 28 3!, 16 -5"), 1, top, (-1, 1)), 0, 0, 1, turn))
    for row, count in enumerate(rows):
        for place in range(count):
            figure.shape(at(oval((place - (count - 1) / 2) * 16 + figure.between(-1, 1), row * 14, 9), 0, 0, 1, turn))


def umbrella(figure: Figure) -> None:
    panels, rise = figure.count(3, 5), figure.between(28, 40)
    ribs = np.linspace(-48, 48, panels + 1)
    figure.line(np.concatenate([path((0, 66 + rise)), arc(-6, 6, 6, 6, 0, -180)]))
    hem = [arc(x + 48 / panels, 60, 48 / panels, 5, 180, 0) for x in ribs[:-1]]
    figure.shape(np.concatenate([*hem, arc(0, 60, 48, rise, 0, 180)]))
    figure.line(*(arc(0, 60, x, rise, 0, 90) for x in ribs[1:-1]))


def balloon(figure: Figure) -> None:
    across = figure.between(17, 21)
    figure.line(figure.curve("0 52, 2 38, -3 20, 0 0", 0.06))
    figure.shape(
        path((0, 56), (-3, 50), (3, 50)),
        at(figure.blob("0 0, .75 12, 1 29, .65 43, 0 47, -.65 43, -1 29, -.75 12", 0), 0, 54, (across, 1)),
    )
    if figure.chance(0.7):
        figure.line(arc(0, 83, across * 0.68, 13, 105, 160))


def hot_air_balloon(figure: Figure) -> None:
    across = figure.between(30, 38)
    seam = spline(path((0.25, 24), (0.75, 46), (1, 70), (0.7, 92), (0, 100))) * (across, 1)
    figure.line(*(path((side * across / 4, 24), (side * 6, 10)) for side in (-1, 1)))
    figure.shape(mirrored(seam), mirrored(path((6, 0), (8, 11))))
    figure.line(*(seam * (share, 1) for share in figure.either((-0.4, 0.4), (-0.6, 0, 0.6))))


def kite(figure: Figure) -> None:
    corners = at(figure.shaken(path((0, 30), (22, 8), (0, -30), (-22, 8)), 2), 0, 0, 1, figure.between(-35, -10))
    figure.shape(corners)
    tail = at(figure.curve("0 0, -2 -12, -14 -20, -16 -34, -26 -42", 0.08), *corners[2])
    figure.line(corners[::2], corners[1::2], tail)
    figure.shape(*(at(path((-5, 3), (5, -3), (5, 3), (-5, -3)), *xy(knot), 1, -30) for knot in tail[9::9]))


def pillow(figure: Figure) -> None:
    outline = figure.blob("-50 0!, 0 2, 50 0!, 47 25, 50 50!, 0 48, -50 50!, -47 25", 0.03)
    figure.shape(outline * (1, figure.between(1, 1.7)))
