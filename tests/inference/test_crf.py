import cv2
import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import softmax

from sketchyscene.inference import crf


def by_definition(scores, ink, scale):
    """Mean-field inference with every pair of pixels, and the paper's colour sigma of 3."""
    places = np.argwhere(np.ones_like(ink)).astype(np.float32)
    distances, grey = cdist(places, places, "sqeuclidean") / scale**2, 255.0 * ink.reshape(-1, 1)
    kernel = 0
    for weight, exponent in ((3, distances / 3**2), (10, distances / 7**2 + (grey - grey.T) ** 2 / 3**2)):
        affinity = np.exp(-exponent / 2)
        norm = affinity.sum(axis=1) ** -0.5
        kernel = kernel + weight * affinity * norm * norm[:, None]
    logits = unary = scores.reshape(len(scores), -1).T
    for _ in range(5):
        logits = unary + kernel @ softmax(logits, axis=1)
    return logits.argmax(axis=1)


@pytest.mark.parametrize(("scale", "agreement"), [(0.4, 0.995), (1, 0.95)])
def test_blurs_on_a_grid_agree_with_the_definition(scale, agreement):
    random = np.random.default_rng(0)
    ink = np.zeros((38, 43), np.uint8)
    cv2.circle(cv2.rectangle(ink, (2, 3), (20, 30), 1, 2), (30, 20), 10, 1, 2)
    ink = ink > 0
    scores = np.stack([cv2.resize(plane, ink.shape[::-1]) for plane in random.normal(0, 4, (5, 4, 4))]).astype(
        np.float32
    )
    exact = by_definition(scores, ink, scale)
    found = crf.refined(scores, ink, np.ones_like(ink), scale).argmax(axis=1)
    assert (found == exact).mean() > agreement > (scores.argmax(axis=0).ravel() == exact).mean()
    assert np.array_equal(crf.refined(scores, ink, ink, scale).argmax(axis=1), found[ink.ravel()])
