"""SigLIP's and DINOv2's forward passes, straight from their published weights.

`transformers` has them too, and the tests hold these to it. But importing its models takes nearly half of a search.
"""

import math
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

_HEAD_WIDTH = 64
_EPSILON = 1e-6


class _Layer(NamedTuple):
    """What a checkpoint calls the parts of a transformer layer, and which GELU it was trained with."""

    prefix: str
    norms: tuple[str, str]
    inputs: tuple[str, str, str]
    output: str
    gelu: str
    scales: tuple[str, str] | None = None


_SIGLIP_LAYER = _Layer(
    prefix="encoder.layers.{}.",
    norms=("layer_norm1", "layer_norm2"),
    inputs=("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    output="self_attn.out_proj",
    gelu="tanh",
)
_DINO_LAYER = _Layer(
    prefix="encoder.layer.{}.",
    norms=("norm1", "norm2"),
    inputs=("attention.attention.query", "attention.attention.key", "attention.attention.value"),
    output="attention.output.dense",
    gelu="none",
    scales=("layer_scale1.lambda1", "layer_scale2.lambda1"),
)


class Tower:
    """The weights of a safetensors file whose names start with `prefix`, and the layers that they make."""

    def __init__(self, path: Path, prefix: str, device: str, precision: torch.dtype) -> None:
        with safe_open(path, "pt") as file:
            names = filter(lambda name: name.startswith(prefix), file.keys())
            self._weights = {name.removeprefix(prefix): file.get_tensor(name).to(device, precision) for name in names}

    def __getitem__(self, name: str) -> Tensor:
        weight: Tensor = self._weights[name]
        return weight

    def linear(self, name: str, tokens: Tensor) -> Tensor:
        return functional.linear(tokens, self[f"{name}.weight"], self[f"{name}.bias"])

    def norm(self, name: str, tokens: Tensor) -> Tensor:
        return functional.layer_norm(tokens, tokens.shape[-1:], self[f"{name}.weight"], self[f"{name}.bias"], _EPSILON)

    def mlp(self, name: str, tokens: Tensor, gelu: str) -> Tensor:
        return self.linear(f"{name}.fc2", functional.gelu(self.linear(f"{name}.fc1", tokens), approximate=gelu))

    def patches(self, name: str, pictures: Tensor) -> Tensor:
        kernel = self[f"{name}.weight"]
        return functional.conv2d(pictures, kernel, self[f"{name}.bias"], kernel.shape[-1]).flatten(2).transpose(1, 2)

    def encode(self, tokens: Tensor, layer: _Layer) -> Tensor:
        prefixes = map(layer.prefix.format, count())
        for at in takewhile(lambda at: f"{at}{layer.output}.weight" in self._weights, prefixes):
            first, second = (self[at + name] for name in layer.scales) if layer.scales else (None, None)
            normed = self.norm(at + layer.norms[0], tokens)
            attended = _attention(*(self.linear(at + name, normed) for name in layer.inputs))
            tokens = _added(tokens, self.linear(at + layer.output, attended), first)
            tokens = _added(tokens, self.mlp(at + "mlp", self.norm(at + layer.norms[1], tokens), layer.gelu), second)
        return tokens


def _added(tokens: Tensor, change: Tensor, scale: Tensor | None) -> Tensor:
    return tokens + (change if scale is None else change * scale)


def _attention(*parts: Tensor) -> Tensor:
    queries, keys, values = (torch.unflatten(part, -1, (-1, _HEAD_WIDTH)).transpose(1, 2) for part in parts)
    return functional.scaled_dot_product_attention(queries, keys, values).transpose(1, 2).flatten(2)


def siglip_pictures(tower: Tower, pictures: Tensor) -> tuple[Tensor, Tensor]:
    """From (batch, 3, side, side): the (batch, patches, width) features, and their (batch, width) pooling."""
    tokens = tower.patches("embeddings.patch_embedding", pictures) + tower["embeddings.position_embedding.weight"]
    tokens = tower.norm("post_layernorm", tower.encode(tokens, _SIGLIP_LAYER))
    inputs = tower["head.probe"].expand(len(tokens), -1, -1), tokens, tokens
    weights, biases = (tower[f"head.attention.in_proj_{part}"].chunk(3) for part in ("weight", "bias"))
    pooled = tower.linear("head.attention.out_proj", _attention(*map(functional.linear, inputs, weights, biases)))
    pooled = pooled + tower.mlp("head.mlp", tower.norm("head.layernorm", pooled), _SIGLIP_LAYER.gelu)
    return tokens, pooled[:, 0]


def siglip_texts(tower: Tower, ids: Tensor) -> Tensor:
    """From (batch, length) token ids to (batch, width)."""
    tokens = tower["embeddings.token_embedding.weight"][ids] + tower["embeddings.position_embedding.weight"]
    return tower.linear("head", tower.norm("final_layer_norm", tower.encode(tokens, _SIGLIP_LAYER))[:, -1])


def dino_pictures(tower: Tower, pictures: Tensor) -> Tensor:
    """From (batch, 3, side, side) to (batch, patches, width)."""
    patches = tower.patches("embeddings.patch_embeddings.projection", pictures)
    positions = tower["embeddings.position_embeddings"]
    trained, side = math.isqrt(positions.shape[1] - 1), math.isqrt(patches.shape[1])
    grid = positions[:, 1:].transpose(1, 2).reshape(1, -1, trained, trained)
    grid = functional.interpolate(grid.float(), (side, side), mode="bicubic").to(grid.dtype).flatten(2).transpose(1, 2)
    whole = (tower["embeddings.cls_token"] + positions[:, :1]).expand(len(patches), -1, -1)
    return tower.norm("layernorm", tower.encode(torch.cat([whole, patches + grid], dim=1), _DINO_LAYER))[:, 1:]
