"""The training run."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass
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
from sketchyscene.training.triplet.resume import Checkpoint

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
    force: bool = False,
    report: Callable[[str], object] = lambda line: None,
    progress: Callable[[Iterable[Any], int], Iterable[Any]] = lambda steps, total: steps,
) -> Training:
    """Train the paper's retrieval network, and save its best epoch for `index(..., encoder=out)`.

    Repeating an interrupted call goes on from its last whole epoch.

    Args:
        source: A folder of pairs, or a dataset whose train split has reference pictures.
        out: A `.safetensors` file.
        labels: A file of each sketch's and picture's categories; by default a folder of pairs' `labels.json`.
        backbone: Any timm model that gives feature maps. Its `pretrained` weights are downloaded on first use.
        size: The side of the square that the network sees.
        batch: Pairs in a step. Each picture serves as a negative for the other sketches.
        min_iou: Only pairs whose semantic IoU is above this are used.
        force: Replace `out`, if it exists and is not this run's own.
    """
    out = Path(out)
    if out.suffix != ".safetensors" or out.is_dir():
        raise InputError(f"{out}: the model must be a .safetensors file")
    checkpoint = Checkpoint(out)
    if not checkpoint.path.exists():
        _check_free(out, force)
    if epochs < 1 or batch < 2 or not learning_rate > 0:
        raise InputError("training needs at least 1 epoch, 2 pairs in a batch, and a learning rate above 0")
    try:
        design = Design(backbone=backbone, side=size)
    except ValidationError as error:
        raise InputError(f"{error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}") from None
    readers = list_examples(Path(source), Path(labels) if labels else None)
    TripletNetwork(design)  # a wrong backbone or size is refused before the pairs are read

    pairs = Pairs(progress(readers, len(readers)), size, min_iou)
    report(_selection_line(pairs.selection, min_iou))
    random = np.random.default_rng(seed)
    training, held_out = _split(pairs, random)
    job = repr((pairs.digest, backbone, pretrained, size, epochs, batch, learning_rate, category_weight, seed))
    if (saved := checkpoint.load(job) if out.exists() else None) is None:
        _check_free(out, force)

    torch.manual_seed(seed)
    if pretrained := pretrained and not saved:
        report(f"Starting from timm's {backbone}, which is downloaded from Hugging Face unless it is in the cache")
    network = _network(design.model_copy(update={"categories": pairs.categories}), pretrained)
    steps = max(len(training) // batch, 1)
    trainer = _Trainer(network, random, learning_rate, category_weight, epochs * steps)
    if saved:
        trainer.restore(saved)
        report(f"Going on after epoch {trainer.history[-1].number}")
    else:
        trainer.history.append(Epoch(0, trainer.score(pairs, held_out, batch)))
        report(str(trainer.history[0]))
    for number in range(len(trainer.history), epochs + 1):
        checkpoint.save(job, trainer.state())
        batches = np.array_split(random.permutation(training), steps)
        losses = np.mean([trainer.step(pairs.batch(some.tolist())) for some in progress(batches, steps)], axis=0)
        if not np.isfinite(losses).all():
            raise SketchySceneError(f"training diverged in epoch {number}; lower the learning rate")
        trainer.history.append(epoch := Epoch(number, trainer.score(pairs, held_out, batch), *losses.tolist()))
        if _best(trainer.history) is epoch:
            network.save(out)
        report(str(epoch))
    checkpoint.path.unlink(missing_ok=True)
    return Training(pairs.selection, trainer.history, _best(trainer.history))


def _check_free(out: Path, force: bool) -> None:
    if out.exists() and not force:
        raise InputError(f"{out}: exists already; name another file, or add --force to replace it")


def _selection_line(chosen: Selection, min_iou: float) -> str:
    line = f"{chosen.passed:,} of {chosen.found:,} pairs have a semantic IoU above {min_iou:g}"
    kept = f"; {chosen.unlabelled:,} more are kept, as their pictures have no categories"
    return line + kept if chosen.unlabelled else line


def _best(history: Sequence[Epoch]) -> Epoch:
    """Of the trained epochs; the later, where two are as good."""
    return max(history[1:], key=lambda epoch: (epoch.scores.acc1 + epoch.scores.acc10, epoch.number))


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
    def __init__(
        self,
        network: TripletNetwork,
        random: np.random.Generator,
        learning_rate: float,
        category_weight: float,
        steps: int,
    ) -> None:
        self.history: list[Epoch] = []
        self._random = random
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._in_bfloat16 = torch.cuda.is_bf16_supported() if self._device == "cuda" else cpu_has_bfloat16()
        self._network, self._category_weight = network.to(self._device), category_weight
        heads = [*network.embedding.parameters(), *network.category.parameters()]
        groups = [{"params": list(network.backbone.parameters())}, {"params": heads, "lr": _HEAD_RATE * learning_rate}]
        self._optimiser = torch.optim.AdamW(groups, learning_rate, fused=True)  # type: ignore[arg-type]
        self._schedule = torch.optim.lr_scheduler.LambdaLR(
            self._optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
        )

    def state(self) -> dict[str, Any]:
        return {
            "network": self._network.state_dict(),
            "optimiser": self._optimiser.state_dict(),
            "schedule": self._schedule.state_dict(),
            "random": (self._random.bit_generator.state, torch.get_rng_state()),
            "history": [(number, astuple(scores), *losses) for number, scores, *losses in self.history],
        }

    def restore(self, state: dict[str, Any]) -> None:
        self._network.load_state_dict(state["network"])
        self._optimiser.load_state_dict(state["optimiser"])
        self._schedule.load_state_dict(state["schedule"])
        self._random.bit_generator.state, torch_random = state["random"]
        torch.set_rng_state(torch_random)
        self.history = [Epoch(number, RetrievalScores(*scores), *rest) for number, scores, *rest in state["history"]]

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
