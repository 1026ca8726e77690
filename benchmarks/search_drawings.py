"""Accuracy of search among drawings: python -m benchmarks.search_drawings [--scenes 200] [--real FOLDER]

Each query is made from one drawing of the collection, which it should find. The baseline compares blurred ink.
With --real, the collection is the drawings in FOLDER, and not composed scenes. With --earlier MODEL.onnx, it is
also indexed by that earlier segmenter, and searched through the shipped bridge.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from sketchyscene.core.geometry import Mask
from sketchyscene.core.scene import Scene
from sketchyscene.core.segmentation import Segmentation
from sketchyscene.core.sketch import Sketch
from sketchyscene.evaluation.retrieval import RetrievalScores
from sketchyscene.formats.read import read_sketch
from sketchyscene.inference.segmenter import segment
from sketchyscene.rendering.render import render
from sketchyscene.retrieval.choose import fitted_to
from sketchyscene.retrieval.drawings import DrawingEncoder
from sketchyscene.retrieval.encoder import Encoder, Vectors, unit
from sketchyscene.synthesis.compose import Composer
from sketchyscene.synthesis.vary import vary

KEPT_OBJECTS = 3
PLACE_ERROR, SIZE_ERROR = 0.05, 0.2


def blurred_ink(ink: Mask) -> Vectors:
    cells = cv2.GaussianBlur(cv2.resize(ink.astype(np.float32), (32, 32), interpolation=cv2.INTER_AREA), (0, 0), 1)
    return unit(cells.ravel() - cells.mean())


def largest_objects(truth: Segmentation) -> Mask:
    return np.isin(truth.instances, [found.id for found in sorted(truth, key=lambda o: -o.area)[:KEPT_OBJECTS]])


def with_margins(ink: Mask, random: np.random.Generator) -> Mask:
    return np.pad(ink, random.integers(0, max(ink.shape) // 2, (2, 2)))


def from_memory(scene: Scene, random: np.random.Generator) -> Scene:
    """Other components, each a little out of place and of another size."""
    items = []
    for item in vary(scene, candidates=1, keep=1, split="val")[0].scene:
        size, (x, y) = np.exp(random.normal(0, SIZE_ERROR)), random.normal(0, PLACE_ERROR * scene.width, 2)
        items.append(replace(item, transform=item.transform.scaled(size, size, about=item.box.centre).moved(x, y)))
    return scene.with_items(items)


def composed(count: int, seed: int) -> tuple[list[Mask], dict[str, list[Mask]]]:
    composer, random = Composer("paper", seed=seed), np.random.default_rng(0)
    scenes = [composer.compose(number, "test") for number in range(count)]
    others = [render(from_memory(scene, random)) for scene in scenes]
    return [render(scene).sketch.ink for scene in scenes], {
        "every object drawn anew": [other.sketch.ink for other in others],
        "the same, with other margins": [with_margins(other.sketch.ink, random) for other in others],
        f"the {KEPT_OBJECTS} largest drawn anew": [largest_objects(other) for other in others],
    }


def real(folder: Path, count: int) -> tuple[list[Mask], dict[str, list[Mask]]]:
    files, random = sorted(folder.iterdir())[:count], np.random.default_rng(0)
    inks = [read_sketch(file).ink for file in files]
    parts = [with_margins(largest_objects(segment(Sketch(ink))), random) for ink in inks]
    return inks, {f"the {KEPT_OBJECTS} largest, with other margins": parts}


def describing(encoder: Encoder) -> Callable[[Mask], Vectors]:
    return lambda ink: encoder.query(Sketch(ink), "")


def figures(describe: Callable[[Mask], Vectors], queries: list[Mask], collection: Vectors) -> str:
    scores = np.stack([describe(ink) for ink in queries]) @ collection.T
    ranks = (scores >= scores.diagonal()[:, None]).sum(axis=1).tolist()
    found = RetrievalScores.of_ranks({str(place): rank for place, rank in enumerate(ranks)}, len(ranks))
    return f"{found.acc1:5.1f} / {found.acc10:5.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=200)
    parser.add_argument("--seed", type=int, default=2, help="the weights were chosen with 1")
    parser.add_argument("--real", type=Path)
    parser.add_argument("--earlier", type=Path)
    arguments = parser.parse_args()
    inks, trials = (
        real(arguments.real, arguments.scenes) if arguments.real else composed(arguments.scenes, arguments.seed)
    )
    current = DrawingEncoder()
    methods = {"blurred ink": (blurred_ink, blurred_ink), "search": (describing(current), describing(current))}
    if arguments.earlier:
        earlier = DrawingEncoder(arguments.earlier)
        methods["earlier"] = describing(earlier), describing(earlier)
        methods["bridged"] = describing(earlier), describing(fitted_to(earlier.record, current))
    for method, (describe_picture, describe) in methods.items():
        collection = np.stack([describe_picture(ink) for ink in inks])
        for trial, queries in trials.items():
            print(f"{method:12} {trial:36} {figures(describe, queries, collection)}")


if __name__ == "__main__":
    main()
