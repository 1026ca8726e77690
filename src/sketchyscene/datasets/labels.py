"""One rendered scene as files: its drawing, its two masks, and each object's place in the layers."""

import json
from dataclasses import asdict
from pathlib import Path

from sketchyscene.datasets.parts import ink_png, labels_png
from sketchyscene.formats.atomic import write_bytes
from sketchyscene.formats.coco import run_lengths
from sketchyscene.formats.result import beside
from sketchyscene.rendering.render import Rendering

VERSION = 1


def write_rendering(rendering: Rendering, stem: Path) -> list[Path]:
    """Write STEM.png, STEM.instances.png, STEM.classes.png and STEM.labels.json, and give their paths."""
    visible = {found.id: found for found in rendering}
    objects = []
    for layer in rendering.layers:
        item, found = layer.item, visible.get(layer.item.id)
        objects.append(
            {
                "id": item.id,
                "category": item.category,
                "layer": layer.order,
                "box": found and found.box,
                "area": found.area if found else 0,
                "hidden": round(layer.hidden, 5),
                "unhidden": run_lengths(layer.placed.ink, layer.placed.box, rendering.width, rendering.height),
                "aligned": item.aligned,
                "provenance": item.provenance and asdict(item.provenance),
            }
        )
    document = {"version": VERSION, "width": rendering.width, "height": rendering.height, "objects": objects}
    contents = {
        ".png": ink_png(rendering.sketch.ink),
        ".instances.png": labels_png(rendering.instances),
        ".classes.png": labels_png(rendering.semantic_map()),
        ".labels.json": json.dumps(document).encode(),
    }
    paths = [beside(stem, ending) for ending in contents]
    for path, data in zip(paths, contents.values(), strict=True):
        write_bytes(path, data)
    return paths
