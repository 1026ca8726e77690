"""Teaching a finished network which way is up. Only its turn head learns, which takes minutes on a CPU."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sketchyscene.core.geometry import Mask
from sketchyscene.inference.dots import Dots
from sketchyscene.inference.framing import framed
from sketchyscene.inference.model import Model
from sketchyscene.training.inknet import TurnHead

_TOKENS_KEPT, _TOKENS_SEEN = 64, 24
_BATCH, _EPOCHS = 64, 12


def turned_examples(model: Model, upright: Iterable[Mask], seed: int = 0) -> tuple[Tensor, Tensor]:
    """Turn each drawing at random. Returns a sample of its tokens, and the quarter turns that set it upright again."""
    random = np.random.default_rng(seed)
    samples, answers = [], []
    for ink in upright:
        if ink.any():
            answers.append(int(random.integers(4)))
            trunk = model(framed(Dots.of(ink).turned(-answers[-1])).tokens).trunk
            samples.append(trunk[np.resize(random.permutation(len(trunk)), _TOKENS_KEPT)].astype(np.float16))
    return torch.from_numpy(np.stack(samples)), torch.tensor(answers)


def fit_turn_head(tokens: Tensor, answers: Tensor, seed: int = 0) -> TurnHead:
    torch.manual_seed(seed)
    head = TurnHead()
    batches = [batch for _ in range(_EPOCHS) for batch in torch.randperm(len(answers)).split(_BATCH)]
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=len(batches))
    for batch in batches:
        # Few tokens, partly hidden, make every part of a drawing count and keep the head from learning scenes by heart.
        seen = tokens[batch][:, torch.randperm(tokens.shape[1])[:_TOKENS_SEEN]].float()
        loss = functional.cross_entropy(head(functional.dropout(seen, 0.2)), answers[batch])
        torch.autograd.backward(loss)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return head
