"""From what the network says of single pixels to objects."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.special import softmax

from sketchyscene.core.geometry import Indices
from sketchyscene.inference.framing import Framed
from sketchyscene.inference.model import ModelInfo, Outputs
from sketchyscene.inference.tokens import REACH_OFFSET, REACH_UNIT

Floats = NDArray[np.float32]

_SMALLEST_SAMPLE, _LARGEST_SAMPLE, _QUERIES_PER_SAMPLE = 350, 600, 6
"""Clustering takes time in the square of the sample."""
_BOX_WEIGHT, _USUAL_OVERLAP = 8.0, 0.4
"""Log-odds of one object for each unit of IoU between two pixels' predicted boxes, above the usual."""
_TOUCH_WEIGHT = 1.0
"""Log-odds for lying on one connected piece of ink, and against for not."""
_NAME_WEIGHT = 8.0
"""Log-odds against, for two pixels whose names disagree wholly. It parts a rider from a bicycle."""
_NAMING_STEP = 4
_SMALLEST_PART = 15
"""A group with fewer queries than this stands only if it touches no other."""
_CHIP_OVER_PEN = 3
"""A wide pen leaves larger chips: this many queries for each square pixel of its tip."""
_TOUCHING_FROM = 1.5
"""A group touches another if the connected ink that it lies on is this many times its own."""
_SMALLEST_OBJECT = 4
_WHOLE_OVER_PART = 4
_BOX_SLACK = 15
_STRAY_DISTANCE = 100
"""In the frame's pixels: lying this far outside a group's box costs as much as a cosine of 1."""


def group(frame: Framed, said: Outputs, info: ModelInfo) -> Indices:
    """Each query's object, numbered from 0: average-linkage clusters of a sample, which the rest then join."""
    if frame.queries.size < 2:
        return np.zeros(frame.queries.size, np.intp)
    places = np.stack(frame.queries, axis=1).astype(np.float32)
    size = min(max(len(places) // _QUERIES_PER_SAMPLE, _SMALLEST_SAMPLE), _LARGEST_SAMPLE)
    sample = np.random.default_rng(0).permutation(len(places))[:size]
    embeddings, pieces = said.embeddings[sample], frame.pieces[sample]

    odds = info.sharpness * (product(embeddings, embeddings) - info.same_object_from)
    odds += _BOX_WEIGHT * (_overlaps(predicted_boxes(places[sample], said.reach[sample])) - _USUAL_OVERLAP)
    odds += np.where(pieces[:, None] == pieces, np.float32(_TOUCH_WEIGHT), np.float32(-_TOUCH_WEIGHT))
    odds -= _NAME_WEIGHT * (1 - _name_agreement(said, sample))
    apart = 1 / (1 + np.exp(squareform(odds, checks=False)))
    clusters = fcluster(linkage(apart, "average"), 0.5, "distance") - 1

    centres = means(embeddings, clusters)
    fit = product(said.embeddings, centres / np.linalg.norm(centres, axis=1, keepdims=True))
    fit -= _distances_outside(places, places[sample], clusters) / _STRAY_DISTANCE
    fit[:, _splinters(fit.argmax(axis=1), frame, len(centres))] = -np.inf
    return np.unique(fit.argmax(axis=1), return_inverse=True)[1]


def predicted_boxes(places: Floats, reach: Floats) -> Floats:
    """(n, 4): the box that each pixel takes its object to have."""
    right, down, left, up = np.maximum((np.exp(reach.T) - REACH_OFFSET) * REACH_UNIT, 1)
    return np.stack([places[:, 0] - left, places[:, 1] - up, places[:, 0] + right, places[:, 1] + down], axis=1)


def name_scores(said: Outputs, features: Floats) -> Floats:
    """(features, categories), as logits."""
    return product(said.category_weight, features).T + said.category_bias  # the shorter on the right is quicker


def _name_agreement(said: Outputs, sample: Indices) -> Floats:
    """The Bhattacharyya coefficient of every pair's chances for the names."""
    features = said.features[sample]
    # Only a few names are in play on one page, and a part of the sample shows which.
    names = np.unique(name_scores(said, features[::_NAMING_STEP]).argmax(axis=1))
    roots = np.sqrt(softmax(product(features, said.category_weight[names]) + said.category_bias[names], axis=1))
    return product(roots, roots)


def _overlaps(boxes: Floats) -> Floats:
    """The IoU of every pair."""
    x0, y0, x1, y1 = np.ascontiguousarray(boxes.T)
    shared = np.maximum(np.minimum.outer(x1, x1) - np.maximum.outer(x0, x0), 0)
    shared *= np.maximum(np.minimum.outer(y1, y1) - np.maximum.outer(y0, y0), 0)
    areas = (x1 - x0) * (y1 - y0)
    overlaps: Floats = shared / (np.add.outer(areas, areas) - shared)
    return overlaps


def _distances_outside(places: Floats, members: Floats, clusters: Indices) -> Floats:
    """(places, clusters): how far each place is from the box of each cluster's members."""
    order = np.argsort(clusters, kind="stable")
    starts = np.searchsorted(clusters[order], np.arange(clusters.max() + 1))
    low, high = np.minimum.reduceat(members[order], starts), np.maximum.reduceat(members[order], starts)
    across, down = (np.maximum(low[:, n] - places[:, n, None], places[:, n, None] - high[:, n]) for n in (0, 1))
    distances: Floats = np.maximum(np.maximum(across, down) - _BOX_SLACK, 0)
    return distances


def _splinters(owners: Indices, frame: Framed, count: int) -> NDArray[np.bool_]:
    """Which groups are too small to be more than a chip off their neighbours. Never all of them."""
    sizes = np.bincount(owners, minlength=count)
    ink_touched = np.zeros(count)
    pairs = np.unique(frame.pieces * count + owners)
    np.add.at(ink_touched, pairs % count, np.bincount(frame.pieces)[pairs // count])
    smallest = max(_SMALLEST_PART, _CHIP_OVER_PEN * frame.pen**2)
    return (sizes < min(smallest, sizes.max())) & ((ink_touched > _TOUCHING_FROM * sizes) | (sizes < _SMALLEST_OBJECT))


def wholes(frame: Framed, groups: Indices, names: Indices) -> Indices:
    """Each group's object, from 0. One that touches a far larger one of its name is a part of it, like a chimney."""
    sizes = np.bincount(groups)
    lies_on = np.zeros((len(sizes), frame.pieces.max() + 1), np.bool_)
    lies_on[groups, frame.pieces] = True
    is_part = (lies_on @ lies_on.T) & (names[:, None] == names) & (_WHOLE_OVER_PART * sizes[:, None] < sizes)
    whole = np.where(is_part.any(axis=1), (is_part * sizes).argmax(axis=1), np.arange(len(sizes)))
    return np.unique(whole[whole], return_inverse=True)[1]


def means(rows: Floats, groups: Indices) -> Floats:
    """The mean row of each group. Groups are numbered from 0, without gaps."""
    return np.stack([rows[groups == number].mean(axis=0) for number in range(groups.max() + 1)])


def product(left: Floats, right: Floats) -> Floats:
    """`left @ right.T`, in strips small enough that the BLAS library starts no threads beyond the caller's limit."""
    rows = min(max(200_000 // right.size, 1), len(left))
    strips = np.zeros((-(-len(left) // rows), rows, left.shape[1]), np.float32)
    strips.reshape(-1, left.shape[1])[: len(left)] = left
    products: Floats = strips @ np.ascontiguousarray(right.T)
    return products.reshape(-1, len(right))[: len(left)]
