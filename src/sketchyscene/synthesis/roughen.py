"""Making drawings look hurried, so that a model trained on them copes with real hands."""

from dataclasses import replace
from itertools import accumulate, pairwise

import cv2
import numpy as np

from sketchyscene.core.drawing import Bitmap, Strokes
from sketchyscene.core.geometry import Points
from sketchyscene.core.scene import Item
from sketchyscene.core.transform import Affine
from sketchyscene.rendering.place import place

_FEW_LINES = 25
"""A drawing with more lines than this was traced or generated, and falls apart if they move one by one."""
_SPARSE_POINTS = 12


def roughened(strokes: Strokes, rng: np.random.Generator, amount: float, smooth: bool) -> Strokes:
    """Bent as a whole, with lines that miss each other a little, and now and then some left out."""
    lines = list(strokes.lines)
    if len(lines) > 5 and rng.random() < 0.3 * amount:
        lines = [line for index, line in enumerate(lines) if index < 2 or rng.random() > 0.12]
    by_hand = len(lines) < _FEW_LINES
    if smooth and by_hand and len(strokes.points) < _SPARSE_POINTS * len(strokes.paths) * 2:
        lines = list(map(_corners_cut, lines))
    paths = [*lines, *strokes.silhouette, *strokes.solids]
    lengths = list(map(len, paths))
    frame = np.array([strokes.width, strokes.height])
    points = np.concatenate(paths) / frame
    if by_hand:
        slips = rng.normal(0, rng.uniform(0, 0.015 * amount), (len(paths), 2))
        slips[len(lines) :] = 0
        points += slips.repeat(lengths, axis=0)
    ripple, rate, phase = rng.uniform((0, 2, 0), (0.05 * amount, 7, 7), (2, 3)).T
    points += ripple * np.sin(points[:, ::-1] * rate + phase) + rng.normal(0, 0.05 * amount, 2) * np.sin(points * np.pi)
    points *= frame
    moved = tuple(points[start:stop] for start, stop in pairwise(accumulate(lengths, initial=0)))
    outlined = len(lines) + len(strokes.silhouette)
    return replace(strokes, lines=moved[: len(lines)], silhouette=moved[len(lines) : outlined], solids=moved[outlined:])


def _corners_cut(line: Points) -> Points:
    """One round of Chaikin's smoothing."""
    if len(line) < 4:
        return line
    step = (line[1:] - line[:-1]) / 5
    cut = np.empty((2 * len(line), 2))
    cut[0], cut[1:-1:2], cut[2:-1:2], cut[-1] = line[0], line[:-1] + step, line[1:] - step, line[-1]
    return cut


def shaded(item: Item, rng: np.random.Generator) -> Item:
    """With some of its closed areas hatched or crayoned, as they look once a scan is cut to black and white."""
    placed = place(item)
    height, width = placed.ink.shape
    if not placed.ink.any():
        return item
    count, areas = cv2.connectedComponents((~placed.ink).view(np.uint8), connectivity=4)
    chosen = (rng.random(count) < rng.uniform(0.3, 1))[areas.astype(np.intp)] & placed.silhouette
    if rng.random() < 0.5:
        grain = rng.integers(0, 256, (height // int(rng.integers(2, 9)) + 1, width // 2 + 1), np.uint8)
        marks = cv2.resize(grain, (width, height)) < rng.uniform(90, 260)
    else:
        step = rng.uniform(2, 8)
        x = np.arange(-height, width + height, step)
        y = np.arange(len(x)) % 2 * height
        zigzag = np.stack([x + y * rng.uniform(-1, 1) + rng.normal(0, step / 3, len(x)), y], axis=1)
        marks = cv2.polylines(np.zeros((height, width), np.uint8), [zigzag.astype(np.int32)], False, 1) > 0
    drawing = Bitmap(placed.ink | chosen & marks, placed.silhouette)
    return replace(item, drawing=drawing, transform=Affine().moved(*placed.box[:2]), warp=None, line_width=None)
