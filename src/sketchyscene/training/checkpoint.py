"""A run's state in one safetensors file: arrays and JSON, so that loading it can run no code."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import torch
from pydantic import BaseModel
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from sketchyscene.core.errors import InputError, SketchySceneError, check_version
from sketchyscene.formats.atomic import replacing
from sketchyscene.training.settings import Progress, Settings

CHECKPOINT = "checkpoint.safetensors"
VERSION = 1
_KEY = "sketchyscene"


class _Network(BaseModel):
    categories: list[str]
    credits: str


class _Notes(BaseModel):
    """What resuming, or starting from a run, relies on."""

    settings: Settings
    data_digest: str
    progress: Progress
    network: _Network


class Checkpoint(NamedTuple):
    weights: dict[str, Tensor]
    moments: dict[int, dict[str, Tensor]]
    """The optimiser's state for each parameter."""
    notes: dict[str, Any]

    def fill(self, network: nn.Module) -> None:
        try:
            network.load_state_dict(self.weights)
        except RuntimeError as error:
            raise InputError(
                "the checkpoint's weights do not fit its network; it is damaged, or timm's model has changed"
            ) from error

    def restore(self, network: nn.Module, optimiser: torch.optim.Optimizer) -> None:
        self.fill(network)
        optimiser.load_state_dict(optimiser.state_dict() | {"state": self.moments})


def save_checkpoint(folder: Path, network: nn.Module, optimiser: torch.optim.Optimizer, notes: dict[str, Any]) -> None:
    tensors = {f"weights/{name}": value for name, value in network.state_dict().items()}
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value for name, value in state.items()}
    tensors = {name: value.detach().cpu().contiguous() for name, value in tensors.items()}
    with replacing(folder / CHECKPOINT) as draft:
        draft.touch()
        usual_mode = draft.stat().st_mode  # safetensors would let only the owner read it
        try:
            save_file(tensors, draft, {_KEY: json.dumps(notes | {"version": VERSION})})
        except SafetensorError as error:
            raise SketchySceneError(
                f"{folder / CHECKPOINT}: could not be saved ({error}); make room, and repeat the command"
            ) from None
        draft.chmod(usual_mode)


def load_checkpoint(folder: Path, *, tensors: bool = True, moments: bool = True) -> Checkpoint:
    """Without `tensors` only the notes are read, and without `moments` the optimiser's state is left out."""
    path = folder / CHECKPOINT
    if not path.is_file():
        raise InputError(f"{folder}: is not a training run, since it has no {CHECKPOINT}")
    weights: dict[str, Tensor] = {}
    states: dict[int, dict[str, Tensor]] = defaultdict(dict)
    try:
        with safe_open(path, "pt") as file:
            notes = json.loads(file.metadata()[_KEY])
            check_version(path, notes["version"], VERSION)
            _Notes.model_validate(notes)
            for key in file.keys() if tensors else ():
                owner, name = key.split("/")
                if owner == "weights" or moments:
                    (weights if owner == "weights" else states[int(owner)])[name] = file.get_tensor(key)
    except InputError:
        raise
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: is damaged, or is not a checkpoint of this package") from error
    return Checkpoint(weights, dict(states), notes)
