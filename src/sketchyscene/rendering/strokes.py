"""Pen strokes to pixels."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from sketchyscene.core.geometry import Points

_FAR = 2**20


def draw_strokes(strokes: Sequence[Points], width: int, height: int, pen: float) -> NDArray[np.uint16]:
    """A (height, width) map with n + 1 along stroke n, later strokes on top, in lines about `pen` pixels wide."""
    canvas = np.zeros((height, width), np.uint16)
    for number, stroke in enumerate(strokes, 1):
        if len(stroke):
            # The repeated last point makes a single tap draw a dot.
            path = np.floor(np.concatenate([stroke, stroke[-1:]]).clip(-_FAR, _FAR)).astype(np.int32)
            cv2.polylines(canvas, [path], False, (number,), max(round(pen), 1))
    return canvas
