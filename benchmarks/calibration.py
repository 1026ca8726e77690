"""How often a name is right at each score: python -m benchmarks.calibration BENCHMARKS"""

import json
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.scenes import read_scenes
from sketchyscene import Segmenter
from sketchyscene.core.categories import canonical


def main(benchmarks: Path) -> None:
    known = set(json.loads((benchmarks / "categories.json").read_text())["categories"])
    segmenter, outcomes = Segmenter(), []
    for scene in read_scenes(benchmarks / "friss") + read_scenes(benchmarks / "cbsc"):
        for found in segmenter.segment(~scene.ink):
            true_name = canonical(scene.names.get(np.bincount(scene.truth[found.mask]).argmax(), ""))
            if true_name in known:
                outcomes.append((found.score, found.category == true_name))
    scores, right = np.transpose(outcomes)
    print("| Score | Share of objects | Right |\n|---|--:|--:|")
    for low, high in pairwise((0, 0.25, 0.5, 0.75, 0.9, 1)):
        chosen = (scores > low) & (scores <= high)
        print(f"| {low} to {high} | {chosen.mean():.0%} | {right[chosen].mean():.0%} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
