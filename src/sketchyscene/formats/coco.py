"""COCO annotations. Masks are run-length encoded, since polygons cannot hold lines."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pycocotools import mask as coco_mask

from sketchyscene.core.geometry import Box, Mask
from sketchyscene.core.segmentation import Segmentation
from sketchyscene.formats.atomic import write_bytes


def coco_annotations(
    result: Segmentation, image_id: int, category_ids: Mapping[str, int], first_id: int = 1
) -> list[dict[str, Any]]:
    return [
        {
            "id": number,
            "image_id": image_id,
            "category_id": category_ids[found.category],
            "segmentation": run_lengths(found.cropped_mask, found.box, result.width, result.height),
            "bbox": [found.box.x0, found.box.y0, found.box.width, found.box.height],
            "area": found.area,
            "iscrowd": 0,
            "score": round(found.score, 4),
        }
        for number, found in enumerate(result, first_id)
    ]


def run_lengths(cropped_mask: Mask, box: Box, width: int, height: int) -> dict[str, Any]:
    """Compressed RLE, made from the mask's box alone so that the rest of the picture costs nothing."""
    columns, rows = np.divmod(np.flatnonzero(cropped_mask.T), box.height)
    places = (columns + box.x0) * height + rows + box.y0
    starts, stops = places[np.diff(places, prepend=-2) > 1], places[np.diff(places, append=-2) != 1] + 1
    counts = np.diff(np.stack([starts, stops], axis=1).ravel(), prepend=0, append=width * height)
    counts = counts if counts[-1] else counts[:-1]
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
