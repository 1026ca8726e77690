"""Drawings as people really have them, beside the clean file: python -m benchmarks.photos BENCHMARKS

First the benchmark's `ordinary` forms, then simulated 12-megapixel phone photos of its scenes.
"""

import sys
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from scipy import ndimage

from benchmarks.scenes import read_scenes
from sketchyscene import Segmentation, Segmenter
from tests.photographs import photograph

PHOTOS_PER_SCENE = 6


def agreement(clean: Segmentation, other: Segmentation, to_other: np.ndarray | None = None) -> tuple[float, ...]:
    """Percentages of the clean ink: found within 2 pixels, added beyond 2 pixels, and found with the same name."""
    instances = other.instances
    if to_other is not None:
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        instances = cv2.warpPerspective(instances, to_other, (clean.width, clean.height), flags=flags)
    ink = clean.sketch.ink
    distance, nearest = ndimage.distance_transform_edt(instances == 0, return_indices=True)
    found = distance[ink] <= 2
    added = np.count_nonzero(ndimage.distance_transform_edt(~ink)[instances > 0] > 2)
    if to_other is not None:  # ink beyond the drawing's own rectangle is added too
        seen = cv2.warpPerspective(np.ones(ink.shape, np.uint8), to_other, (other.width, other.height))
        added += np.count_nonzero(other.sketch.ink & (seen == 0)) * ink.size / np.count_nonzero(seen)
    same = _names(clean)[clean.instances[ink]] == _names(other)[instances[tuple(nearest)][ink]]
    return 100 * found.mean(), 100 * added / ink.sum(), 100 * (found & same).mean()


def _names(result: Segmentation) -> np.ndarray:
    return np.array(["", *(found.category for found in result)])


def main(benchmarks: Path) -> None:
    segmenter, rows = Segmenter(), defaultdict(list)
    folder = benchmarks / "ordinary" / "images"
    for clean_path in sorted(folder.glob("*--clean.png")):
        clean = segmenter.segment(clean_path)
        for path in sorted(folder.glob(clean_path.name.replace("clean.png", "*"))):
            rows[path.stem.split("--")[1]].append(agreement(clean, segmenter.segment(path)))
        for _ in range(PHOTOS_PER_SCENE):
            jpeg, to_photo = photograph(clean.sketch.ink, seed=len(rows["photo"]))
            rows["photo"].append(agreement(clean, segmenter.segment(jpeg), to_photo))
    for seed, scene in enumerate(read_scenes(benchmarks / "cbsc")[::4], 100):
        jpeg, to_photo = photograph(scene.ink, seed=seed)
        rows["photo of other scenes"].append(
            agreement(segmenter.segment(~scene.ink), segmenter.segment(jpeg), to_photo)
        )

    print("| Form | Files | Least found | Most added | Keeps its name: mean | least |\n|---|--:|--:|--:|--:|--:|")
    for form, figures in rows.items():
        found, added, named = np.transpose(figures)
        summary = found.min(), added.max(), named.mean(), named.min()
        print(f"| {form} | {len(figures)} | {' | '.join(f'{figure:.1f}' for figure in summary)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
