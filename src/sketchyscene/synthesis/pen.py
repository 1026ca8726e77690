"""What the paper's workers drew with the pen: roads, and the lines of the ground or a room. The page is 1 by 1."""

import math
from dataclasses import dataclass
from random import Random

import numpy as np

from sketchyscene.core.geometry import Points

_STEPS = np.linspace(0, 1, 25)


@dataclass(frozen=True)
class Road:
    """Two edges with as many points each. One that runs across the page has its far edge first."""

    edges: tuple[Points, Points]
    runs_across: bool
    dashed: bool

    @property
    def lines(self) -> list[Points]:
        middle = (self.edges[0] + self.edges[1]) / 2
        return [*self.edges, *(middle[start : start + 2] for start in range(1, len(middle) - 1, 3) if self.dashed)]

    @property
    def outline(self) -> Points:
        return np.concatenate([self.edges[0], self.edges[1][::-1]])

    def span(self, along: float) -> tuple[float, float]:
        """Where its edges are: their y at this x if it runs across, and else their x at this y."""
        axis = int(not self.runs_across)
        start, stop = self.edges[0][0, axis], self.edges[0][-1, axis]
        step = round(min(max((along - start) / (stop - start), 0), 1) * (len(_STEPS) - 1))
        return float(self.edges[0][step, 1 - axis]), float(self.edges[1][step, 1 - axis])

    def touches(self, x: float, y: float, reach: float) -> bool:
        """Whether a foot that reaches so far to either side of (x, y) would be on it."""
        if self.runs_across:
            far, near = self.span(x)
            return far - 0.01 < y < near + 0.012
        left, right = self.span(y)
        return y > self.edges[0][0, 1] and left - reach < x < right + reach


def _wave(random: Random, height: float) -> Points:
    """Values from 0 to `height` along a line, as uneven as a hand makes it."""
    slow, fast = (
        np.sin(_STEPS * random.uniform(*turns) + random.uniform(0, math.tau)) for turns in ((2.5, 6), (8, 14))
    )
    wave: Points = (0.5 + 0.42 * slow + 0.08 * fast) * height
    return wave


def road_across(random: Random, far: float, width: float) -> Road:
    bend = _wave(random, random.uniform(0.005, 0.04))
    edges = [np.stack([_STEPS, y + bend + _wave(random, 0.006)], axis=1) for y in (far, far + width)]
    return Road((edges[0], edges[1]), runs_across=True, dashed=random.random() < 0.93)


def road_forward(random: Random, x: float, y: float) -> Road:
    """Winding from a point down to the front, and widening as it comes."""
    end = min(max(x + random.uniform(-0.3, 0.3), 0.2), 0.8)
    middle = x + (end - x) * _STEPS + random.uniform(-0.1, 0.1) * np.sin(_STEPS * math.tau) * _STEPS**0.5
    half = 0.025 + random.uniform(0.07, 0.13) * _STEPS**1.2
    left, right = (np.stack([middle + side * half, y + (1 - y) * _STEPS], axis=1) for side in (-1, 1))
    return Road((left, right), runs_across=False, dashed=False)


def horizon_line(random: Random, y: float, hills: float) -> list[Points]:
    return [np.stack([_STEPS, y - _wave(random, hills)], axis=1)]


def room_corner(random: Random, y: float) -> list[Points]:
    """The foot of the back wall, and the corner where a side wall meets it."""
    x = random.uniform(0.06, 0.16)
    lines = [np.array([[x, 0], [x, y], [1, y + random.uniform(-0.004, 0.004)]]), np.array([[x, y], [0, y + x * 0.9]])]
    return lines if random.random() < 0.5 else [line * (-1, 1) + np.array([1, 0]) for line in lines]
