"""InkNet: a vision transformer that reads only the patches with ink, and describes only ink pixels.

The paper found that paper must not count in the loss. Here it does not count in the computation either.
The trunk has the shape of DINOv2-small.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from sketchyscene.inference.tokens import CELLS, GRID, NEIGHBOURS, OWN_PATCH, PATCH

WIDTH, HEADS, DEPTH = 384, 6, 12
EARLY_DEPTH = 4
FEATURES, EMBEDDING, CELL_CODE = 256, 64, 32


class Description(NamedTuple):
    """What the network says of a batch of drawings and of the pixels that it was asked about."""

    features: Tensor
    """(batch, pixels, FEATURES). `InkNet.category` turns an object's mean into scores for its name."""
    embeddings: Tensor
    """(batch, pixels, EMBEDDING), of unit length; alike within an object."""
    reach: Tensor
    """(batch, pixels, 4): from each pixel to its object's right, bottom, left and top; see `REACH_UNIT`."""
    trunk: Tensor
    """(batch, tokens, WIDTH): the last layer's tokens, which `InkNet.turn` reads."""


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH, 1e-6), nn.LayerNorm(WIDTH, 1e-6)
        self.qkv, self.proj = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.fc1, self.fc2 = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.scale1, self.scale2 = nn.Parameter(torch.ones(WIDTH)), nn.Parameter(torch.ones(WIDTH))

    def forward(self, tokens: Tensor) -> Tensor:
        attended = _attend(self.qkv(self.norm1(tokens)))
        tokens = tokens + self.scale1 * self.proj(attended)
        changed: Tensor = tokens + self.scale2 * self.fc2(functional.gelu(self.fc1(self.norm2(tokens))))
        return changed


def _attend(packed: Tensor) -> Tensor:
    """`packed` holds each token's query, key and value."""
    if torch.onnx.is_in_onnx_export():
        # A split would be exported as a sequence, which copies each part twice.
        query, key, value = (packed[..., start : start + WIDTH] for start in range(0, 3 * WIDTH, WIDTH))
        # This operator splits the heads itself and works in tiles, never storing the attention matrix.
        return torch.onnx.ops.symbolic(
            "com.microsoft::MultiHeadAttention",
            (query, key, value),
            {"num_heads": HEADS},
            dtype=query.dtype,
            shape=query.shape,
            version=1,
        )
    query, key, value = (torch.unflatten(part, -1, (HEADS, -1)).transpose(1, 2) for part in packed.chunk(3, -1))
    if query.device.type == "cpu" and query.dtype == torch.bfloat16:
        # The fused kernel is the slower one here, by half.
        attended: Tensor = ((query * query.shape[-1] ** -0.5) @ key.mT).softmax(-1) @ value
    else:
        attended = functional.scaled_dot_product_attention(query, key, value)
    return attended.transpose(1, 2).flatten(2)


class TurnHead(nn.Module):
    """Scores for 0 to 3 anticlockwise quarter turns that would set a page upright. Each token casts a weighted vote."""

    def __init__(self) -> None:
        super().__init__()
        self.votes = _perceptron(WIDTH, 256, 4 + 1)

    def forward(self, trunk: Tensor) -> Tensor:
        votes = self.votes(trunk)
        scores: Tensor = (votes[..., :4] * votes[..., 4:].softmax(-2)).sum(-2)
        return scores


class InkNet(nn.Module):
    """Each queried pixel blends the tokens of the 3x3 patches round it into one feature vector."""

    def __init__(self, categories: int) -> None:
        super().__init__()
        self.patch = nn.Linear(PATCH**2, WIDTH)
        self.position = nn.Parameter(torch.zeros(GRID**2, WIDTH))
        self.summary = nn.Parameter(torch.zeros(1, 1, WIDTH))
        self.blocks = nn.ModuleList(Block() for _ in range(DEPTH))
        self.norm, self.early_norm = nn.LayerNorm(WIDTH, 1e-6), nn.LayerNorm(WIDTH)

        self.value = nn.Linear(WIDTH, FEATURES)
        self.locate = nn.Parameter(torch.zeros(GRID**2, FEATURES))
        self.cells = _perceptron(2 * WIDTH + PATCH**2, WIDTH, CELLS * CELL_CODE)
        self.blend = nn.Linear(CELL_CODE, NEIGHBOURS)
        self.refine = _perceptron(2 * FEATURES + CELL_CODE, 128, FEATURES)

        self.category = nn.Linear(FEATURES, categories)
        self.embedding = nn.Linear(FEATURES, EMBEDDING)
        self.box = nn.Linear(FEATURES, 4)
        self.turn = TurnHead()

    def freeze(self, layers: int) -> None:
        """Keep the first layers, and all that feeds them, from learning."""
        early = (self.position, self.summary, *self.patch.parameters(), *self.blocks[:layers].parameters())
        for parameter in early:
            parameter.requires_grad_(False)

    def forward(self, patches: Tensor, places: Tensor, around: Tensor, cell: Tensor) -> Description:
        """Takes the fields of `inference.tokens.Tokens`, each with a batch dimension in front."""
        batch, count = places.shape
        tokens = self.patch(patches) + functional.embedding(places, self.position)
        tokens = torch.cat([tokens, self.summary.expand(batch, -1, -1)], 1)
        for depth, block in enumerate(self.blocks, 1):
            tokens = block(tokens)
            if depth == EARLY_DEPTH:
                early = self.early_norm(tokens[:, :-1])
        late = self.norm(tokens[:, :-1])

        # A cell's code, which still sees the patch's own pixels, says which neighbours hold its object.
        around_in_batch = around.clamp(min=0) + torch.arange(batch, device=around.device)[:, None, None] * count
        own = around_in_batch[..., OWN_PATCH]
        all_codes = self.cells(torch.cat([late, early, patches], -1)).reshape(-1, CELL_CODE)
        codes = functional.embedding(own * CELLS + cell, all_codes)
        weights = self.blend(codes).masked_fill(around < 0, -1e4).softmax(-1)

        values = (self.value(late) + functional.embedding(places, self.locate)).flatten(0, 1)
        blended = (weights[..., None, :] @ functional.embedding(around_in_batch, values)).squeeze(-2)
        features = blended + self.refine(torch.cat([blended, functional.embedding(own, values), codes], -1))
        return Description(
            features,
            functional.normalize(self.embedding(features), dim=-1),
            self.box(features),
            late,
        )


def _perceptron(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))
