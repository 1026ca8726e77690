"""Areas that were coloured in by hand. The streaks of a crayon are no lines, so such an area counts by its edges."""

import cv2
import numpy as np

from sketchyscene.core.geometry import Mask, Pixels, pieces_of
from sketchyscene.formats.ink.filters import brightest, darkest, morphed, quantiles, resized

_NARROWEST = 0.03
"""As a share of the longer side. A narrower patch of colour is a marker's line."""
_LEAST_TINT = 24
"""The spread of the channels, out of 255, once the paper's own colour is divided out."""
_STREAKY = 0.15, 0.87
"""The share of a coloured area that reads as marks. Less is an even wash, and more is a pen's solid ink."""
_SMALLEST_FILL = 2.5
"""In squares of the narrowest width. A smaller patch may be a solid part of a line drawing, such as a tyre."""
_SMOOTHING = 9
_EDGE_LEVELS = 70, 160
"""Canny's thresholds."""
_LINE_DEPTH = 56
"""How much darker than the colour round it a line is, out of 255, in the channel that the colour leaves bright."""
_SMALLEST_MARK = 150
"""In pixels of the coarse picture. Only black counts in smaller pieces, as an eye does."""
_BLACK_BELOW = 0.3
"""Of the paper's brightness."""


def without_streaks(strength: Pixels, coarse: Pixels, sheet: Pixels | None) -> Pixels:
    """`mark_strength`, with each coloured-in area reduced to its outline, its changes of colour and its dark lines.

    Args:
        coarse: The picture at about 750 pixels.
    """
    area = _coloured_in(coarse, strength, sheet) if coarse.ndim == 3 else None
    if area is None:
        return strength
    smooth = np.asarray(cv2.medianBlur(coarse, _SMOOTHING), np.uint8)
    light, usual = brightest(coarse), brightest(smooth)
    is_black = light < _BLACK_BELOW * quantiles(light, [0.9])[0]
    drawn = is_black | (cv2.divide(cv2.subtract(usual, light), usual, scale=255) > _LINE_DEPTH)
    edges = morphed(np.asarray(cv2.Canny(smooth, *_EDGE_LEVELS), np.uint8), cv2.MORPH_DILATE, 2) & area
    edges |= area - morphed(area, cv2.MORPH_ERODE, 5)
    # Where a black line runs, the edge beside it would only thicken it.
    lines = drawn | (edges > morphed(_marked(is_black), cv2.MORPH_DILATE, _SMOOTHING))
    pieces = pieces_of(lines)
    lines &= is_black | (np.bincount(pieces.ravel()) > _SMALLEST_MARK)[pieces]
    kept = resized(_marked(lines), strength.shape)
    return np.where(resized(area, strength.shape) > 127, kept, strength)


def _marked(mask: Mask) -> Pixels:
    return mask.view(np.uint8) * np.uint8(255)


def _coloured_in(coarse: Pixels, strength: Pixels, sheet: Pixels | None) -> Pixels | None:
    """255 on wide areas of streaky colour, if there are any. Between the lines of a dense drawing there is paper."""
    inside = np.full(coarse.shape[:2], 255, np.uint8) if sheet is None else resized(sheet, coarse.shape)
    whiteness = darkest(coarse)
    palest = _marked(whiteness >= quantiles(whiteness, [0.7], inside)[0]) & inside
    paper = np.maximum(cv2.mean(coarse, palest)[:3], 1)
    even = np.asarray(cv2.transform(coarse, np.diag(paper.min() / paper)), np.uint8)
    light = brightest(even)
    tinted = cv2.divide(light - darkest(even), light, scale=255) > _LEAST_TINT
    colour = _marked(tinted & (light > _BLACK_BELOW * paper.min())) & inside  # black has the tint of its noise
    width = round(_NARROWEST * max(coarse.shape))
    wide = morphed(np.asarray(cv2.medianBlur(colour, 5), np.uint8), cv2.MORPH_OPEN, width)
    if not wide.any():
        return None
    cores = pieces_of(morphed(wide, cv2.MORPH_ERODE, 5))
    sizes = np.bincount(cores.ravel())
    marked = np.bincount(cores.ravel(), resized(strength, coarse.shape).ravel() > 127)
    is_streaky = (marked > _STREAKY[0] * sizes) & (marked < _STREAKY[1] * sizes) & (sizes > _SMALLEST_FILL * width**2)
    is_streaky[0] = False
    if not is_streaky.any():
        return None
    # Take in the corners and thin patches that the opening cut off.
    area = morphed(_marked(is_streaky[cores]), cv2.MORPH_DILATE, 2 * width) & morphed(colour, cv2.MORPH_CLOSE, 5)
    return np.asarray(cv2.medianBlur(area, _SMOOTHING), np.uint8)
