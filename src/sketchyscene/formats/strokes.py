"""Pen strokes in their usual notations."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.geometry import Points
from sketchyscene.core.sketch import Sketch
from sketchyscene.rendering.strokes import draw_strokes

MAX_POINTS = 1_000_000
MAX_STROKES = 60_000
MAX_LENGTH = 10_000
"""Of all the strokes together, in sides of the canvas."""
_OWN_CANVAS = range(64, 8193)
"""Strokes that reach this far from the origin are taken to be in pixels."""
_FITTED_SIDE, _FITTED_MARGIN = 750, 15
_SIDE_PER_PEN = 375
_VALUES_PER_POINT = 4
"""x, y, a time or pressure, and room for whatever else a file holds."""
_FARTHEST = 1e12
_NO_STROKES = "no strokes found: expected a Quick, Draw! row, a stroke-3 array or a list of strokes of [x, y] points"
_TOO_MANY = f"over the limit of {MAX_STROKES:,} strokes or {MAX_POINTS:,} points"


class NoStrokesError(InputError):
    """Well-formed data that holds something other than strokes."""


def parse_json(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON ({error})") from error


def parse_strokes(drawing: Any) -> tuple[Points, ...]:
    """Strokes as (n, 2) arrays, in the source's own units.

    Takes a Quick, Draw! row or its `drawing` ([xs, ys] or [xs, ys, times] for each stroke); stroke-3 (rows of dx, dy,
    and 1 where a stroke ends), alone or as the `scene_strokes` of FrISS and CBSC; or a list of lists of points, alone
    or as `strokes`.
    """
    try:
        if not isinstance(drawing, Mapping):
            strokes = _from_offsets(drawing) if is_stroke3(drawing) else _from_lists(drawing, by_axis=None)
        elif "drawing" in drawing:
            strokes = _from_lists(drawing["drawing"], by_axis=True)
        elif "scene_strokes" in drawing:
            strokes = _from_offsets(drawing["scene_strokes"])
        else:
            strokes = _from_lists(drawing["strokes"], by_axis=None)
    except (TypeError, ValueError, LookupError, OverflowError) as error:
        raise NoStrokesError(_NO_STROKES) from error
    if len(strokes) > MAX_STROKES or sum(map(len, strokes)) > MAX_POINTS:
        raise LimitError(_TOO_MANY)
    if not all((np.abs(stroke) < _FARTHEST).all() for stroke in strokes):
        raise InputError("a stroke has a coordinate that is missing or not finite")
    return strokes


def is_stroke3(rows: Any) -> bool:
    if not len(rows) or np.shape(rows[0]) != (3,):
        return False
    return bool(np.isin(np.asarray(rows)[:, 2], (0, 1)).all())


def _from_offsets(rows: Any) -> tuple[Points, ...]:
    offsets = np.asarray(rows, np.float64).reshape(len(rows), 3)
    strokes = np.split(offsets[:, :2].clip(-_FARTHEST, _FARTHEST).cumsum(axis=0), np.flatnonzero(offsets[:, 2]) + 1)
    return tuple(stroke for stroke in strokes if len(stroke))


def _from_lists(strokes: Sequence[Any], by_axis: bool | None) -> tuple[Points, ...]:
    # Empty strokes stay, so that results can refer to strokes by the caller's own numbering.
    arrays = [np.asarray(stroke, np.float64) for stroke in strokes]
    shapes = [array.shape for array in arrays if array.size]
    if any(len(shape) != 2 for shape in shapes):
        raise ValueError("a stroke is a table of numbers")
    if by_axis is None:
        by_axis = {columns for _, columns in shapes} not in ({2}, {3})
    if not all(shape[0 if by_axis else 1] in (2, 3) for shape in shapes):
        raise ValueError("a point is x and y, and perhaps a time or pressure")
    return tuple((array.T if by_axis else array)[:, :2] if array.size else np.empty((0, 2)) for array in arrays)


def sketch_from_json(text: str) -> Sketch:
    """One drawing. Too large a one is refused before it is parsed, which would take twenty times its size."""
    if text.count(",") > _VALUES_PER_POINT * MAX_POINTS:
        if text.lstrip().startswith("{") and not any(key in text for key in ('"drawing"', 'strokes"')):
            raise NoStrokesError(_NO_STROKES)
        raise LimitError(_TOO_MANY)
    return sketch_from_strokes(parse_json(text))


def sketch_from_strokes(drawing: Any) -> Sketch:
    """Draw strokes in their own coordinates or, if those cannot be pixels, fitted into 750."""
    strokes = parse_strokes(drawing)
    points = np.concatenate([np.empty((0, 2)), *strokes])
    if not len(points):
        return Sketch(np.zeros((_FITTED_SIDE, _FITTED_SIDE), np.bool_), strokes)
    low, high = points.min(axis=0), points.max(axis=0)
    if canvas := _stated_canvas(drawing):
        width, height = canvas
    elif low.min() >= 0 and int(high.max()) in _OWN_CANVAS:
        width, height = (high.astype(int) + 1).tolist()
    else:
        scale = (_FITTED_SIDE - 2 * _FITTED_MARGIN) / ((high - low).max() or 1)
        strokes = tuple((stroke - low) * scale + _FITTED_MARGIN for stroke in strokes)
        width, height = (((high - low) * scale).round().astype(int) + 2 * _FITTED_MARGIN).tolist()
    if sum(np.abs(np.diff(stroke, axis=0)).sum() for stroke in strokes) > MAX_LENGTH * max(width, height):
        raise LimitError(f"the strokes are over the limit of {MAX_LENGTH:,} times the canvas in length")
    return Sketch(stroke_numbers(strokes, width, height) > 0, strokes)


def stroke_numbers(strokes: Sequence[Points], width: int, height: int) -> NDArray[np.uint16]:
    """Which stroke, from 1, made each pixel of a sketch's ink."""
    return draw_strokes(strokes, width, height, pen=max(width, height) / _SIDE_PER_PEN)


def _stated_canvas(drawing: Any) -> tuple[int, int] | None:
    if isinstance(drawing, Mapping):
        for across, down in (("width", "height"), ("img_w", "img_h")):
            sides = drawing.get(across), drawing.get(down)
            if all(isinstance(side, int | float) and 1 <= side < _OWN_CANVAS.stop for side in sides):
                return round(drawing[across]), round(drawing[down])
    return None
