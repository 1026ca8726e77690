"""Training pairs, their categories, and the paper's rule for choosing among them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sketchyscene.core.categories import OTHERS, canonical
from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Mask
from sketchyscene.datasets.read import open_dataset
from sketchyscene.datasets.sample import Dataset
from sketchyscene.evaluation.retrieval import LAYOUT, Pair, find_pairs, is_pairs_folder
from sketchyscene.formats.read import MAX_FILE_BYTES, read_sketch
from sketchyscene.formats.records import Record, parse_record, read_limited
from sketchyscene.inference.segmenter import shared_segmenter

VERSION = 1
LABELS = "labels.json"
_MAX_LABELS_BYTES = 256 << 20


class Labels(Record):
    """The categories in each sketch and picture, by the pair's name."""

    version: int = VERSION
    sketches: dict[str, tuple[str, ...]] = {}  # noqa: RUF012
    photos: dict[str, tuple[str, ...]] = {}  # noqa: RUF012


@dataclass(frozen=True, eq=False)
class Example:
    """One pair, read.

    Attributes:
        picture: Its file's bytes.
        listed: The picture's categories in the labels file, if it is there.
        aligned: The categories of the sketch's objects that are marked as being in the picture too.
    """

    name: str
    ink: Mask
    picture: bytes
    drawn: frozenset[str]
    listed: frozenset[str] | None
    aligned: frozenset[str] = frozenset()


def semantic_iou(one: frozenset[str], other: frozenset[str]) -> float:
    """The categories in both, over those in either."""
    return len(one & other) / len(one | other) if one or other else 0.0


def list_examples(source: Path, labels_file: Path | None = None) -> list[Callable[[], Example | None]]:
    """A reader for each pair of a folder, or for each scene of a dataset's train split (None if it has no picture)."""
    if not source.exists():
        raise InputError(f"{source}: no such file or folder")
    if labels_file is None and (source / LABELS).is_file() and is_pairs_folder(source):
        labels_file = source / LABELS
    labels = Labels()
    if labels_file:
        labels = parse_record(Labels, read_limited(labels_file, _MAX_LABELS_BYTES), str(labels_file), version=VERSION)
    if is_pairs_folder(source):
        return [partial(_from_files, pair, labels) for pair in find_pairs(source)]
    try:
        dataset = open_dataset(source, "train")
    except InputError as error:
        raise InputError(f"{error}. Nor is it a folder of pairs, which holds {LAYOUT}") from error
    return [partial(_from_dataset, dataset, index, labels) for index in range(len(dataset))]


def _from_files(pair: Pair, labels: Labels) -> Example:
    sketch, drawn = read_sketch(pair.sketch), _listed(labels.sketches, pair.name)
    if drawn is None or sketch.page:
        segmentation = shared_segmenter().segment(sketch).flattened()
        sketch = segmentation.sketch
        drawn = _names(found.category for found in segmentation if not found.unsure) if drawn is None else drawn
    picture = read_limited(pair.photo, MAX_FILE_BYTES)
    return Example(pair.name, sketch.ink, picture, drawn, _listed(labels.photos, pair.name))


def _from_dataset(dataset: Dataset, index: int, labels: Labels) -> Example | None:
    sample = dataset[index]
    if sample.reference is None:
        return None
    marked = {id for id, notes in sample.notes.items() if notes.aligned}
    return Example(
        sample.name,
        sample.truth.sketch.ink,
        sample.reference,
        _listed(labels.sketches, sample.name) or _names(found.category for found in sample.truth),
        _listed(labels.photos, sample.name),
        _names(found.category for found in sample.truth if found.id in marked),
    )


def _listed(table: dict[str, tuple[str, ...]], name: str) -> frozenset[str] | None:
    return _names(table[name]) if name in table else None


def _names(categories: Iterable[str]) -> frozenset[str]:
    return frozenset(canonical(name.casefold()) for name in categories) - {OTHERS, ""}
