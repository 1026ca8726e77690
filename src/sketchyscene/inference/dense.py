"""Running the paper's models, which give a class for each pixel and know nothing of objects."""

import cv2
import numpy as np
from scipy.special import softmax

from sketchyscene.core.geometry import Indices, Mask
from sketchyscene.inference.crf import PAPER_SIDE, Floats, refined
from sketchyscene.inference.dots import Dots
from sketchyscene.inference.model import Model

_CELLS = 64
"""Ink of one class is one object if it lies in touching cells of a grid with this many a side."""


def pixel_logits(model: Model, ink: Mask, *, with_paper: bool = False) -> Floats:
    """(ink pixels, categories) for a picture of the model's own size, after the DenseCRF if the model asks for it.

    With `with_paper`, paper is a class too, in column 0, and every pixel has a row.
    """
    scores = model.pixel_scores((~ink).astype(np.float32))[0 if with_paper else 1 :]
    wanted = ink | with_paper
    return refined(scores, ink, wanted, len(ink) / PAPER_SIDE) if model.info.crf else scores[:, wanted].T


def dense_objects(model: Model, bitmap: np.ndarray, dots: Dots) -> tuple[Indices, Floats]:
    """Each dot's object, and each object's mean probability for every category. Objects are connected pieces."""
    side = model.info.dense_side
    assert side is not None
    # As `Sample.fitted` shows a scene in training: in the top left corner, with no line broken.
    scale = side / max(bitmap.shape)
    placed = Dots(
        *(np.ceil(axis * scale).astype(np.intp) if scale > 1 else (axis * scale).astype(np.intp) for axis in dots)
    )
    ink = placed.drawn((side, side))
    if scale > 1:
        height, width = (round(length * scale) for length in bitmap.shape)
        ink[:height, :width] |= cv2.resize(bitmap, (width, height), interpolation=cv2.INTER_NEAREST) > 0
    pixels = np.flatnonzero(ink)
    chances = softmax(pixel_logits(model, ink.view(np.bool_)), axis=1)

    classes, pieces = chances.argmax(axis=1), np.zeros(len(pixels), np.intp)
    cells = Dots(pixels % side * _CELLS // side, pixels // side * _CELLS // side)
    for category in np.unique(classes):
        own = cells.subset(classes == category)
        covered = own.drawn((_CELLS, _CELLS))
        # Filling the outlines joins a window to its house.
        cv2.drawContours(
            covered, cv2.findContours(covered, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, (1,), -1
        )
        pieces[classes == category] = cv2.connectedComponents(covered)[1][own.y, own.x]
    _, owners, sizes = np.unique(classes * _CELLS**2 + pieces, return_inverse=True, return_counts=True)
    sums = np.stack([np.bincount(owners, column) for column in chances.T], axis=1)
    return owners[np.searchsorted(pixels, placed.y * side + placed.x)], (sums / sizes[:, None]).astype(np.float32)
