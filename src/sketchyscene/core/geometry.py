"""Array types and plane geometry.

Pixel (x, y) covers the square from (x, y) to (x + 1, y + 1), so its centre is at (x + 0.5, y + 0.5).
"""

import math
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Mask: TypeAlias = NDArray[np.bool_]
"""(height, width)."""
Pixels: TypeAlias = NDArray[np.uint8]
"""(height, width) grey, or (height, width, channels) in RGB order."""
Points: TypeAlias = NDArray[np.floating]
"""(n, 2), as x and y."""
Matrix: TypeAlias = NDArray[np.floating]
"""(3, 3), acting on column vectors (x, y, 1)."""
Indices: TypeAlias = NDArray[np.integer]

_AT_THE_HORIZON = 1e-30


class Box(NamedTuple):
    """A half-open box of pixels."""

    x0: int
    y0: int
    x1: int
    y1: int

    @property
    def width(self) -> int:
        return self.x1 - self.x0

    @property
    def height(self) -> int:
        return self.y1 - self.y0

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    @property
    def slices(self) -> tuple[slice, slice]:
        """For `array[box.slices]`."""
        return slice(self.y0, self.y1), slice(self.x0, self.x1)

    def grown(self, margin: int, width: int, height: int) -> "Box":
        """This box with a margin, kept inside a picture of the given size."""
        x0, y0, x1, y1 = self
        return Box(max(x0 - margin, 0), max(y0 - margin, 0), min(x1 + margin, width), min(y1 + margin, height))

    def scaled(self, factor: float) -> "Box":
        """The smallest box that holds this one in a resized picture."""
        x0, y0, x1, y1 = (side * factor for side in self)
        return Box(math.floor(x0), math.floor(y0), math.ceil(x1), math.ceil(y1))

    def overlap(self, other: "Box") -> int:
        """The number of pixels in both boxes."""
        across = min(self.x1, other.x1) - max(self.x0, other.x0)
        down = min(self.y1, other.y1) - max(self.y0, other.y0)
        return max(across, 0) * max(down, 0)


def pieces_of(bitmap: Pixels | Mask) -> Indices:
    """Each connected piece's number, from 1, and 0 on paper. Corners connect."""
    return np.asarray(cv2.connectedComponents(bitmap.view(np.uint8))[1], np.int32)


def project(matrix: Matrix, points: Points) -> Points:
    """Apply an affine or perspective transform."""
    moved: Points = points @ matrix[:, :2].T + matrix[:, 2]
    depth = moved[:, 2:]
    return moved[:, :2] / np.where(np.abs(depth) < _AT_THE_HORIZON, _AT_THE_HORIZON, depth)


def between_pixel_centres(matrix: Matrix) -> Matrix:
    """The same transform in OpenCV's convention, which puts a pixel's centre on whole numbers."""
    half = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
    shifted: Matrix = np.linalg.inv(half) @ matrix @ half
    return shifted
