"""Filled area, time and memory of caption, edit, colorize and animate: python -m benchmarks.apps BENCHMARKS"""

import statistics
import sys
import tempfile
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.timing import seconds
from sketchyscene.apps.animate import animate
from sketchyscene.apps.caption import caption
from sketchyscene.apps.colorize import colorize
from sketchyscene.apps.edit import edit, line_drawing
from sketchyscene.apps.to_scene import to_scene
from sketchyscene.core.segmentation import Segmentation
from sketchyscene.core.sketch import Sketch
from sketchyscene.inference.segmenter import segment


def filled_iou(folder: Path) -> dict[str, float]:
    """All that `colorize` paints without a background, against the authors' filled area, with the ink left out."""
    scores = {}
    for path in sorted((folder / "images").iterdir()):
        found = segment(path)
        paper = ~found.sketch.ink
        painted = np.asarray(colorize(found, background="none"))[..., 3] > 0
        truth = np.asarray(Image.open(folder / "truth" / f"{path.stem}.filled.png")) > 0
        scores[path.stem] = np.count_nonzero(painted & truth & paper) / np.count_nonzero((painted | truth) & paper)
    return scores


def jobs(found: Segmentation, scratch: Path) -> dict[str, Callable[[], object]]:
    scene = to_scene(found)
    largest = max(found, key=lambda one: one.area).id
    return {
        "to_scene": lambda: to_scene(found),
        "caption": lambda: caption(scene),
        "edit": lambda: line_drawing(edit(scene, f"replace #{largest} with a duck")),
        "colorize": lambda: colorize(scene),
        "48-frame GIF": lambda: animate(scene).save(scratch / "loop.gif"),
    }


def in_segment_calls(folder: Path, scratch: Path) -> None:
    ratios: dict[str, list[float]] = {}
    calls = []
    for path in sorted((folder / "images").iterdir()):
        found = segment(path)
        calls.append(seconds(lambda path=path: segment(path), 3))
        for name, work in jobs(found, scratch).items():
            ratios.setdefault(name, []).append(seconds(work, 1 if "GIF" in name else 3) / calls[-1])
    print(f"one segment call: {1000 * statistics.median(calls):.0f} ms")
    for name, values in ratios.items():
        print(f"{name}: median {statistics.median(values):.2f} calls, worst {max(values):.2f}")


def tiled(found: Segmentation, times: int) -> Segmentation:
    """`times` by `times` copies of a drawing on one page."""
    step = max(one.id for one in found)
    ids = found.instances.astype(np.int32)
    instances = np.block(
        [[ids + (ids > 0) * step * (row * times + column) for column in range(times)] for row in range(times)]
    )
    namings = {one.id + step * copy: one for one in found for copy in range(times**2)}
    return Segmentation(Sketch(instances > 0), instances, namings)


def enlarged(found: Segmentation, times: int) -> Segmentation:
    instances = found.instances.repeat(times, axis=0).repeat(times, axis=1)
    return Segmentation(Sketch(instances > 0), instances, {one.id: one for one in found})


def growth(path: Path, scratch: Path) -> None:
    """Time and traced memory on larger pages, over those on the page itself."""
    found = segment(path)
    usual = {name: _cost(work) for name, work in jobs(found, scratch).items()}
    for label, large in (("16x the objects and pixels", tiled(found, 4)), ("16x the pixels", enlarged(found, 4))):
        print(f"{label} ({len(large)} objects)")
        for name, work in jobs(large, scratch).items():
            duration, memory = _cost(work)
            print(f"  {name}: time {duration / usual[name][0]:.1f}x, memory {memory / usual[name][1]:.1f}x")


def _cost(work: Callable[[], object]) -> tuple[float, int]:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds(work, 1), peak


if __name__ == "__main__":
    authors = Path(sys.argv[1]) / "sketchyscene"
    ious = filled_iou(authors)
    print(f"filled area: mean IoU {statistics.mean(ious.values()):.3f}, lowest {min(ious.values()):.3f}")
    with tempfile.TemporaryDirectory() as temporary:
        in_segment_calls(authors, Path(temporary))
        growth(min((authors / "images").iterdir()), Path(temporary))
