"""From a picture to components: cutting separate objects apart, and telling copies."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from sketchyscene.core.geometry import Mask
from sketchyscene.rendering.trace import enclosed

LARGEST_SIDE = 512

_WORKING_SIDE = 400
_SAME_OBJECT_GAP = 0.02
"""Marks closer than this share of the drawing's side belong together."""
_SMALLEST_OBJECT = 0.2
"""In the area of the largest. What is smaller, such as a sun's ray, joins the nearest object."""
_KEPT_COVER = 64
"""In 255ths of a pixel."""
_THUMBNAIL, _THUMBNAIL_BLUR = 32, 0.8


def cut_objects(ink: Mask, cut: bool = True) -> list[Mask]:
    """Each separate object, cropped and no larger than `LARGEST_SIDE`. Without `cut`, all the ink is one."""
    if not ink.any():
        return []
    ink = _cropped(ink)
    pieces: Iterable[Mask] = [ink]
    if cut:
        owners = _owners(_shrunk(ink, _WORKING_SIDE, cover=1))
        if owners.max() > 1:
            whole = cv2.resize(owners, ink.shape[::-1], interpolation=cv2.INTER_NEAREST)
            pieces = (ink & (whole == owner) for owner in range(1, owners.max() + 1))  # one at a time in memory
    return [_shrunk(_cropped(piece), LARGEST_SIDE, cover=_KEPT_COVER) for piece in pieces if piece.any()]


def _owners(ink: Mask) -> NDArray[np.uint16]:
    """For every pixel, the number of the nearest object, from 1."""
    gap = round(max(ink.shape) * _SAME_OBJECT_GAP) | 1
    blobs = enclosed(cv2.dilate(ink.view(np.uint8), np.ones((gap, gap), np.uint8)) > 0, gap)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(blobs.view(np.uint8))
    areas = stats[:, cv2.CC_STAT_AREA] * (np.arange(len(stats)) > 0)
    objects = (areas >= _SMALLEST_OBJECT * areas.max())[labels]
    nearest = cv2.distanceTransformWithLabels((~objects).view(np.uint8), cv2.DIST_L2, 3)[1]
    return np.asarray(nearest, np.uint16)


def _cropped(ink: Mask) -> Mask:
    x, y, width, height = cv2.boundingRect(ink.astype(np.uint8))
    return np.ascontiguousarray(ink[y : y + height, x : x + width])


def _shrunk(ink: Mask, side: int, cover: int) -> Mask:
    """A pixel is ink if `cover` 255ths of it were; less where thin lines would otherwise vanish."""
    scale = side / max(ink.shape)
    if scale >= 1:
        return ink
    size = max(round(ink.shape[1] * scale), 1), max(round(ink.shape[0] * scale), 1)
    shades = cv2.resize(ink * np.uint8(255), size, interpolation=cv2.INTER_AREA)
    return shades >= max(min(cover, shades.max() // 2), 1)


def look_of(ink: Mask) -> NDArray[np.float32]:
    """A blurred thumbnail, scaled so that the dot product of two is their correlation."""
    small = cv2.resize(
        (_cropped(ink) if ink.any() else ink).astype(np.float32), (_THUMBNAIL, _THUMBNAIL), interpolation=cv2.INTER_AREA
    )
    look = np.asarray(cv2.GaussianBlur(small, (0, 0), _THUMBNAIL_BLUR), np.float32)
    look -= look.mean()
    look /= np.linalg.norm(look) or 1
    return look
