"""Keeping an index of drawings usable after the shipped segmenter is replaced, without reading its pictures again.

A bridge lets the new segmenter describe a drawing in the earlier one's terms. `training.search_bridge` fits it.
"""

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np

from sketchyscene.formats.atomic import write_bytes
from sketchyscene.retrieval.encoder import Vectors

BRIDGES = Path(__file__).with_name("bridges")


@dataclass(frozen=True, eq=False)
class Bridge:
    """From one drawing encoder to an earlier one, each known by its fingerprint.

    Attributes:
        names: The earlier segmenter's categories, in its order.
        looks: (features, look), which turns an object's features into the look that the earlier encoder gave it.
    """

    current: str
    earlier: str
    names: tuple[str, ...]
    looks: Vectors

    def save(self) -> Path:
        """In place of any other to the same earlier encoder."""
        buffer, path = BytesIO(), BRIDGES / f"{self.earlier}.npz"
        np.savez_compressed(
            buffer, current=self.current, earlier=self.earlier, names=self.names, looks=self.looks.astype(np.float16)
        )
        write_bytes(path, buffer.getvalue())
        return path


def find_bridge(current: str, earlier: str) -> Bridge | None:
    for path in BRIDGES.glob("*.npz"):
        with np.load(path, allow_pickle=False) as file:
            if (file["current"], file["earlier"]) == (current, earlier):
                return Bridge(current, earlier, tuple(file["names"].tolist()), file["looks"].astype(np.float32))
    return None
