"""What an index asks of the model behind it."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from sketchyscene.core.sketch import Sketch
from sketchyscene.formats.records import Record

MAX_DIMENSIONS = 32_000
"""Beyond this, a sum of squared bytes would overflow 32 bits."""

Vectors: TypeAlias = NDArray[np.float32]
"""One vector, or any stack of them along the last axis."""


class EncoderRecord(Record):
    """What an index remembers of its encoder.

    Attributes:
        models: Their names, for people.
        fingerprint: Differs whenever the vectors would.
        file: The user's own model file, if there is one.
    """

    kind: Literal["drawings", "photos", "triplet"]
    models: str
    fingerprint: str
    dimensions: Annotated[int, Field(ge=1, le=MAX_DIMENSIONS)]
    file: str | None = None

    @property
    def name(self) -> str | Path:
        """What loads it."""
        return Path(self.file) if self.file else self.kind

    def matches(self, other: "EncoderRecord") -> bool:
        """Whether the two give the same vectors, wherever their files lie."""
        return (self.kind, self.fingerprint, self.dimensions) == (other.kind, other.fingerprint, other.dimensions)


class Encoder(Protocol):
    """Turns pictures and sketches into vectors whose product is the score."""

    record: EncoderRecord
    suffixes: Collection[str]

    def prepare(self, data: bytes) -> np.ndarray:
        """A file's pictures, stacked. Several threads call this at once."""

    def encode(self, prepared: np.ndarray) -> Vectors:
        """(pictures, dimensions), for the stacks of several files put together."""

    def query(self, sketch: Sketch, words: str) -> Vectors:
        """(dimensions,). Either the sketch has ink or there are words."""


def unit(vectors: np.ndarray) -> Vectors:
    """Scaled to length 1 along the last axis. Zeros stay zeros."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)
