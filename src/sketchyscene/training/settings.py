"""What a training run is asked to do, and how far it has come. Nothing here needs PyTorch."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, ValidationError

from sketchyscene.core.errors import InputError
from sketchyscene.formats.records import Record

Architecture = Literal["inknet", "fcn-8s", "segnet", "deeplab-v2", "deeplab-v3"]
CocoForm = Literal["photos", "edges", "edge-masks"]
Positive = Annotated[float, Field(gt=0)]

BACKBONES = {
    "fcn-8s": "vgg16.tv_in1k",
    "segnet": "vgg16_bn.tv_in1k",
    "deeplab-v2": "resnet101.tv_in1k",
    "deeplab-v3": "resnet101.tv_in1k",
}
PRESETS: dict[str, dict[str, Any]] = {
    "paper": {
        "architecture": "deeplab-v2",
        "start": "imagenet",
        "size": 750,
        "steps": 100_000,
        "batch": 1,
        "learning_rate": 1e-4,
        "schedule": "constant",
        "augment": False,
    }
}
NAMED_STARTS = ("shipped", "dinov2", "imagenet", "random")
_DEFAULT_MINUTES = 30
_DENSE_ONLY = ("backbone", "size", "background", "crf", "coco")


class Coco(NamedTuple):
    """Photographs to pre-train on, in place of sketches."""

    annotations: Path
    images: Path
    form: CocoForm


class Settings(Record):
    """All that decides a run. None leaves the choice to the architecture and the hardware.

    Attributes:
        dataset: Its train split is learned, and its val split scored. Without one, scenes are composed as needed.
        recipe: The composer's preset or recipe file.
        libraries: More components for the composer.
        builtin: The composer uses the built-in components too.
        vignettes: The share of composed scenes that are free-hand vignettes instead of the recipe's.
        frozen: How many of InkNet's first layers stay as they are, which makes a step quicker.
        start: One of NAMED_STARTS, an InkNet's ONNX file, or an earlier run's folder.
        backbone: A timm model.
        size: The side of the square that a per-pixel model reads.
        background: Paper counts in the loss as a class, as in the paper's ablation.
        crf: The exported model asks for the DenseCRF.
        minutes: The learning rate's schedule ends at this time or at `steps`, whichever comes first.
        batch: Scenes in one step of one process. InkNet takes fewer crowded ones, and more sparse ones.
        schedule: "decay" warms up and falls to zero, with weight decay and clipping. "constant" is plain Adam.
        reuse: Show each scene twice, varied anew, for a GPU that would otherwise wait for the workers.
        validation_scenes: How many val scenes are scored. A per-pixel model's exported file is scored on at most 16.
    """

    architecture: Architecture = "inknet"
    dataset: Path | None = None
    coco: Coco | None = None
    recipe: str | None = None
    libraries: tuple[Path, ...] = ()
    builtin: bool = True
    vignettes: Annotated[float, Field(ge=0, le=1)] = 0
    frozen: Annotated[int, Field(ge=0, le=12)] = 0
    start: str | None = None
    backbone: str | None = None
    size: Annotated[int, Field(ge=64, le=2048)] | None = None
    background: bool = False
    crf: bool | None = None
    steps: Annotated[int, Field(ge=1)] | None = None
    minutes: Positive | None = None
    batch: Annotated[int, Field(ge=1, le=4096)] | None = None
    learning_rate: Positive | None = None
    schedule: Literal["decay", "constant"] = "decay"
    augment: bool = True
    reuse: bool = False
    validation_scenes: Annotated[int, Field(ge=0, le=10_000)] | None = None
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0

    @classmethod
    def of(cls, preset: str | None = None, **given: Any) -> "Settings":
        """A preset's values under the given ones that are not None, checked, with the architecture's defaults."""
        if preset is not None and preset not in PRESETS:
            raise InputError(f"there is no preset {preset!r}; choose {' or '.join(PRESETS)}")
        values = PRESETS.get(preset or "", {}) | {name: value for name, value in given.items() if value is not None}
        if "start" in values:
            start = str(values["start"])
            values["start"] = start if start in NAMED_STARTS else str(Path(start).absolute())
        try:
            settings = cls(**values)
        except ValidationError as error:
            raise InputError(f"{error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}") from None
        settings._check()
        defaults = settings._defaults()
        return settings.model_copy(
            update={name: defaults[name] for name in defaults if getattr(settings, name) is None}
        )

    @property
    def is_dense(self) -> bool:
        return self.architecture != "inknet"

    def _check(self) -> None:
        if not self.is_dense and (given := [name for name in _DENSE_ONLY if getattr(self, name)]):
            raise InputError(f"{given[0]} applies only to the paper's models, not to inknet")
        if self.is_dense and self.frozen:
            raise InputError("frozen applies only to inknet, not to the paper's models")
        if self.start in (("shipped", "dinov2") if self.is_dense else ("imagenet",)):
            usual = "imagenet" if self.is_dense else "shipped, dinov2"
            raise InputError(f"{self.architecture} cannot start from {self.start}; choose {usual}, random or a run")
        if self.start and self.start not in NAMED_STARTS and not Path(self.start).exists():
            raise InputError(f"{self.start}: no such model or run; the named starts are {', '.join(NAMED_STARTS)}")
        if (self.dataset or self.coco) and (self.recipe or self.libraries or self.vignettes or not self.builtin):
            raise InputError("a recipe, libraries and vignettes are for composed scenes, not for a dataset")

    def _defaults(self) -> dict[str, Any]:
        defaults: dict[str, Any] = {"start": "shipped", "recipe": "training"}
        if self.is_dense:
            defaults = {"start": "imagenet", "recipe": "paper", "backbone": BACKBONES[self.architecture], "size": 750}
            defaults["crf"] = self.architecture == "deeplab-v2"
        if self.dataset or self.coco:
            del defaults["recipe"]
        return defaults if self.steps else defaults | {"minutes": _DEFAULT_MINUTES}


@dataclass
class Progress:
    """How far a run has come.

    Attributes:
        seconds: Spent in the loop, over all its sittings.
        waited: The part of that in which the network waited for data.
        next_scene: Where the stream of scenes goes on.
        log: Mean losses, a line for every few seconds.
    """

    step: int = 0
    scenes: int = 0
    seconds: float = 0.0
    waited: float = 0.0
    next_scene: int = 0
    log: list[dict[str, float]] = field(default_factory=list)
    validation: list[dict[str, float]] = field(default_factory=list)

    def share(self, settings: Settings) -> float:
        """Of the budget, by whichever of steps and time is further on."""
        return max(self.step / (settings.steps or math.inf), self.seconds / 60 / (settings.minutes or math.inf))
