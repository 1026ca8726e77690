"""What the dataset layouts share: the manifest, each scene's details, and its pictures."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

import cv2
import numpy as np
from PIL import Image
from pydantic import Field

from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.geometry import Indices, Mask
from sketchyscene.core.scene import SPLITS, Scene, Split
from sketchyscene.core.segmentation import Naming, Segmentation
from sketchyscene.core.sketch import Sketch
from sketchyscene.datasets.archives import Member
from sketchyscene.datasets.sample import CategoryName, Entry, Notes, Sample
from sketchyscene.formats.pictures import on_paper, open_picture
from sketchyscene.formats.records import Listed, Record, parse_record
from sketchyscene.formats.scene import scene_from_json

VERSION = 1
MANIFEST = "dataset.json"
MAX_SCENES = 10_000_000

_MID_GREY = 128

Format: TypeAlias = Literal["sketchyscene", "coco", "webdataset"]
Members: TypeAlias = Mapping[str, Member]


class Manifest(Record):
    """Written before the first scene, and again, as complete, after the last."""

    version: int
    format: Format
    complete: bool
    counts: dict[Split, Annotated[int, Field(ge=0, le=MAX_SCENES)]]
    shard_size: int = Field(ge=1)
    templates: bool
    origin: dict[str, Any] | None


class Shard(NamedTuple):
    """Scenes of one split that are written together. They are numbered from 1 in their split."""

    split: Split
    position: int
    numbers: range


def shards_of(manifest: Manifest) -> Iterator[Shard]:
    size = manifest.shard_size
    for split, count in manifest.counts.items():
        for start in range(0, count, size):
            yield Shard(split, start // size, range(start + 1, min(start + size, count) + 1))


def check_count(scenes: int) -> None:
    if not 0 < scenes <= MAX_SCENES:
        raise LimitError(f"a dataset has from 1 to {MAX_SCENES:,} scenes, not {scenes:,}")


class Layout(NamedTuple):
    """How one format is written.

    Attributes:
        write_shard: Writes numbered samples below a folder, and gives any lines of text that `finish` needs.
        finish: Takes the folder, each split's lines in order, and a line of credit for each source of drawings.
        claims: Patterns of the names that it writes at the top of the folder.
    """

    write_shard: Callable[[Path, Shard, Iterable[tuple[int, Sample]]], list[str]]
    finish: Callable[[Path, Mapping[Split, Iterable[str]], Sequence[str]], None]
    shard_size: int
    claims: Sequence[str]


@dataclass
class Listing:
    """What a reader found without opening any scene.

    Attributes:
        faults: Each makes its split unusable.
        remarks: Worth a word in a check, though the scenes can be read.
    """

    entries: list[Entry] = field(default_factory=list)
    faults: list[tuple[Split, str]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


class ObjectDetails(Notes):
    id: int
    category: CategoryName

    @property
    def notes(self) -> Notes:
        return Notes(layer=self.layer, hidden=self.hidden, aligned=self.aligned, provenance=self.provenance)


class Details(Record):
    """All that the masks do not say of one scene."""

    version: int
    name: str
    objects: Listed[ObjectDetails]
    has_reference: bool = False
    has_scene: bool = False

    @classmethod
    def of(cls, sample: Sample) -> "Details":
        objects = [
            ObjectDetails(id=found.id, category=found.category, **vars(sample.notes.get(found.id) or Notes()))
            for found in sample.truth
        ]
        return cls(
            version=VERSION,
            name=sample.name,
            objects=objects,
            has_reference=sample.reference is not None,
            has_scene=sample.template is not None,
        )

    @classmethod
    def read(cls, member: Member) -> "Details":
        return parse_record(cls, member.read(), str(member), version=VERSION)

    def json_bytes(self) -> bytes:
        return self.model_dump_json(exclude_defaults=True).encode()

    def truth(self, ink: Mask, instances: Indices, file: Member) -> Segmentation:
        """The objects, if `file` holds exactly those that are listed here."""
        try:
            truth = Segmentation(Sketch(ink), instances, {found.id: Naming(found.category) for found in self.objects})
        except InputError as error:
            raise InputError(f"{file}: does not match the scene's other files: {error}") from None
        if len(truth) != len(self.objects):
            raise InputError(f"{file}: has {len(truth)} objects, but the scene lists {len(self.objects)}")
        return truth

    def sample(self, split: Split, truth: Segmentation, reference: Member | None, scene: Member | None) -> Sample:
        notes = {found.id: found.notes for found in self.objects}
        return Sample(self.name, split, truth, notes, read_optional(reference), template_in(scene))


def read_optional(member: Member | None) -> bytes | None:
    return member.read() if member else None


def read_scene(member: Member) -> Scene:
    return scene_from_json(member.read(), str(member))


def template_in(member: Member | None) -> Callable[[], Scene] | None:
    return partial(read_scene, member) if member else None


def ink_png(ink: Mask) -> bytes:
    """One bit a pixel, in which ink is 0."""
    return cv2.imencode(".png", (~ink).view(np.uint8), [cv2.IMWRITE_PNG_BILEVEL, 1])[1].tobytes()


def labels_png(labels: Indices) -> bytes:
    return cv2.imencode(".png", labels)[1].tobytes()


def read_ink(member: Member) -> Mask:
    grey = on_paper(_picture(member))
    return grey < _MID_GREY if grey.ndim == 2 else grey.sum(axis=2, dtype=np.uint16) < 3 * _MID_GREY


def read_labels(member: Member) -> Indices:
    return np.array(_picture(member))


def _picture(member: Member) -> Image.Image:
    data = member.read()
    try:
        return open_picture(data)
    except InputError as error:
        raise type(error)(f"{member}: {error}") from None


def split_in(member: Member, otherwise: Split = "test", *, folders_first: bool = False) -> Split:
    """The split that a file's path in its dataset names, nearest the file first.

    With `folders_first` its own name comes last: a scene called toy_train.json may well lie in val.
    """
    top = member.shown.absolute().name.partition(".")[0]
    name, *folders = reversed((top * top.isalpha(), *PurePosixPath(member.name).parts))
    for part in (*folders, name) if folders_first else (name, *folders):
        pieces = re.split(r"[^a-z]+", part.lower())
        for split in SPLITS:
            if split in pieces or (split == "val" and {"valid", "validation"} & set(pieces)):
                return split
    return otherwise


def with_classes(sample: Sample, classes: Indices, file: Member) -> Sample:
    """Keep a stored class map if it says more than the objects do."""
    if np.array_equal(classes, sample.classes):
        return sample
    in_range = classes.dtype.kind in "iu" and 0 <= classes.min() <= classes.max() <= len(PAPER_CATEGORIES)
    if not (in_range and np.array_equal(classes > 0, sample.truth.sketch.ink)):
        raise InputError(f"{file}: does not give exactly the ink of its drawing a class from 1 to 46")
    return replace(sample, stored_classes=classes.astype(np.uint8))
