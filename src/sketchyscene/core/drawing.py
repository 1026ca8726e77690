"""The picture of one object, in a frame of its own: a bitmap or strokes, each with its silhouette."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Mask, Pixels, Points

Path = TypeVar("Path")

MAX_LINE_WIDTH = 200.0
MAX_FRAME = 100_000

_DECIMALS = 3
"""Subtraction leaves digits that mean nothing, and that would treble the size of a saved scene."""


class _ComparedByContent:
    def _content(self) -> Iterable[NDArray[np.generic]]:
        raise NotImplementedError

    @cached_property
    def digest(self) -> str:
        """Equal for drawings that are the same."""
        digest = hashlib.blake2b(digest_size=12)
        for array in self._content():
            digest.update(repr(array.shape).encode() + array.tobytes())
        return digest.hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)


@dataclass(frozen=True, eq=False, repr=False)
class Bitmap(_ComparedByContent):
    """Ink as pixels. Treat the arrays as read-only.

    Attributes:
        ink: (height, width).
        silhouette: The area that the object covers, of the same shape. Its ink counts as covered in any case.
    """

    ink: Mask
    silhouette: Mask

    def __post_init__(self) -> None:
        masks = (self.ink, self.silhouette)
        if any(mask.dtype != np.bool_ or mask.ndim != 2 or mask.shape != self.ink.shape for mask in masks):
            raise InputError("a bitmap's ink and silhouette must be boolean (height, width) arrays of one shape")
        if not self.ink.size:
            raise InputError("a bitmap needs at least one pixel")

    @property
    def width(self) -> int:
        return int(self.ink.shape[1])

    @property
    def height(self) -> int:
        return int(self.ink.shape[0])

    def _content(self) -> Iterable[NDArray[np.generic]]:
        return np.array(self.ink.shape), np.packbits(self.ink), np.packbits(self.silhouette)

    def __repr__(self) -> str:
        return f"<Bitmap {self.width}x{self.height}>"


@dataclass(frozen=True, eq=False, repr=False)
class Strokes(_ComparedByContent):
    """Ink as the paths of a round pen, inside the frame from (0, 0) to (width, height).

    Attributes:
        lines: The pen's paths. One point makes a dot.
        silhouette: Polygons of the area that the object covers, filled together by the even-odd rule.
        solids: Polygons of solid ink, such as eyes, filled likewise.
        pen: The lines' width in the frame, which grows and shrinks with the item.
    """

    width: float
    height: float
    lines: tuple[Points, ...]
    silhouette: tuple[Points, ...] = ()
    solids: tuple[Points, ...] = ()
    pen: float = 2.0

    def __post_init__(self) -> None:
        if not (0 < self.width <= MAX_FRAME and 0 < self.height <= MAX_FRAME and 0 < self.pen <= MAX_LINE_WIDTH):
            raise InputError(f"strokes need a frame of up to {MAX_FRAME:,} and a pen of up to {MAX_LINE_WIDTH:g}")
        if not self.paths or any(path.ndim != 2 or path.shape[1] != 2 or not len(path) for path in self.paths):
            raise InputError("strokes need at least one path, and each path at least one (x, y) point")
        if not np.abs(self.points).max() <= 2 * MAX_FRAME:
            raise InputError("strokes have a point that is not a number, or is far outside their frame")

    @classmethod
    def framed(
        cls,
        lines: Sequence[Points | Pixels],
        silhouette: Sequence[Points] = (),
        solids: Sequence[Points] = (),
        pen: float = 2.0,
    ) -> "tuple[Strokes, tuple[float, float]]":
        """Put paths into the tightest frame. Also gives where that frame's corner was."""
        if not len(lines) + len(solids):
            raise InputError("strokes need at least one path")
        paths = [*lines, *solids, *silhouette]
        ends = list(accumulate(map(len, paths), initial=0))
        points, inked = np.concatenate(paths, dtype=np.float64), len(lines) + len(solids)
        x, y = points[: ends[inked]].min(axis=0).tolist()
        points = (points - (x, y)).round(_DECIMALS)
        width, height = np.maximum(points[: ends[inked]].max(axis=0), 1).tolist()
        moved = tuple(points[start:stop] for start, stop in pairwise(ends))
        return cls(width, height, moved[: len(lines)], moved[inked:], moved[len(lines) : inked], pen), (x, y)

    @property
    def paths(self) -> tuple[Points, ...]:
        return self.lines + self.silhouette + self.solids

    @cached_property
    def points(self) -> Points:
        """All of `paths` end to end, so that one operation moves them all. `spans` cuts them apart again."""
        return np.concatenate(self.paths, dtype=np.float64)

    @cached_property
    def spans(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise(accumulate(map(len, self.paths), initial=0))]

    def grouped(self, paths: list[Path]) -> tuple[list[Path], list[Path], list[Path]]:
        """Sort a list that runs parallel to `paths` into lines, silhouette and solids."""
        lines, outlined = len(self.lines), len(self.lines) + len(self.silhouette)
        return paths[:lines], paths[lines:outlined], paths[outlined:]

    def _content(self) -> Iterable[NDArray[np.generic]]:
        counts = [len(self.lines), len(self.silhouette), *map(len, self.paths)]
        return np.array([self.width, self.height, self.pen, *counts], np.float64), self.points + 0.0  # -0.0 is 0.0

    def __repr__(self) -> str:
        return f"<Strokes {self.width:g}x{self.height:g}, {len(self.lines)} lines>"


Drawing: TypeAlias = Bitmap | Strokes
