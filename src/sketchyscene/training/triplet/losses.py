"""The paper's two losses."""

from torch import Tensor
from torch.nn import functional

MARGIN = 0.3
"""In squared distance between embeddings of unit length."""


def triplet_loss(sketches: Tensor, pictures: Tensor, identities: Tensor) -> Tensor:
    """Each sketch should be nearer its own picture than any other of the batch, by the margin."""
    distances = 2 - 2 * sketches @ pictures.T
    shortfalls = (MARGIN + distances.diagonal()[:, None] - distances).relu()
    shortfalls = shortfalls[identities[:, None] != identities]
    # Triplets that are solved already would only water down the rest.
    return shortfalls.sum() / (shortfalls > 0).sum().clamp(min=1)


def category_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Sigmoid cross-entropy for which categories are present, over the targets that are not NaN."""
    known = ~targets.isnan()
    total = functional.binary_cross_entropy_with_logits(logits[known].float(), targets[known], reduction="sum")
    return total / known.sum().clamp(min=1)
