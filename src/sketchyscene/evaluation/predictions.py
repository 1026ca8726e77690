"""What is said of a scene: by a model, by the caller's own function, or in files that anyone's code wrote."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, Field, RootModel

from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Indices
from sketchyscene.core.segmentation import Segmentation
from sketchyscene.datasets.coco_records import Shape, mask_places
from sketchyscene.datasets.sample import Sample
from sketchyscene.evaluation.cases import Case
from sketchyscene.formats.pictures import read_label_picture
from sketchyscene.formats.records import Listed, parse_record, read_limited
from sketchyscene.formats.result import read_result
from sketchyscene.inference.segmenter import shared_segmenter

MAX_COCO_BYTES = 2 << 30
_PAPER_IDS = dict(enumerate(PAPER_CATEGORIES, 1))
_ENDINGS = (".json", ".semantic.png", ".classes.png", ".png")


class Claim(NamedTuple):
    category: str
    score: float
    ink: Indices
    """Which of the truth's ink pixels it covers, as places in `Sketch.ink_indices`."""


class Prediction(NamedTuple):
    """Claims may overlap, and may leave ink unclaimed."""

    claims: Sequence[Claim]
    has_objects: bool = True
    """False if each claim is a whole class, so that only the semantic figures apply."""

    @classmethod
    def of(cls, result: Segmentation, sample: Sample) -> "Prediction":
        namings = {found.id: found for found in result}
        parts = _parts(result.instances, sample)
        return cls([Claim(namings[id].category, namings[id].score, ink) for id, ink in parts.items()])

    def owners(self, pixels: int) -> Indices:
        """For each ink pixel, the surest claim on it, from 1; or 0."""
        owners = np.zeros(pixels, np.intp)
        for index in self.ranking()[::-1]:
            owners[self.claims[index].ink] = index + 1
        return owners

    def ranking(self) -> Indices:
        return np.argsort([-claim.score for claim in self.claims], kind="stable")


Predictor: TypeAlias = Callable[[Case, Sample], Prediction]
Predict: TypeAlias = Callable[[Sample], Segmentation | ArrayLike]
"""Gives a scene's objects, or a (height, width) map of the paper's class ids."""


def _parts(labels: Indices, sample: Sample) -> dict[int, Indices]:
    """The ink under each label but 0."""
    if labels.shape != sample.truth.instances.shape:
        size = " x ".join(map(str, reversed(labels.shape)))
        raise InputError(
            f"scene {sample.name} is {sample.truth.width} x {sample.truth.height}, but its prediction is {size}"
        )
    on_ink = labels.ravel()[sample.truth.sketch.ink_indices]
    order = np.argsort(on_ink, kind="stable")
    values, starts = np.unique(on_ink[order], return_index=True)
    return {int(value): ink for value, ink in zip(values, np.split(order, starts)[1:], strict=True) if value}


@dataclass(frozen=True)
class ModelPredictor:
    model: Path | None
    threads: int | None
    categories: str | None

    def __call__(self, case: Case, sample: Sample) -> Prediction:
        segmenter = shared_segmenter(self.model, self.threads, self.categories)
        return Prediction.of(segmenter.segment(case.picture or sample.truth.sketch), sample)


@dataclass(frozen=True)
class FunctionPredictor:
    predict: Predict

    def __call__(self, case: Case, sample: Sample) -> Prediction:
        said = self.predict(sample)
        return Prediction.of(said, sample) if isinstance(said, Segmentation) else _class_map(np.asarray(said), sample)


def _class_map(classes: Indices, sample: Sample) -> Prediction:
    parts = _parts(classes, sample)
    if classes.dtype.kind not in "iu" or not 0 <= classes.min() <= classes.max() <= len(_PAPER_IDS):
        found = f"{classes.dtype} from {classes.min()} to {classes.max()}"
        raise InputError(f"a class map holds whole ids from 0 to {len(_PAPER_IDS)}, not {found}")
    return Prediction([Claim(_PAPER_IDS[id], 1.0, ink) for id, ink in parts.items()], has_objects=False)


def saved_predictions(path: Path) -> Predictor:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    return _Folder(path) if path.is_dir() else CocoResults(path)


def _number(case: Case, sample: Sample) -> int:
    """The one in the dataset's files if it has one, since it may come after a gap."""
    if sample.address and sample.address.number is not None:
        return sample.address.number
    return int(sample.name) if sample.name.isdecimal() else case.number


@dataclass(frozen=True)
class _Folder:
    """The output of `segment`, or a class map for each scene."""

    folder: Path

    def __call__(self, case: Case, sample: Sample) -> Prediction:
        path = self._file(case, sample)
        said = read_result(path.with_suffix("")) if path.suffix == ".json" else read_label_picture(path)
        try:
            return Prediction.of(said, sample) if isinstance(said, Segmentation) else _class_map(said, sample)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def _file(self, case: Case, sample: Sample) -> Path:
        number, stem = _number(case, sample), sample.address.stem if sample.address else sample.name
        names = (
            [sample.name]
            if case.picture
            else list(dict.fromkeys([stem, sample.name, f"L0_sample{number}", str(number)]))
        )
        for home in (self.folder / sample.split / "DRAWING_GT", self.folder / sample.split, self.folder):
            # A name is text, and never leads to another folder.
            paths = ((name, home / f"{name}{ending}") for name in names if "/" not in name for ending in _ENDINGS)
            if not (found := [(name, path) for name, path in paths if os.path.isfile(path)]):  # noqa: PTH113
                continue
            if stem != sample.name and {stem, sample.name} <= {name for name, _ in found if name.isdecimal()}:
                raise InputError(
                    f"{home}: scene number {number} is named {sample.name}, and both have a prediction; "
                    "call the files L0_sample<NUMBER>"
                )
            return found[0][1]
        raise InputError(
            f"{self.folder}: has no prediction for scene {sample.name}; it needs NAME.json with NAME.instances.png, "
            f"or a class map NAME.png, where NAME is {' or '.join(names)}"
        )


class _Detection(BaseModel):
    image_id: int | str
    category_id: int
    score: float = Field(allow_inf_nan=False)
    segmentation: Shape


class CocoResults:
    """A COCO results file. Its ids are the dataset's if that is COCO, and else scene numbers and the paper's ids.

    Attributes:
        unclaimed: The image ids that no scene so far has had.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._by_image: dict[int | str, list[_Detection]] = defaultdict(list)
        for found in parse_record(RootModel[Listed[_Detection]], read_limited(path, MAX_COCO_BYTES), str(path)).root:
            self._by_image[found.image_id].append(found)
        self.unclaimed = {id for id in self._by_image if isinstance(id, int)}

    def __call__(self, case: Case, sample: Sample) -> Prediction:
        truth, number = sample.truth, _number(case, sample)
        names = (sample.address and sample.address.categories) or _PAPER_IDS
        self.unclaimed.discard(number)
        y, x = np.divmod(truth.sketch.ink_indices, truth.width)
        ink_by_column = np.full(truth.width * truth.height, -1, np.int32)
        ink_by_column[x * truth.height + y] = np.arange(len(x))
        claims = []
        for found in self._by_image.get(sample.name) or self._by_image.get(number, []):
            try:
                if found.category_id not in names:
                    raise InputError(f"the dataset has no category {found.category_id}")
                ink = ink_by_column[mask_places(found.segmentation, truth.height, truth.width)]
            except InputError as error:
                raise InputError(f"{self._path}: image {found.image_id}: {error}") from None
            claims.append(Claim(names[found.category_id], found.score, ink[ink >= 0]))
        return Prediction(claims)
