"""Teaching a finished InkNet which way is up. Only its turn head learns."""

import copy
from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from sketchyscene.training.inknet import InkNet, TurnHead
from sketchyscene.training.loop import lower_precision
from sketchyscene.training.sparse.losses import describe
from sketchyscene.training.task import Batch

_TOKENS_KEPT, _TOKENS_SEEN = 64, 24
_BATCH, _EPOCHS = 64, 12
_HELD_OUT = 0.2
_FEWEST_TO_FIT = 500
"""On fewer scenes a head learns them by heart, and too few are held out to show that."""
_LEAST_ACCURACY = 0.6
"""A head that is right less often would turn more upright pages than it would mend."""
_SURE = 10.0


class Refit(NamedTuple):
    scenes: int
    kept: str
    """Which head stays: refitted, unchanged, or always upright if neither of those was good enough."""
    accuracy: float
    """Of the better head, on held-out scenes in all four positions."""


def refit_turn_head(network: InkNet, turned: Iterable[Batch], count: int, seed: int = 0) -> Refit:
    """Give the network the best head for its present trunk, judging by about `count` turned scenes."""
    torch.manual_seed(seed)
    tokens, answers = _trunk_samples(network, turned, count)
    held_out, rest = torch.randperm(len(answers)).tensor_split([round(_HELD_OUT * len(answers))])
    heads = {"unchanged": network.turn}
    if len(answers) >= _FEWEST_TO_FIT:
        heads["refitted"] = fit_turn_head(copy.deepcopy(network.turn), tokens[rest], answers[rest])
        tokens, answers = tokens[held_out], answers[held_out]
    with torch.no_grad():
        right = {
            name: (head(tokens.float()).argmax(1) == answers).float().mean().item() for name, head in heads.items()
        }
        kept = max(right, key=right.__getitem__)
        network.turn, accuracy = heads[kept], right[kept]
        if accuracy < _LEAST_ACCURACY:
            kept, (*_, weight, bias) = "always upright", network.turn.parameters()
            weight.zero_()
            bias.zero_()[0] = _SURE
    return Refit(len(held_out) + len(rest), kept, round(accuracy, 3))


@torch.no_grad()
def _trunk_samples(network: InkNet, turned: Iterable[Batch], count: int) -> tuple[Tensor, Tensor]:
    """Some inked tokens of each scene, and the quarter turns that set it upright."""
    samples, answers = [], []
    for batch in turned:
        device = batch["inked"].device
        with lower_precision(device):
            trunk = describe(network.eval(), batch).trunk
        chosen = (torch.rand(len(trunk), _TOKENS_KEPT, device=device) * batch["inked"][:, None]).long()
        samples.append(trunk.take_along_dim(chosen[..., None], 1).half())
        answers.append(batch["quarters"].long())
        if (count := count - len(trunk)) <= 0:
            break
    return torch.cat(samples), torch.cat(answers)


def fit_turn_head(head: TurnHead, tokens: Tensor, answers: Tensor) -> TurnHead:
    """`tokens` is (scenes, tokens, width)."""
    batches = [batch for _ in range(_EPOCHS) for batch in torch.split(torch.randperm(len(answers)), _BATCH)]
    optimiser = torch.optim.AdamW(head.requires_grad_().parameters(), weight_decay=0.1)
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
