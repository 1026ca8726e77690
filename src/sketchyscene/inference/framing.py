"""Fitting ink into the network's frame, and choosing the pixels to ask about."""

from typing import NamedTuple

import cv2
import numpy as np

from sketchyscene.core.geometry import Indices, Mask, Pixels
from sketchyscene.inference.tokens import FRAME, Tokens, tokenise

FILL = 0.96
BLOCK = 4
"""One pixel is described in each block of this many a side."""


class Framed(NamedTuple):
    tokens: Tokens
    x: Indices
    """Where the queried pixels are in the frame."""
    y: Indices
    query_of_pixel: Indices
    """For each ink pixel, in reading order, the query that speaks for it."""
    scale: float


def fit(ink: Mask) -> Framed:
    """Frame a picture that is cropped to its ink."""
    scale = FILL * FRAME / max(ink.shape)
    height, width = (max(round(side * scale), 1) for side in ink.shape)
    top, left = (FRAME - height) // 2, (FRAME - width) // 2
    frame = np.zeros((FRAME, FRAME), np.uint8)
    shades = cv2.resize(ink.view(np.uint8) * np.uint8(255), (width, height), interpolation=cv2.INTER_AREA)
    frame[top : top + height, left : left + width] = cv2.convertScaleAbs(shades, alpha=1.3)

    rows, columns = np.divmod(np.flatnonzero(ink), ink.shape[1])
    y = ((np.arange(ink.shape[0]) + 0.5) * height / ink.shape[0] + top).astype(np.intp)[rows]
    x = ((np.arange(ink.shape[1]) + 0.5) * width / ink.shape[1] + left).astype(np.intp)[columns]
    block = y // BLOCK * FRAME + x // BLOCK
    _, first, query_of_pixel = np.unique(block, return_index=True, return_inverse=True)
    return Framed(tokenise(frame, x[first], y[first]), x[first], y[first], query_of_pixel, scale)
