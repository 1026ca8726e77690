"""What sketches in general look like to the pretrained networks, so that it can be taken out of every comparison.

The shipped file is made by `training.search_calibration` from composed scenes. No photo or query has a part in it.
"""

import hashlib
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchyscene.core.errors import InputError
from sketchyscene.formats.atomic import write_bytes
from sketchyscene.retrieval.encoder import Vectors

VERSION = 1
SHIPPED_CALIBRATION = Path(__file__).with_name("calibration.npz")


class Baseline(NamedTuple):
    """For one network.

    Attributes:
        gist: (width,), of unit length: the direction of the mean sketch.
        projection: (width, kept): the ways in which cells differ most, with the strongest damped.
        layout: (cells, kept): the mean sketch's projected layout.
    """

    gist: Vectors
    projection: Vectors
    layout: Vectors


@dataclass(frozen=True, eq=False)
class Calibration:
    """A baseline for each network, and the text vectors that spare a query the text network.

    Attributes:
        names: SigLIP's vector for a photo of each category, less their mean.
        any_photo: SigLIP's vector for text that says nothing.
    """

    siglip: Baseline
    dino: Baseline
    names: dict[str, Vectors]
    any_photo: Vectors

    @property
    def fingerprint(self) -> str:
        """Covers what pictures' vectors depend on, and not what only queries do."""
        arrays = (array for baseline in (self.siglip, self.dino) for array in (baseline.gist, baseline.projection))
        return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:16]

    def save(self, path: Path) -> None:
        arrays = {"name_vectors": np.stack(list(self.names.values())), "any_photo": self.any_photo}
        for network, baseline in (("siglip", self.siglip), ("dino", self.dino)):
            arrays |= {f"{network}_{field}": array for field, array in baseline._asdict().items()}
        halved = {key: array.astype(np.float16) for key, array in arrays.items()}
        buffer = BytesIO()
        np.savez_compressed(buffer, allow_pickle=False, version=VERSION, names=list(self.names), **halved)
        write_bytes(path, buffer.getvalue())

    @classmethod
    def load(cls, path: Path) -> "Calibration":
        with np.load(path, allow_pickle=False) as file:
            if file["version"] > VERSION:
                raise InputError(f"{path}: made by a newer sketchyscene; upgrade to use it")
            siglip, dino = (
                Baseline(*(file[f"{network}_{field}"].astype(np.float32) for field in Baseline._fields))
                for network in ("siglip", "dino")
            )
            names = dict(zip(file["names"].tolist(), file["name_vectors"].astype(np.float32), strict=True))
            return cls(siglip, dino, names, file["any_photo"].astype(np.float32))
