"""What the training loop needs to know of a kind of model."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from torch import Tensor, nn

from sketchyscene.datasets.sample import Sample

Arrays: TypeAlias = dict[str, np.ndarray]
Batch: TypeAlias = dict[str, Tensor]


class Examples(Protocol):
    """Turns scenes into batches. It runs in worker processes, so it pickles and holds no network."""

    def make(self, scene: Any, random: np.random.Generator) -> Arrays | None:
        """None for a scene with nothing to learn from."""

    def bucket(self, example: Arrays) -> tuple[int, int]:
        """A key that examples of one shape share, and how many of them fill a batch."""


class Result(NamedTuple):
    loss: Tensor
    parts: dict[str, Tensor]
    """The losses that it is made of."""
    true: Tensor
    """The class of each place that was asked about; negative where none is scored."""
    logits: Tensor
    """With the classes on the last axis."""


Feed: TypeAlias = Callable[[Examples], Iterable[Batch]]
"""Gives endless batches of fresh training scenes, on the network's device."""


class Task(Protocol):
    """A network with its data and losses.

    Attributes:
        objective: Takes a Batch and gives a Result.
        plain_examples: Without augmentation, for validation.
        batch: Scenes in a step, as set or as chosen for the hardware.
        learning_rate: Likewise, at its peak.
    """

    network: nn.Module
    objective: nn.Module
    categories: tuple[str, ...]
    examples: Examples
    plain_examples: Examples
    batch: int
    learning_rate: float

    def rate(self, parameter: str) -> float:
        """A parameter's share of the learning rate."""

    def description(self) -> dict[str, Any]:
        """JSON values that go with the weights into a checkpoint."""

    def finish(self, feed: Feed, scenes_seen: int) -> Mapping[str, Any]:
        """Any last fitting after the main loop. Returns what to record of it."""

    def export(self, path: Path, trials: Sequence[Sample]) -> float:
        """Write the ONNX file, and give its agreement with the network on these scenes, from 0 to 1."""
