"""Marks on paper whose colour and lighting vary."""

import cv2
import numpy as np

from sketchyscene.core.geometry import Pixels, pieces_of
from sketchyscene.formats.ink.fills import without_streaks
from sketchyscene.formats.ink.filters import border, brightest, morphed, quantiles, resized, shrunk
from sketchyscene.formats.ink.ruling import without_ruling

_COARSE_SIDE = 750
_WIDEST_LINE = 0.035
"""As a share of the longer side. Anything wider is lighting, a coloured area or solid black."""
_SOLID_BELOW = 0.35
"""A wide area that is this much darker than the paper is ink rather than shadow."""
_FAINTEST = 11
"""Contrast, out of 255 for black on white."""
_EDGE_STEP = 36


def mark_strength(pixels: Pixels, sheet: Pixels | None, flat: bool) -> Pixels:
    """Over 127 on dark marks and under it elsewhere, with soft edges so that it can be enlarged.

    Lines and solid black are marks. A wide area of another colour counts by its outline, as in a line drawing.

    Args:
        pixels: Grey or RGB, with marks darker than the paper.
        sheet: Non-zero where marks may be.
        flat: The picture has no lighting, so every sharp edge was drawn.
    """
    coarse = np.asarray(cv2.medianBlur(shrunk(pixels, _COARSE_SIDE), 3), np.uint8)
    ground = morphed(coarse, cv2.MORPH_CLOSE, max(round(_WIDEST_LINE * max(coarse.shape)), 15))
    contrast, noise = _contrast(pixels, ground, sheet)
    contrast = without_ruling(contrast, sheet, max(noise, _FAINTEST // 2))
    strength = _lines(contrast, noise, sheet)
    for area in (_solid_black(pixels, ground, flat), _outlines_of_areas(ground, flat)):
        if area is not None:
            strength = np.maximum(strength, resized(area, strength.shape))
    strength = without_streaks(strength, coarse, sheet)
    return strength if sheet is None else strength & sheet


def _contrast(pixels: Pixels, ground: Pixels, sheet: Pixels | None) -> tuple[Pixels, int]:
    """How much darker each pixel is than its ground, from 0 to 255, and the spread of that on bare paper."""
    darker = brightest(np.asarray(cv2.subtract(resized(ground, pixels.shape), pixels)))
    # The ground rides on top of the grain, so bare paper is a little darker than it.
    low, usual = quantiles(darker, [0.12, 0.42], sheet)
    light = np.maximum(brightest(ground), 40)
    dim = max(quantiles(light, [0.25], None if sheet is None else resized(sheet, light.shape))[0], 1)
    darker = np.maximum(darker, usual) - usual
    contrast = np.asarray(cv2.divide(darker, resized(light, pixels.shape), scale=255), np.uint8)
    return contrast if sheet is None else contrast & sheet, round((usual - low) * 255 / dim)


def _lines(contrast: Pixels, noise: int, sheet: Pixels | None) -> Pixels:
    reach = max(round(max(contrast.shape) / 700), 2)
    peak = morphed(contrast, cv2.MORPH_DILATE, 2 * reach + 1)
    strongest = quantiles(peak, [0.998], sheet)[0]
    floor = min(max(_FAINTEST, 3 * noise, strongest // 12), 255)
    # A line ends at half of its own depth, so pencil and marker on one page both keep their width.
    # JPEG leaves ripples further out from strong lines.
    ripples = morphed(peak, cv2.MORPH_DILATE, 9) // 6
    threshold = np.maximum(np.maximum(peak // 2, ripples), floor)

    # Faint pixels count only as part of something clearer.
    above = contrast > threshold
    indices = np.flatnonzero(above)
    piece = pieces_of(above).ravel()[indices]
    evidence = np.bincount(piece, contrast.ravel()[indices] / floor - 1)
    threshold.ravel()[indices[evidence[piece] < reach**2]] = 255
    return np.asarray(cv2.addWeighted(contrast, 2, threshold, -2, 127))


def _solid_black(pixels: Pixels, ground: Pixels, flat: bool) -> Pixels | None:
    light = brightest(ground)
    paper = quantiles(light, [0.9])[0]
    solid = light < _SOLID_BELOW * paper
    if not flat and solid.any():
        # In a photo, darkness that reaches the edge is the room.
        areas = pieces_of(solid)
        solid &= ~np.isin(areas, border(areas))
    if not solid.any():
        return None
    near = resized(morphed(solid.view(np.uint8) * np.uint8(255), cv2.MORPH_DILATE, 5), pixels.shape)
    return np.where(brightest(pixels) < 0.6 * paper, near, np.uint8(0))


def _outlines_of_areas(ground: Pixels, flat: bool) -> Pixels | None:
    # In a photo only a change of colour counts, since a shadow changes the brightness.
    if not flat and ground.ndim == 2:
        return None
    tones = ground if flat else cv2.divide(ground, cv2.merge([np.maximum(brightest(ground), 40)] * 3), scale=255)
    step = brightest(morphed(np.asarray(tones), cv2.MORPH_GRADIENT, 3))
    if step.max() <= _EDGE_STEP:
        return None
    edges = (step > _EDGE_STEP) & (step > morphed(step, cv2.MORPH_DILATE, 5) * 0.7)
    return edges.view(np.uint8) * np.uint8(255)
