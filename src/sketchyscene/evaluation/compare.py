"""One prediction against its truth, reduced to the few counts that every metric is made from."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sketchyscene.core.categories import PAPER_CATEGORIES, canonical, paper_category
from sketchyscene.core.geometry import Indices
from sketchyscene.core.segmentation import Segmentation
from sketchyscene.datasets.sample import Sample
from sketchyscene.evaluation.predictions import Prediction

NOTHING = ""
"""The name of ink that no claim covers, and of true objects whose category is not scored."""
MATCHING_IOU = 0.5
THRESHOLDS = np.linspace(0.5, 0.95, 10)

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Vocabulary:
    """Which names are told apart.

    Attributes:
        paper: Every name counts as one of the paper's 46.
        scored: True objects of other categories count only for grouping. None scores them all.
    """

    paper: bool = True
    scored: frozenset[str] | None = None

    def said(self, name: str) -> str:
        return paper_category(name) if self.paper else canonical(name) or name

    def true(self, name: str) -> str:
        name = self.said(name)
        return name if self.scored is None or name in self.scored else NOTHING


class TrueObject(NamedTuple):
    category: str
    ink: int
    named_ink: int
    iou: float
    """With the predicted object that matches it above 0.5, whatever its name; else 0."""
    named: bool
    """That object has the right name."""
    size: float
    """The square root of its box's area, over the page's longer side."""
    crowding: float
    """The largest share of its box that one other object's box covers."""
    hidden: float | None


class SaidObject(NamedTuple):
    category: str
    score: float
    hits: NDArray[np.bool_]
    """For each of THRESHOLDS, whether it found a true object of its category that no surer one had."""
    visible: bool
    """It keeps some ink where claims overlap."""
    excused: bool
    """Most of it lies on objects whose category is not scored, so it is no false find."""


class Comparison(NamedTuple):
    name: str
    pixels: Counter[tuple[str, str]]
    """Ink by its true name and the name that it was given."""
    truths: list[TrueObject]
    said: list[SaidObject]
    """By falling score."""
    has_objects: bool

    @property
    def accuracy(self) -> float:
        """The share of its ink that is named rightly; 1 if none is scored."""
        wrong = sum(count for (true, said), count in self.pixels.items() if true != said)
        return 1 - wrong / max(self.pixels.total(), 1)


def ink_names(sample: Sample, prediction: Prediction, vocabulary: Vocabulary) -> tuple[list[str], Indices, Indices]:
    """A list of names, and each ink pixel's true and given name as places in it. NOTHING is at 0."""
    truth, ink = sample.truth, sample.truth.sketch.ink_indices
    places = {name: place for place, name in enumerate((NOTHING, *PAPER_CATEGORIES))}

    def table(names: Iterator[str]) -> Indices:
        return np.array([0, *(places.setdefault(name, len(places)) for name in names)])

    if vocabulary.paper and sample.stored_classes is not None:
        true: Indices = sample.stored_classes.ravel()[ink].astype(np.intp)
    else:
        true = table(vocabulary.true(found.category) for found in truth)[_true_owners(truth) + 1]
    said = table(vocabulary.said(claim.category) for claim in prediction.claims)[prediction.owners(len(ink))]
    return list(places), true, said


def compare(sample: Sample, prediction: Prediction, vocabulary: Vocabulary) -> Comparison:
    truth, claims = sample.truth, prediction.claims
    names, true, said = ink_names(sample, prediction, vocabulary)
    pixels = Counter({(names[row], names[column]): count for row, column, count in _pairs(true, said) if row})

    true_owners, owners = _true_owners(truth), prediction.owners(len(true))
    true_names = np.array([vocabulary.true(found.category) for found in truth], object)
    said_names = [vocabulary.said(claim.category) for claim in claims]
    areas = np.bincount(true_owners, minlength=len(truth))
    named_ink = np.bincount(true_owners[true == said], minlength=len(truth))

    # Panoptic matches: once each pixel has one owner, an IoU above a half is unique.
    kept = np.bincount(owners, minlength=len(claims) + 1)
    matches = {}
    for index, owner, shared in _pairs(true_owners, owners):
        if owner and (iou := shared / (areas[index] + kept[owner] - shared)) > MATCHING_IOU:
            matches[index] = float(iou), said_names[owner - 1] == true_names[index]
    truths = [
        TrueObject(
            true_names[index],
            found.area,
            int(named_ink[index]),
            *matches.get(index, (0.0, False)),
            size=(found.box.width * found.box.height) ** 0.5 / max(truth.width, truth.height),
            crowding=crowding,
            hidden=sample.notes[found.id].hidden if found.id in sample.notes else None,
        )
        for index, (found, crowding) in enumerate(zip(truth, _crowding(truth), strict=True))
    ]

    taken = np.zeros((len(THRESHOLDS), len(truth)), np.bool_)
    ranked = []
    for index in prediction.ranking():
        claim, name = claims[index], said_names[index]
        overlaps = np.bincount(true_owners[claim.ink], minlength=len(truth))
        hits = _take_best(overlaps / (areas + len(claim.ink) - overlaps) * (true_names == name), taken)
        excused = bool(overlaps[true_names == NOTHING].sum() > len(claim.ink) / 2)
        ranked.append(SaidObject(name, claim.score, hits, bool(kept[index + 1]), excused))
    return Comparison(sample.name, pixels, truths, ranked, prediction.has_objects)


def _true_owners(truth: Segmentation) -> Indices:
    """For each ink pixel, its object's place in the truth."""
    return np.searchsorted([found.id for found in truth], truth.instances.ravel()[truth.sketch.ink_indices])


def _pairs(first: Indices, second: Indices) -> Iterator[tuple[int, int, int]]:
    """Each pair of values that occurs, with its count."""
    base = int(second.max(initial=0)) + 1
    codes, counts = np.unique(first * base + second, return_counts=True)
    return zip((codes // base).tolist(), (codes % base).tolist(), counts.tolist(), strict=True)


def _take_best(ious: Floats, taken: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """At each threshold, take the free true object with the highest IoU, if that reaches it."""
    if not len(ious):
        return np.zeros(len(THRESHOLDS), np.bool_)
    offers = np.where(taken, 0, ious)
    hits: NDArray[np.bool_] = offers.max(axis=1) >= THRESHOLDS
    taken[hits, offers.argmax(axis=1)[hits]] = True
    return hits


def _crowding(truth: Segmentation) -> Iterator[float]:
    boxes = np.array([found.box for found in truth]).reshape(-1, 4)
    for index, box in enumerate(boxes):
        shared = (np.minimum(boxes[:, 2:], box[2:]) - np.maximum(boxes[:, :2], box[:2])).clip(0).prod(axis=1)
        yield float(np.delete(shared, index).max(initial=0) / shared[index])
