"""Time and memory of `segment`, beside DeepLab-v2 in the same run: python -m benchmarks.speed BENCHMARKS

Our time runs from the file to the result in memory. Needs the `train` extra once, to build DeepLab-v2, and Linux.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.deeplab import forward_pass
from benchmarks.hard_pages import tiled
from benchmarks.scenes import read_scenes
from benchmarks.timing import Cost, command_cost, seconds
from sketchyscene import Segmenter
from sketchyscene.jobs.workers import usable_cores
from tests.photographs import photograph


def segment_command(source: Path, scratch: Path) -> Cost:
    return command_cost("segment", source, "-o", scratch / "out", "--force")


def made_inputs(benchmarks: Path, folder: Path) -> dict[str, list[Path]]:
    scenes = read_scenes(benchmarks / "sketchyscene")
    photos = [folder / f"photo{seed}.jpg" for seed in range(len(scenes))]
    for seed, (path, scene) in enumerate(zip(photos, scenes, strict=True)):
        path.write_bytes(photograph(scene.ink, seed)[0])
    Image.fromarray(~tiled((scenes * 2)[:9], 3, 3).ink).save(folder / "nine.png")
    Image.fromarray(np.rot90(~scenes[0].ink)).save(folder / "side.png")
    Image.fromarray(~scenes[0].ink).resize((10_000, 10_000)).save(folder / "huge.png")
    return {
        "12-megapixel photo": photos,
        "A scene on its side": [folder / "side.png"],
        "Nine scenes on a page": [folder / "nine.png"],
        "100-megapixel scan": [folder / "huge.png"],
    }


def main(benchmarks: Path, scratch: Path) -> None:
    threads = usable_cores()
    inputs = {name: sorted((benchmarks / name / "images").iterdir()) for name in ("sketchyscene", "friss", "cbsc")}
    inputs |= made_inputs(benchmarks, scratch)
    deeplab, segmenter = forward_pass(threads), Segmenter(threads=threads)
    deeplab()
    segmenter.segment(inputs["sketchyscene"][0])
    # Its passes lie between ours, so that a machine whose speed drifts treats both alike.
    passes, timings = [seconds(deeplab, 1)], {}
    for name, paths in inputs.items():
        repeats = 3 if len(paths) < 10 else 1
        timings[name] = [seconds(lambda path=path: segmenter.segment(path), repeats) for path in paths]
        passes.append(seconds(deeplab, 1))
    yardstick = statistics.median(passes)

    print(f"DeepLab-v2 on {threads} threads: {yardstick * 1000:.0f} ms\n")
    print("| Input | Median ms | Mean ms | Times DeepLab-v2's speed | Times a scene's time |\n|---|--:|--:|--:|--:|")
    scene_time = None
    for name, times in timings.items():
        median = statistics.median(times)
        scene_time = scene_time or median
        figures = f"{median * 1000:.0f} | {np.mean(times) * 1000:.0f} | {yardstick / median:.1f}"
        print(f"| {name} | {figures} | {median / scene_time:.1f} |")

    cold = statistics.median(segment_command(inputs["sketchyscene"][0], scratch).seconds for _ in range(5))
    print(f"\nThe command on one file: {cold * 1000:.0f} ms, {cold / yardstick:.2f} of a DeepLab-v2 pass")
    for name in ("sketchyscene", "12-megapixel photo", "100-megapixel scan"):
        print(f"Peak memory, {name}: {segment_command(inputs[name][0], scratch).megabytes:.0f} MB")


def batches(benchmarks: Path, scratch: Path) -> None:
    """The same 100 scenes, once and ten times over."""
    scenes = sorted((benchmarks / "friss" / "images").iterdir())[:100]
    for copies in (1, 10):
        folder = scratch / str(copies)
        folder.mkdir()
        for number, path in enumerate(scenes * copies):
            (folder / f"{number}.png").symlink_to(path.resolve())
        cost = segment_command(folder, scratch)
        print(f"{100 * copies} files: {cost.seconds:.1f} s, largest process {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        (batches if "--batches" in sys.argv else main)(Path(sys.argv[1]), Path(directory))
