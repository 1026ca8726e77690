"""Scoring a segmentation model, or anyone's predictions, on labelled scenes."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from sketchyscene.core.categories import PAPER_CATEGORIES, canonical
from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.datasets.sample import Dataset
from sketchyscene.evaluation.cases import Case, list_cases
from sketchyscene.evaluation.compare import NOTHING, Comparison, TrueObject, Vocabulary, compare
from sketchyscene.evaluation.metrics import Tally
from sketchyscene.evaluation.predictions import (
    CocoResults,
    FunctionPredictor,
    ModelPredictor,
    Predict,
    Predictor,
    saved_predictions,
)
from sketchyscene.inference.segmenter import shared_segmenter
from sketchyscene.jobs.workers import parallel_map, usable_cores

VERSION = 1
WORST_SCENES = 8
MAX_CLASSES = 2_000
_SCENES_PER_WORKER = 60
"""A process takes about as long to start as it saves on this many scenes."""

GROUPINGS: Mapping[str, tuple[str, Sequence[float], Sequence[str]]] = {
    "by_size": ("size", (0.08, 0.25), ("small", "medium", "large")),
    "by_occlusion": ("hidden", (0.01, 0.25), ("whole", "partly hidden", "much hidden")),
    "by_crowding": ("crowding", (0.05, 0.5), ("apart", "overlapping", "inside another")),
}
"""For each breakdown: the field of `TrueObject`, the bounds between its groups, and their names."""


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """The scores of one model or set of predictions. Every figure is in percent, and None where it is undefined.

    Attributes:
        subject: What was scored.
        scenes: Each scene's counts, in the order of `cases`.
    """

    subject: str
    split: str
    vocabulary: Vocabulary
    cases: Sequence[Case]
    predictor: Predictor
    scenes: Sequence[Comparison]
    seed: int

    @cached_property
    def classes(self) -> tuple[str, ...]:
        if self.vocabulary.paper:
            return PAPER_CATEGORIES
        names = {found.category for scene in self.scenes for found in scene.truths}
        return tuple(sorted((names | {find.category for scene in self.scenes for find in scene.said}) - {NOTHING}))

    @cached_property
    def _tally(self) -> Tally:
        return Tally(self.scenes, self.classes)

    @cached_property
    def figures(self) -> dict[str, float | None]:
        """By name, such as "miou". Class maps get only the semantic ones."""
        return {name: _percent(value) for name, value in self._tally.figures().items()}

    @cached_property
    def intervals(self) -> dict[str, list[float | None]]:
        """Each figure's 95% bootstrap interval over scenes."""
        return {name: list(map(_percent, ends)) for name, ends in self._tally.intervals(self.seed).items()}

    @cached_property
    def confusion(self) -> NDArray[np.int64]:
        """Ink pixels by true class (rows) and given class (columns). One more column holds ink with no name."""
        place = {name: index for index, name in enumerate((*self.classes, NOTHING))}
        matrix = np.zeros((len(self.classes), len(place)), np.int64)
        for scene in self.scenes:
            for (true, said), count in scene.pixels.items():
                matrix[place[true], place[said]] += count
        return matrix

    def by_class(self) -> dict[str, dict[str, float | None]]:
        """For each class that is in the truth or the predictions."""
        columns, (ink, said, objects) = (
            self._tally.by_class(),
            map(self._tally.total, ("true_ink", "said_ink", "truths")),
        )
        return {
            name: {"objects": int(objects[index]), "ink": int(ink[index])}
            | {column: _percent(values[index]) for column, values in columns.items()}
            for index, name in enumerate(self.classes)
            if ink[index] or said[index]
        }

    def breakdown(self, grouping: str) -> dict[str, dict[str, float | None]]:
        """The true objects in the groups of one of `GROUPINGS`. Empty if the dataset does not record that."""
        field, bounds, names = GROUPINGS[grouping]
        groups: dict[int, list[TrueObject]] = defaultdict(list)
        for found in (found for scene in self.scenes for found in scene.truths):
            if found.category and (value := getattr(found, field)) is not None:
                groups[bisect_right(bounds, value)].append(found)
        return {names[index]: self._group_figures(groups[index]) for index in sorted(groups)}

    def _group_figures(self, group: list[TrueObject]) -> dict[str, float | None]:
        accuracy = sum(found.named_ink for found in group) / sum(found.ink for found in group)
        figures = {"objects": len(group), "accuracy": _percent(accuracy)}
        if self._tally.has_objects:
            figures["found"] = _percent(sum(found.iou > 0 for found in group) / len(group))
            figures["found_named"] = _percent(sum(found.named for found in group) / len(group))
        return figures

    @property
    def worst(self) -> list[int]:
        """The places in `scenes` of those with the lowest accuracy."""
        return sorted(range(len(self.scenes)), key=lambda index: self.scenes[index].accuracy)[:WORST_SCENES]

    def to_json(self) -> dict[str, Any]:
        truths = [found for scene in self.scenes for found in scene.truths]
        worst = (self.scenes[index] for index in self.worst)
        return {
            "version": VERSION,
            **self.figures,
            "subject": self.subject,
            "split": self.split,
            "scenes": len(self.scenes),
            "objects": len(truths),
            "objects_not_scored": sum(not found.category for found in truths),
            "intervals": self.intervals,
            "by_class": self.by_class(),
            **{grouping: self.breakdown(grouping) for grouping in GROUPINGS},
            "worst_scenes": [{"name": scene.name, "ovacc": _percent(scene.accuracy)} for scene in worst],
            "confusion": {"classes": list(self.classes), "pixels": self.confusion.tolist()},
        }

    def __repr__(self) -> str:
        figures = ", ".join(f"{name} {self.figures[name]}" for name in ("ovacc", "meanacc", "miou", "fwiou"))
        return f"<Evaluation of {len(self.scenes):,} {self.split} scenes: {figures}>"


def _percent(fraction: float) -> float | None:
    return None if math.isnan(fraction) else round(100 * float(fraction), 2)


def evaluate(
    dataset: str | PathLike[str] | Dataset,
    split: str | None = None,
    *,
    model: str | PathLike[str] | None = None,
    predictions: str | PathLike[str] | Predict | None = None,
    categories: Literal["paper", "model", "all"] = "paper",
    seed: int = 0,
    workers: int | None = 1,
    progress: Callable[[Iterable[Comparison], int], Iterable[Comparison]] = lambda scenes, total: scenes,
) -> Evaluation:
    """Score a model, or saved predictions, on one split. Only labelled ink counts.

    Args:
        dataset: Whatever `open_dataset` opens or gives, or a folder with images/ and truth/.
        split: By default test, or else val, or else train.
        model: An exported ONNX file; by default the shipped one.
        predictions: In place of a model: a folder of `segment`'s output or of class maps, or a COCO results file.
            Or a function from a Sample to a Segmentation, or to a map of the paper's class ids.
        categories: "paper" counts every name as one of the paper's 46. "model" keeps the names as they are and leaves
            out true objects that the model has no name for. "all" keeps the names and leaves out nothing.
        seed: For the bootstrap.
        workers: Processes that run the model; None for as many as pay off.
    """
    if categories not in ("paper", "model", "all"):
        raise InputError(f"categories must be paper, model or all, not {categories!r}")
    if model and predictions and categories != "model":
        raise InputError("score either a model or predictions, not both")
    model_file = Path(model).absolute() if model else None
    cases, split = list_cases(dataset if isinstance(dataset, Dataset) else Path(dataset), split)
    known = frozenset(map(canonical, shared_segmenter(model_file).categories)) if categories == "model" else None
    vocabulary = Vocabulary(categories == "paper", known)

    predictor: Predictor
    if callable(predictions):
        subject, predictor, workers = getattr(predictions, "__name__", "a function"), FunctionPredictor(predictions), 1
    elif predictions:
        subject, predictor, workers = Path(predictions).absolute().name, saved_predictions(Path(predictions)), 1
    else:
        workers = workers or min(usable_cores(), len(cases) // _SCENES_PER_WORKER + 1)
        threads, names = max(usable_cores() // workers, 1), "paper" if vocabulary.paper else None
        fingerprint = shared_segmenter(model_file, threads, names).fingerprint
        subject = f"{model_file.name if model_file else 'the shipped model'} ({fingerprint})"
        predictor = ModelPredictor(model_file, threads, names)
    scoring = parallel_map(partial(_score, predictor, vocabulary), cases, workers=workers)
    scenes = list(progress(scoring, len(cases)))
    if not any(scene.pixels for scene in scenes):
        raise InputError(f"the {split} scenes have no labelled ink in the categories that are scored")
    if predictions and not any(scene.said for scene in scenes):
        raise InputError(f"{subject}: predicts nothing for any {split} scene; check its scene names or image ids")
    # A Dataset may be a part of what was predicted.
    if isinstance(predictor, CocoResults) and predictor.unclaimed and not isinstance(dataset, Dataset):
        raise InputError(
            f"{predictions}: no {split} scene has the image id {min(predictor.unclaimed)}; check the split"
        )
    scores = Evaluation(subject, split, vocabulary, cases, predictor, scenes, seed)
    if len(scores.classes) > MAX_CLASSES:
        raise LimitError(f"{len(scores.classes):,} different names are over the limit of {MAX_CLASSES:,}")
    return scores


def _score(predictor: Predictor, vocabulary: Vocabulary, case: Case) -> Comparison:
    sample = case.load()
    return compare(sample, predictor(case, sample), vocabulary)
