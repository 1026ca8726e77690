"""One pass of the network over some ink."""

from typing import NamedTuple

import numpy as np

from sketchyscene.core.geometry import Indices
from sketchyscene.inference.dots import Dots
from sketchyscene.inference.framing import framed
from sketchyscene.inference.grouping import Floats, group, means, predicted_boxes, product
from sketchyscene.inference.model import Model


class Found(NamedTuple):
    """Objects, numbered from 0. A few may own no dot."""

    owners: Indices
    """(dots,)."""
    features: Floats
    """(objects, features)."""
    scores: Floats
    """(objects, categories), as logits."""


class Look(NamedTuple):
    found: Found
    turn_chances: Floats
    """For 0 to 3 anticlockwise quarter turns, the probability that it sets the ink upright."""
    object_size: float
    """The usual object's longer side, as a share of the ink's."""
    pen: float
    """The usual width of a line, as the network saw it."""


def look(model: Model, dots: Dots) -> Look:
    frame = framed(dots)
    said = model(frame.tokens)
    groups = group(frame, said, model.info)
    features = means(said.features, groups)
    found = Found(groups[frame.query_of_dot], features, product(features, said.category_weight) + said.category_bias)
    odds = np.exp(said.turn_scores - said.turn_scores.max())
    boxes = predicted_boxes(np.zeros((len(groups), 2), np.float32), said.reach)
    return Look(
        found, odds / odds.sum(), float(np.median((boxes[:, 2:] - boxes[:, :2]).max(axis=1))) / frame.span, frame.pen
    )
