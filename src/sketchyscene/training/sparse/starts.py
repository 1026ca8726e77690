"""The weights that an InkNet starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from timm.data.constants import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import Tensor
from torch.nn import functional

from sketchyscene.core.errors import InputError, SketchySceneError
from sketchyscene.inference.model import SHIPPED_MODEL, ModelInfo
from sketchyscene.inference.tokens import GRID
from sketchyscene.synthesis.vignettes.places import PLACES
from sketchyscene.training.checkpoint import load_checkpoint
from sketchyscene.training.export import load_network
from sketchyscene.training.inknet import DEPTH, InkNet

DINOV2 = "facebook/dinov2-small"
_THEIR_LAYERS = {
    "norm1": "norm1",
    "norm2": "norm2",
    "proj": "attention.output.dense",
    "fc1": "mlp.fc1",
    "fc2": "mlp.fc2",
}


def starting_network(start: str, categories: Sequence[str]) -> tuple[InkNet, ModelInfo]:
    """A network with all the categories that its start knows, and a new row for each other one of these."""
    if start in ("random", "dinov2"):
        network, info = (
            InkNet(len(categories)),
            ModelInfo(tuple(categories), settings=expected_names()),
        )
        if start == "random":
            torch.nn.init.normal_(network.position, std=0.02)
            return network, info
        network.load_state_dict(trunk_of_dinov2(_download()), strict=False)
        return network, replace(info, credits=f"{DINOV2} (Apache-2.0)")

    known, info = trained_network(SHIPPED_MODEL if start == "shipped" else Path(start))
    added = [name for name in categories if name not in info.categories]
    names = (*info.categories, *added)
    network, weights = InkNet(len(names)), known.state_dict()
    for part in ("category.weight", "category.bias"):
        average = weights[part].mean(0, keepdim=True)
        weights[part] = torch.cat([weights[part], *[average] * len(added)])
    network.load_state_dict(weights)
    # Nothing says where a new name belongs, so it is expected everywhere.
    settings = tuple(setting | dict.fromkeys(added, 1) for setting in info.settings)
    return network, replace(info, categories=names, settings=settings)


def expected_names() -> tuple[dict[str, int], ...]:
    """See `ModelInfo.settings`."""
    return tuple(map(dict, PLACES.values()))


def trained_network(path: Path) -> tuple[InkNet, ModelInfo]:
    """From an ONNX file or a run's folder."""
    if path.is_file():
        return load_network(path)
    weights, _, notes = load_checkpoint(path)
    if notes["settings"]["architecture"] != "inknet":
        raise InputError(f"{path} holds a {notes['settings']['architecture']}, not an inknet")
    info = ModelInfo.from_json(notes["network"])
    network = InkNet(len(info.categories))
    network.load_state_dict(weights)
    return network, info


def _download() -> dict[str, Tensor]:
    try:
        return load_file(hf_hub_download(DINOV2, "model.safetensors"))
    except Exception as error:  # a download fails in many ways
        raise SketchySceneError(
            f"{DINOV2} could not be downloaded ({type(error).__name__}): connect to the internet, or start from shipped"
        ) from error


def trunk_of_dinov2(theirs: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """InkNet's trunk, from DINOv2-small's weights under their published names."""
    # Every channel of a pixel is 1 - ink, so the colour normalisation folds into the patch layer.
    mean, spread = (torch.tensor(values)[:, None] for values in (IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD))
    kernel = theirs["embeddings.patch_embeddings.projection.weight"].flatten(2) / spread
    summary_place, places = theirs["embeddings.position_embeddings"][0].tensor_split([1])
    square = torch.unflatten(places.T, 1, (round(len(places) ** 0.5), -1))
    ours = {
        "patch.weight": -kernel.sum(1),
        "patch.bias": theirs["embeddings.patch_embeddings.projection.bias"] + (kernel * (1 - mean)).sum((1, 2)),
        "position": functional.interpolate(square[None], (GRID, GRID), mode="bicubic")[0].flatten(1).T,
        "summary": theirs["embeddings.cls_token"] + summary_place,
        "norm.weight": theirs["layernorm.weight"],
        "norm.bias": theirs["layernorm.bias"],
    }
    for depth in range(DEPTH):
        block, layer = f"blocks.{depth}", f"encoder.layer.{depth}"
        ours |= {f"{block}.scale{half}": theirs[f"{layer}.layer_scale{half}.lambda1"] for half in (1, 2)}
        for kind in ("weight", "bias"):
            thirds = [theirs[f"{layer}.attention.attention.{third}.{kind}"] for third in ("query", "key", "value")]
            ours[f"{block}.qkv.{kind}"] = torch.cat(thirds)
            ours |= {f"{block}.{own}.{kind}": theirs[f"{layer}.{name}.{kind}"] for own, name in _THEIR_LAYERS.items()}
    return ours
