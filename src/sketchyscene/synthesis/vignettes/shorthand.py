"""The few strokes that stand for a thing once it is part of a scene, and that nobody draws when asked for it alone."""

import numpy as np

from sketchyscene.components.generators.figure import Figure, arc, at, oval, path, polar, rectangle, spline, tube, xy
from sketchyscene.core.geometry import Points


def _wave(figure: Figure, start: float, stop: float, y: float, length: float, height: float, crests: bool) -> Points:
    x = np.linspace(start, stop, max(int((stop - start) / length * 8), 8))
    turn = x / length * np.pi + figure.between(0, 6)
    return np.stack([x, y + height * (-2 * np.abs(np.sin(turn)) if crests else np.sin(2 * turn))], axis=1)


def tree(figure: Figure) -> None:
    stem, girth = figure.between(18, 60), figure.either(0, 0, figure.between(3, 8))
    figure.line(*(figure.shaken(path((x, 0), (x, stem)), 1.5) for x in {-girth, girth}))
    half, top = figure.between(18, 36), stem + figure.between(50, 100)
    match figure.either("cone", "cone", "tiers", "fishbone", "bare", "round"):
        case "cone":
            figure.shape(figure.shaken(path((-half, stem), (half, stem), (0, top)), 3))
        case "tiers":
            levels = np.linspace(stem, top, figure.count(3, 5))
            for low, high, reach in zip(levels, levels[1:], np.linspace(half, half / 2, len(levels)), strict=False):
                figure.shape(figure.shaken(path((-reach, low), (reach, low), (0, high + 8)), 2))
        case "fishbone":
            figure.line(path((0, stem), (0, top)))
            for y in np.linspace(stem + 12, top, figure.count(4, 7)):
                reach = 6 + half * (top - y) / (top - stem)
                figure.line(figure.shaken(path((-reach, y - 14), (0, y), (reach, y - 14)), 2))
        case "bare":
            for turn in np.linspace(35, 145, figure.count(3, 5)):
                fork = polar(turn, figure.between(20, 35), (0, stem))
                figure.line(path((0, stem), fork), *(path(fork, polar(turn + bend, 20, fork)) for bend in (-25, 20)))
        case _:
            figure.shape(figure.scalloped(oval(0, stem + half, half, half * 1.15), figure.count(5, 9), 0.25))


def ocean(figure: Figure) -> None:
    length, height, crests = figure.between(6, 22), figure.between(0.7, 2.2), figure.chance(0.4)
    if figure.chance(0.6):
        gap = figure.between(4, 11)
        for row in range(figure.count(1, 4)):
            start, stop = figure.between(0, 8), figure.between(92, 100)
            figure.line(_wave(figure, start, stop, -row * gap, length, height, crests))
        return
    for _ in range(figure.count(5, 14)):
        x = figure.between(0, 85)
        figure.line(_wave(figure, x, x + figure.between(10, 25), figure.between(0, 35), length * 0.7, height, crests))


def road(figure: Figure) -> None:
    bend = figure.either(0, 0, figure.between(-20, 20))
    along = np.linspace(0, 1, 61)
    if figure.chance(0.5):
        middle = np.stack([100 * along, figure.between(-15, 15) * along + bend * np.sin(np.pi * along) / 2], axis=1)
        half = np.array([0, figure.between(4, 14)]) * np.ones((61, 1))
    else:
        middle = np.stack([figure.between(-30, 30) * along + bend * np.sin(np.pi * along), 70 * along], axis=1)
        half = np.outer(np.linspace(figure.between(20, 45), figure.between(2, 18), 61), (1, 0))
    figure.line(middle - half, middle + half)
    step = figure.count(7, 15)
    if figure.chance(0.8):
        figure.line(*(middle[start : start + step // 2 + 1] for start in range(2, 58, step)))


def grass(figure: Figure) -> None:
    x = np.cumsum([figure.between(0.6, 1.4) for _ in range(figure.count(8, 40))])
    tall = figure.between(1.5, 5)
    if figure.chance(0.5):
        figure.line(figure.shaken(np.stack([x, np.arange(len(x)) % 2 * tall * 0.7], axis=1), 0.5))
    else:
        figure.line(*(figure.shaken(path((foot, 0), (foot, tall)), 0.5) for foot in x))


def mountain(figure: Figure) -> None:
    x = np.cumsum([figure.between(15, 40) for _ in range(2 * figure.count(1, 4) + 1)])
    y = [figure.between(35, 70) if index % 2 else figure.between(0, 25) for index in range(len(x))]
    ridge = np.stack([x, [0, *y[1:-1], 0]], axis=1)
    figure.flap(spline(ridge) if figure.chance(0.4) else ridge)


def pond(figure: Figure) -> None:
    up = figure.between(15, 38)
    figure.shape(spline(figure.shaken(oval(0, 0, 50, up)[::4], figure.between(0, 6)), closed=True))
    for _ in range(figure.either(0, 0, 3, 6)):
        x = figure.between(-32, 15)
        figure.line(_wave(figure, x, x + 16, figure.between(-up, up) / 2, 8, 0.9, False))


def rain(figure: Figure) -> None:
    drop = path((0, 0), (figure.between(-3, 3), -figure.between(4, 12)))
    for row, column in np.ndindex(figure.count(2, 4), figure.count(4, 9)):
        figure.line(at(drop, column * 12 + figure.between(-4, 4), row * 18 + figure.between(-6, 6)))


def fence(figure: Figure) -> None:
    posts, gap, half = figure.count(4, 12), figure.between(15, 40), figure.either(0, 0, 4)
    figure.line(*(path((-8, y), (posts * gap - gap + 8, y)) for y in (38, 15, 26)[: figure.count(1, 3)]))
    for x in np.arange(posts) * gap:
        picket = path((x - half, 0), (x - half, 48), (x, 55), (x + half, 48), (x + half, 0))
        figure.flap(figure.shaken(picket, 1.5)) if half else figure.line(figure.shaken(picket[:2], 2))


def airplane(figure: Figure) -> None:
    """From above or below, with both wings."""
    girth, span, sweep = figure.between(6, 13), figure.between(28, 55), figure.between(0, 28)
    for side in (-1, 1):
        figure.flap(at(path((16, 0), (8 - sweep, span), (-3 - sweep, span), (-6, 0)), 0, 0, (1, side)))
        figure.flap(at(path((-34, 0), (-48, girth + 12), (-54, girth + 11), (-46, 0)), 0, 0, (1, side)))
    figure.shape(oval(0, 0, 52, girth))
    figure.ring(*(oval(x, 0, 2.2)[::4] for x in np.linspace(-22, 30, figure.either(0, 4, 6))))


def balloon(figure: Figure) -> None:
    count, drop = figure.either(1, 1, 1, 3, 5), figure.between(50, 130)
    for x in np.linspace(-14, 14, count) * (count - 1):
        y = figure.between(0, 25)
        figure.line(spline(path((x, y), (x / 2 + figure.between(-8, 8), (y - drop) / 2), (0, -drop))))
        figure.shape(oval(x, y + 24, figure.between(16, 22), 24))


def floor_lamp(figure: Figure) -> None:
    pole, brim, crown = figure.between(25, 120), figure.between(18, 28), figure.between(6, 14)
    figure.line(*(path((x, 0), (x, pole)) for x in figure.either((0,), (-2, 2))))
    figure.shape(figure.either(oval(0, 0, 14, 4), rectangle(-14, -5, 14, 0)))
    figure.shape(path((-brim, pole), (brim, pole), (crown, pole + 28), (-crown, pole + 28)))


def bowl(figure: Figure) -> None:
    figure.shape(arc(0, 0, 50, figure.between(22, 50), 180, 360))
    if figure.chance(0.7):
        figure.shape(oval(0, 0, 50, figure.between(8, 22)))


def candle(figure: Figure) -> None:
    half, tall = figure.between(3, 12), figure.between(40, 80)
    figure.shape(rectangle(-half, 0, half, tall), at(figure.blob("0 0, 6 7, 0 22!, -6 7", 0.08), 0, tall + 3))


def hat(figure: Figure) -> None:
    crown = arc(0, 0, 28, figure.between(20, 36), 0, 180)
    match figure.either("cap", "brimmed", "top"):
        case "cap":
            figure.shape(crown, figure.blob("20 0!, 55 -3, 58 3, 26 9!", 0.08))
        case "brimmed":
            figure.shape(oval(0, 0, figure.between(42, 60), figure.between(5, 16)), crown)
        case _:
            figure.shape(rectangle(-42, -7, 42, 0), rectangle(-24, 0, 24, figure.between(28, 55)))


def pillow(figure: Figure) -> None:
    up = figure.between(20, 34)
    figure.shape(figure.shaken(rectangle(-50, -up, 50, up, figure.between(6, 19)), 0.8))


def bush(figure: Figure) -> None:
    mound = figure.scalloped(oval(0, 0, 50, figure.between(22, 50)), figure.count(8, 20), figure.between(0.2, 0.6))
    top = mound[mound[:, 1] > -figure.between(0, 12)][: len(mound) * 11 // 20]
    figure.shape(top) if figure.chance(0.6) else figure.flap(top)


def river(figure: Figure) -> None:
    along, bends = np.linspace(0, 1, 50), figure.between(3, 10)
    middle = np.stack([100 * along, figure.between(3, 12) * np.sin(bends * along + figure.between(0, 6))], axis=1)
    half = np.outer(np.linspace(figure.between(8, 18), figure.between(3, 14), 50), (0, 1))
    lines = [middle - half, middle + half]
    for start in np.linspace(4, 38, figure.either(0, 3, 5)).astype(int):
        lines.append(
            (middle + half * figure.between(-0.5, 0.5))[start : start + 7] + np.outer([0, 1, 1, 0, -1, -1, 0], (0, 1))
        )
    turn = figure.either(0, figure.between(0, 90))
    figure.line(*(at(line, 0, 0, 1, turn) for line in lines))


def _rays(figure: Figure, y: float, start: float) -> None:
    for turn in np.linspace(-150, -30, figure.either(0, 0, 3, 5)):
        figure.line(path(polar(turn, start, (0, y)), polar(turn, start + 14, (0, y))))


def hanging_bulb(figure: Figure) -> None:
    figure.line(path((0, 30), (0, 30 + figure.between(20, 90))))
    figure.shape(figure.blob("0 -16, 14 -4, 7 20!, -7 20!, -14 -4", 0.08), rectangle(-7, 20, 7, 30))
    _rays(figure, 0, 22)


def hanging_lamp(figure: Figure) -> None:
    half = figure.between(22, 40)
    figure.line(path((0, 22), (0, 22 + figure.between(20, 70))))
    figure.shape(arc(0, 0, 9, 11, 180, 360))
    figure.shape(figure.either(arc(0, 0, half, 22, 0, 180), path((-half, 0), (half, 0), (6, 22), (-6, 22))))
    _rays(figure, 0, 20)


def skyscraper(figure: Figure) -> None:
    tall, rows, columns = figure.between(110, 220), figure.either(0, 3, 4, 6), figure.count(1, 3)
    figure.flap(figure.shaken(path((0, 0), (0, tall), (55, tall), (55, 0)), 3))
    for row, column in np.ndindex(rows, columns):
        middle = (column + 1) * 55 / (columns + 1), tall * (1 - (row + 0.7) / (rows + 1))
        figure.ring(at(figure.shaken(rectangle(-4.5, -6, 4.5, 6), 1), *middle))


def grape(figure: Figure) -> None:
    figure.line(figure.shaken(path((0, 0), (2, 14), (8, 26)), 3))
    widest = figure.count(3, 4)
    for row in range(widest):
        for x in np.arange(widest - row) - (widest - row - 1) / 2:
            figure.shape(oval(17 * x + figure.between(-2, 2), -16 * row, 9))


def tennis_racquet(figure: Figure) -> None:
    head, grip = oval(0, 0, figure.between(20, 27), 32), path((0, -30), (0, -figure.between(70, 100)))
    figure.shape(tube(grip, 4)) if figure.chance(0.5) else figure.line(grip)
    figure.shape(head)
    steps = np.linspace(-20, 20, figure.count(2, 5))
    figure.within(head, *(path((step * 0.8, -40), (step * 0.8, 40)) for step in steps))
    figure.within(head, *(path((-40, step), (40, step)) for step in steps))


def cookie(figure: Figure) -> None:
    figure.shape(figure.shaken(oval(0, 0, 50)[::2], 2))
    for _ in range(figure.count(2, 7)):
        figure.dot(*xy(polar(figure.between(0, 360), figure.between(8, 36))), figure.between(1.5, 4))


def sandwich(figure: Figure) -> None:
    slice_of_bread = figure.either(path((0, 0), (100, 0), (55, 40)), path((0, 0), (80, 0), (105, 35), (25, 35)))
    for layer in range(figure.count(3, 4)):
        figure.shape(figure.shaken(np.add(slice_of_bread, (0, 9 * layer)), 2.5))


def bottle(figure: Figure) -> None:
    half, neck, shoulder = figure.between(14, 24), figure.between(5, 9), figure.between(55, 80)
    top = shoulder + figure.between(18, 45)
    side = path((half, 0), (half, shoulder), (neck, shoulder + figure.between(0, 15)), (neck, top))
    figure.shape(np.concatenate([side, side[::-1] * (-1, 1)]))
    figure.line(*(path((-half, y), (half, y)) for y in (shoulder * 0.35, shoulder * 0.7)[: figure.either(0, 2)]))
