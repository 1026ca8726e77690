"""A drawing as the rest of the package sees it: ink on paper."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Indices, Mask, Matrix, Points


@dataclass(frozen=True, eq=False)
class Page:
    """How a sheet lies in its picture: `flatten` takes picture coordinates to those of the flat, upright sheet."""

    flatten: Matrix
    width: int
    height: int

    def turned(self, quarters: int) -> "Page":
        """The same sheet, turned anticlockwise as by `numpy.rot90`."""
        page = self
        for _ in range(quarters % 4):
            turn = np.array([[0.0, 1, 0], [-1, 0, page.width], [0, 0, 1]])
            page = Page(turn @ page.flatten, page.height, page.width)
        return page


@dataclass(frozen=True, eq=False)
class Sketch:
    """Ink in the coordinates of the upright input.

    Attributes:
        ink: (height, width), true where there is a mark.
        strokes: The pen's paths in the same coordinates, for input that had them.
        page: Set when the sheet is seen at an angle or lies on its side.
    """

    ink: Mask
    strokes: tuple[Points, ...] | None = None
    page: Page | None = None

    def __post_init__(self) -> None:
        if self.ink.ndim != 2 or self.ink.dtype != np.bool_ or not self.ink.size:
            raise InputError(f"ink must be a boolean (height, width) array, not {self.ink.dtype} {self.ink.shape}")

    @property
    def width(self) -> int:
        return int(self.ink.shape[1])

    @property
    def height(self) -> int:
        return int(self.ink.shape[0])

    @property
    def sheet(self) -> Page:
        """`page`, or the whole picture where that is flat and upright already."""
        return self.page or Page(np.eye(3), self.width, self.height)

    @cached_property
    def ink_indices(self) -> Indices:
        """Where the ink is in `ink.ravel()`. Work that goes through these costs nothing for paper."""
        return np.flatnonzero(self.ink)
