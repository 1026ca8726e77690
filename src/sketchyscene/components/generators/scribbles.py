"""Quick, childlike drawings. Collections of doodles have few of these, and a model meets them often."""

import cv2
import numpy as np

from sketchyscene.components.generators.figure import Figure, arc, at, oval, path, polar, rectangle, spline, tube, xy
from sketchyscene.components.generators.scenery import smile, star_shape
from sketchyscene.core.geometry import Points
from sketchyscene.rendering.trace import paths_along, thinned


def stick_person(figure: Figure) -> None:
    head, trunk = figure.between(7, 18), figure.between(22, 42)
    body = figure.either("stick", "stick", "stick", "stick", "dress", "box", "box", "round")
    top, low = {"stick": (0, 0), "dress": (figure.between(0, 6), figure.between(11, 22))}.get(
        body, (figure.between(7, 12),) * 2
    )
    girth = figure.between(2, 4) * figure.chance({"stick": 0, "box": 0.7}.get(body, 0.3))
    arm, leg, drop = figure.between(9, 18), figure.between(9, 20), figure.between(0.1, 0.45)
    hands, feet, seated = (
        figure.either("none", "none", "none", "round", "fingers"),
        figure.chance(0.3),
        figure.chance(0.12),
    )
    for side in (-1, 1):
        wrist = _limb(figure, (side * top, -trunk * drop), -90 + side * figure.between(25, 125), arm, girth, 25)
        if hands == "round":
            figure.shape(oval(*xy(wrist), 3))
        elif hands == "fingers":
            figure.line(*(path(wrist, polar(90 - side * turn, 5, wrist)) for turn in (30, 90, 150)))
        turn = figure.between(-50, -35) if seated else -90 + side * figure.between(0, 35 if body == "stick" else 15)
        ankle = _limb(figure, (side * low * 0.45, -trunk), turn, leg, girth, 15, knee=45 * seated)
        if feet:
            figure.shape(oval(ankle[0] + side * 3, ankle[1], 5.5, 2.3))
    if body == "stick":
        figure.line(figure.shaken(path((0, 1), (0, -trunk)), 1))
    elif body == "round":
        figure.shape(oval(0, -trunk / 2, top + 2, trunk / 2 + 1))
    else:
        figure.shape(figure.shaken(path((-top, 0), (top, 0), (low, -trunk), (-low, -trunk)), 1.5))
    figure.flap(arc(0, head, head * figure.between(0.85, 1.15), head, -90, figure.between(255, 295)))
    if figure.chance(0.6):
        smile(figure, 0, head, head)
    _hair(figure, head)


def _limb(
    figure: Figure, start: tuple[float, float], turn: float, half: float, girth: float, slack: float, knee: float = 0
) -> Points:
    joint = polar(turn + knee, half, start)
    end = polar(turn - knee + figure.between(-slack, slack), half, joint)
    if girth:
        figure.shape(tube(path(start, joint, end), girth))
    else:
        figure.line(path(start, joint, end))
    return end


def _hair(figure: Figure, head: float) -> None:
    look = figure.either("none", "none", "none", "spikes", "long", "curls")
    if look == "spikes":
        turns = np.linspace(30, 150, figure.count(3, 9))
        figure.line(*(path(polar(turn, head, (0, head)), polar(turn, head * 1.4, (0, head))) for turn in turns))
    elif look == "long":
        reaches = (1.25, -1.25, 1.5, -1.5)[: figure.either(2, 4)]
        figure.line(*(arc(0, head * 0.3, head * reach, head * 1.8, 90, figure.between(-40, 0)) for reach in reaches))
    elif look == "curls":
        figure.ring(figure.scalloped(oval(0, head * 1.75, head, head * 0.3), 9))


def distant_bird(figure: Figure) -> None:
    for side in (-1, 1):
        wing = arc(25, 0, 25, figure.between(12, 25), 180, figure.between(0, 75))
        figure.line(at(wing, 0, 0, (side, 1), side * figure.between(0, 20)))


def corner_sun(figure: Figure) -> None:
    """The quarter of a sun that shows in the top left corner of a page."""
    figure.line(arc(0, 0, 50, 50, -90, 0))
    for turn in np.linspace(-84, -6, figure.count(3, 9)):
        figure.line(path(polar(turn, figure.between(50, 58)), polar(turn, figure.between(70, 100))))


def scattered_grass(figure: Figure) -> None:
    tick = path((-1.2, 3), (0, 0), (1.2, 3.5), (1.6, 0), (3.5, 3))[: figure.count(2, 5)]
    depth = figure.between(3, 30)
    for _ in range(figure.count(5, 24)):
        figure.line(
            at(figure.shaken(tick, 0.5), figure.between(0, 100), figure.between(0, depth), figure.between(0.8, 1.6))
        )


def rough_tree(figure: Figure) -> None:
    half, stem, up = figure.between(0, 7), figure.between(15, 50), figure.between(20, 48)
    top = stem + up * figure.between(0, 0.6)
    figure.shape(figure.scalloped(oval(0, stem + up, 30, up), figure.count(4, 26), figure.between(-0.3, 0.5)))
    figure.line(
        *(figure.shaken(path((side * half * figure.between(1, 2.2), 0), (side * half, top)), 1) for side in (-1, 1))
    )
    for _ in range(figure.either(0, 0, 3, 6)):
        figure.line(
            spline(
                figure.shaken(path((0, top), (0, top + up * 0.3), polar(figure.between(30, 150), 22, (0, top + 8))), 3)
            )
        )
    for _ in range(figure.either(0, 0, 8, 20)):
        leaves = figure.scalloped(oval(figure.between(-20, 20), stem + up * figure.between(0.4, 1.6), 5, 4), 5)
        figure.line(leaves[: figure.count(12, 35)])


def rough_house(figure: Figure) -> None:
    wall, rise, ridge = figure.between(45, 120), figure.between(25, 65), figure.either(0, 0, 25)
    figure.shape(figure.shaken(rectangle(-50, 0, 50, wall), 3))
    edge = figure.between(50, 62)
    figure.shape(figure.shaken(path((-edge, wall), (edge, wall), (ridge, wall + rise), (-ridge, wall + rise)), 2))
    door, side = figure.between(-35, 15), figure.between(14, 24)
    figure.line(figure.shaken(np.roll(rectangle(door, 0, door + 22, min(45, wall * 0.7)), -1, axis=0), 2))
    for x in (-40, 40 - side) if wall > 75 else (-42 if door > -10 else 42 - side,):
        pane = figure.shaken(rectangle(x, wall - 8 - side, x + side, wall - 8), 1.5)
        middles = (pane + np.roll(pane, 1, axis=0)) / 2
        figure.ring(pane)
        figure.line(*(middles[::2], middles[1::2])[: figure.either(0, 2)])


def rough_table(figure: Figure) -> None:
    depth, leg, girth = figure.between(15, 60), figure.between(20, 50), figure.either(0, 0, 4)
    if figure.chance(0.3):
        top = oval(50, depth / 2, 50, depth / 2)
        feet = top[figure.either([27], [20, 24, 30, 34])]
    else:
        top = path((0, 0), (100, 0), (figure.between(80, 130), depth), (figure.between(0, 35), depth))
        feet = top[:3]
    figure.line(
        *(path((x, y), (x, y - leg), (x + girth, y - leg), (x + girth, y))[: 4 if girth else 2] for x, y in feet)
    )
    figure.shape(top)


def plate(figure: Figure) -> None:
    up, well = figure.between(10, 50), figure.between(0.55, 0.85)
    figure.shape(oval(0, 0, 50, up), figure.shaken(oval(0, 0, 50 * well, up * well), 0.6))


def heart(figure: Figure) -> None:
    figure.shape(figure.blob("0 0!, 30 28, 46 60, 28 84, 0 62!, -28 84, -46 60, -30 28", 0.06))


def plain_shape(figure: Figure) -> None:
    corners = figure.count(3, 6)
    figure.shape(
        figure.shaken(star_shape(corners, 50, 50)[::2], 6) if corners < 6 else oval(0, 0, 50, figure.between(30, 50))
    )


def text(figure: Figure) -> None:
    """Letters that spell nothing, like a name written on the page."""
    word = "".join(figure.either(*"bdhlmnrstvw") + figure.either(*"aeio") for _ in range(figure.count(1, 5)))
    page = np.zeros((80, 50 * len(word)), np.uint8)
    cv2.putText(page, figure.either(word.upper(), word.title(), word), (4, 55), figure.count(0, 7), 1.5, 255, 1)
    figure.line(*(figure.shaken(line * (1, -1), 0.8) for line in paths_along(thinned(page > 127))))
