"""COCO annotations. Masks are run-length encoded, since polygons cannot hold lines."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pycocotools import mask as coco_mask

from sketchyscene.core.segmentation import Segmentation, SketchObject
from sketchyscene.formats.atomic import write_bytes


def coco_annotations(
    result: Segmentation, image_id: int, category_ids: Mapping[str, int], first_id: int = 1
) -> list[dict[str, Any]]:
    return [
        {
            "id": number,
            "image_id": image_id,
            "category_id": category_ids[found.category],
            "segmentation": run_lengths(found, result.width, result.height),
            "bbox": [found.box.x0, found.box.y0, found.box.width, found.box.height],
            "area": found.area,
            "iscrowd": 0,
            "score": round(found.score, 4),
        }
        for number, found in enumerate(result, first_id)
    ]


def run_lengths(found: SketchObject, width: int, height: int) -> dict[str, Any]:
    """Compressed RLE, made from the object's box alone so that the rest of the picture costs nothing."""
    columns, rows = np.nonzero(found.cropped_mask.T)
    places = (columns + found.box.x0) * height + rows + found.box.y0
    breaks = np.flatnonzero(np.diff(places) > 1)
    starts, stops = places[np.r_[0, breaks + 1]], places[np.r_[breaks, -1]] + 1
    counts = np.trim_zeros(np.diff(np.r_[0, np.c_[starts, stops].ravel(), width * height]), "b")
    encoded = coco_mask.frPyObjects({"size": [height, width], "counts": counts.tolist()}, height, width)
    return {"size": [height, width], "counts": encoded["counts"].decode()}


def write_coco(result: Segmentation, path: Path, file_name: str, categories: Sequence[str]) -> None:
    """A whole COCO file for one picture. A category's id is its place in `categories`, from 1."""
    ids = {name: number for number, name in enumerate(categories, 1)}
    info = {"description": "Objects found by sketchyscene"}
    document = {
        "info": info | {"contributor": result.credit} if result.credit else info,
        "images": [{"id": 1, "file_name": file_name, "width": result.width, "height": result.height}],
        "categories": [{"id": number, "name": name} for name, number in ids.items()],
        "annotations": coco_annotations(result, 1, ids),
    }
    write_bytes(path, json.dumps(document).encode())
