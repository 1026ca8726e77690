"""Making marker lines and solid areas more like the pen lines that the network was trained on."""

import math

import cv2
import numpy as np

from sketchyscene.core.geometry import Pixels

_FINE_BELOW = 1 / 134
"""A pen this fine, as a share of the drawing, needs no care."""
_MARKER_FROM = 1 / 90
"""A pen this wide, as a share of the drawing, is slimmed. Thinning it to a line would distort the shapes."""
_SLIMMING = 0.2
_SOLID_FROM, _SOLID_OVER_PEN = 0.013, 2.0
"""Ink that is this deep, as a share of the drawing and in pen widths, is an area, and is shown by its outline."""
_NO_PEN_FROM, _USUAL_PEN = 0.08, 1 / 150
"""Wider than the first, the drawing is all areas, and they are outlined with the second."""
_FEW_PIXELS = 4
"""However small the drawing, a line this narrow is left alone."""


def as_lines(bitmap: Pixels) -> tuple[Pixels, float]:
    """Part of the ink of a bitmap that is cropped to it, and the usual width of a line there."""
    longest, pen = max(bitmap.shape), _pen_width(bitmap)
    if pen > _NO_PEN_FROM * longest:
        pen = max(longest * _USUAL_PEN, 1)
    lines = _hollowed(bitmap, max(_SOLID_FROM * longest, _SOLID_OVER_PEN * pen, _FEW_PIXELS), pen)
    if pen > max(_MARKER_FROM * longest, _FEW_PIXELS + 1):
        lines, pen = _slimmed(lines, pen), pen * (1 - 2 * _SLIMMING)
    return lines if lines.any() else bitmap, pen


def _pen_width(bitmap: Pixels) -> float:
    """Area over half the perimeter; or, if that is wide enough to matter, a measure that solid areas cannot sway."""
    padded = np.pad(bitmap, 1)
    crossings = np.count_nonzero(padded[1:] != padded[:-1]) + np.count_nonzero(padded[:, 1:] != padded[:, :-1])
    width = 2 * np.count_nonzero(bitmap) / (crossings * np.pi / 4)
    if width < max(_FINE_BELOW * max(bitmap.shape), _FEW_PIXELS):
        return float(width)
    depth = cv2.distanceTransform(padded, cv2.DIST_L2, 5)
    middles = (depth >= cv2.dilate(depth, np.ones((3, 3), np.uint8)) - 0.3) & (padded > 0)
    return min(2 * float(np.median(depth[middles])), float(width))


def _hollowed(bitmap: Pixels, depth: float, rim: float) -> Pixels:
    """Areas that are deeper than `depth`, emptied up to a rim."""
    cores = cv2.erode(bitmap, np.ones((int(math.sqrt(2) * depth),) * 2, np.uint8), borderValue=(0,))
    if cv2.countNonZero(cores) < depth**2:
        return bitmap  # a quick test that spares most drawings the two transforms
    is_shallow = cv2.distanceTransform(np.pad(bitmap, 1), cv2.DIST_L2, 5)[1:-1, 1:-1] <= depth
    return bitmap & (cv2.distanceTransform(is_shallow.view(np.uint8), cv2.DIST_L2, 5) >= depth - rim)


def _slimmed(bitmap: Pixels, pen: float) -> Pixels:
    """Wide lines pared on both sides. Narrow ones stay as they are."""
    depth = cv2.distanceTransform(np.pad(bitmap, 1), cv2.DIST_L2, 5)[1:-1, 1:-1]
    paring = _SLIMMING * pen
    reach = 2 * round(2 * paring) + 1
    narrow = cv2.dilate(depth, np.ones((reach, reach), np.uint8)) < 2 * paring
    return bitmap & ((depth > paring) | narrow)
