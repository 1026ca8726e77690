"""The area that `colorize` paints, beside the authors' own: python -m benchmarks.apps BENCHMARKS"""

import statistics
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from sketchyscene.apps.colorize import colorize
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


if __name__ == "__main__":
    authors = Path(sys.argv[1]) / "sketchyscene"
    ious = filled_iou(authors)
    print(f"filled area: mean IoU {statistics.mean(ious.values()):.3f}, lowest {min(ious.values()):.3f}")
