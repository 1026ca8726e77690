"""Taking the printed lines out of ruled and squared paper."""

import cv2
import numpy as np

from sketchyscene.core.geometry import Mask, Pixels, pieces_of
from sketchyscene.formats.ink.filters import morphed, quantiles, resized, shrunk

_SIDE = 1000
_SPECTRUM = 512
_FEWEST_LINES = 7
_PEAK_OVER_RING = 7
_WIDEST_PRINT = 9
"""In pixels at `_SIDE`, with the blur that finding a line adds."""
_RUN = 0.05
"""A printed line is straight for at least this share of the longer side."""


def without_ruling(contrast: Pixels, sheet: Pixels | None, faintest: int) -> Pixels:
    """The contrast of each pixel, less that of any evenly spaced straight lines that cover the sheet."""
    small = contrast if max(contrast.shape) <= _SIDE else shrunk(morphed(contrast, cv2.MORPH_DILATE, 3), _SIDE)
    inside = np.ones(small.shape, np.bool_) if sheet is None else resized(sheet, small.shape) > 0
    if min(small.shape) < 100 or not _covers(small > faintest, inside):
        return contrast
    families = (_long_lines(small, angle, faintest) for angle in _periodic_angles(small, faintest))
    lines = [family for family in families if family is not None and _covers(family > faintest, inside)]
    if not lines:
        return contrast
    on_ruling = (np.maximum.reduce(lines) > faintest).view(np.uint8)
    # A filled area is full of straight runs too, and must not set the strength of the print.
    thin = morphed(on_ruling, cv2.MORPH_TOPHAT, _WIDEST_PRINT)
    level = quantiles(morphed(small, cv2.MORPH_DILATE, 3), [0.5], thin)[0]
    # A drawn line may be straight too. It survives by being stronger than the print, even at its crossings.
    near_ruling = resized(morphed(on_ruling, cv2.MORPH_DILATE, 3), contrast.shape) > 0
    drawn = contrast * ~(near_ruling & (contrast <= min(1.4 * level + faintest, 255)))
    drawn = _without_islands(drawn, near_ruling, faintest, largest=(0.015 * max(contrast.shape)) ** 2)
    # Mend the lines that crossed the print and were no stronger than it.
    gap = round(7 * max(contrast.shape) / max(small.shape))
    return np.minimum(contrast, morphed(drawn, cv2.MORPH_CLOSE, gap))


def _without_islands(contrast: Pixels, near_ruling: Mask, faintest: int, largest: float) -> Pixels:
    """Less the small marks that lie almost wholly on the ruling, which are its crossings and darker stretches."""
    marked = np.flatnonzero(contrast > 2 * faintest)
    piece = pieces_of(contrast > 2 * faintest).ravel()[marked]
    areas = np.bincount(piece)
    is_island = (areas < largest) & (np.bincount(piece, near_ruling.ravel()[marked]) > 0.7 * areas)
    contrast.ravel()[marked[is_island[piece]]] = 0
    return contrast


def _covers(marked: np.ndarray, inside: np.ndarray) -> bool:
    """Whether there is something in nearly every part of the sheet."""
    share, on_sheet = (
        cv2.resize(mask.astype(np.float32), (6, 6), interpolation=cv2.INTER_AREA) for mask in (marked, inside)
    )
    parts = share[on_sheet > 0.7]
    return bool(len(parts) and (parts > 0.008).mean() > 0.7)


def _periodic_angles(contrast: Pixels, faintest: int) -> list[float]:
    """The directions, in degrees, of up to two families of evenly spaced lines."""
    marks = shrunk(np.minimum(contrast, min(4 * faintest, 255)), _SPECTRUM).astype(np.float32)
    power = np.abs(np.fft.rfft2(marks - marks.mean(), (_SPECTRUM, _SPECTRUM)))
    down, across = np.meshgrid(np.fft.fftfreq(_SPECTRUM, 1 / _SPECTRUM), np.arange(power.shape[1]), indexing="ij")
    ring = np.hypot(down, across).astype(np.intp)
    usual = np.bincount(ring.ravel(), power.ravel()) / np.bincount(ring.ravel())
    power[(ring < _FEWEST_LINES) | (power < _PEAK_OVER_RING * usual[ring])] = 0
    direction = np.degrees(np.arctan2(down, across)) + 90
    angles: list[float] = []
    while len(angles) < 2 and power.any():
        angles.append(float(direction.flat[power.argmax()]))
        power[np.abs((direction - angles[-1] + 90) % 180 - 90) < 60] = 0
    return angles


def _long_lines(contrast: Pixels, angle: float, faintest: int) -> Pixels | None:
    """The contrast of what runs straight in about this direction, if enough of it crosses the page."""
    height, width = contrast.shape
    side = int(np.hypot(width, height)) + 2
    level = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1)
    level[:, 2] += (side - width) // 2, (side - height) // 2
    turned = np.asarray(cv2.warpAffine(contrast, level, (side, side), flags=cv2.INTER_NEAREST), np.uint8)
    # Thickening first allows for perspective and for paper that does not lie flat.
    runs = morphed(morphed(turned, cv2.MORPH_DILATE, 3), cv2.MORPH_OPEN, round(_RUN * max(width, height)), 1)
    pieces = cv2.connectedComponentsWithStats((runs > faintest).view(np.uint8))[2][1:]
    length, area = pieces[:, cv2.CC_STAT_WIDTH], pieces[:, cv2.CC_STAT_AREA]
    if np.count_nonzero((length > 0.4 * min(width, height)) & (area < 9 * length)) < _FEWEST_LINES:
        return None
    return np.asarray(cv2.warpAffine(runs, level, (width, height), flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP))
