"""Fit the bridge that keeps an earlier release's indexes of drawings usable with the shipped segmenter.

python -m sketchyscene.training.search_bridge EARLIER.onnx [--library PACK]
"""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from sketchyscene.components.library import open_library
from sketchyscene.core.segmentation import Segmentation, SketchObject
from sketchyscene.core.sketch import Sketch
from sketchyscene.inference.segmenter import shared_segmenter
from sketchyscene.rendering.render import render
from sketchyscene.retrieval.bridge import Bridge
from sketchyscene.retrieval.drawings import DrawingEncoder, features_of, folded
from sketchyscene.retrieval.encoder import unit
from sketchyscene.retrieval.views import named_objects
from sketchyscene.synthesis.compose import Composer

SCENES, TEST_SCENES = 400, 40
_SAME_OBJECT = 0.8
"""The IoU from which two segmenters have found the same object."""
_RIDGE = 0.01


def fit_bridge(earlier: Path, sketches: Iterable[Sketch], current: Path | None = None) -> Bridge:
    """By ridge regression, on the objects that both segmenters find."""
    features, looks = _examples(earlier, sketches, current)
    weights = np.linalg.solve(features.T @ features + _RIDGE * np.eye(features.shape[1]), features.T @ looks)
    fingerprints = (DrawingEncoder(model).record.fingerprint for model in (current, earlier))
    return Bridge(next(fingerprints), next(fingerprints), shared_segmenter(earlier).categories, weights)


def _examples(earlier: Path, sketches: Iterable[Sketch], current: Path | None) -> tuple[np.ndarray, np.ndarray]:
    """The current segmenter's features and the earlier one's looks, for the same objects."""
    segmenters = shared_segmenter(current), shared_segmenter(earlier)
    pairs = [pair for sketch in sketches for pair in _same_objects(*(one.segment(sketch) for one in segmenters))]
    now, before = (features_of(list(objects)) for objects in zip(*pairs, strict=True))
    return now.astype(np.float64), folded(before)


def _same_objects(one: Segmentation, other: Segmentation) -> Iterator[tuple[SketchObject, SketchObject]]:
    others = {found.id: found for found in named_objects(other)}
    for found in named_objects(one):
        shared = np.bincount(other.instances[found.mask])
        match = others.get(int(shared.argmax()))
        if match and shared.max() / (found.area + match.area - shared.max()) >= _SAME_OBJECT:
            yield found, match


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", type=Path, help="the model file of the earlier release")
    parser.add_argument("--library", type=Path, action="append", default=[], help="more components to compose with")
    arguments = parser.parse_args()
    composer = Composer("training", library=open_library(*arguments.library))
    sketches = [Sketch(render(composer.compose(number)).sketch.ink) for number in range(SCENES + TEST_SCENES)]
    bridge = fit_bridge(arguments.earlier, sketches[:SCENES])
    features, looks = _examples(arguments.earlier, sketches[SCENES:], None)
    cosine = (unit(features @ bridge.looks) * unit(looks)).sum(axis=1).mean()
    print(f"mean cosine with the earlier looks, on {len(looks):,} other objects: {cosine:.3f}; wrote {bridge.save()}")


if __name__ == "__main__":
    main()
