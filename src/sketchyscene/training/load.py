"""A trained network as a plain PyTorch module, for use in other code."""

from os import PathLike
from pathlib import Path

import torch
from torch import Tensor, nn

from sketchyscene.core.errors import InputError
from sketchyscene.inference.dots import Dots
from sketchyscene.inference.framing import framed
from sketchyscene.inference.model import SHIPPED_MODEL
from sketchyscene.training import export
from sketchyscene.training.checkpoint import load_checkpoint
from sketchyscene.training.dense.networks import NETWORKS
from sketchyscene.training.inknet import InkNet


class TrainedNetwork(nn.Module):
    """From a batch of ink to each ink pixel's logits. Gradients pass through it.

    These are the network's raw scores: `segment` goes on to group the pixels and name whole objects.

    Attributes:
        network: The InkNet, or one of the paper's models.
        categories: The name of each logit.
    """

    def __init__(self, network: nn.Module, categories: tuple[str, ...]) -> None:
        super().__init__()
        self.network, self.categories = network, categories

    def forward(self, ink: Tensor) -> Tensor:
        """Takes (batch, height, width) booleans. Gives (ink pixels, categories), in the order of `labels[ink]`."""
        if ink.ndim != 3 or ink.dtype != torch.bool or not ink.any():
            raise InputError(f"expected booleans (batch, height, width) with some ink, not {ink.dtype} {[*ink.shape]}")
        if not isinstance(self.network, InkNet):
            scores: Tensor = self.network((~ink)[:, None].float())
            return scores[:, 1:].movedim(1, -1)[ink]
        logits = []
        for page in (page for page in ink.cpu().numpy() if page.any()):
            view = framed(Dots.of(page))
            said = self.network(*(torch.from_numpy(part)[None].to(ink.device) for part in view.tokens))
            logits.append(self.network.category(said.features[0])[torch.from_numpy(view.query_of_dot).long()])
        return torch.cat(logits)


def load_network(source: str | PathLike[str] | None = None) -> TrainedNetwork:
    """The network of a run's folder or an InkNet's ONNX file, by default the shipped one, in eval mode."""
    path = SHIPPED_MODEL if source is None else Path(source)
    network: nn.Module
    if not path.is_dir():
        network, info = export.load_network(path)
        return TrainedNetwork(network, info.categories).eval()
    checkpoint = load_checkpoint(path, moments=False)
    settings, categories = checkpoint.notes["settings"], tuple(checkpoint.notes["network"]["categories"])
    if settings["architecture"] == "inknet":
        network = InkNet(len(categories))
    else:
        network = NETWORKS[settings["architecture"]](1 + len(categories), settings["backbone"], False)
    checkpoint.fill(network)
    return TrainedNetwork(network, categories).eval()
