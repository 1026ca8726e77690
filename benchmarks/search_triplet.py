"""That the triplet network learns: python -m benchmarks.search_triplet [--pairs 640] [--size 139] [--epochs 4]

A sketch is a composed scene. Its picture is a colouring of the same layout with other components, so the two share
no line. Test pairs use only the components of the test split.
"""

import argparse
import json
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from sketchyscene.apps.colorize import colorize
from sketchyscene.core.scene import Split
from sketchyscene.evaluation.retrieval import evaluate_pairs
from sketchyscene.formats.pictures import write_picture
from sketchyscene.rendering.render import render
from sketchyscene.retrieval.index import index
from sketchyscene.retrieval.search import Index
from sketchyscene.retrieval.triplet import TripletNetwork
from sketchyscene.synthesis.compose import Composer
from sketchyscene.synthesis.recipe import Recipe
from sketchyscene.synthesis.vary import vary
from sketchyscene.training.triplet.train import train_triplet

TEST_PAIRS = 252
"""As many as in the paper's test set."""


def write_pairs(folder: Path, count: int, split: Split) -> None:
    composer = Composer(Recipe(size=384), seed=int(split == "test"))
    categories = {}
    for number in range(count):
        scene = composer.compose(number, split)
        other = vary(scene, seed=number, candidates=1, keep=1, split=split)[0].scene
        write_picture(folder / "sketches" / f"{number}.png", ~render(scene).sketch.ink)
        write_picture(folder / "photos" / f"{number}.jpg", colorize(other, seed=number))
        categories[str(number)] = sorted({item.category for item in scene})
    (folder / "labels.json").write_text(json.dumps({"version": 1, "sketches": categories, "photos": categories}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=640)
    parser.add_argument("--size", type=int, default=139)
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--backbone", default="inception_v3.tv_in1k")
    parser.add_argument("--keep", type=Path, help="keep the pairs and models in this folder")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        for split, count in (("train", arguments.pairs), ("test", TEST_PAIRS)):
            if not (folder / split / "labels.json").exists():
                write_pairs(folder / split, count, split)
        trained, untrained = folder / "trained.safetensors", folder / "untrained.safetensors"
        start = time.process_time()
        settings = {"backbone": arguments.backbone, "size": arguments.size, "epochs": arguments.epochs}
        train_triplet(folder / "train", trained, report=print, **settings)
        print(f"{time.process_time() - start:.0f} CPU seconds")
        torch.manual_seed(0)
        TripletNetwork(TripletNetwork.load(trained).design, pretrained=True).save(untrained)
        for model in (untrained, trained):
            opened = Index(index(folder / "test" / "photos", folder / "index", encoder=model))
            scores = evaluate_pairs(folder / "test", opened)
            print(f"{model.stem}: acc@1 {scores.acc1:.1f}, acc@10 {scores.acc10:.1f} on {scores.pictures} test pairs")


if __name__ == "__main__":
    main()
