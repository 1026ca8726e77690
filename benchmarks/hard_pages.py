"""Scores on awkward pages beside those on the same scenes when clean: python -m benchmarks.hard_pages BENCHMARKS"""

import sys
from pathlib import Path

import cv2
import numpy as np
from scipy import ndimage

from benchmarks.scenes import Labelled, read_scenes, score
from sketchyscene import Segmenter


def with_ink(scene: Labelled, ink: np.ndarray) -> Labelled:
    """New ink, each pixel of which belongs to the nearest object."""
    nearest = ndimage.distance_transform_edt(scene.truth == 0, return_distances=False, return_indices=True)
    return Labelled(ink, scene.truth[tuple(nearest)] * ink, scene.names)


def padded(scene: Labelled, margin: int) -> Labelled:
    return Labelled(np.pad(scene.ink, margin), np.pad(scene.truth, margin), scene.names)


def marker(scene: Labelled, random: np.random.Generator) -> Labelled:
    """The benchmark's lines are 3 pixels wide, and these 12."""
    tip = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (10, 10))
    return with_ink(scene, cv2.dilate(scene.ink.view(np.uint8), tip) > 0)


def framed(scene: Labelled, random: np.random.Generator) -> Labelled:
    scene = padded(scene, int(random.choice([0, 20, 40])))
    inset, (height, width) = int(random.integers(0, 16)), scene.ink.shape
    corner = width - 1 - inset, height - 1 - inset
    frame = cv2.rectangle(np.zeros((height, width), np.uint8), (inset, inset), corner, 1, int(random.integers(1, 9)))
    return scene._replace(ink=scene.ink | (frame > 0))


def far_specks(scene: Labelled, random: np.random.Generator) -> Labelled:
    scene = padded(scene, 400)
    size = random.integers(2, 8)
    for rows in (slice(10, 10 + size), slice(-10 - size, -10)):
        scene.ink[rows, 10 : 10 + size] = scene.ink[rows, -10 - size : -10] = True
    return scene


def dusty(scene: Labelled, random: np.random.Generator) -> Labelled:
    specks = np.zeros(scene.ink.shape, np.uint8)
    for x, y in random.integers(0, specks.shape[::-1], (400, 2)).tolist():
        cv2.circle(specks, (x, y), int(random.integers(0, 3)), 1, cv2.FILLED)
    return scene._replace(ink=scene.ink | (specks > 0))


def on_its_side(scene: Labelled, random: np.random.Generator) -> Labelled:
    quarters = random.choice([1, 3])
    return Labelled(np.rot90(scene.ink, quarters), np.rot90(scene.truth, quarters), scene.names)


def upside_down(scene: Labelled, random: np.random.Generator) -> Labelled:
    return Labelled(np.rot90(scene.ink, 2), np.rot90(scene.truth, 2), scene.names)


def partly_solid(scene: Labelled, random: np.random.Generator) -> Labelled:
    """A third of the closed regions are filled with black, as in clip art."""
    regions, count = ndimage.label(~scene.ink)
    chosen = random.random(count + 1) < 1 / 3
    chosen[np.concatenate([regions[0], regions[-1], regions[:, 0], regions[:, -1]])] = False
    return with_ink(scene, scene.ink | chosen[regions])


def tiled(scenes: list[Labelled], rows: int, columns: int) -> Labelled:
    height, width = np.max([scene.ink.shape for scene in scenes], axis=0)
    page = Labelled(*(np.zeros((rows * height, columns * width), kind) for kind in (np.bool_, np.uint16)), {})
    for place, scene in enumerate(scenes):
        top, left = place // columns * height, place % columns * width
        window = np.s_[top : top + scene.ink.shape[0], left : left + scene.ink.shape[1]]
        first = max(page.names, default=0)
        page.ink[window], page.truth[window] = scene.ink, (scene.truth + first) * (scene.truth > 0)
        page.names.update({first + number: name for number, name in scene.names.items()})
    return page


def comparisons(benchmarks: Path):
    """Yield a title, the clean scenes, and the awkward pages made from them."""
    freehand, composed = read_scenes(benchmarks / "cbsc"), read_scenes(benchmarks / "sketchyscene")
    for spoil in (marker, framed, far_specks, dusty, on_its_side, upside_down, partly_solid):
        random = np.random.default_rng(0)
        yield f"cbsc, {spoil.__name__.replace('_', ' ')}", freehand, [spoil(scene, random) for scene in freehand]
    for name, scenes, pages in (("sketchyscene", composed, 3), ("cbsc", freehand, 6)):
        for rows, columns in ((3, 3), (1, 5)):
            random = np.random.default_rng(0)
            picks = [np.resize(random.permutation(len(scenes)), rows * columns) for _ in range(pages)]
            groups = [[scenes[index] for index in pick] for pick in picks]
            clean = [scene for group in groups for scene in group]
            yield f"{name}, {rows} by {columns} on a page", clean, [tiled(group, rows, columns) for group in groups]


def main(benchmarks: Path) -> None:
    segmenter, last_clean = Segmenter(), None
    print("| Page | grouping_pq | when clean | found_named | when clean |\n|---|--:|--:|--:|--:|")
    for title, clean, awkward in comparisons(benchmarks):
        if clean is not last_clean:
            before, last_clean = score(benchmarks, segmenter, clean), clean
        after = score(benchmarks, segmenter, awkward)
        figures = [scores[key] for key in ("grouping_pq", "found_named") for scores in (after, before)]
        print(f"| {title} | {' | '.join(map(str, figures))} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
