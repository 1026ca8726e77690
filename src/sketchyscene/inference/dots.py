"""Ink as a list of pixels, so that work on it costs nothing for paper."""

from typing import NamedTuple

import numpy as np

from sketchyscene.core.geometry import Box, Indices, Mask, Pixels


class Dots(NamedTuple):
    x: Indices
    y: Indices

    @classmethod
    def of(cls, mask: Mask) -> "Dots":
        y, x = np.divmod(np.flatnonzero(mask), mask.shape[1])
        return cls(x, y)

    @property
    def size(self) -> int:
        return len(self.x)

    @property
    def box(self) -> Box:
        return Box(int(self.x.min()), int(self.y.min()), int(self.x.max()) + 1, int(self.y.max()) + 1)

    def subset(self, chosen: Mask | Indices) -> "Dots":
        return Dots(self.x[chosen], self.y[chosen])

    def turned(self, quarters: int) -> "Dots":
        """Anticlockwise about the origin."""
        x, y = self
        for _ in range(quarters % 4):
            x, y = y, -x
        return Dots(x, y)

    def drawn(self, shape: tuple[int, ...]) -> Pixels:
        """1 at each dot."""
        bitmap = np.zeros(shape, np.uint8)
        bitmap.ravel()[self.y * shape[1] + self.x] = 1
        return bitmap

    def cropped(self) -> tuple[Pixels, "Dots"]:
        """A bitmap of the dots' box, and the same dots in it."""
        box = self.box
        moved = Dots(self.x - box.x0, self.y - box.y0)
        return moved.drawn((box.height, box.width)), moved
