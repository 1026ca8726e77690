"""Which way up a page is."""

import numpy as np

from sketchyscene.inference.dots import Dots
from sketchyscene.inference.look import Look, look
from sketchyscene.inference.model import Model

_DOUBT_BELOW = 0.08
"""A page is taken as it lies, at no further cost, unless it is this unlikely to be upright."""
_CERTAIN_FROM = 0.9
_HANDICAP = (0, 3, 4, 3)
"""In log-odds, by quarter turns. Most pages are upright, and turning one of those would be the worse mistake."""
_CONFIDENCE_WEIGHT = 10
_MOST_LOOKS = 3


def upright_look(model: Model, dots: Dots) -> tuple[int, Look]:
    """The anticlockwise quarter turns that set the ink upright, and a look at it that way."""
    looks = {0: look(model, dots)}
    settled = looks[0].turn_odds[0] >= np.log(_DOUBT_BELOW)
    while not settled and len(looks) < _MOST_LOOKS:
        votes = sum(np.roll(seen.turn_odds, quarters) for quarters, seen in looks.items())
        quarters = max(set(range(4)) - looks.keys(), key=lambda quarters: np.take(votes, quarters))
        looks[quarters] = look(model, dots.turned(quarters))
        settled = looks[quarters].turn_odds[0] >= np.log(_CERTAIN_FROM)

    def merit(quarters: int) -> float:
        seen = looks[quarters]
        return float(seen.turn_odds[0] + _CONFIDENCE_WEIGHT * seen.confidence - _HANDICAP[quarters])

    plausible = [quarters for quarters, seen in looks.items() if quarters == 0 or seen.turn_odds[0] > np.log(0.5)]
    best = max(plausible, key=merit)
    return best, looks[best]
