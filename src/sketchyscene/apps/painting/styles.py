"""How paint lies on the paper.

A style gives the density of pigment at each pixel. As with real paint, the colour is raised to that power: 1 is the
colour itself, less lets the paper through, and more is deeper without turning grey.
"""

from typing import Literal, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from sketchyscene.apps.shapes.lines import depth_in
from sketchyscene.core.geometry import Mask, Pixels

Style: TypeAlias = Literal["soft", "flat", "watercolour", "crayon"]
Field: TypeAlias = NDArray[np.float32]

_CRAYON_SLANT = 0.6


def textured(colours: Pixels, area: Mask | None, style: Style, unit: float, rng: np.random.Generator) -> Pixels:
    """Flat (height, width, 3) colours in a style.

    Args:
        area: An object's silhouette, which is shaded as a solid. None for the backdrop.
        unit: A thousandth of the page's side, which sets the size of the grain.
    """
    if style == "flat" or (style == "soft" and area is None):
        return colours
    shape = colours.shape[0], colours.shape[1]
    density = np.ones(shape, np.float32)
    if style == "watercolour":
        density *= 0.85 + 0.2 * _noise(shape, 110 * unit, rng) + 0.09 * _noise(shape, 30 * unit, rng)
        density += 0.05 * _noise(shape, 2.5 * unit, rng)
        if area is not None:  # pigment gathers at the edge as it dries
            density *= 0.95 + 0.6 * np.exp(-depth_in(area) / (7 * unit))
    elif style == "crayon":
        grain = 0.3 * _streaks(shape, unit, rng) + 0.2 * _noise(shape, 1.6 * unit, rng)
        density *= (grain + (0.72 if area is None else 1.0)).clip(0.15, 1.3)
    elif area is not None:
        density *= _roundness(area)
    painted = np.empty_like(colours)
    logarithms = np.log(np.maximum(np.arange(256, dtype=np.float32), 1) / 255)
    for channel in range(3):
        exponent = cv2.LUT(np.ascontiguousarray(colours[..., channel]), logarithms) * density.clip(0.05)
        painted[..., channel] = cv2.convertScaleAbs(cv2.exp(exponent), alpha=255)
    return painted


def _roundness(area: Mask) -> Field:
    """Light from the upper left on a cushion of this shape."""
    height, width = area.shape
    shrink = max(max(height, width) / 64, 1)
    small = cv2.resize(
        area.astype(np.float32),
        (max(round(width / shrink), 2), max(round(height / shrink), 2)),
        interpolation=cv2.INTER_AREA,
    )
    sigma = max(0.09 * np.sqrt(small.sum()), 0.6)
    cushion = cv2.GaussianBlur(np.pad(small, 1), (0, 0), sigma, borderType=cv2.BORDER_CONSTANT)
    down, across = np.gradient(cushion)
    light = (0.85 * down + 0.5 * across)[1:-1, 1:-1] * sigma
    return np.asarray(cv2.resize((1 - 1.15 * light).astype(np.float32), (width, height)), np.float32)


def _noise(shape: tuple[int, int], grain: float, rng: np.random.Generator, stretch: float = 1) -> Field:
    grain = max(grain, 1)
    coarse = rng.standard_normal((int(shape[0] / grain) + 2, int(shape[1] / grain / stretch) + 2), np.float32)
    return np.asarray(cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC), np.float32)


def _streaks(shape: tuple[int, int], unit: float, rng: np.random.Generator) -> Field:
    shear = np.array([[1, 0, 0], [-_CRAYON_SLANT, 1, 0]], np.float32)
    strokes = _noise(shape, 2.6 * unit, rng, stretch=16)
    return np.asarray(cv2.warpAffine(strokes, shear, shape[::-1], borderMode=cv2.BORDER_WRAP), np.float32)
