"""The network's view of a drawing: the inked patches of a square frame."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sketchyscene.core.geometry import Indices, Pixels

PATCH = 14
GRID = 40
FRAME = PATCH * GRID
CELL = 2
CELLS = (PATCH // CELL) ** 2
NEIGHBOURS, OWN_PATCH = 9, 4
REACH_UNIT, REACH_OFFSET = 40, 0.5
"""The network gives a distance as log(pixels / REACH_UNIT + REACH_OFFSET)."""


class Tokens(NamedTuple):
    """The network's inputs."""

    patches: NDArray[np.float32]
    """(tokens, PATCH * PATCH), from 0 for paper to 1 for ink."""
    places: NDArray[np.int64]
    """(tokens,): each patch's index in the grid."""
    around: NDArray[np.int64]
    """(pixels, NEIGHBOURS): the tokens of the 3x3 patches round each queried pixel, or -1 for a blank one."""
    cell: NDArray[np.int64]
    """(pixels,): each queried pixel's cell in its own patch."""


def tokenise(frame: Pixels, x: Indices, y: Indices) -> Tokens:
    """Cut a (FRAME, FRAME) picture, whose paper is 0, into tokens, and address the pixels to describe."""
    patches = frame.reshape(GRID, PATCH, GRID, PATCH).swapaxes(1, 2).reshape(GRID**2, -1)
    inked = patches.max(axis=1) > 0
    inked[y // PATCH * GRID + x // PATCH] = True
    places = np.flatnonzero(inked)

    token_at = np.full((GRID + 2, GRID + 2), -1, np.int64)
    token_at[places // GRID + 1, places % GRID + 1] = np.arange(len(places))
    down, across = np.divmod(np.arange(NEIGHBOURS), 3)
    around = token_at[(y // PATCH)[:, None] + down, (x // PATCH)[:, None] + across]
    cell = y % PATCH // CELL * (PATCH // CELL) + x % PATCH // CELL
    return Tokens(
        np.divide(patches[places], 255, dtype=np.float32), places.astype(np.int64), around, cell.astype(np.int64)
    )
