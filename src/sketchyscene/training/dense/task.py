"""Training one of the paper's models, with its ink-only loss."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.errors import InputError
from sketchyscene.datasets.sample import Sample
from sketchyscene.inference.model import Model, ModelInfo
from sketchyscene.training.checkpoint import load_checkpoint
from sketchyscene.training.dense.coco import Photo
from sketchyscene.training.dense.networks import NETWORKS, DenseNetwork
from sketchyscene.training.export import write_onnx
from sketchyscene.training.scenes import Scenes
from sketchyscene.training.settings import NAMED_STARTS, Settings
from sketchyscene.training.task import Arrays, Batch, Examples, Feed, Result

_LEARNING_RATE, _NEW_LAYER_RATE = 2e-4, 5
_BATCH_ON_CPU, _BATCH_ON_GPU = 2, 8
_SHIFT = 0.06
"""The furthest that augmentation moves a scene, as a share of its side."""


@dataclass(frozen=True)
class DenseExamples:
    size: int
    batch: int
    augment: bool

    def make(self, scene: Sample | Photo, random: np.random.Generator) -> Arrays | None:
        if isinstance(scene, Photo):
            picture, classes = scene.fitted(self.size)
        else:
            scene = scene.fitted(self.size)
            picture, classes = (~scene.truth.sketch.ink)[None] * np.uint8(255), scene.classes
        if self.augment:
            reach, direction = round(_SHIFT * self.size), random.choice([1, -1])
            top, left = random.integers(2 * reach + 1, size=2)
            window = ..., slice(top, top + self.size), slice(left, left + self.size)
            picture = np.pad(picture, ((0, 0), (reach, reach), (reach, reach)), constant_values=255)[window]
            picture, classes = picture[..., ::direction], np.pad(classes, reach)[window][..., ::direction]
        return {"picture": picture, "classes": classes} if classes.any() else None

    def bucket(self, example: Arrays) -> tuple[int, int]:
        return 0, self.batch


class PixelLoss(nn.Module):
    """Cross-entropy over the ink alone, or with `background` over every pixel with paper as a class."""

    def __init__(self, network: DenseNetwork, background: bool, frozen_statistics: bool) -> None:
        super().__init__()
        self.network, self.background, self.frozen_statistics = network, background, frozen_statistics

    def train(self, mode: bool = True) -> "PixelLoss":
        super().train(mode)
        if self.frozen_statistics:
            for layer in self.network.backbone.modules():
                if isinstance(layer, nn.BatchNorm2d):
                    layer.eval()
        return self

    def forward(self, batch: Batch) -> Result:
        scores, classes = self.network(batch["picture"] / 255), batch["classes"].long()
        if self.background:
            loss = functional.cross_entropy(scores.float(), classes)
        else:
            loss = functional.cross_entropy(scores[:, 1:].float(), classes - 1, ignore_index=-1)
        return Result(loss, {}, classes - 1, scores[:, 1:].movedim(1, -1))


class DenseTask:
    def __init__(
        self, settings: Settings, scenes: Scenes[Any], device: torch.device, resumed: Mapping[str, Any] | None
    ) -> None:
        assert settings.backbone and settings.size and settings.start
        self._settings, self._size = settings, settings.size
        self.categories = scenes.categories if settings.coco else PAPER_CATEGORIES
        self.batch = settings.batch or (_BATCH_ON_GPU if device.type == "cuda" else _BATCH_ON_CPU)
        self.learning_rate = settings.learning_rate or _LEARNING_RATE
        pretrained = settings.start == "imagenet" and not resumed
        network = NETWORKS[settings.architecture](1 + len(self.categories), settings.backbone, pretrained)
        self.network: nn.Module = network
        self._credits = f"timm's {settings.backbone}; {scenes.credits}"
        if resumed:
            self._credits = resumed["credits"]
        elif settings.start not in NAMED_STARTS:
            self._start_from(Path(settings.start))
        # As in DeepLab: a batch of one picture cannot stand in for the statistics that the backbone came with.
        frozen = self.batch == 1 and settings.start != "random"
        self.objective: nn.Module = PixelLoss(network, settings.background, frozen)
        self._examples = DenseExamples(settings.size, self.batch, settings.augment)
        self.examples: Examples = self._examples
        self.plain_examples: Examples = replace(self._examples, augment=False)

    def _start_from(self, run: Path) -> None:
        weights, _, notes = load_checkpoint(run, moments=False)
        for name in ("architecture", "backbone"):
            if notes["settings"][name] != getattr(self._settings, name):
                raise InputError(
                    f"{run}: has the {name} {notes['settings'][name]}, not {getattr(self._settings, name)}"
                )
        if tuple(notes["network"]["categories"]) != self.categories:
            weights = {
                name: value for name, value in weights.items() if not name.startswith(("classifier", "upsample"))
            }
        self.network.load_state_dict(weights, strict=False)
        self._credits = "; ".join(dict.fromkeys(f"{notes['network']['credits']}; {self._credits}".split("; ")))

    def rate(self, parameter: str) -> float:
        is_new = not parameter.startswith(("backbone", "upsample"))
        return _NEW_LAYER_RATE if is_new and self._settings.schedule == "decay" else 1

    def description(self) -> dict[str, Any]:
        return {"categories": self.categories, "credits": self._credits}

    def finish(self, feed: Feed, scenes_seen: int) -> Mapping[str, Any]:
        return {}

    @torch.no_grad()
    def export(self, path: Path, trials: Sequence[Sample]) -> float:
        network = self.network.cpu().eval()
        info = ModelInfo(self.categories, self._credits, dense_side=self._size, crf=bool(self._settings.crf))
        write_onnx(network, (torch.ones(1, 1, self._size, self._size),), info, path, ["brightness"], ["scores"])
        model, agreements = Model(path), []
        for scene in trials:
            ink = scene.fitted(self._size).truth.sketch.ink
            brightness = (~ink).astype(np.float32)
            exact = network(torch.from_numpy(brightness)[None, None])[0].softmax(0)
            exported = torch.from_numpy(model.pixel_scores(brightness)).softmax(0)
            agreements.append(torch.minimum(exact, exported).sum(0).numpy()[ink].mean())
        return float(np.min(agreements))
