"""Speed and memory of `synth`: python -m benchmarks.synthesis [SCENES] [--pack OBJECTS.npz]

Runs the command for a tenth of SCENES and for all of them, on every core, and compares it with only encoding and
writing the same files. The output goes to a temporary folder, about 55 kB a scene, and is deleted.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import scipy.io
from PIL import Image

from sketchyscene.components.library import open_library
from sketchyscene.datasets.authors import LAYOUT
from sketchyscene.datasets.parts import Shard
from sketchyscene.datasets.read import open_dataset
from sketchyscene.datasets.survey import dataset_stats
from sketchyscene.jobs.workers import parallel_map, usable_cores
from sketchyscene.synthesis.synth import synth
from sketchyscene.synthesis.vary import vary

PAPER_SCENES = 29_056
SAMPLE = 300


def run_command(count: int, out: Path) -> tuple[float, float, float]:
    """Seconds, the peak megabytes of the largest process, and the processor seconds of all."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "sketchyscene", "synth", "-n", str(count), "-o", out])
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime


def writing_alone(folder: Path, seed: int) -> tuple[float, float]:
    """Seconds for one ready scene: by this package's writer, and by plain calls of Pillow and SciPy."""
    folder = folder / f"alone-{seed}"
    samples = [replace(sample, template=None, stored_classes=sample.classes) for sample in synth(SAMPLE, seed=seed)]
    start = time.perf_counter()
    LAYOUT.write_shard(folder, Shard("train", 0, range(SAMPLE)), enumerate(samples))
    middle = time.perf_counter()
    for number, sample in enumerate(samples):
        Image.fromarray(~sample["ink"]).save(folder / f"{number}.png")
        for key, mask in (("CLASS_GT", sample.classes), ("INSTANCE_GT", sample.truth.instances)):
            scipy.io.savemat(folder / f"{number}-{key}.mat", {key: mask}, do_compression=True)
    return (middle - start) / SAMPLE, (time.perf_counter() - middle) / SAMPLE


def in_one_process(pack: Path | None) -> None:
    start = time.perf_counter()
    scenes = [sample.scene for sample in synth(10)]
    print(f"the first 10 scenes of a process: {time.perf_counter() - start:.2f} s")
    start = time.perf_counter()
    for scene in scenes:
        vary(scene)
    print(f"vary, 4 of 20: {(time.perf_counter() - start) / len(scenes) * 1000:.0f} ms a template")
    training = synth(5 * SAMPLE, recipe="training", split="train", library=open_library(*[pack] if pack else []))
    start = time.perf_counter()
    objects = sum(len(sample.truth) for sample in training)
    rate = len(training) / (time.perf_counter() - start)
    print(f"training preset on one core: {rate:.0f} scenes a second, of {objects / len(training):.1f} objects each")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=int, nargs="?", default=3_000)
    parser.add_argument("--pack", type=Path, help="components for timing the training preset")
    arguments = parser.parse_args()
    count, cores = arguments.scenes, usable_cores()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # The commands come first: a child's peak memory starts from its parent's.
        small, large = (run_command(scenes, folder / str(scenes)) for scenes in (count // 10, count))
        for scenes, (seconds, megabytes, busy) in ((count // 10, small), (count, large)):
            print(
                f"{scenes:,} scenes on {cores} cores: {seconds:.1f} s ({busy:.1f} s of CPU), {megabytes:.0f} MB at most"
            )
        print(f"ten times the scenes: {large[0] / small[0]:.1f} times the time, {large[1] / small[1]:.2f} the memory")
        print(f"the paper's {PAPER_SCENES:,} at that rate: {large[0] / count * PAPER_SCENES:.0f} s")
        timings = list(parallel_map(partial(writing_alone, folder), range(cores)))
        for writer, seconds in zip(("this package", "Pillow and SciPy"), zip(*timings, strict=True), strict=True):
            alone = sum(seconds) / cores / cores * count
            print(f"against only writing the files with {writer} ({alone:.1f} s): {large[0] / alone:.2f} times")
        start = time.perf_counter()
        found = dataset_stats(open_dataset(folder / str(count // 10)))
        print(f"reading {count // 10:,} back: {time.perf_counter() - start:.1f} s")
        print(f"objects {found.objects}\nclasses {found.classes}\nhidden {found.hidden}\nblank {found.paper:.1%}")
    in_one_process(arguments.pack)


if __name__ == "__main__":
    main()
