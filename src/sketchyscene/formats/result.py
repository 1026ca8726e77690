"""A Segmentation as the files that `segment` writes, and back."""

import json
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import MAX_NAME_LENGTH
from sketchyscene.core.segmentation import MAX_OBJECTS, Guess, Naming, Segmentation, SketchObject
from sketchyscene.core.sketch import Sketch
from sketchyscene.formats.atomic import write_bytes
from sketchyscene.formats.pictures import read_label_picture, write_picture
from sketchyscene.formats.records import Listed, Tupled, mentions, parse_record, read_limited
from sketchyscene.formats.scene import PageRecord, is_scene_file
from sketchyscene.rendering.overlay import overlay

RESULT_VERSION = 1
MAX_BYTES = 64 << 20
_DECIMALS = 4


class _GuessRecord(BaseModel):
    """Other programs write results too, so unknown fields are passed over and most may be left out."""

    model_config = ConfigDict(allow_inf_nan=False)

    category: str = Field(min_length=1, max_length=MAX_NAME_LENGTH)
    score: float = 1.0


class _ObjectRecord(_GuessRecord):
    id: int = Field(ge=1, le=MAX_OBJECTS)
    unsure: bool = False
    alternatives: Listed[_GuessRecord] = []
    strokes: Tupled[int] | None = None

    @property
    def naming(self) -> Naming:
        others = tuple(Guess(other.category, other.score) for other in self.alternatives)
        return Naming(self.category, self.score, self.unsure, others)


class _ResultRecord(BaseModel):
    version: int = RESULT_VERSION
    objects: Listed[_ObjectRecord]
    page: PageRecord | None = None


def to_json(result: Segmentation) -> dict[str, Any]:
    """The content of `NAME.json`."""
    document = {
        "version": RESULT_VERSION,
        "width": result.width,
        "height": result.height,
        "objects": [_object_record(found) for found in result],
    }
    if page := result.sketch.page:
        document["page"] = {"flatten": page.flatten.tolist(), "width": page.width, "height": page.height}
    return document


def _object_record(found: SketchObject) -> dict[str, Any]:
    record = {
        "id": found.id,
        "category": found.category,
        "score": round(found.score, _DECIMALS),
        "unsure": found.unsure,
        "box": list(found.box),
        "area": found.area,
        "alternatives": [{"category": name, "score": round(score, _DECIMALS)} for name, score in found.alternatives],
    }
    return record if found.strokes is None else record | {"strokes": list(found.strokes)}


def beside(stem: Path, ending: str) -> Path:
    """`stem` with an ending added. `Path.with_suffix` would cut a stem that has a dot."""
    return stem.with_name(stem.name + ending)


def check_result_place(stem: Path) -> None:
    """A saved scene may hold corrections that cannot be made again."""
    if is_scene_file(record := beside(stem, ".json")):
        raise InputError(f"{record} is a saved scene, which a result never replaces; choose another folder")


def write_result(result: Segmentation, stem: Path) -> list[Path]:
    """Write `STEM.instances.png`, `STEM.overlay.png` and, last, `STEM.json`."""
    instances, picture, record = (beside(stem, ending) for ending in (".instances.png", ".overlay.png", ".json"))
    check_result_place(stem)
    write_picture(instances, result.instances)
    write_picture(picture, overlay(result))
    write_bytes(record, json.dumps(to_json(result)).encode())
    return [instances, picture, record]


def is_result_file(path: str | PathLike[str]) -> bool:
    """Whether a file is the `NAME.json` of a result, with its instance map beside it."""
    path = Path(path)
    return path.suffix == ".json" and path.with_suffix(".instances.png").is_file() and mentions(path, "objects")


def load_result(path: str | PathLike[str]) -> Segmentation:
    """Read back what `sketchyscene segment` wrote: a `NAME.json`, with the `NAME.instances.png` beside it."""
    return read_result(Path(path).with_suffix(""))


def read_result(stem: Path) -> Segmentation:
    """The objects in `STEM.json` and `STEM.instances.png`. Of each, only `id` and `category` are needed."""
    path = beside(stem, ".json")
    record = parse_record(_ResultRecord, read_limited(path, MAX_BYTES), str(path), version=RESULT_VERSION)
    instances = read_label_picture(beside(stem, ".instances.png"))
    objects = {found.id: found for found in record.objects}
    try:
        if len(objects) < len(record.objects):
            raise InputError("two objects have the same id")
        sketch = Sketch(instances > 0, page=record.page.page() if record.page else None)
        result = Segmentation(sketch, instances, {id: found.naming for id, found in objects.items()})
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
    result.objects = tuple(replace(found, strokes=objects[found.id].strokes) for found in result)
    return result
