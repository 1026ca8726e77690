"""From pixel embeddings to objects."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from sketchyscene.core.geometry import Indices
from sketchyscene.inference.model import ModelInfo

SAMPLE = 600
CUT = 0.5


def group(unit: NDArray[np.float32], info: ModelInfo) -> Indices:
    sample = unit[np.random.default_rng(0).permutation(len(unit))[:SAMPLE]]
    if len(sample) < 2:
        return np.zeros(len(unit), np.intp)
    apart = 1 / (1 + np.exp(info.sharpness * (squareform(sample @ sample.T, checks=False) - info.same_object_from)))
    labels = fcluster(linkage(apart, "average"), CUT, "distance")
    sizes = np.bincount(labels)
    centres = np.stack([sample[labels == k].mean(0) for k in np.nonzero(sizes >= min(3, sizes.max()))[0]])
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    return np.unique((unit @ centres.T).argmax(1), return_inverse=True)[1]
