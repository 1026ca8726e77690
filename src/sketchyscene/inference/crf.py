"""The paper's DenseCRF, for a black and white picture.

With only two colours, the bilateral kernel joins ink to ink and paper to paper. Mean-field inference is then a few
Gaussian blurs of two layers of beliefs, and these are smooth enough to be kept on a coarse grid.
"""

import math

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from sketchyscene.core.geometry import Mask

Floats = NDArray[np.float32]

ITERATIONS = 5
SMOOTH_SIGMA, SMOOTH_WEIGHT = 3.0, 3.0
BILATERAL_SIGMA, BILATERAL_WEIGHT = 7.0, 10.0
PAPER_SIDE = 750
"""The sigmas are in pixels of a picture this large, and scale with it."""
_NEGLIGIBLE = 1e-3
"""A class that is less likely than this in every cell sends no message worth the work."""


def refined(scores: Floats, ink: Mask, wanted: Mask, scale: float = 1.0) -> Floats:
    """The logits of the `wanted` pixels after inference over the whole picture, as (pixels, classes).

    Args:
        scores: (classes, height, width) logits.
        scale: Multiplies the kernels' widths.
    """
    cell = max(round(SMOOTH_SIGMA * scale), 1)
    smooth_sigma, bilateral_sigma = SMOOTH_SIGMA * scale / cell, BILATERAL_SIGMA * scale / cell
    layers = [layer.astype(np.float32) for layer in (~ink, ink)]
    mass = np.stack([_pooled(layer, cell) for layer in layers])[:, None]
    unary = np.array([[_pooled(plane * layer, cell) for plane in scores] for layer in layers]) / np.maximum(mass, 1e-6)
    beliefs = softmax(unary, axis=1)
    likely = (beliefs * (mass > 0)).max(axis=(0, 2, 3)) >= min(_NEGLIGIBLE, 0.5 / len(scores))
    unary, beliefs = unary[:, likely], beliefs[:, likely]

    # Kernels are normalised symmetrically, as in Krähenbühl and Koltun's code.
    smooth_norm = _blurred(mass.sum(axis=0), smooth_sigma) ** -0.5
    bilateral_norm = np.maximum(_blurred(mass, bilateral_sigma), 1e-6) ** -0.5
    for iteration in range(1, ITERATIONS + 1):
        beliefs *= mass
        messages = BILATERAL_WEIGHT * bilateral_norm * _blurred(beliefs * bilateral_norm, bilateral_sigma)
        messages += SMOOTH_WEIGHT * smooth_norm * _blurred(beliefs.sum(axis=0) * smooth_norm, smooth_sigma)
        if iteration < ITERATIONS:
            beliefs = softmax(unary + messages, axis=1)

    y, x = np.nonzero(wanted)
    logits: Floats = scores[:, y, x].T.copy()
    logits[:, likely] += messages[ink[y, x].astype(np.intp), :, y // cell, x // cell]
    return logits


def _pooled(plane: Floats, cell: int) -> Floats:
    """The mean of each cell, with 0 beyond the edge."""
    height, width = (math.ceil(side / cell) for side in plane.shape)
    if (height * cell, width * cell) != plane.shape:
        plane = np.pad(plane, ((0, height * cell - plane.shape[0]), (0, width * cell - plane.shape[1])))
    return np.asarray(cv2.resize(plane, (width, height), interpolation=cv2.INTER_AREA))


def _blurred(planes: Floats, sigma: float) -> Floats:
    """Along the last two axes."""
    size = 2 * math.ceil(3 * sigma) + 1
    blurred = np.empty(planes.shape, np.float32)
    for index in np.ndindex(planes.shape[:-2]):
        blurred[index] = cv2.GaussianBlur(planes[index], (size, size), sigma, borderType=cv2.BORDER_CONSTANT)
    return blurred
