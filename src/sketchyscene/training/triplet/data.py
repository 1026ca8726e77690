"""The chosen pairs as tensors. Their pixels are decoded once, into a temporary file."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from tempfile import TemporaryFile, gettempdir
from typing import IO, NamedTuple

import numpy as np
import torch
from torch import Tensor

from sketchyscene.core.errors import InputError, SketchySceneError, reason_of
from sketchyscene.retrieval.views import square_picture, square_sketch
from sketchyscene.training.triplet.pairs import Example, semantic_iou

MOST_CATEGORIES = 1_000
"""The auxiliary head predicts the commonest."""
SKETCH, PICTURE = 0, 1


class Batch(NamedTuple):
    """`pixels` and `targets` hold all the sketches and then all their pictures.

    Attributes:
        targets: 1 or 0 for each category, or NaN where a picture's categories are unknown.
        identities: One for each pair, and equal where two pairs have the same picture.
    """

    pixels: Tensor
    targets: Tensor
    identities: Tensor


class _Described(NamedTuple):
    row: int
    identity: int
    drawn: frozenset[str]
    shown: frozenset[str] | None
    aligned: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Selection:
    """How many pairs there were, how many passed the semantic IoU, and how many were kept for want of labels."""

    found: int
    passed: int
    unlabelled: int


class Pairs:
    """Those whose semantic IoU is above `min_iou`, or unknown. `digest` tells them from any others."""

    def __init__(self, readers: Iterable[Callable[[], Example | None]], side: int, min_iou: float) -> None:
        identities: dict[bytes, int] = {}
        found, digest = [], hashlib.sha256()
        # Written, and only then mapped: writing through a map kills the process when the disk is full.
        with TemporaryFile(buffering=0) as file:
            for row, example in enumerate(filter(None, (read() for read in readers))):
                _append(file, pixels := _pixels_of(example, side))
                digest.update(pixels)
                identity = identities.setdefault(hashlib.sha256(example.picture).digest(), len(identities))
                found.append(_Described(row, identity, example.drawn, example.listed, example.aligned))
            if not found:
                raise InputError("no scene of the train split has a reference picture")
            self._pixels = np.memmap(file, np.uint8, "r", shape=(len(found), 2, side, side, 3))

        # Where marks are in use at all, a scene without any has nothing in common with its picture.
        if any(pair.aligned for pair in found):
            found = [pair._replace(shown=pair.aligned) if pair.shown is None else pair for pair in found]
        self._pairs = [pair for pair in found if pair.shown is None or semantic_iou(pair.drawn, pair.shown) > min_iou]
        unlabelled = sum(pair.shown is None for pair in self._pairs)
        self.selection = Selection(len(found), len(self._pairs) - unlabelled, unlabelled)
        self.identities = np.array([pair.identity for pair in self._pairs], np.int64)
        counts = Counter(name for pair in self._pairs for name in sorted(pair.drawn | (pair.shown or set())))
        self.categories = tuple(sorted(name for name, _ in counts.most_common(MOST_CATEGORIES)))
        labels = [(pair.row, sorted(pair.drawn), pair.shown and sorted(pair.shown)) for pair in self._pairs]
        digest.update(repr(labels).encode())
        self.digest = digest.hexdigest()

    def __len__(self) -> int:
        return len(self._pairs)

    def batch(self, indices: Sequence[int]) -> Batch:
        pairs = [self._pairs[index] for index in indices]
        pixels = self._pixels[[pair.row for pair in pairs]]
        targets = [
            [float("nan") if names is None else float(name in names) for name in self.categories]
            for names in [pair.drawn for pair in pairs] + [pair.shown for pair in pairs]
        ]
        return Batch(
            torch.from_numpy(np.concatenate([pixels[:, SKETCH], pixels[:, PICTURE]])),
            torch.tensor(targets),
            torch.tensor([pair.identity for pair in pairs]),
        )


def _pixels_of(example: Example, side: int) -> bytes:
    try:
        return square_sketch(example.ink, side).tobytes() + square_picture(example.picture, side).tobytes()
    except InputError as error:
        raise InputError(f"the picture of pair {example.name}: {error}") from error


def _append(file: IO[bytes], data: bytes) -> None:
    try:
        while data:
            data = data[file.write(data) :]
    except OSError as error:
        raise SketchySceneError(f"{gettempdir()}: {reason_of(error)}; set TMPDIR to a place with more room") from error
