"""The paper's triplet ranking network: its layers, its file, and its use in an index. `training.triplet` trains it."""

import hashlib
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import numpy as np
import timm
import torch
from pydantic import Field
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn
from torch.nn import functional

from sketchyscene.core.errors import InputError
from sketchyscene.core.sketch import Sketch
from sketchyscene.formats.atomic import write_bytes
from sketchyscene.formats.records import Record, parse_record
from sketchyscene.inference.segmenter import shared_segmenter
from sketchyscene.retrieval import views
from sketchyscene.retrieval.encoder import EncoderRecord, Vectors

VERSION = 1
SMALLEST_SIDE, LARGEST_SIDE = 32, 1024
_METADATA_KEY = "sketchyscene.triplet"
_PLACES = 3
"""Features are pooled on a grid this wide rather than over the whole picture, which would forget where things are."""


class Design(Record):
    """All that it takes to build the network again.

    Attributes:
        backbone: A timm model's name.
        side: Sketches and pictures are stretched to a square of this many pixels.
        categories: What the auxiliary head predicts.
    """

    version: int = VERSION
    backbone: Annotated[str, Field(pattern=r"^[\w.-]+$")]
    side: Annotated[int, Field(ge=SMALLEST_SIDE, le=LARGEST_SIDE)]
    dimensions: Annotated[int, Field(ge=1, le=4096)] = 256
    categories: Annotated[tuple[str, ...], Field(max_length=10_000)] = ()


class TripletNetwork(nn.Module):
    """One backbone, whose weights the sketch's branch and both pictures' branches share."""

    def __init__(self, design: Design, *, pretrained: bool = False) -> None:
        super().__init__()
        self.design = design
        if not timm.is_model(design.backbone):
            raise InputError(f"timm has no model {design.backbone!r}; try inception_v3.tv_in1k or resnet18.a1_in1k")
        try:
            self.backbone = _backbone(design, pretrained).eval()
            with torch.no_grad():
                width = self.backbone(torch.zeros(1, 3, design.side, design.side))[0].shape[1]
        except (RuntimeError, AssertionError, ValueError) as error:
            raise InputError(f"{design.backbone} cannot be used at {design.side} pixels ({error})") from error
        config = timm.data.resolve_model_data_config(self.backbone)  # type: ignore[attr-defined,no-untyped-call]
        self.mean, self.spread = (nn.Buffer(255 * torch.tensor(config[key]).view(3, 1, 1)) for key in ("mean", "std"))
        self.embedding = nn.Linear(width * _PLACES**2, design.dimensions, bias=False)
        self.category = nn.Linear(width, max(len(design.categories), 1))

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """From (batch, side, side, 3) bytes: embeddings of unit length, and a logit for each category."""
        (features,) = self.backbone((pictures.permute(0, 3, 1, 2) - self.mean) / self.spread)
        cells = functional.adaptive_avg_pool2d(features, _PLACES).flatten(1)
        embeddings = self.embedding(functional.layer_norm(cells, cells.shape[1:]))
        logits = self.category(features.mean((2, 3)))[:, : len(self.design.categories)]
        return functional.normalize(embeddings.float(), dim=1), logits

    def save(self, path: Path) -> None:
        weights = {name: tensor.cpu().contiguous() for name, tensor in self.state_dict().items()}
        write_bytes(path, save(weights, {_METADATA_KEY: self.design.model_dump_json()}))

    @classmethod
    def load(cls, path: Path) -> "TripletNetwork":
        try:
            with safe_open(path, "pt") as file:
                stated = (file.metadata() or {})[_METADATA_KEY]
                network = cls(parse_record(Design, stated, str(path), version=VERSION))
                network.load_state_dict({name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118
        except (SafetensorError, KeyError, RuntimeError) as error:
            raise InputError(f"{path}: not a model from `sketchyscene train triplet`, or a damaged one") from error
        return network.eval()


def _backbone(design: Design, pretrained: bool) -> nn.Module:
    try:
        return timm.create_model(
            design.backbone, pretrained, features_only=True, out_indices=(-1,), img_size=design.side
        )
    except TypeError:  # only transformers take a size
        return timm.create_model(design.backbone, pretrained, features_only=True, out_indices=(-1,))


class TripletEncoder:
    suffixes: Collection[str] = views.PHOTO_SUFFIXES

    def __init__(self, path: Path) -> None:
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._network = TripletNetwork.load(path).to(self._device)
        design = self._network.design
        self.record = EncoderRecord(
            kind="triplet",
            models=f"{path.name} ({design.backbone})",
            fingerprint=hashlib.sha256(path.read_bytes()).hexdigest()[:16],
            dimensions=design.dimensions,
            file=str(path),
        )

    def prepare(self, data: bytes) -> np.ndarray:
        return views.square_picture(data, self._network.design.side)[None]

    def encode(self, prepared: np.ndarray) -> Vectors:
        with torch.inference_mode():
            embeddings: Vectors = self._network(torch.tensor(prepared, device=self._device))[0].cpu().numpy()
        return embeddings

    def query(self, sketch: Sketch, words: str) -> Vectors:
        if words:
            raise InputError("a triplet network reads no words; for those, index with `--encoder photos`")
        if sketch.page:
            sketch = shared_segmenter().segment(sketch).flattened().sketch
        embedding: Vectors = self.encode(views.square_sketch(sketch.ink, self._network.design.side)[None])[0]
        return embedding
