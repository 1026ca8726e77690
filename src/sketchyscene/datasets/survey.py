"""Reading a whole dataset: its statistics, and what is wrong with it."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import Provenance, Split
from sketchyscene.datasets.read import list_dataset
from sketchyscene.datasets.sample import Dataset, Sample
from sketchyscene.formats.pictures import open_picture
from sketchyscene.jobs.workers import parallel_map, usable_cores

Result = TypeVar("Result")

_CHUNK = 100
_BAR, _CHART_WIDTH, _LABEL_WIDTH, _MARGIN = 18, 900, 150, 16
_COUNT_WIDTH, _GAP, _HALF_BAR = 80, 7, 7
_TITLE_FONT, _LABEL_FONT = 16, 13
_BAR_COLOUR, _COUNT_COLOUR = "#3b74b8", "#444444"
_MOST_BARS = 400
_MIXED = 0.05
"""Objects that touch may swap a few pixels of class. Beyond this share of the ink, the files disagree."""


class Spread(NamedTuple):
    least: int
    mean: float
    most: int


@dataclass(frozen=True)
class Statistics:
    """The figures that the paper gives for its dataset.

    Attributes:
        objects: In a scene, like `classes` and `hidden`.
        hidden: Objects of which nearer ones hide some ink. None where the dataset does not record it.
        components: How many different ones are used, as far as provenance is recorded.
        paper: The share of pixels that have no ink.
        frequency: Objects of each category, commonest first.
    """

    scenes: dict[Split, int]
    objects: Spread
    classes: Spread
    hidden: Spread | None
    components: int
    paper: float
    frequency: dict[str, int]

    def chart(self) -> Image.Image:
        """The frequency of each category, as bars."""
        bars = list(self.frequency.items())[:_MOST_BARS]
        chart = Image.new("RGB", (_CHART_WIDTH, (len(bars) + 2) * _BAR + 2 * _MARGIN), "white")
        draw, font = ImageDraw.Draw(chart), ImageFont.load_default(_LABEL_FONT)
        title = f"Objects of each category in {sum(self.scenes.values()):,} scenes"
        draw.text((_LABEL_WIDTH, _MARGIN), title, "black", ImageFont.load_default(_TITLE_FONT))
        for row, (category, count) in enumerate(bars):
            y = _MARGIN + (row + 2.5) * _BAR
            end = _LABEL_WIDTH + count / bars[0][1] * (_CHART_WIDTH - _LABEL_WIDTH - _COUNT_WIDTH)
            draw.text((_LABEL_WIDTH - _GAP, y), " ".join(category.split()), "black", font, anchor="rm")
            draw.rectangle((_LABEL_WIDTH, y - _HALF_BAR, end, y + _HALF_BAR), _BAR_COLOUR)
            draw.text((end + _GAP, y), f"{count:,}", _COUNT_COLOUR, font, anchor="lm")
        return chart


class _Summary(NamedTuple):
    categories: list[str]
    hidden: int | None
    sources: list[Provenance]
    ink: int
    pixels: int


def dataset_stats(dataset: Dataset, *, workers: int | None = None) -> Statistics:
    """Count a dataset's objects, classes, hidden objects and blank pixels, as the paper does."""
    if not len(dataset):
        raise InputError("the dataset has no scenes")
    objects, classes, hidden = [], [], []
    frequency: Counter[str] = Counter()
    components: set[str] = set()
    ink = pixels = 0
    for scene in _over_chunks(_summaries, dataset, workers):
        objects.append(len(scene.categories))
        classes.append(len(set(scene.categories)))
        hidden += [] if scene.hidden is None else [scene.hidden]
        frequency.update(scene.categories)
        components.update(source.component for source in scene.sources)
        ink, pixels = ink + scene.ink, pixels + scene.pixels
    return Statistics(
        dataset.counts,
        _spread(objects),
        _spread(classes),
        _spread(hidden) if hidden else None,
        len(components),
        1 - ink / pixels,
        dict(frequency.most_common()),
    )


def _spread(values: list[int]) -> Spread:
    return Spread(min(values), sum(values) / len(values), max(values))


def _over_chunks(read: Callable[[Dataset], list[Result]], dataset: Dataset, workers: int | None) -> Iterator[Result]:
    workers = workers or max(min(usable_cores(), len(dataset) // _CHUNK), 1)
    for results in parallel_map(read, dataset.chunks(_CHUNK), workers=workers):
        yield from results


def _summaries(chunk: Dataset) -> list[_Summary]:
    summaries = []
    for sample in chunk:
        shares = [notes.hidden for notes in sample.notes.values() if notes.hidden is not None]
        summaries.append(
            _Summary(
                [found.category for found in sample.truth],
                sum(share > 0 for share in shares) if shares else None,
                _sources(sample),
                sum(found.area for found in sample.truth),
                sample.truth.width * sample.truth.height,
            )
        )
    return summaries


def _sources(sample: Sample) -> list[Provenance]:
    return [notes.provenance for notes in sample.notes.values() if notes.provenance]


class _Findings(NamedTuple):
    problems: list[str]
    split: Split
    name: str = ""
    sources: Sequence[Provenance] = ()
    drawing: bytes | None = None


def check_dataset(
    path: str | PathLike[str], *, pictures: str | PathLike[str] | None = None, workers: int | None = None
) -> list[str]:
    """Every problem, in words: missing, damaged or mismatched files, and components or drawings in two splits."""
    listing, _ = list_dataset(Path(path), pictures=pictures)
    problems = [fault for _, fault in listing.faults] + listing.remarks
    users: dict[str, dict[Split, str]] = defaultdict(dict)
    homes: dict[str, Split] = {}
    drawings: dict[bytes, tuple[Split, str]] = {}
    for scene in _over_chunks(_inspect, Dataset(listing.entries), workers):
        problems += scene.problems
        for source in scene.sources:
            users[source.component].setdefault(scene.split, scene.name)
            if source.split:
                homes[source.component] = source.split
        if scene.drawing and (twin := drawings.setdefault(scene.drawing, (scene.split, scene.name)))[0] != scene.split:
            problems.append(f"{scene.split} scene {scene.name} is the same drawing as {twin[0]} scene {twin[1]}")
    for component, scenes in users.items():
        uses = " and ".join(f"{split} scene {name}" for split, name in scenes.items())
        if len(scenes) > 1:
            problems.append(f"component {component} leaks between splits: it is in {uses}")
        elif component in homes and homes[component] not in scenes:
            problems.append(f"component {component} belongs to {homes[component]}, but is in {uses}")
    return problems


def _inspect(chunk: Dataset) -> list[_Findings]:
    findings = []
    for entry in chunk.entries:
        try:
            sample = entry.load()
            _ = sample.scene  # which is read only on use
        except InputError as error:
            findings.append(_Findings([str(error)], entry.split))
            continue
        problems = list(sample.repairs)
        title = f"{sample.split} scene {sample.name}"
        mixed = 0 if sample.stored_classes is None else (sample.stored_classes != sample.truth.semantic_map()).sum()
        if mixed > _MIXED * len(sample.truth.sketch.ink_indices):
            problems.append(f"{title}: its class map and its objects disagree on much of the ink")
        try:
            if sample.reference is not None:
                open_picture(sample.reference, enough_pixels=1)
        except InputError as error:
            problems.append(f"{title}: its reference picture cannot be read: {error}")
        drawing = hashlib.blake2b(np.packbits(sample.truth.sketch.ink).tobytes(), digest_size=12).digest()
        findings.append(
            _Findings(problems, sample.split, sample.name, _sources(sample), drawing if len(sample.truth) else None)
        )
    return findings
