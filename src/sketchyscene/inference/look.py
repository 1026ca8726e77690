"""One pass of the network over some ink."""

from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax, softmax

from sketchyscene.core.geometry import Indices
from sketchyscene.inference.dots import Dots
from sketchyscene.inference.framing import framed
from sketchyscene.inference.grouping import Floats, group, means, name_scores, predicted_boxes, wholes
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
    turn_odds: Floats
    """For 0 to 3 anticlockwise quarter turns, the log-probability that it sets the ink upright."""
    confidence: float
    """The mean probability of the objects' best names."""
    object_size: float
    """The usual object's longer side, as a share of the ink's."""
    pen: float
    """The usual width of a line, as the network saw it."""


def look(model: Model, dots: Dots) -> Look:
    frame = framed(dots)
    said = model(frame.tokens)
    groups = group(frame, said, model.info)
    groups = wholes(frame, groups, name_scores(said, means(said.features, groups)).argmax(axis=1))[groups]
    features = means(said.features, groups)
    scores = name_scores(said, features)
    boxes = predicted_boxes(np.zeros((len(groups), 2), np.float32), said.reach)
    return Look(
        Found(groups[frame.query_of_dot], features, scores),
        turn_odds=log_softmax(said.turn_scores),
        confidence=float(np.average(softmax(scores, axis=1).max(axis=1), weights=np.sqrt(np.bincount(groups)))),
        object_size=float(np.median((boxes[:, 2:] - boxes[:, :2]).max(axis=1))) / frame.span,
        pen=frame.pen,
    )
