"""How a drawing is bent and then put on the page. Both are plain enough to repeat in a browser."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Matrix, Points

MAX_WARP_SIDE = 8
MAX_WARP_OFFSET = 2.0


class Affine(NamedTuple):
    """The `matrix(a, b, c, d, e, f)` of SVG and CSS: (x, y) goes to (a x + c y + e, b x + d y + f).

    Each method gives this transform followed by one more step, in page coordinates.
    """

    a: float = 1.0
    b: float = 0.0
    c: float = 0.0
    d: float = 1.0
    e: float = 0.0
    f: float = 0.0

    @property
    def matrix(self) -> Matrix:
        return np.array([[self.a, self.c, self.e], [self.b, self.d, self.f], [0.0, 0.0, 1.0]])

    @property
    def determinant(self) -> float:
        """Negative for a mirror image."""
        return self.a * self.d - self.b * self.c

    @property
    def scale(self) -> float:
        """The geometric mean of its stretch along the two axes."""
        return math.sqrt(abs(self.determinant))

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    def apply(self, points: Points) -> Points:
        moved: Points = points @ np.array([[self.a, self.b], [self.c, self.d]])
        moved += (self.e, self.f)
        return moved

    def then(self, other: "Affine") -> "Affine":
        a, b, c, d, _, _ = other
        return Affine(
            a * self.a + c * self.b,
            b * self.a + d * self.b,
            a * self.c + c * self.d,
            b * self.c + d * self.d,
            *other.point(self.e, self.f),
        )

    def moved(self, dx: float, dy: float) -> "Affine":
        return Affine(self.a, self.b, self.c, self.d, self.e + dx, self.f + dy)

    def scaled(self, x: float, y: float | None = None, *, about: tuple[float, float] = (0, 0)) -> "Affine":
        """A negative factor mirrors: `scaled(-1, 1, about=centre)` flips left and right."""
        return self._then_about(Affine(x, 0, 0, x if y is None else y), about)

    def rotated(self, degrees: float, *, about: tuple[float, float] = (0, 0)) -> "Affine":
        """Clockwise on the page."""
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        return self._then_about(Affine(cos, sin, -sin, cos), about)

    def _then_about(self, step: "Affine", centre: tuple[float, float]) -> "Affine":
        return self.moved(-centre[0], -centre[1]).then(step).moved(*centre)


@dataclass(frozen=True)
class Warp:
    """A free-form deformation: a Bezier patch over a drawing's frame, applied before the item's transform.

    A point at fractions (u, v) of the frame moves by the sum of `B(column, u) * B(row, v) * offsets[row][column]`,
    where B is the Bernstein basis. A 2x2 grid pulls the corners; 3x3 and larger also bend.

    Attributes:
        offsets: Rows of (dx, dy), in fractions of the frame's width and height.
    """

    offsets: tuple[tuple[tuple[float, float], ...], ...]

    def __post_init__(self) -> None:
        sides = {len(self.offsets), *map(len, self.offsets)}
        if len(set(map(len, self.offsets))) != 1 or min(sides) < 2 or max(sides) > MAX_WARP_SIDE:
            raise InputError(f"a warp is a grid of 2 to {MAX_WARP_SIDE} rows and columns")
        if not all(abs(value) <= MAX_WARP_OFFSET for row in self.offsets for offset in row for value in offset):
            raise InputError(f"a warp moves a point by at most {MAX_WARP_OFFSET:g} times the drawing's size")

    @classmethod
    def of(cls, offsets: NDArray[np.floating]) -> "Warp":
        """From a (rows, columns, 2) array."""
        return cls(tuple(tuple((dx, dy) for dx, dy in row) for row in offsets.tolist()))

    def apply(self, points: Points, width: float, height: float) -> Points:
        grid = np.array(self.offsets) * (width, height)
        across = _bernstein(points[:, 0] / width, grid.shape[1])
        down = _bernstein(points[:, 1] / height, grid.shape[0])
        weights = (down[:, None] * across[None]).reshape(grid.size // 2, len(points))
        moved: Points = points + weights.T @ grid.reshape(-1, 2)
        return moved


def _bernstein(t: NDArray[np.floating], count: int) -> NDArray[np.floating]:
    degree = count - 1
    return np.array([math.comb(degree, k) * t**k * (1 - t) ** (degree - k) for k in range(count)])
