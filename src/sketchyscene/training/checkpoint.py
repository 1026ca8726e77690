"""A run's state in one safetensors file: arrays and JSON, so that loading it can run no code."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from sketchyscene.core.errors import InputError
from sketchyscene.formats.atomic import replacing

CHECKPOINT = "checkpoint.safetensors"
VERSION = 1
_KEY = "sketchyscene"


class Checkpoint(NamedTuple):
    weights: dict[str, Tensor]
    moments: dict[int, dict[str, Tensor]]
    """The optimiser's state for each parameter."""
    notes: dict[str, Any]

    def restore(self, network: nn.Module, optimiser: torch.optim.Optimizer) -> None:
        network.load_state_dict(self.weights)
        optimiser.load_state_dict(optimiser.state_dict() | {"state": self.moments})


def save_checkpoint(folder: Path, network: nn.Module, optimiser: torch.optim.Optimizer, notes: dict[str, Any]) -> None:
    tensors = {f"weights/{name}": value for name, value in network.state_dict().items()}
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value for name, value in state.items()}
    tensors = {name: value.detach().cpu().contiguous() for name, value in tensors.items()}
    with replacing(folder / CHECKPOINT) as draft:
        save_file(tensors, draft, {_KEY: json.dumps(notes | {"version": VERSION})})


def load_checkpoint(folder: Path, *, tensors: bool = True) -> Checkpoint:
    path = folder / CHECKPOINT
    if not path.is_file():
        raise InputError(f"{folder} is not a training run: it has no {CHECKPOINT}")
    weights: dict[str, Tensor] = {}
    moments: dict[int, dict[str, Tensor]] = defaultdict(dict)
    try:
        with safe_open(path, "pt") as file:
            notes = json.loads(file.metadata()[_KEY])
            newer = notes["version"] > VERSION
            for key in file.keys() if tensors and not newer else ():
                owner, name = key.split("/")
                (weights if owner == "weights" else moments[int(owner)])[name] = file.get_tensor(key)
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: damaged, or not a checkpoint of this package") from error
    if newer:
        raise InputError(f"{path}: made by a newer sketchyscene; upgrade to use it")
    return Checkpoint(weights, dict(moments), notes)
