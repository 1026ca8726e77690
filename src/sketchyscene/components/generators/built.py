"""Buildings, street furniture and vehicles."""

import numpy as np

from sketchyscene.components.generators.figure import Figure, arc, at, mirrored, oval, path, polar, rectangle, tube, xy
from sketchyscene.core.geometry import Points


def _window(figure: Figure, x: float, y: float, half: float, look: str) -> None:
    frame = rectangle(x - half, y - half, x + half, y + half * 1.15)
    if look == "arched":
        frame = np.concatenate([frame[:2], arc(x, y + half * 0.4, half, half, 0, 180)])
    figure.shape(frame)
    figure.line(path((x, y - half), (x, frame[:, 1].max())))
    if look != "split":
        figure.line(path((x - half, y), (x + half, y)))


def _door(figure: Figure, x: float, half: float, height: float) -> None:
    arched = np.concatenate([path((x - half, 0), (x + half, 0)), arc(x, height - half, half, half, 0, 180)])
    figure.shape(arched if figure.chance(0.4) else rectangle(x - half, 0, x + half, height))
    figure.dot(x + half * 0.5, height * 0.45, 0.9)


def _tiles(figure: Figure, roof: Points) -> None:
    (x0, y0), (x1, y1) = roof.min(axis=0), roof.max(axis=0)
    look = figure.either("bare", "bare", "rows", "scales")
    for row, y in enumerate(np.arange(y0 + 7, y1 - 1, 7)):
        if look == "rows":
            figure.within(roof, path((x0, y), (x1, y)))
        elif look == "scales":
            scales = [arc(x, y + 1, 5, 4.5, 180, 360)[::3] for x in np.arange(x0 + row % 2 * 5, x1 + 5, 10)]
            figure.within(roof, np.concatenate(scales))


def house(figure: Figure) -> None:
    storeys, look = figure.either(1, 1, 2), figure.either("gable", "hipped", "corner", "corner")
    half = figure.between(*{"gable": (30, 38), "hipped": (40, 52), "corner": (22, 28)}[look])
    wall, rise, eave = 12 + 28 * storeys, figure.between(24, 34), figure.between(4, 8)
    depth = figure.between(42, 60) * (look == "corner")
    panes = figure.either("crossed", "crossed", "arched", "split")
    levels = [23 + 29 * storey for storey in range(storeys)]
    if figure.chance(0.7):
        x = depth * 0.7 or half * 0.45
        figure.shape(
            rectangle(x, wall, x + 9, wall + rise + 5), rectangle(x - 1.5, wall + rise + 5, x + 10.5, wall + rise + 9)
        )
    if depth:
        figure.shape(path((half, 0), (half + depth, 3), (half + depth, wall), (half, wall)))
        for y in levels:
            for share in (0.28, 0.72):
                _window(figure, half + depth * share, y, 7, panes)
    figure.shape(path((-half, 0), (half, 0), (half, wall), (0, wall + rise * (look != "hipped")), (-half, wall)))
    columns = {"gable": (-0.45, 0.45), "hipped": (0, -0.62, 0.62), "corner": (0,)}[look]
    _door(figure, columns[0] * half, 8.5, 29)
    for storey, y in enumerate(levels):
        for column in columns[storey == 0 :]:
            _window(figure, column * half, y, 8, panes)
    top, edge = wall + rise, half + eave
    if look == "hipped":
        roof = mirrored(path((edge, wall - 1), (half * figure.between(0.5, 0.8), top)))
    else:
        figure.ring(oval(0, wall + rise * 0.32, 5))
        figure.shape(mirrored(path((0, top + 4), (edge, wall - 1), (edge - 3, wall - 5), (0, top - 2.5))))
        roof = path((0, top + 4), (depth, top + 3), (edge + depth, wall - 1), (edge - 1, wall - 3))
    if look != "gable":
        figure.shape(roof)
        _tiles(figure, roof)


def barn(figure: Figure) -> None:
    half, wall = figure.between(36, 46), figure.between(38, 46)
    slope = path((half + 5, wall - 4), (half * 0.68, wall + 25), (0, wall + 40))
    figure.shape(
        mirrored(path((half, 0), (half, wall), *slope[1:])), mirrored(np.concatenate([at(slope[::-1], 0, 5), slope]))
    )
    figure.shape(rectangle(-20, 0, 20, 34))
    figure.line(path((0, 0), (0, 34), (20, 0)), path((0, 34), (-20, 0)), path((-20, 34), (0, 0), (20, 34)))
    _window(figure, 0, wall + 12, 7, "crossed")


def skyscraper(figure: Figure) -> None:
    columns, storeys = figure.count(2, 4), figure.count(6, 9)
    half, top = 6 * columns + 3, 13 * storeys + 10
    figure.shape(rectangle(-half / 2, top, half / 2, top + figure.between(4, 12)), rectangle(-half, 0, half, top))
    for x in np.linspace(9 - half, half - 9, columns):
        figure.ring(*(rectangle(x - 3.5, y, x + 3.5, y + 8) for y in range(21, top - 9, 13)))
    figure.ring(rectangle(-5, 0, 5, 14))


def fence(figure: Figure) -> None:
    if figure.chance(0.3):
        posts, gap = figure.count(3, 5), figure.between(26, 34)
        for y in (9, 22):
            figure.shape(figure.shaken(rectangle(-7, y, (posts - 1) * gap + 7, y + 5), 0.9))
        figure.shape(*(figure.shaken(rectangle(n * gap - 3, 0, n * gap + 3, 34), 0.7) for n in range(posts)))
        return
    posts, gap, half = figure.count(6, 10), figure.between(12, 15), figure.between(3.4, 4.4)
    top = figure.either(path((half, 33), (0, 40), (-half, 33)), arc(0, 35, half, half, 0, 180))
    figure.shape(*(rectangle(-8, y, (posts - 1) * gap + 8, y + 4.5) for y in (7, 23)))
    picket = np.concatenate([path((-half, 0), (half, 0)), top])
    figure.shape(
        *(at(picket, n * gap, 0, (1, figure.between(0.96, 1.04)), figure.between(-2, 2)) for n in range(posts))
    )


def street_lamp(figure: Figure) -> None:
    look, height = figure.either("lantern", "hook", "twin"), figure.between(72, 84)
    figure.shape(
        rectangle(-1.5, 0, 1.5, height), mirrored(path((5.5, 0), (5.5, 3), (3.2, 5), (2.6, figure.between(12, 20))))
    )
    if look == "lantern":
        figure.shape(
            at(mirrored(path((4, 0), (7.5, 14))), 0, height), at(mirrored(path((9.5, 14), (0, 21))), 0, height)
        )
        figure.ring(oval(0, height + 6.5, 2, 3.2))
        return
    for side in (1, -1)[: 1 + (look == "twin")]:
        figure.line(at(arc(8, 0, 8, 9, 180, 0), 0, height, (side, 1)))
        figure.shape(oval(side * 16, height - 7.5, 3.6), arc(side * 16, height - 7, 7.5, 7, 0, 180))


def bench(figure: Figure) -> None:
    half, slats = figure.between(42, 52), figure.count(2, 3)
    for side in (-1, 1):
        x = side * (half - 9)
        figure.shape(
            rectangle(x - 2 - side * 3, 5, x + 2 - side * 3, 54), rectangle(x - 2 + side * 4, 0, x + 2 + side * 4, 22)
        )
    step = 24 / slats
    figure.shape(*(rectangle(4 - half, 33 + n * step, half - 4, 30 + (n + 1) * step, 1) for n in range(slats)))
    figure.shape(mirrored(path((half + 2, 22), (half - 5, 29))), rectangle(-half - 2, 18, half + 2, 22))


def _wheels(figure: Figure, radius: float, *places: float) -> None:
    hub = figure.between(0.35, 0.6)
    for x in places:
        figure.shape(oval(x, radius, radius))
        figure.ring(oval(x, radius, radius * hub))


def car(figure: Figure) -> None:
    roof, back, belt = figure.between(38, 46), figure.either(-28, -32, -44), figure.between(24, 28)
    corner = figure.either("", "!")
    cabin = f"{back - 4} {belt - 2:.0f}!, {back + 9} {roof - 1:.0f}{corner}, 10 {roof:.0f}{corner}, 28 {belt - 2:.0f}!"
    hull = figure.blob(f"-50 8!, -50 20, -44 {belt:.0f}, 0 {belt:.0f}, 30 {belt - 1:.0f}, 47 21, 51 8!", 0.005)
    figure.merged(hull, figure.blob(cabin, 0.005))
    figure.ring(path((back + 4, belt), (back + 12, roof - 5), (-7, roof - 4), (-7, belt)))
    figure.ring(path((-3, belt), (-3, roof - 4), (8, roof - 4.5), (20, belt)), oval(45, 17.5, 2.4))
    figure.line(path((-5, belt - 2), (-5, 10)), path((0, belt - 5), (5, belt - 5)))
    figure.shape(rectangle(-53, 7, -43, 12, 2), rectangle(43, 7, 54, 12, 2))
    _wheels(figure, figure.between(8.5, 10.5), -29, 29)


def bus(figure: Figure) -> None:
    height, windows = figure.between(42, 50), figure.count(3, 5)
    figure.shape(rectangle(-55, 7, 55, height, figure.between(4, 8)))
    step = 76 / windows
    figure.ring(
        *(rectangle(-50 + n * step, height - 19, -53 + (n + 1) * step, height - 6, 1.5) for n in range(windows))
    )
    figure.ring(rectangle(28, 10, 40, height - 6), rectangle(43, height - 22, 52, height - 6, 1.5), oval(51, 15, 2))
    figure.line(path((34, 10), (34, height - 6)), path((-55, height - 24), (28, height - 24)))
    _wheels(figure, 8.5, -34, 16)


def truck(figure: Figure) -> None:
    load = figure.either("box", "box", "tipper", "tank")
    figure.shape(rectangle(-52, 9, 30, 15))
    if load == "box":
        figure.shape(rectangle(-55, 15, 17, figure.between(48, 58), 1))
    elif load == "tank":
        figure.shape(rectangle(-26, 44, -12, 49), rectangle(-55, 15, 17, 45, 13))
    else:
        figure.shape(path((-49, 15), (16, 15), (16, 42), (-57, 38)))
        figure.line(*(path((x, 20), (x, 34)) for x in range(-40, 10, 15)))
    nose = figure.between(47, 56)
    figure.shape(path((20, 9), (20, 44), (38, 44), (45, 29), (nose, 26), (nose, 9)))
    figure.ring(path((25, 28), (25, 39), (35, 39), (40, 28)))
    _wheels(figure, 9, -38, 35, *[-18] * figure.chance(0.5))


def bicycle(figure: Figure) -> None:
    radius, spokes = figure.between(18, 21), figure.either(0, 6, 8)
    rear, front, crank, seat, stem = (-31, radius), (31, radius), (-4, radius - 1), (-13, 48), (21, 50)
    for hub in (rear, front):
        figure.ring(oval(*hub, radius), oval(*hub, radius - 3))
        figure.line(*(path(hub, polar(360 * n / spokes + 10, radius - 3, hub)) for n in range(spokes)))
    figure.line(path(seat, rear, crank, (-15, 54)), path(crank, stem, (-13, 48) if figure.chance(0.7) else crank))
    figure.line(path(front, (18, 60)), figure.curve("9 62, 18 60, 25 62, 27 58"), path(crank, (1, 9), (6, 9)))
    figure.shape(oval(*crank, 4.5), figure.blob("-23 55, -20 58, -7 56, -14 53"))


def airplane(figure: Figure) -> None:
    girth, climb, sweep = figure.between(7, 10), figure.between(0, 16), figure.between(14, 24)
    wing = path((12, 0), (4 - sweep, -27), (-5 - sweep, -27), (-8, 0))
    fin = path((-34, 4), (-46, 26), (-54, 26), (-50, 2))
    hull = tube(path((-48, 4), (-20, 0.5), (10, 0), (42, 0)), girth * 0.5, girth)
    figure.shape(*(at(part, 0, 0, 1, climb) for part in (at(wing, 2, 2, (0.9, -0.8)), fin, hull)))
    figure.flap(at(at(wing, 0, -2), 0, 0, 1, climb), at(at(wing, -43, 3, 0.42), 0, 0, 1, climb))
    for x in range(-22, 32, 9):
        figure.dot(*xy(at(path((x, 2.5)), 0, 0, 1, climb)[0]), 1.4)
    figure.line(at(path((40, girth - 0.5), (39, 2), (41 + girth, 2)), 0, 0, 1, climb))


def sailboat(figure: Figure) -> None:
    mast = figure.between(75, 95)
    figure.line(path((0, 10), (0, mast)))
    figure.shape(at(figure.blob("0 0!, 0 1!, -.6 .5, -1 0!"), -3, 21, (figure.between(30, 40), mast - 28)))
    figure.shape(at(figure.blob("0 0!, 0 1!, .7 .5, 1 0!"), 3, 21, (figure.between(24, 34), mast - 38)))
    figure.shape(path((0, mast), (14, mast - 3), (0, mast - 7)), figure.blob("-44 15!, 48 17!, 40 6, 30 0!, -32 0!"))


def window(figure: Figure) -> None:
    half = figure.between(32, 48)
    figure.shape(rectangle(-half, 0, half, 80), rectangle(-half - 5, -5, half + 5, 0))
    figure.line(path((0, 0), (0, 80)), path((-half, 42), (half, 42)))
    if figure.chance(0.6):
        curtain = figure.blob("-7 84!, 26 84!, 18 52, 2 28!, 7 -9!, -7 -9!", 0.02)
        figure.shape(
            *(at(curtain, -side * half, 0, (side, 1)) for side in (-1, 1)), rectangle(-half - 12, 83, half + 12, 87, 2)
        )
    else:
        figure.ring(rectangle(5 - half, 5, half - 5, 75))
