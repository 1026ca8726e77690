"""InkNet as a task for the training loop."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from torch import nn

from sketchyscene.datasets.sample import Sample
from sketchyscene.inference.dots import Dots
from sketchyscene.inference.framing import framed
from sketchyscene.inference.model import Model, ModelInfo
from sketchyscene.training.export import export
from sketchyscene.training.inknet import DEPTH, InkNet
from sketchyscene.training.orientation import refit_turn_head
from sketchyscene.training.scenes import Scenes
from sketchyscene.training.settings import Settings
from sketchyscene.training.sparse.examples import InkExamples
from sketchyscene.training.sparse.losses import InkLoss
from sketchyscene.training.sparse.starts import starting_network
from sketchyscene.training.task import Examples, Feed

_BATCH_ON_CPU, _BATCH_ON_LARGE_GPU, _SCENES_PER_GIGABYTE = 4, 72, 3
_STEP_ON_CPU, _STEP_ON_GPU = 32, 128
"""See `InkExamples.step`. A CPU pays for every blank patch, and a GPU's large batches need few buckets."""
_LEARNING_RATE = 2e-4
"""For the large batch. It goes with the root of the scenes in a step."""
_LAYER_DECAY, _STEM_RATE, _HEAD_RATE = 0.9, 0.4, 4.0
_TURN_SHARE, _FEWEST_TURNED, _MOST_TURNED = 0.1, 20, 20_000
"""How many scenes the turn head is refitted on: this share of those that the run saw, within these bounds."""


class InkNetTask:
    def __init__(
        self, settings: Settings, scenes: Scenes[Sample], accelerator: Accelerator, resumed: Mapping[str, Any] | None
    ) -> None:
        assert settings.start
        if resumed:
            self._info = ModelInfo.from_json(resumed)
            self._network = InkNet(len(self._info.categories))
        else:
            self._network, info = starting_network(settings.start, scenes.categories)
            credits = dict.fromkeys(filter(None, f"{info.credits}; {scenes.credits}".split("; ")))
            self._info = replace(info, credits="; ".join(credits))
        self._network.turn.requires_grad_(False)
        if settings.frozen:
            self._network.freeze(settings.frozen)
        self._seed = settings.seed
        self.network: nn.Module = self._network
        self.objective: nn.Module = InkLoss(self._network, self._info)
        self.categories = self._info.categories
        self.batch = settings.batch or _usual_batch(accelerator.device)
        in_step = self.batch * accelerator.num_processes
        self.learning_rate = settings.learning_rate or _LEARNING_RATE * (in_step / _BATCH_ON_LARGE_GPU) ** 0.5
        places = {name: index for index, name in enumerate(self.categories)}
        step = _STEP_ON_GPU if accelerator.device.type == "cuda" else _STEP_ON_CPU
        self._examples = InkExamples(places, self.batch, settings.augment, step=step)
        self.examples: Examples = self._examples
        self.plain_examples: Examples = replace(self._examples, augment=False)

    def rate(self, parameter: str) -> float:
        match parameter.split("."):
            case ["blocks", depth, *_]:
                return _LAYER_DECAY ** (DEPTH - 1 - int(depth))
            case ["patch" | "position" | "summary", *_]:
                return _STEM_RATE
        return _HEAD_RATE

    def description(self) -> dict[str, Any]:
        return asdict(self._info)

    def finish(self, feed: Feed, scenes_seen: int) -> Mapping[str, Any]:
        count = int(np.clip(_TURN_SHARE * scenes_seen, _FEWEST_TURNED, _MOST_TURNED))
        batches = feed(replace(self._examples, augment=False, turned=True))
        return {"turn_head": refit_turn_head(self._network, batches, count, self._seed)._asdict()}

    @torch.no_grad()
    def export(self, path: Path, trials: Sequence[Sample]) -> float:
        network = self._network.cpu().eval()
        export(network, self._info, path)
        model, agreements = Model(path), []
        for scene in trials:
            tokens = framed(Dots.of(scene.truth.sketch.ink)).tokens
            exact, exported = network(*(torch.from_numpy(part)[None] for part in tokens)), model(tokens)
            for ours, theirs in ((exact.embeddings, exported.embeddings), (exact.features, exported.features)):
                agreements.append(torch.cosine_similarity(ours[0], torch.from_numpy(theirs)).mean().item())
        return float(np.min(agreements))


def _usual_batch(device: torch.device) -> int:
    if device.type != "cuda":
        return _BATCH_ON_CPU
    gigabytes: int = torch.cuda.get_device_properties(device).total_memory >> 30
    return min(max(_SCENES_PER_GIGABYTE * gigabytes, 1), _BATCH_ON_LARGE_GPU)
