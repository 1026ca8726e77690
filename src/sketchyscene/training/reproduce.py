"""Tables 1, 2 and 3 of the paper: every run that they need, and our figures beside the authors'."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.errors import InputError
from sketchyscene.datasets.read import open_dataset
from sketchyscene.datasets.sample import Dataset
from sketchyscene.evaluation.evaluate import evaluate
from sketchyscene.evaluation.metrics import matrix_figures
from sketchyscene.formats.atomic import write_bytes
from sketchyscene.formats.records import Record, parse_record
from sketchyscene.inference.dense import pixel_logits
from sketchyscene.inference.model import Model
from sketchyscene.training.dense.coco import open_photos
from sketchyscene.training.dense.networks import NETWORKS
from sketchyscene.training.settings import BACKBONES, PRESETS, Coco, CocoForm, Settings
from sketchyscene.training.train import MODEL, train

RESULTS, TABLES_FILE = "results.json", "tables.md"
VERSION = 1
FIGURES = {"ovacc": "OVAcc", "meanacc": "MeanAcc", "miou": "MIoU", "fwiou": "FWIoU"}
SPLITS = ("val", "test")


class Row(NamedTuple):
    """`published` has val then test for each of FIGURES."""

    title: str
    run: str
    published: tuple[float, ...]
    scores_paper: bool = False

    @property
    def key(self) -> str:
        return self.run + ", paper scored" * self.scores_paper


_FINAL = (92.94, 88.38, 84.95, 75.92, 73.49, 63.10, 87.10, 79.76)
_WITH_BACKGROUND = "deeplab-v2-background"
_VARIANTS: dict[str, CocoForm] = {"variant-1": "photos", "variant-2": "edges", "variant-3": "edge-masks"}
TITLES = {1: "DeepLab-v2 and other baselines", 2: "Including or excluding background", 3: "Pre-training"}
TABLES = {
    1: (
        Row("FCN-8s", "fcn-8s", (83.38, 73.78, 62.82, 57.80, 45.26, 39.16, 73.63, 60.16)),
        Row("SegNet", "segnet", (84.61, 78.61, 58.29, 54.05, 42.56, 38.32, 76.28, 67.91)),
        Row("DeepLab-v3", "deeplab-v3", (92.71, 88.07, 82.83, 76.40, 73.03, 63.69, 86.71, 79.19)),
        Row("DeepLab-v2 (final)", "deeplab-v2", _FINAL),
    ),
    2: (
        Row("With BG (train, test)", _WITH_BACKGROUND, (95.38, 94.22, 42.48, 34.56, 38.34, 30.05, 91.29, 89.34), True),
        Row("With BG (train)", _WITH_BACKGROUND, (90.21, 86.41, 73.54, 66.49, 61.50, 52.58, 82.67, 77.09)),
        Row("Without BG (final)", "deeplab-v2", _FINAL),
    ),
    3: (
        Row("1: COCO photos", "variant-1", (93.07, 88.67, 82.23, 74.97, 71.41, 62.12, 87.42, 80.19)),
        Row("2: edges, region masks", "variant-2", (91.22, 87.08, 76.91, 71.70, 65.41, 57.81, 84.36, 78.01)),
        Row("3: edges, edge masks", "variant-3", (91.47, 86.44, 79.17, 72.24, 67.91, 58.54, 84.80, 77.18)),
        Row("ImageNet only (final)", "deeplab-v2", _FINAL),
    ),
}
_PUBLISHED_SCENES = {"val": 535, "test": 1_113}


@dataclass(frozen=True)
class Scale:
    """How large the experiments are. The defaults are the paper's, which gives no length for pre-training.

    Attributes:
        resnet: The backbone of both DeepLabs.
        vgg: The backbone of FCN-8s and SegNet, in place of their two VGG-16s.
    """

    steps: int = PRESETS["paper"]["steps"]
    pretraining_steps: int | None = None
    batch: int = PRESETS["paper"]["batch"]
    size: int = PRESETS["paper"]["size"]
    resnet: str = BACKBONES["deeplab-v2"]
    vgg: str | None = None
    imagenet: bool = True
    seed: int = 0


class Results(Record):
    """The content of results.json.

    Attributes:
        figures: By a row's key, then by split, then by figure.
        scored: By a row's key, which model and files its figures are of.
    """

    version: int = VERSION
    scale: Scale
    scenes: dict[str, int]
    figures: dict[str, dict[str, dict[str, float | None]]]
    scored: dict[str, str]

    def markdown(self, tables: Iterable[int] = TABLES) -> str:
        lines = ["In percent: ours, with the paper's in brackets."]
        usual = asdict(Scale(seed=self.scale.seed))
        changes = [f"{name} {value}" for name, value in asdict(self.scale).items() if value != usual[name]]
        if self.scenes != _PUBLISHED_SCENES:
            changes.append(f"{self.scenes['val']:,} val and {self.scenes['test']:,} test scenes")
        if changes:
            lines.append(f"Not comparable with the paper's, as this differs from its setting: {', '.join(changes)}.")
        for number in tables:
            cells = [["Model", "Split", *FIGURES.values()]]
            cells += [self._cells(row, split) for row in TABLES[number] for split in SPLITS]
            widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
            cells.insert(1, ["-" * width for width in widths])
            lines += ["", f"Table {number}. {TITLES[number]}", ""]
            lines += [f"| {' | '.join(map(str.ljust, line, widths))} |" for line in cells]
        return "\n".join(lines) + "\n"

    def _cells(self, row: Row, split: str) -> list[str]:
        ours = self.figures.get(row.key, {}).get(split)
        published = zip(FIGURES, row.published[SPLITS.index(split) :: 2], strict=True)
        shown = (f"{format(ours[name], '5.2f') if ours else 'not run'} ({value:.2f})" for name, value in published)
        return [row.title * (split == SPLITS[0]), split, *shown]


def reproduce(
    dataset: str | PathLike[str],
    out: str | PathLike[str],
    *,
    tables: Iterable[int] = TABLES,
    coco: tuple[str | PathLike[str], str | PathLike[str]] | None = None,
    scale: Scale | None = None,
    workers: int | None = None,
    report: Callable[[str], object] = lambda line: None,
) -> Results:
    """Train and score every row of the tables, with each run in a folder of `out`. Repeating the call resumes it.

    Args:
        coco: A COCO instances file and its folder of photographs. Without them, Table 3's variants are not run.
    """
    out, scale, tables = Path(out), scale or Scale(), list(tables)
    if unknown := set(tables) - TABLES.keys():
        raise InputError(f"the paper has no table {min(unknown)}; choose 1, 2 or 3")
    if int(os.environ.get("WORLD_SIZE", 1)) > 1:
        raise InputError("the paper's recipe is for one process; run it without a launcher")
    experiments = _Experiments(Path(dataset), out, scale, coco and (Path(coco[0]), Path(coco[1])), workers, report)
    rows = {row.key: row for number in tables for row in TABLES[number]}
    if not coco and 3 in tables:
        report("No COCO photographs were given, so the pre-training variants are not run")
        rows = {key: row for key, row in rows.items() if row.run not in _VARIANTS}

    # Whatever can be refused is refused now, and not after days of other runs.
    for row in rows.values():
        settings = Settings.of("paper", **experiments.options(row.run))
        with torch.device("meta"):
            NETWORKS[settings.architecture](1, str(settings.backbone), False)
    splits = {split: open_dataset(dataset, split, size=scale.size) for split in SPLITS}
    if experiments.coco and 3 in tables:
        open_photos(Coco(*experiments.coco, "photos"), scale.seed)
    results = _earlier_results(out, scale, {split: len(scenes) for split, scenes in splits.items()})

    def save() -> None:
        write_bytes(out / RESULTS, results.model_dump_json(indent=1).encode())
        write_bytes(out / TABLES_FILE, results.markdown().encode())

    save()
    for key, row in rows.items():
        model = Model(experiments.trained(row.run))
        scored = json.dumps([model.fingerprint, splits["test"].origin])
        if results.scored.get(key) != scored:
            report(f"Scoring {key}")
            results.figures[key] = {split: _score(model, scenes, row) for split, scenes in splits.items()}
            results.scored[key] = scored
            save()
    return results


def _earlier_results(out: Path, scale: Scale, scenes: dict[str, int]) -> Results:
    if not (out / RESULTS).is_file():
        if out.exists() and (out.is_file() or any(out.glob("[!.]*"))):
            raise InputError(f"{out}: is neither empty nor a reproduction to resume; name a new folder")
        return Results(scale=scale, scenes=scenes, figures={}, scored={})
    results = parse_record(Results, (out / RESULTS).read_bytes(), str(out / RESULTS), version=VERSION)
    begun = any(folder.is_dir() and any(folder.glob("[!.]*")) for folder in out.iterdir())
    for name, before in asdict(results.scale).items():
        if begun and before != getattr(scale, name):
            raise InputError(f"{out}: was begun with {name} {before}; repeat its settings, or name a new folder")
    return results.model_copy(update={"scale": scale, "scenes": scenes})


@dataclass(frozen=True)
class _Experiments:
    dataset: Path
    out: Path
    scale: Scale
    coco: tuple[Path, Path] | None
    workers: int | None
    report: Callable[[str], object]

    def options(self, run: str) -> dict[str, Any]:
        architecture = run if run in BACKBONES else "deeplab-v2"
        return {
            "architecture": architecture,
            "backbone": self.scale.resnet if architecture.startswith("deeplab") else self.scale.vgg,
            "start": "imagenet" if self.scale.imagenet else "random",
            "background": run == _WITH_BACKGROUND,
            **{name: getattr(self.scale, name) for name in ("steps", "batch", "size", "seed")},
        }

    def trained(self, run: str) -> Path:
        options = self.options(run)
        if self.coco and run in _VARIANTS:
            steps = self.scale.pretraining_steps or self.scale.steps
            photos = Coco(*self.coco, _VARIANTS[run])
            options["start"] = self._train(f"{run}-pretraining", options | {"coco": photos, "steps": steps})
        return self._train(run, options | {"dataset": self.dataset}) / MODEL

    def _train(self, name: str, options: dict[str, Any]) -> Path:
        self.report(f"== {name}")
        return train(self.out / name, preset="paper", workers=self.workers, report=self.report, **options).folder


def _score(model: Model, scenes: Dataset, row: Row) -> dict[str, float | None]:
    if not row.scores_paper:
        figures = evaluate(scenes, model=model.path).figures
        return {name: figures[name] for name in FIGURES}
    classes = 1 + len(PAPER_CATEGORIES)
    confusion = np.zeros(classes**2, np.int64)
    for scene in scenes:
        said = pixel_logits(model, scene.truth.sketch.ink, with_paper=True).argmax(axis=1)
        confusion += np.bincount(scene.classes.ravel().astype(np.intp) * classes + said, minlength=classes**2)
    return dict(matrix_figures(confusion.reshape(classes, classes)))
