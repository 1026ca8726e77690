"""Small picture operations that the steps of finding ink share."""

from functools import reduce

import cv2
import numpy as np

from sketchyscene.core.geometry import Pixels


def shrunk(pixels: Pixels, longest: int) -> Pixels:
    """Averaged down until no side is over `longest`."""
    height, width = pixels.shape[:2]
    scale = longest / max(height, width)
    if scale >= 1:
        return pixels
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    # Halving is several times faster than averaging by any other factor.
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] >= 2 * size[1]:
        pixels = resized(pixels, (pixels.shape[0] // 2, pixels.shape[1] // 2))
    return resized(pixels, size[::-1])


def resized(pixels: Pixels, shape: tuple[int, ...]) -> Pixels:
    return pixels if pixels.shape[:2] == shape[:2] else np.asarray(cv2.resize(pixels, (shape[1], shape[0])))


def brightest(pixels: Pixels) -> Pixels:
    """The highest of each pixel's channels."""
    return pixels if pixels.ndim == 2 else np.asarray(reduce(cv2.max, cv2.split(pixels)))


def darkest(pixels: Pixels) -> Pixels:
    """The lowest of each pixel's channels."""
    return pixels if pixels.ndim == 2 else np.asarray(reduce(cv2.min, cv2.split(pixels)))


def morphed(pixels: Pixels, operation: int, width: int, height: int | None = None) -> Pixels:
    """An OpenCV morphology with a rectangle, made odd so that nothing shifts."""
    return np.asarray(cv2.morphologyEx(pixels, operation, np.ones(((height or width) | 1, width | 1), np.uint8)))


def border(values: np.ndarray) -> np.ndarray:
    return np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]])


def quantiles(values: Pixels, shares: list[float], mask: Pixels | None = None) -> list[int]:
    """Of a grey picture, through its histogram."""
    below = cv2.calcHist([values], [0], mask, [256], [0, 256]).ravel().cumsum(dtype=np.float64)
    found: list[int] = np.searchsorted(below, np.multiply(shares, below[-1])).tolist()
    return found
