"""How well `teach` restores categories whose rows were removed: python -m benchmarks.teach OBJECTS.npz

Each category is taught from five training drawings, and tested on other drawings inside composed scenes.
"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from sketchyscene import Affine, Composer, Item, Scene, Segmentation, Segmenter, open_library, render, teach
from sketchyscene.inference.dots import Dots
from sketchyscene.inference.framing import framed
from sketchyscene.inference.model import SHIPPED_MODEL, Model
from sketchyscene.inference.rewrite import rewrite

CATEGORIES, EXAMPLES, SCENES = 20, 5, 10
STYLES = {"doodle": 1}


def without(name: str, out: Path) -> Path:
    model = Model(SHIPPED_MODEL)
    said = model(framed(Dots(np.arange(9), np.arange(9))).tokens)
    kept = np.array(model.info.categories) != name
    info = replace(model.info, categories=tuple(other for other in model.info.categories if other != name))
    rewrite(SHIPPED_MODEL, out, info, np.c_[said.category_weight, said.category_bias][kept])
    return out


def fitted(drawing, category: str, number: int, size: float, centre: tuple[float, float]) -> Item:
    place = Affine().moved(-drawing.width / 2, -drawing.height / 2).scaled(size / max(drawing.width, drawing.height))
    return Item(id=number, category=category, drawing=drawing, transform=place.moved(*centre), line_width=2)


def named_rightly(segmenter: Segmenter, truth: Segmentation) -> np.ndarray:
    """For each true object, whether the object that has most of its ink has its name."""
    result = segmenter.segment(truth.sketch)
    names = {found.id: found.category for found in result}
    return np.array([names[np.bincount(result.instances[true.mask]).argmax()] == true.category for true in truth])


def trials(pack: Path, seed: int):
    """Yield a category, its examples, and test scenes whose last object is of that category."""
    library, random = open_library(pack), Random(seed)
    composer = Composer("training", seed=seed, library=library)
    plentiful = [name for name in sorted(library.added_categories) if library.counts(name)["test"] >= 2 * SCENES]
    for number, name in enumerate(random.sample([name for name in plentiful if name != "others"], CATEGORIES)):
        drawings = [library.pick(name, random, split="train", styles=STYLES).drawing for _ in range(EXAMPLES)]
        examples = [
            render(Scene(300, 300, (fitted(drawing, name, 1, 270, (150, 150)),))).sketch for drawing in drawings
        ]
        tests = []
        for index in range(number * SCENES, (number + 1) * SCENES):
            # It takes the place of one of the scene's larger objects, and lies in front.
            scene = composer.compose(index, "test")
            old = min(scene, key=lambda item: abs(max(item.box.width, item.box.height) - 150))
            drawing = library.pick(name, random, split="test", styles=STYLES).drawing
            new = fitted(drawing, name, scene.next_id, 150, tuple(np.clip(old.box.centre, 80, scene.width - 80)))
            others = [item for item in scene if item is not old and item.category != name]
            tests.append(render(Scene(scene.width, scene.height, (*others, new))))
        yield name, examples, tests


def main(pack: Path, scratch: Path, seed: int = 0) -> None:
    shipped, rows = Segmenter(), []
    for name, examples, tests in trials(pack, seed):
        base = without(name, scratch / "base.onnx")
        start = time.perf_counter()
        taught = Segmenter(teach(name, examples, scratch / "taught.onnx", model=base))
        seconds = time.perf_counter() - start
        after, before = ([named_rightly(model, truth) for truth in tests] for model in (taught, shipped))
        rows.append([np.mean([right[-1] for right in outcome]) * 100 for outcome in (after, before)])
        rows[-1] += [np.concatenate([right[:-1] for right in outcome]).mean() * 100 for outcome in (after, before)]
        rows[-1].append(seconds)
        print(name, *np.round(rows[-1], 1), file=sys.stderr)
    titles = "Taught row", "Original row", "Other objects, taught", "Other objects, original", "Seconds to teach"
    for title, figure in zip(titles, np.mean(rows, axis=0), strict=True):
        print(f"| {title} | {figure:.1f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        main(Path(sys.argv[1]), Path(directory), *map(int, sys.argv[2:]))
