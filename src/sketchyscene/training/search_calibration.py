"""Make `retrieval/calibration.npz`: python -m sketchyscene.training.search_calibration OUT.npz [--library PACK]"""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from sketchyscene.components.library import open_library
from sketchyscene.core.categories import OTHERS
from sketchyscene.core.geometry import Mask
from sketchyscene.inference.segmenter import shared_segmenter
from sketchyscene.rendering.render import render
from sketchyscene.retrieval.calibration import Baseline, Calibration
from sketchyscene.retrieval.encoder import unit
from sketchyscene.retrieval.pretrained import SIDE, Networks, Seen
from sketchyscene.retrieval.views import square_sketch
from sketchyscene.synthesis.compose import Composer

SCENES = 512
KEPT = 160, 96
"""Directions kept of SigLIP's and DINOv2's cells. They set the size of an index."""
_DAMPING, _FLOOR = 0.25, 0.3
"""Each direction is divided by its variance to this power (0.5 would whiten), with this share of the mean added."""


def calibrate(
    networks: Networks, inks: Iterable[Mask], categories: Sequence[str], kept: tuple[int, int] = KEPT
) -> Calibration:
    siglip, dino = zip(*(networks.see(square_sketch(ink, SIDE)[None]) for ink in inks), strict=True)
    names = [name for name in categories if name != OTHERS]
    vectors = networks.read([f"a photo of a {'person' if name == 'people' else name}." for name in names])
    return Calibration(
        _baseline(siglip, kept[0]),
        _baseline(dino, kept[1]),
        dict(zip(names, unit(vectors - vectors.mean(axis=0)), strict=True)),
        networks.read(["a photo."])[0],
    )


def _baseline(sketches: Sequence[Seen], kept: int) -> Baseline:
    gists, layouts = (np.concatenate(arrays) for arrays in zip(*sketches, strict=True))
    mean = layouts.mean(axis=0)
    variances, directions = np.linalg.eigh(np.cov((layouts - mean).reshape(-1, mean.shape[1]).T))
    damped = directions / (variances / variances.mean() + _FLOOR) ** _DAMPING
    projection = damped[:, -kept:].astype(np.float32)
    return Baseline(unit(gists.mean(axis=0)), projection, mean @ projection)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--library", type=Path, action="append", default=[], help="more components to compose with")
    arguments = parser.parse_args()
    composer = Composer("training", library=open_library(*arguments.library))
    inks = (render(composer.compose(index)).sketch.ink for index in range(SCENES))
    calibrate(Networks(), inks, shared_segmenter().categories).save(arguments.out)


if __name__ == "__main__":
    main()
