"""The training run."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from pydantic import ValidationError
from torch import Tensor
from torch.nn import functional

from sketchyscene.core.errors import InputError, SketchySceneError
from sketchyscene.evaluation.retrieval import RetrievalScores
from sketchyscene.retrieval.pretrained import cpu_has_bfloat16
from sketchyscene.retrieval.triplet import Design, TripletNetwork
from sketchyscene.training.triplet.data import Batch, Pairs, Selection
from sketchyscene.training.triplet.losses import category_loss, triplet_loss
from sketchyscene.training.triplet.pairs import list_examples

FEWEST_PICTURES = 8
_HELD_OUT, _MOST_HELD_OUT = 0.1, 1_000
_HEAD_RATE = 3
"""The heads start from nothing, so they learn this much faster than the backbone."""
_WARM_UP = 0.1
_JITTER = 0.06


class Epoch(NamedTuple):
    """`scores` are on the held-out pairs. Epoch 0 is the network before training, and has no losses."""

    number: int
    scores: RetrievalScores
    triplet_loss: float | None = None
    category_loss: float | None = None

    def __str__(self) -> str:
        losses = (
            f", triplet loss {self.triplet_loss:.3f}, category loss {self.category_loss:.3f}" if self.number else ""
        )
        accuracy = f"acc@1 {self.scores.acc1:.1f}, acc@10 {self.scores.acc10:.1f}"
        return f"epoch {self.number}: {accuracy} among {self.scores.pictures:,} held-out pictures{losses}"


@dataclass(frozen=True)
class Training:
    """What a run did. The file holds the `best` epoch."""

    selection: Selection
    epochs: Sequence[Epoch]
    best: Epoch


def train_triplet(
    source: str | PathLike[str],
    out: str | PathLike[str],
    *,
    labels: str | PathLike[str] | None = None,
    backbone: str = "inception_v3.tv_in1k",
    pretrained: bool = True,
    size: int = 299,
    epochs: int = 20,
    batch: int = 16,
    learning_rate: float = 2e-4,
    category_weight: float = 1.0,
    min_iou: float = 0.5,
    seed: int = 0,
    report: Callable[[str], object] = lambda line: None,
    progress: Callable[[Iterable[Any], int], Iterable[Any]] = lambda steps, total: steps,
) -> Training:
    """Train the paper's retrieval network, and save its best epoch for `index(..., encoder=out)`.

    Args:
        source: A folder of pairs, or a dataset whose train split has reference pictures.
        out: A `.safetensors` file.
        labels: A file of each sketch's and picture's categories; by default a folder of pairs' `labels.json`.
        backbone: Any timm model that gives feature maps. Its `pretrained` weights are downloaded on first use.
        size: The side of the square that the network sees.
        batch: Pairs in a step. Each picture serves as a negative for the other sketches.
        min_iou: Only pairs whose semantic IoU is above this are used.
    """
    out = Path(out)
    if out.suffix != ".safetensors" or out.is_dir():
        raise InputError(f"{out}: the model must be a .safetensors file")
    if epochs < 1 or batch < 2 or not learning_rate > 0:
        raise InputError("training needs at least 1 epoch, 2 pairs in a batch, and a learning rate above 0")
    try:
        design = Design(backbone=backbone, side=size)
    except ValidationError as error:
        raise InputError(f"{error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}") from None
    readers = list_examples(Path(source), Path(labels) if labels else None)
    TripletNetwork(design)  # a wrong backbone or size is refused before the pairs are read

    pairs = Pairs(progress(readers, len(readers)), len(readers), size, min_iou)
    chosen = pairs.selection
    unlabelled = f"; {chosen.unlabelled:,} more are kept, as their pictures have no categories" * bool(
        chosen.unlabelled
    )
    report(f"{chosen.passed:,} of {chosen.found:,} pairs have a semantic IoU above {min_iou:g}{unlabelled}")
    random = np.random.default_rng(seed)
    training, held_out = _split(pairs, random)

    torch.manual_seed(seed)
    if pretrained:
        report(f"Starting from timm's {backbone}, which is downloaded from Hugging Face unless it is in the cache")
    network = _network(design.model_copy(update={"categories": pairs.categories}), pretrained)
    steps = max(len(training) // batch, 1)
    trainer = _Trainer(network, learning_rate, category_weight, epochs * steps)
    history = [Epoch(0, trainer.score(pairs, held_out, batch))]
    report(str(history[0]))
    best = None
    for number in range(1, epochs + 1):
        batches = np.array_split(random.permutation(training), steps)
        losses = np.mean([trainer.step(pairs.batch(some.tolist())) for some in progress(batches, steps)], axis=0)
        if not np.isfinite(losses).all():
            raise SketchySceneError(f"training diverged in epoch {number}; lower the learning rate")
        history.append(epoch := Epoch(number, trainer.score(pairs, held_out, batch), *losses.tolist()))
        report(str(epoch))
        if best is None or _merit(epoch) >= _merit(best):
            best = epoch
            network.save(out)
    assert best is not None
    return Training(chosen, history, best)


def _merit(epoch: Epoch) -> float:
    return epoch.scores.acc1 + epoch.scores.acc10


def _split(pairs: Pairs, random: np.random.Generator) -> tuple[list[int], list[int]]:
    """By picture, since several sketches may be of one."""
    pictures = random.permutation(np.unique(pairs.identities))
    if len(pictures) < FEWEST_PICTURES:
        raise InputError(
            f"only {len(pictures)} different pictures are left, and training needs {FEWEST_PICTURES}: "
            "add pairs, or lower --min-iou"
        )
    is_held = np.isin(pairs.identities, pictures[: min(max(round(_HELD_OUT * len(pictures)), 2), _MOST_HELD_OUT)])
    return np.flatnonzero(~is_held).tolist(), np.flatnonzero(is_held).tolist()


def _network(design: Design, pretrained: bool) -> TripletNetwork:
    try:
        return TripletNetwork(design, pretrained=pretrained)
    except Exception as error:  # it was built once already, so only the download can fail, and in many ways
        raise SketchySceneError(
            f"the weights of {design.backbone} could not be downloaded ({type(error).__name__}): "
            "connect to the internet, or train with --no-pretrained"
        ) from error


class _Trainer:
    def __init__(self, network: TripletNetwork, learning_rate: float, category_weight: float, steps: int) -> None:
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._in_bfloat16 = torch.cuda.is_bf16_supported() if self._device == "cuda" else cpu_has_bfloat16()
        self._network, self._category_weight = network.to(self._device), category_weight
        heads = [*network.embedding.parameters(), *network.category.parameters()]
        groups = [{"params": list(network.backbone.parameters())}, {"params": heads, "lr": _HEAD_RATE * learning_rate}]
        self._optimiser = torch.optim.AdamW(groups, learning_rate, fused=True)  # type: ignore[arg-type]
        self._schedule = torch.optim.lr_scheduler.LambdaLR(
            self._optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
        )

    def step(self, batch: Batch) -> tuple[float, float]:
        pixels, targets, identities = (tensor.to(self._device) for tensor in batch)
        embeddings, logits = self._forward(_augmented(pixels), learning=True)
        sketches, pictures = embeddings.chunk(2)
        ranking, naming = triplet_loss(sketches, pictures, identities), category_loss(logits, targets)
        self._optimiser.zero_grad()
        torch.autograd.backward(ranking + self._category_weight * naming)
        self._optimiser.step()
        self._schedule.step()
        return ranking.item(), naming.item()

    @torch.no_grad()
    def score(self, pairs: Pairs, indices: list[int], batch: int) -> RetrievalScores:
        batches = (pairs.batch(indices[start : start + batch]) for start in range(0, len(indices), batch))
        halves = [self._forward(some.pixels.to(self._device), learning=False)[0].cpu().chunk(2) for some in batches]
        sketches, pictures = (torch.cat(side).numpy() for side in zip(*halves, strict=True))
        _, distinct, own = np.unique(pairs.identities[indices], return_index=True, return_inverse=True)
        scores = sketches @ pictures[distinct].T
        # A tie counts against the sketch, or a network that gave one vector for all would look perfect.
        ranks = (scores >= scores[np.arange(len(own)), own][:, None]).sum(axis=1)
        return RetrievalScores.of_ranks(dict(zip(map(str, indices), ranks.tolist(), strict=True)), len(distinct))

    def _forward(self, pixels: Tensor, *, learning: bool) -> tuple[Tensor, Tensor]:
        with torch.autocast(self._device, torch.bfloat16, self._in_bfloat16):
            embeddings, logits = self._network.train(learning)(pixels)
        return embeddings, logits


def _augmented(pixels: Tensor) -> Tensor:
    """A pair is mirrored together. Its two sides are shifted and zoomed apart, as no sketch is exact."""
    count = len(pixels)
    moves = torch.eye(2, 3) + (2 * torch.rand(count, 2, 3) - 1) * _JITTER * torch.tensor([[1, 0, 2], [0, 1, 2]])
    moves[:, 0] *= (2 * torch.randint(2, (count // 2, 1)) - 1).repeat(2, 1)
    pictures = pixels.permute(0, 3, 1, 2).float()
    grid = functional.affine_grid(moves.to(pixels.device), list(pictures.shape), align_corners=False)
    moved = functional.grid_sample(pictures, grid, padding_mode="border", align_corners=False)
    return moved.permute(0, 2, 3, 1).contiguous()
