"""An endless stream of batches, made in worker processes."""

import itertools
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
import torch
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from sketchyscene.core.errors import InputError, SketchySceneError
from sketchyscene.training.task import Arrays, Batch, Examples

_MOST_EMPTY = 200
"""This many useless scenes in a row mean that there are no others."""
_PREFETCH = 3
_REUSE_AFTER = 150
"""A scene comes again after this many more from its worker, which puts it in a later batch."""


def stacked(examples: list[Arrays]) -> Batch:
    return {name: torch.from_numpy(np.stack([example[name] for example in examples])) for name in examples[0]}


def on_device(batch: Batch, device: torch.device) -> Batch:
    return {name: tensor.to(device, non_blocking=True) for name, tensor in batch.items()}


def fixed_batches(scenes: Iterable[Any], examples: Examples) -> list[Batch]:
    """Each scene once, and the same on every call."""
    buckets = defaultdict(list)
    for index, scene in enumerate(scenes):
        if example := examples.make(scene, np.random.default_rng(index)):
            buckets[examples.bucket(example)].append(example)
    return [
        stacked(bucket[start : start + size])
        for (_, size), bucket in buckets.items()
        for start in range(0, len(bucket), size)
    ]


@dataclass(frozen=True)
class Stream(IterableDataset[tuple[int, Batch] | SketchySceneError]):
    """Scenes from number `start` on are dealt out to every worker of every process.

    Attributes:
        reuse: Make two examples of each scene, since composing it costs far more than varying it.
    """

    draw: Callable[[int], Any]
    examples: Examples
    seed: int
    start: int
    process: int = 0
    processes: int = 1
    reuse: bool = False

    def __iter__(self) -> Iterator[tuple[int, Batch] | SketchySceneError]:
        try:
            yield from self._batches()
        except SketchySceneError as error:
            yield error  # raised in a worker, it would arrive with a traceback in its message

    def _scenes(self) -> Iterator[tuple[int, Any, np.random.Generator]]:
        worker, workers = 0, 1
        if info := get_worker_info():
            worker, workers = info.id, info.num_workers
            cv2.setNumThreads(1)
        waiting: deque[Any] = deque()
        for index in itertools.count(self.start + worker * self.processes + self.process, workers * self.processes):
            scene, random = self.draw(index), np.random.default_rng([self.seed, index])
            yield index, scene, random
            if self.reuse:
                waiting.append(scene)
                if len(waiting) > _REUSE_AFTER:
                    yield index, waiting.popleft(), random

    def _batches(self) -> Iterator[tuple[int, Batch]]:
        buckets: dict[int, list[Arrays]] = defaultdict(list)
        empty = 0
        for index, scene, random in self._scenes():
            example = self.examples.make(scene, random)
            empty = 0 if example else empty + 1
            if empty >= _MOST_EMPTY:
                raise InputError("the training scenes have no labelled ink to learn from")
            if example:
                key, size = self.examples.bucket(example)
                buckets[key].append(example)
                if len(buckets[key]) >= size:
                    yield index, stacked(buckets.pop(key))

    def batches(self, workers: int, device: torch.device) -> Generator[tuple[int, Batch], None, None]:
        """Each batch, on the device, with the number of its last scene."""
        loader = DataLoader(
            self,
            batch_size=None,
            num_workers=workers,
            pin_memory=device.type == "cuda",
            prefetch_factor=_PREFETCH if workers else None,
            # Forking is unsafe once ONNX Runtime or OpenCV has started threads.
            multiprocessing_context="spawn" if workers else None,
            in_order=not workers,  # buckets fill unevenly, and one slow worker would hold up the rest
        )
        for item in loader:
            if isinstance(item, SketchySceneError):
                raise item
            yield item[0], on_device(item[1], device)
