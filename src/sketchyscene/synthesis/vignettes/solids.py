"""Furniture and devices seen at a slant, and bare. Doodles of single objects show them flat, or already laden."""

from typing import NamedTuple

import numpy as np

from sketchyscene.components.generators.figure import Figure, arc, at, oval, path, rectangle, spline, tube, xy
from sketchyscene.core.drawing import Strokes
from sketchyscene.core.geometry import Points


class _Face(NamedTuple):
    """A parallelogram, whose own coordinates run from 0 to 1."""

    origin: Points
    across: Points
    up: Points

    def on(self, points: Points) -> Points:
        placed: Points = self.origin + points[:, :1] * self.across + points[:, 1:] * self.up
        return placed

    @property
    def outline(self) -> Points:
        return self.on(rectangle(0, 0, 1, 1))


class _View:
    """An oblique projection: x runs right, y up and z away. Draw far things first."""

    def __init__(self, figure: Figure, flat_chance: float = 0) -> None:
        self.figure = figure
        slant = np.radians(figure.between(30, 88))
        self.flat = figure.chance(flat_chance)
        self.away = np.array([np.cos(slant), np.sin(slant)]) * (0.01 if self.flat else figure.between(0.45, 0.95))
        self.right = np.array([1, 0 if self.flat else figure.either(0, 0, 0, -figure.between(0.1, 0.45))])
        self.solid = figure.chance(0.5)

    def at(self, x: float, y: float, z: float) -> Points:
        point: Points = x * self.right + z * self.away + (0, y)
        return point

    def front(self, x: float, y: float, z: float, width: float, height: float) -> _Face:
        return self._drawn(_Face(self.at(x, y, z), self.at(width, 0, 0), self.at(0, height, 0)))

    def top(self, x: float, y: float, z: float, width: float, depth: float) -> _Face:
        return self._drawn(_Face(self.at(x, y, z), self.at(width, 0, 0), self.at(0, 0, depth)))

    def side(self, x: float, y: float, z: float, depth: float, height: float) -> _Face:
        return self._drawn(_Face(self.at(x, y, z), self.at(0, 0, depth), self.at(0, height, 0)))

    def block(self, x: float, y: float, z: float, width: float, height: float, depth: float) -> tuple[_Face, _Face]:
        """Gives its front and its top."""
        self.side(x + width, y, z, depth, height)
        top = self.top(x, y + height, z, width, depth)
        return self.front(x, y, z, width, height), top

    def slab(self, y: float, width: float, depth: float, thickness: float) -> _Face:
        """A board whose top is at `y`. Half of all hands leave out its thickness."""
        if self.solid or self.flat:
            return self.block(0, y - thickness, 0, width, thickness, depth)[1]
        return self.top(0, y, 0, width, depth)

    def legs(self, width: float, depth: float, height: float) -> None:
        girth = self.figure.either(0, 0, self.figure.between(3, 7))
        for x, z in ((0, depth), (width - girth, depth), (0, 0), (width - girth, 0))[self.figure.either(0, 1, 1, 2) :]:
            if girth:
                self.front(x, 0, z, girth, height)
            else:
                self.figure.line(path(self.at(x, height, z), self.at(x + self.figure.between(-4, 4), 0, z)))

    def _drawn(self, face: _Face) -> _Face:
        if min(np.hypot(*face.across), np.hypot(*face.up)) > 1.5:
            self.figure.shape(self.figure.shaken(face.outline, 1.2))
        return face


def _mark(figure: Figure, face: _Face, *outlines: Points) -> None:
    figure.ring(*(figure.shaken(face.on(outline), 0.6) for outline in outlines))


def _rule(figure: Figure, face: _Face, rows: int, columns: int = 1) -> None:
    figure.line(*(face.on(path((0, y), (1, y))) for y in np.arange(1, rows) / rows))
    figure.line(*(face.on(path((x, 0), (x, 1))) for x in np.arange(1, columns) / columns))


def _cells(figure: Figure, face: _Face, rows: int, columns: int, share: float) -> None:
    for row, column in np.ndindex(rows, columns):
        cell = rectangle(-share, -share, share, share) / 2 + (column + 1, row + 1)
        _mark(figure, face, cell / (columns + 1, rows + 1))


def _keys(figure: Figure, face: _Face) -> None:
    rows, columns = figure.count(2, 4), figure.count(4, 9)
    match figure.either("grid", "grid", "keys", "dashes"):
        case "grid":
            _rule(figure, face, rows, columns)
        case "keys":
            _cells(figure, face, min(rows, 3), min(columns, 6), 0.55)
        case _:
            for row, column in np.ndindex(rows, columns):
                figure.line(face.on(path((column + 0.85, row + 1), (column + 1.2, row + 1)) / (columns + 1, rows + 1)))


def table(figure: Figure) -> None:
    view, depth, height = _View(figure, 0.15), figure.between(35, 115), figure.between(18, 70)
    view.legs(100, depth, height)
    if figure.chance(0.12):
        _rule(figure, view.front(68, 0, 0, 32, height), figure.count(2, 3))
    view.slab(height, 100, depth, figure.between(3, 9))


def bed(figure: Figure) -> None:
    view, high, thick = _View(figure, 0.1), figure.between(8, 35), figure.between(8, 22)
    width, depth = figure.either((100, 55), (55, 120))
    if figure.chance(0.7):
        view.legs(width, depth, figure.between(6, 14))
    if width < depth:
        view.front(0, 6 + thick, depth, width, high)
    else:
        view.side(0, 6, 0, max(depth, 500 * view.flat), thick + high)
    top = view.block(0, 6, 0, width, thick, depth)[1]
    fold = path((0, 0.68), (0.5, figure.between(0.6, 0.75)), (1, 0.68))
    figure.line(top.on(spline(fold if width < depth else 1 - fold[:, ::-1])))


def sofa(figure: Figure) -> None:
    view, arm, depth = _View(figure), figure.between(7, 15), figure.between(15, 38)
    seat, back, cushions = figure.between(10, 22), figure.between(20, 35), figure.count(1, 3)
    width = 45 if cushions == 1 and figure.chance(0.4) else 100
    if figure.chance(0.4):
        view.legs(width, depth, -5)
    _rule(figure, view.front(0, seat, depth, width, back), 1, cushions)
    view.block(-arm, 0, 0, arm, seat + back * 0.4, depth)
    _rule(figure, view.block(0, 0, 0, width, seat, depth)[1], 1, cushions)
    view.block(width, 0, 0, arm, seat + back * 0.4, depth)


def chair(figure: Figure) -> None:
    view, height = _View(figure), figure.between(25, 50)
    if figure.chance(0.15):
        hub = view.at(22, 8, 20)
        figure.line(path(view.at(22, height, 20), hub), *(path(hub, (hub[0] + x, hub[1] - 8)) for x in (-18, 3, 18)))
    else:
        view.legs(45, 40, height)
    back = figure.between(35, 65)
    face = view.front(0, height, 40, 45, back) if figure.chance(0.6) else view.side(0, height, 0, 40, back)
    _rule(figure, face, *figure.either((1, 1), (1, 1), (2, 1), (3, 1), (1, 4)))
    view.slab(height, 45, 40, 5)


def bench(figure: Figure) -> None:
    view, height, depth, gap = _View(figure), figure.between(10, 28), figure.between(14, 32), figure.either(0, 0, 7)
    view.legs(100, depth, height)
    figure.line(*(path(view.at(x, height, depth), view.at(x, height + 10, depth)) for x in (8, 92) if gap))
    _rule(figure, view.front(0, height + gap, depth, 100, figure.between(14, 30)), figure.count(1, 4))
    _rule(figure, view.slab(height, 100, depth, 3), figure.count(1, 3))


def dresser(figure: Figure) -> None:
    view, rows = _View(figure, 0.4), figure.count(2, 4)
    front = view.block(0, 0, 0, figure.between(55, 110), figure.between(55, 110), figure.between(20, 45))[0]
    _rule(figure, front, rows)
    handle = figure.either(oval(0.5, 0, 0.03)[::4], rectangle(0.4, -0.015, 0.6, 0.015))
    _mark(figure, front, *(np.add(handle, (0, (row + 0.5) / rows)) for row in range(rows)))


def stove(figure: Figure) -> None:
    view = _View(figure)
    front, top = view.block(0, 0, 0, 80, figure.between(55, 95), figure.between(50, 75))
    _mark(figure, top, *(oval(x, y, 0.13) for x in (0.3, 0.7) for y in (0.28, 0.72)))
    _mark(figure, front, rectangle(0.15, 0.12, 0.85, figure.between(0.55, 0.72)))
    _mark(figure, front, *(oval(x, 0.86, 0.035)[::4] for x in np.linspace(0.2, 0.8, figure.count(0, 4))))


def microwave(figure: Figure) -> None:
    front = _View(figure, 0.4).block(0, 0, 0, 100, figure.between(48, 68), figure.between(25, 50))[0]
    _mark(figure, front, rectangle(0.08, 0.15, 0.7, 0.85))
    _mark(figure, front, *(oval(0.85, y, 0.035, 0.06)[::4] for y in np.linspace(0.3, 0.75, figure.count(2, 4))))


def book(figure: Figure) -> None:
    view = _View(figure)
    if figure.chance(0.4):
        spread, bow = _Face(view.at(0, 0, 0), view.at(100, 0, 0), view.at(0, 0, 85)), figure.between(0, 0.15)
        for edge in (0, 1):
            foot = spline(path((0.5, 0), (0.25 + edge / 2, bow), (edge, bow / 2)))
            figure.shape(spread.on(np.concatenate([foot, np.add(foot[::-1], (0, 1))])))
            for y in np.linspace(0.3, 0.8, figure.either(0, 3, 3)):
                figure.line(spread.on(path((0.1 + edge / 2, y), (0.4 + edge / 2, y))))
        return
    thick = figure.between(9, 20)
    for level in range(figure.either(1, 1, 1, 2, 3)):
        front, top = view.block(figure.between(-5, 5), level * thick, 0, 70, thick, 90)
        _rule(figure, front, figure.count(1, 3))
    figure.line(*(top.on(path((0.25, y), (0.75, y))) for y in (0.7, 0.55)[: figure.count(0, 2)]))


def laptop(figure: Figure) -> None:
    view, depth = _View(figure), figure.between(50, 75)
    view.away = view.away * (figure.either(-1, 1), 1)
    lid = view.front(0, 0, depth, 100, figure.between(55, 80))
    if figure.chance(0.6):
        _mark(figure, lid, rectangle(0.1, 0.12, 0.9, 0.88))
    base = view.top(0, 0, 0, 100, depth)
    if figure.chance(0.8):
        _keys(figure, _Face(base.on(path((0.08, 0.3)))[0], base.across * 0.84, base.up * 0.6))


def _screen(figure: Figure, height: float, foot: float) -> None:
    neck, girth = figure.between(8, 22), figure.either(0, 4, 7)
    figure.shape(figure.either(oval(50, -neck, foot, 4), rectangle(50 - foot, -neck - 5, 50 + foot, -neck)))
    figure.shape(rectangle(50 - girth, -neck, 50 + girth + 0.1, 0))
    face = _View(figure).front(0, 0, 0, 100, height)
    if figure.chance(0.55):
        _mark(figure, face, rectangle(0.07, 0.1, 0.93, 0.9))


def monitor(figure: Figure) -> None:
    _screen(figure, figure.between(58, 85), figure.between(12, 26))


def television(figure: Figure) -> None:
    if figure.chance(0.3):
        return _screen(figure, figure.between(48, 60), figure.between(20, 35))
    front, top = _View(figure, 0.6).block(0, 0, 0, 100, figure.between(55, 80), figure.between(15, 45))
    _mark(figure, front, rectangle(0.08, 0.12, figure.either(0.78, 0.92), 0.88))
    root = top.on(path((0.5, 0.5)))[0]
    if figure.chance(0.6):
        figure.line(root + path((-22, 30), (0, 0), (20, 32)))
    else:
        figure.line(*(front.on(path((x, 0), (x * 1.3 - 0.15, -0.15))) for x in (0.2, 0.8)))
    return None


def keyboard(figure: Figure) -> None:
    _keys(figure, _View(figure).top(0, 0, 0, 100, figure.between(35, 55)))


def computer_mouse(figure: Figure) -> None:
    half, split = figure.between(22, 34), figure.between(0, 15)
    body = oval(0, 0, half, 42)
    figure.shape(body)
    if figure.chance(0.7):
        figure.within(body, path((-40, split), (40, split)), path((0, split), (0, 45)))
    if figure.chance(0.5):
        figure.line(spline(figure.shaken(path((0, 42), (-8, 62), (-35, 70), (-60, 85)), 6)))


def cell_phone(figure: Figure) -> None:
    face = _Face(np.zeros(2), np.array([figure.between(48, 60), 0]), np.array([0, 100.0]))
    figure.shape(rectangle(0, 0, face.across[0], 100, figure.either(0, 8)))
    _mark(figure, face, rectangle(0.12, 0.2, 0.88, 0.9), oval(0.5, 0.1, 0.08, 0.045)[::3])


def suitcase(figure: Figure) -> None:
    width, height = figure.either((100, 65), (60, 90))
    front, top = _View(figure, 0.55).block(0, 0, 0, width, height, 25)
    x, y = top.on(path((0.5, 0.5)))[0]
    if width > height:
        figure.line(arc(x, y, 15, 14, 0, 180))
    else:
        figure.line(np.roll(rectangle(x - 13, y, x + 13, y + figure.between(20, 50)), -1, axis=0))
        figure.ring(*(oval(x, -5, 5) for x in (12, 48)))
    _rule(figure, front, 1, figure.either(1, 1, 4))


def house(figure: Figure) -> None:
    view, wall, rise = _View(figure, 0.45), figure.between(50, 125), figure.either(0, 1, 1) * figure.between(20, 50)
    depth = figure.between(30, 110)
    view.side(100, 0, 0, depth, wall)
    front = view.front(0, 0, 0, 100, wall)
    if not rise:
        view.top(0, wall, 0, 100, depth)
    else:
        eaves, ridge = view.at(100, wall, 0), view.at(50, wall + rise, 0)
        figure.shape(path(eaves, ridge, ridge + view.at(0, 0, depth), eaves + view.at(0, 0, depth)))
        figure.shape(path(view.at(0, wall, 0), eaves, ridge))
    _mark(figure, front, rectangle(0.38, 0, 0.62, 32 / wall))
    if not rise or figure.chance(0.7):
        upstairs = _Face(front.on(path((-0.08, 0.3)))[0], front.across * 1.16, front.up * 0.75)
        _cells(figure, upstairs, 1 + (wall > 90), figure.count(2, 3), 0.55)


def bus(figure: Figure) -> None:
    height = figure.between(30, 48)
    front = _View(figure, 0.7).block(0, 0, 0, 100, height, 25)[0]
    _cells(
        figure,
        _Face(front.on(path((-0.04, 0.35)))[0], front.across * 1.08, front.up * 0.65),
        1,
        figure.count(3, 6),
        0.6,
    )
    figure.shape(*(oval(*xy(front.on(path((x, -0.05)))[0]), 7) for x in (0.22, 0.78)))


def train(figure: Figure) -> None:
    height, gap, panes = figure.between(24, 40), figure.either(0, 6), figure.count(0, 3)
    for car in range(figure.count(3, 5)):
        x = car * (60 + gap)
        figure.shape(figure.shaken(rectangle(x, 0, x + 60, height), 1.5), oval(x + 14, -5, 5), oval(x + 46, -5, 5))
        _cells(
            figure, _Face(np.array([x, height * 0.2]), np.array([60.0, 0]), np.array([0, height * 0.8])), 1, panes, 0.55
        )
        figure.line(path((x + 60, 6), (x + 60.1 + gap, 6)))
    figure.shape(
        figure.either(rectangle(8, height, 18, height + 16), path((0, 0), (-25, 0), (-18, height * 0.6), (0, height)))
    )


def cake(figure: Figure) -> None:
    rim, tall = figure.between(6, 20), figure.between(22, 45)
    for tier in range(figure.either(1, 1, 1, 2, 3)):
        half, y = 50 - 13 * tier, tier * tall
        figure.shape(np.concatenate([arc(0, y, half, rim, 180, 360), path((half, y + tall), (-half, y + tall))]))
        figure.shape(oval(0, y + tall, half, rim))
        if figure.chance(0.6):
            icing = arc(0, y + tall * 0.55, half, rim, 180, 360)
            figure.line(icing + np.outer(np.arange(len(icing)) % 2, (0, figure.either(0, 6))))


def cup(figure: Figure) -> None:
    top, foot, tall, rim = figure.between(26, 40), figure.between(20, 30), figure.between(50, 90), figure.between(3, 13)
    if figure.chance(0.6):
        figure.line(*(arc(top - 6, tall / 2, reach + 6, reach, -90, 90) for reach in (21, 13)[: figure.count(1, 2)]))
    figure.shape(np.concatenate([arc(0, 0, foot, rim / 2, 180, 360), path((top, tall), (-top, tall))]))
    figure.shape(oval(0, tall, top, rim))


def sink(figure: Figure) -> None:
    view = _View(figure)
    top = view.block(0, 0, 0, 100, figure.either(0, 0, 20, 65), figure.between(45, 75))[1]
    _mark(figure, top, figure.either(oval(0.5, 0.45, 0.34), rectangle(0.14, 0.14, 0.86, 0.76)))
    _mark(figure, top, oval(0.5, 0.42, 0.04)[::3])
    x, y = top.on(path((0.5, 0.9)))[0]
    spout = at(figure.curve("0 0, 0 22, -10 32, -20 20", 0.08), x, y, figure.between(0.7, 1.3))
    figure.shape(tube(spout[::4], 3)) if figure.chance(0.6) else figure.line(spout)


def stairs(figure: Figure) -> None:
    view, rise, steps = _View(figure), figure.between(10, 18), figure.count(3, 7)
    for step in reversed(range(steps)):
        view.top(0, (step + 1) * rise, step * 20, 70, 20)
        view.front(0, step * rise, step * 20, 70, rise)


def tent(figure: Figure) -> None:
    view, tall = _View(figure, 0.3), figure.between(60, 95)
    corner, ridge, away = view.at(100, 0, 0), view.at(50, tall, 0), view.at(figure.between(40, 80), 0, 40)
    if not view.flat:
        figure.shape(path(corner, ridge, ridge + away, corner + away))
    figure.shape(path((0, 0), corner, ridge))
    figure.line(path(view.at(36, 0, 0), view.at(50, tall * figure.between(0.5, 1), 0), view.at(64, 0, 0)))


def pool(figure: Figure) -> None:
    top = _View(figure).top(0, 0, 0, 100, figure.between(50, 90))
    _mark(figure, top, *[rectangle(0.06, 0.1, 0.94, 0.9)][: figure.count(0, 1)])
    for _ in range(figure.count(2, 7)):
        x, y = figure.between(0.12, 0.65), figure.between(0.2, 0.8)
        figure.line(top.on(spline(path(*((x + step * 0.05, y + step % 2 * 0.04) for step in range(5))))))


def car(figure: Figure) -> None:
    body, roof, back, front = (
        figure.between(14, 28),
        figure.between(14, 30),
        figure.between(10, 28),
        figure.between(65, 82),
    )
    lean = figure.either(0, 8)
    cabin = path((back, body), (back + lean, body + roof), (front - lean, body + roof), (front, body))
    figure.shape(figure.shaken(np.concatenate([path((0, 0), (0, body)), cabin, path((100, body), (100, 0))]), 2))
    if figure.chance(0.7):
        _cells(figure, _Face(cabin[0] - (6, 3), cabin[3] - cabin[0] + (12, 0), np.array([0, roof])), 1, 2, 0.75)
    figure.shape(*(oval(x, -figure.between(0, 6), figure.between(8, 11)) for x in (22, 78)))


def boxed(flat: Strokes, figure: Figure) -> Strokes:
    """A flat drawing of something boxy, given a top and a side."""
    points = np.concatenate(flat.lines)
    x, y = points.T
    left, corner, foot = points[np.argmin(x + y)], points[np.argmax(x - y)], points[np.argmax(x + y)]
    away = _View(figure).away * (1, -1) * min(flat.width, flat.height) * figure.between(0.25, 0.6)
    faces = path(left, left + away, corner + away, foot + away, foot), path(corner, corner + away)
    return Strokes.framed([*flat.lines, *(figure.shaken(face, flat.width / 60) for face in faces)], pen=flat.pen)[0]
