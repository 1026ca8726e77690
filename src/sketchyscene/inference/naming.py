"""From an object's category scores to its name."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from sketchyscene.core.categories import OTHERS, PAPER_CATEGORIES, canonical, paper_category
from sketchyscene.core.errors import InputError
from sketchyscene.core.segmentation import Guess, Naming
from sketchyscene.inference.model import ModelInfo

UNSURE_BELOW = 0.5
_ALTERNATIVES = 4
_CONTEXT_WEIGHT, _UNEXPECTED_SHARE = 0.7, 0.2
"""How much the kind of scene sways a name, and how much of any scene is taken to be things that do not belong there."""
_LEAST_SHARE = 0.1
"""If the allowed names have less than this of the probability between them, the object is probably none of them."""

Categories: TypeAlias = Iterable[str] | Literal["paper"] | None


class Namer:
    """Chooses among the allowed names. A name that is left out counts as its parent, if that is allowed."""

    def __init__(self, info: ModelInfo, allowed: Categories = None) -> None:
        self._temperature = info.temperature
        self._expected = _expected_shares(info)
        self.categories = _checked(allowed, info.categories)
        place = {name: index for index, name in enumerate(self.categories)}
        nowhere = place.get(OTHERS, len(place))
        self._place_of = np.array(
            [place.get(name, place.get(paper_category(name), nowhere)) for name in info.categories]
        )

    def names(self, scores: NDArray[np.float32], features: NDArray[np.float32]) -> list[Naming]:
        """For the objects of one page. `scores` is (objects, the model's categories), as logits."""
        return list(map(self._name, self._in_context(scores), features))

    def _in_context(self, scores: NDArray[np.float32]) -> NDArray[np.float32]:
        """Favour the names that suit the kind of scene which the other objects suggest: a tree over a popsicle."""
        if not len(self._expected):
            return scores
        chances = softmax(scores / self._temperature, axis=1)
        evidence = np.log(np.einsum("oc,sc->os", chances, self._expected / self._expected.mean(axis=0)))
        setting = softmax(evidence.sum(axis=0) - evidence, axis=1)
        expected = np.einsum("os,sc->oc", setting, self._expected)
        return np.asarray(scores + _CONTEXT_WEIGHT * np.log(expected), np.float32)

    def _name(self, scores: NDArray[np.float32], features: NDArray[np.float32]) -> Naming:
        odds = np.exp((scores - scores.max()).astype(np.float64) / self._temperature)
        # The best of a name's members speaks for it. A sum would let `others` win by numbers.
        best = np.zeros(len(self.categories) + 1)
        np.maximum.at(best, self._place_of, odds)
        chances = best[:-1] / best[:-1].sum()
        first, *rest = (
            Guess(self.categories[index], float(chances[index]))
            for index in np.argsort(-chances, kind="stable")[: _ALTERNATIVES + 1]
        )
        allowed_share = odds[self._place_of < len(self.categories)].sum() / odds.sum()
        unsure = first.score < UNSURE_BELOW or bool(allowed_share < _LEAST_SHARE)
        return Naming(first.category, first.score, unsure, tuple(rest), features)

    def nameless(self) -> Naming:
        """For marks that the model is not shown, such as dust or a frame round the page."""
        return Naming(OTHERS if OTHERS in self.categories else self.categories[0], score=0.0, unsure=True)


def _expected_shares(info: ModelInfo) -> NDArray[np.float64]:
    """(settings, categories); each row sums to about 1."""
    counts = np.array([[setting.get(name, 0) for name in info.categories] for setting in info.settings], np.float64)
    counts = counts.reshape(-1, len(info.categories))
    usual: NDArray[np.float64] = counts / counts.sum(axis=1, keepdims=True).clip(1)
    return (1 - _UNEXPECTED_SHARE) * usual + _UNEXPECTED_SHARE / len(info.categories)


def _checked(allowed: Categories, known: tuple[str, ...]) -> tuple[str, ...]:
    if allowed is None:
        return known
    if isinstance(allowed, str):
        if allowed == "paper":
            return PAPER_CATEGORIES
        allowed = allowed.split(",")
    spelling = {name.casefold(): name for name in known}
    names = []
    for asked in filter(None, (name.strip().casefold() for name in allowed)):
        name = spelling.get(asked) or spelling.get(canonical(asked))
        if name is None:
            close = get_close_matches(asked, known, n=3)
            raise InputError(
                f"the model has no category {asked!r}" + (f"; did you mean {' or '.join(close)}?" if close else "")
            )
        names.append(name)
    if not names:
        raise InputError("the list of categories is empty")
    return tuple(dict.fromkeys(names))
