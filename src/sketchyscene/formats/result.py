"""A Segmentation as the files that `segment` writes, and back."""

import json
from pathlib import Path
from typing import Any

from sketchyscene.core.errors import InputError
from sketchyscene.core.segmentation import Segmentation, SketchObject
from sketchyscene.formats.atomic import write_bytes
from sketchyscene.formats.pictures import write_picture
from sketchyscene.formats.scene import is_scene_file
from sketchyscene.rendering.overlay import overlay

RESULT_VERSION = 1
_DECIMALS = 4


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


def write_result(result: Segmentation, stem: Path) -> list[Path]:
    """Write `STEM.instances.png`, `STEM.overlay.png` and, last, `STEM.json`."""
    instances, picture, record = (beside(stem, ending) for ending in (".instances.png", ".overlay.png", ".json"))
    if is_scene_file(record):  # which may hold corrections that cannot be made again
        raise InputError(f"{record} is a saved Scene, which a result never replaces; choose another folder")
    write_picture(instances, result.instances)
    write_picture(picture, overlay(result))
    write_bytes(record, json.dumps(to_json(result)).encode())
    return [instances, picture, record]
