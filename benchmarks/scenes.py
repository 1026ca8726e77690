"""Labelled scenes from a benchmark folder, and their scores by the benchmark's own script."""

import json
import runpy
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from sketchyscene import Segmenter


class Labelled(NamedTuple):
    ink: np.ndarray
    truth: np.ndarray
    """Object ids. Ink where this is 0 is not scored."""
    names: dict[int, str]


def read_scenes(folder: Path) -> list[Labelled]:
    scenes = []
    for path in sorted((folder / "images").iterdir()):
        objects = json.loads((folder / "truth" / f"{path.stem}.json").read_text())["objects"]
        truth = np.asarray(Image.open(folder / "truth" / f"{path.stem}.instances.png")).astype(np.uint16)
        ink = np.asarray(Image.open(path).convert("L")) < 128
        scenes.append(Labelled(ink, truth, {found["id"]: found["category"] for found in objects}))
    return scenes


def score(benchmarks: Path, segmenter: Segmenter, scenes: Iterable[Labelled]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for folder in ("images", "truth", "said"):
            (root / folder).mkdir()
        for number, scene in enumerate(scenes):
            (root / "images" / f"{number}.png").touch()
            result = segmenter.segment(~scene.ink)
            _write(root / "truth" / str(number), scene.truth, scene.names)
            _write(root / "said" / str(number), result.instances, {found.id: found.category for found in result})
        return runpy.run_path(str(benchmarks / "score.py"))["score"](root, root / "said")


def _write(stem: Path, instances: np.ndarray, names: dict[int, str]) -> None:
    Image.fromarray(instances).save(stem.with_suffix(".instances.png"), compress_level=1)
    objects = [{"id": number, "category": name} for number, name in names.items()]
    stem.with_suffix(".json").write_text(json.dumps({"objects": objects}))
