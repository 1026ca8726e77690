"""What is said of a scene: by a model, or in files that anyone's code wrote."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from pycocotools import mask as coco_mask
from pydantic import BaseModel, Field, RootModel

from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Indices
from sketchyscene.core.segmentation import Segmentation
from sketchyscene.datasets.sample import Sample
from sketchyscene.evaluation.cases import Case, read_label_picture, read_result
from sketchyscene.formats.records import parse_record, read_limited
from sketchyscene.formats.result import beside
from sketchyscene.inference.segmenter import shared_segmenter

_MAX_COCO_BYTES = 2 << 30
_CLASS_MAP_ENDINGS = (".semantic.png", ".classes.png", ".png")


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


def _parts(labels: Indices, sample: Sample) -> dict[int, Indices]:
    """The ink under each label but 0."""
    _check_size(labels.shape, sample)
    on_ink = labels.ravel()[sample.truth.sketch.ink_indices]
    order = np.argsort(on_ink, kind="stable")
    values, starts = np.unique(on_ink[order], return_index=True)
    return {int(value): ink for value, ink in zip(values, np.split(order, starts)[1:], strict=True) if value}


def _check_size(shape: tuple[int, ...], sample: Sample) -> None:
    if shape != sample.truth.instances.shape:
        raise InputError(
            f"scene {sample.name} is {sample.truth.width} x {sample.truth.height}, "
            f"but its prediction is {shape[1]} x {shape[0]}"
        )


@dataclass(frozen=True)
class ModelPredictor:
    model: Path | None
    threads: int | None
    categories: str | None

    def __call__(self, case: Case, sample: Sample) -> Prediction:
        segmenter = shared_segmenter(self.model, self.threads, self.categories)
        return Prediction.of(segmenter.segment(case.picture or sample.truth.sketch), sample)


def saved_predictions(path: Path) -> Predictor:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    return _Folder(path) if path.is_dir() else _CocoResults(path)


def _number(case: Case, sample: Sample) -> int:
    """A scene of the authors' is named by its number, which may come after a gap."""
    return int(sample.name) if sample.name.isdecimal() else case.number


@dataclass(frozen=True)
class _Folder:
    """The output of `segment`, or a class map for each scene."""

    folder: Path

    def __call__(self, case: Case, sample: Sample) -> Prediction:
        number = _number(case, sample)
        names = [sample.name] if case.picture else [sample.name, f"L0_sample{number}", str(number)]
        homes = self.folder / sample.split / "DRAWING_GT", self.folder / sample.split, self.folder
        for stem in (home / name for home in homes for name in names):
            if beside(stem, ".json").is_file():
                return Prediction.of(read_result(stem), sample)
            for path in (beside(stem, ending) for ending in _CLASS_MAP_ENDINGS):
                if path.is_file():
                    return _class_map(path, sample)
        raise InputError(
            f"{self.folder} has no prediction for scene {sample.name}: it needs NAME.json with NAME.instances.png, "
            f"or a class map NAME.png, where NAME is {' or '.join(dict.fromkeys(names))}"
        )


def _class_map(path: Path, sample: Sample) -> Prediction:
    classes = read_label_picture(path)
    if classes.max() > len(PAPER_CATEGORIES):
        raise InputError(f"{path}: a class map holds ids from 0 to {len(PAPER_CATEGORIES)}, not {classes.max()}")
    claims = [Claim(PAPER_CATEGORIES[id - 1], 1.0, ink) for id, ink in _parts(classes, sample).items()]
    return Prediction(claims, has_objects=False)


class _RunLengths(BaseModel):
    size: tuple[int, int]
    counts: str


class _Detection(BaseModel):
    image_id: int | str
    category_id: int = Field(ge=1, le=len(PAPER_CATEGORIES))
    score: float = Field(allow_inf_nan=False)
    segmentation: _RunLengths


class _CocoResults:
    """A COCO results file. `image_id` is a scene's number or name, and `category_id` one of the paper's ids."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._by_image: dict[int | str, list[_Detection]] = defaultdict(list)
        for found in parse_record(RootModel[list[_Detection]], read_limited(path, _MAX_COCO_BYTES), str(path)).root:
            self._by_image[found.image_id].append(found)

    def __call__(self, case: Case, sample: Sample) -> Prediction:
        y, x = np.divmod(sample.truth.sketch.ink_indices, sample.truth.width)
        claims = []
        for found in self._by_image.get(sample.name) or self._by_image.get(_number(case, sample), []):
            _check_size(found.segmentation.size, sample)
            try:
                mask = coco_mask.decode(found.segmentation.model_dump())
            except ValueError:
                raise InputError(f"{self._path}: a mask of image {found.image_id} is damaged") from None
            claims.append(Claim(PAPER_CATEGORIES[found.category_id - 1], found.score, np.flatnonzero(mask[y, x])))
        return Prediction(claims)
