"""What InkNet learns from a few hundred points of each scene: their names, their grouping, and their objects' boxes."""

import torch
from torch import nn
from torch.nn import functional

from sketchyscene.inference.model import ModelInfo
from sketchyscene.training.inknet import Description, InkNet
from sketchyscene.training.sparse.examples import UNKNOWN
from sketchyscene.training.task import Batch, Result

_WEIGHTS = {"point_name": 0.5, "object_name": 0.5, "grouping": 10.0, "box": 0.5}
_SMOOTHING = 0.05
_FEWEST_POINTS = 3
"""An object with fewer has no mean worth naming."""
_NEAR, _SAME_WEIGHT, _NEAR_STRANGER_WEIGHT = 50, 2.0, 8.0
"""Pairs of points count once, but more within an object, and most when they are this near and in different ones."""


def describe(network: InkNet, batch: Batch) -> Description:
    said: Description = network(batch["patches"] / 255, *(batch[name].long() for name in ("places", "around", "cell")))
    return said


class InkLoss(nn.Module):
    def __init__(self, network: InkNet, info: ModelInfo) -> None:
        super().__init__()
        self.network, self.info = network, info

    def forward(self, batch: Batch) -> Result:
        said = describe(self.network, batch)
        # Eight bits are too few for a cosine that is then multiplied by the sharpness.
        with torch.autocast(said.features.device.type, enabled=False):
            classes, logits = batch["classes"].long(), self.network.category(said.features.float())
            same = batch["owners"][:, :, None] == batch["owners"][:, None]
            together, known = same.float(), (classes != UNKNOWN).float()
            sizes = together.sum(-1)
            parts = {
                "point_name": _naming(logits, classes, known),
                # Each point stands for its object's mean, with a weight that makes every object count once.
                "object_name": _naming(
                    together @ logits / sizes[..., None], classes, known * (sizes >= _FEWEST_POINTS) / sizes
                ),
                "grouping": self._grouping(said.embeddings.float(), batch["points"].float(), same),
                "box": functional.l1_loss(said.reach.float(), batch["reach"]),
            }
        loss = torch.stack([_WEIGHTS[name] * part for name, part in parts.items()]).sum()
        return Result(loss, parts, classes, logits)

    def _grouping(self, embeddings: torch.Tensor, points: torch.Tensor, same: torch.Tensor) -> torch.Tensor:
        odds = self.info.sharpness * (embeddings @ embeddings.mT - self.info.same_object_from)
        across, down = ((axis[:, :, None] - axis[:, None]).abs() < _NEAR for axis in points.unbind(-1))
        weights = torch.where(same, _SAME_WEIGHT, torch.where(across & down, _NEAR_STRANGER_WEIGHT, 1.0))
        return functional.binary_cross_entropy_with_logits(odds, same.float(), weights, reduction="sum") / weights.sum()


def _naming(logits: torch.Tensor, classes: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    errors = functional.cross_entropy(
        logits.flatten(0, 1), classes.flatten(), ignore_index=UNKNOWN, reduction="none", label_smoothing=_SMOOTHING
    )
    return (errors * weights.flatten()).sum() / weights.sum().clamp(min=1e-6)
