"""The one training loop."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from accelerate import Accelerator
from torch import Tensor

from sketchyscene.core.errors import SketchySceneError
from sketchyscene.evaluation.metrics import matrix_figures
from sketchyscene.retrieval.pretrained import cpu_has_bfloat16
from sketchyscene.training.batches import on_device
from sketchyscene.training.settings import Progress, Settings
from sketchyscene.training.task import Batch, Result, Task

LOG_SECONDS, CHECKPOINT_SECONDS = 15.0, 60.0
_VALIDATIONS = 10
_MOST_SAVING = 0.02
"""The share of the time that may go on checkpoints, which for the largest models are over a gigabyte."""
_WARM_UP_STEPS, _WARM_UP_SHARE, _DECAY_SHARE = 200, 0.1, 0.7
_WEIGHT_DECAY, _LONGEST_GRADIENT = 0.05, 2.0
_BETAS, _PLAIN_ADAM_BETAS = (0.9, 0.98), (0.9, 0.999)
_NOT_DECAYED = ("position", "locate", "summary", "upsample")


def in_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and cpu_has_bfloat16()


def lower_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, in_bfloat16(device))


class Trainer:
    """Every process makes one. Only the main one validates, reports and saves."""

    def __init__(self, task: Task, settings: Settings, accelerator: Accelerator, validation: Sequence[Batch]) -> None:
        self.task, self.settings, self.accelerator, self._validation = task, settings, accelerator, validation
        self.progress = Progress()
        task.objective.to(accelerator.device)
        decays = settings.schedule == "decay"
        groups: dict[tuple[float, bool], list[Tensor]] = {}
        for name, parameter in task.network.named_parameters():
            if parameter.requires_grad:
                decayed = decays and parameter.ndim > 1 and not any(part in name for part in _NOT_DECAYED)
                groups.setdefault((task.rate(name), decayed), []).append(parameter)
        self.optimiser = torch.optim.AdamW(
            [
                {"params": parameters, "rate": rate, "weight_decay": _WEIGHT_DECAY * decayed}
                for (rate, decayed), parameters in groups.items()
            ],
            betas=_BETAS if decays else _PLAIN_ADAM_BETAS,
            fused=True,
        )

    def run(
        self,
        batches: Iterator[tuple[int, Batch]],
        pause_after: float | None,
        save: Callable[[], None],
        report: Callable[[str], object],
    ) -> bool:
        """Train until the budget is spent, which gives True, or for `pause_after` minutes."""
        progress, is_main = self.progress, self.accelerator.is_main_process
        objective = self.accelerator.prepare_model(self.task.objective)
        if not progress.step and is_main:
            self._validate(report)
        pause_at = progress.seconds + 60 * (pause_after or math.inf)
        log_at, save_at = progress.seconds + LOG_SECONDS, progress.seconds + CHECKPOINT_SECONDS
        losses: list[dict[str, Tensor]] = []
        index, batch = next(batches)  # the workers take a while to start, and that is not charged to the budget
        began = time.monotonic() - progress.seconds
        while True:
            stage = int(progress.share(self.settings) * _VALIDATIONS)
            losses.append(self._step(objective, batch))
            self._advance(index, len(next(iter(batch.values()))), time.monotonic() - began)
            share = progress.share(self.settings)
            stopping = share >= 1 or progress.seconds >= pause_at
            validating = int(share * _VALIDATIONS) > stage
            if stopping or validating or progress.seconds >= min(log_at, save_at):
                self._log(losses, report)  # it refuses a network that has diverged, so none is ever saved
                losses, log_at = [], progress.seconds + LOG_SECONDS
            if validating and is_main:
                self._validate(report)
            if is_main and (stopping or progress.seconds >= save_at):
                before = time.monotonic()
                save()
                save_at = progress.seconds + max(CHECKPOINT_SECONDS, (time.monotonic() - before) / _MOST_SAVING)
            elif not is_main:
                save_at = math.inf
            if stopping:
                return share >= 1
            before = time.monotonic()
            index, batch = next(batches)
            progress.waited += time.monotonic() - before

    def _learning_rate(self) -> float:
        if self.settings.schedule == "constant":
            return self.task.learning_rate
        share = self.progress.share(self.settings)
        warming = max((self.progress.step + 1) / _WARM_UP_STEPS, share / _WARM_UP_SHARE)
        return self.task.learning_rate * min(warming, 1, (1 - share) / _DECAY_SHARE)

    def _step(self, objective: torch.nn.Module, batch: Batch) -> dict[str, Tensor]:
        """The losses stay on the device: reading them would keep the next batch waiting until a GPU is done."""
        for group in self.optimiser.param_groups:
            group["lr"] = self._learning_rate() * group["rate"]
        # Dropout then depends on the step alone, and not on where a run was resumed.
        torch.manual_seed(hash((self.settings.seed, self.progress.step, self.accelerator.process_index)))
        with lower_precision(self.accelerator.device):
            result: Result = objective.train()(batch)
        self.accelerator.backward(result.loss)
        if self.settings.schedule == "decay":
            torch.nn.utils.clip_grad_norm_(self.task.network.parameters(), _LONGEST_GRADIENT)
        self.optimiser.step()
        self.optimiser.zero_grad()
        return {name: value.detach() for name, value in ({"loss": result.loss} | result.parts).items()}

    def _advance(self, index: int, scenes: int, seconds: float) -> None:
        if self.accelerator.num_processes > 1:
            # All must agree on the time, or their learning rates would differ and they would stop at different steps.
            own = torch.tensor([[index, scenes, round(1000 * seconds)]], device=self.accelerator.device)
            indices, counts, clocks = self.accelerator.gather(own).T.tolist()
            index, scenes, seconds = max(indices), sum(counts), clocks[0] / 1000
        progress = self.progress
        progress.step, progress.scenes, progress.seconds = progress.step + 1, progress.scenes + scenes, seconds
        progress.next_scene = max(progress.next_scene, index + 1)

    def _log(self, losses: list[dict[str, Tensor]], report: Callable[[str], object]) -> None:
        progress = self.progress
        means = {name: torch.stack([step[name] for step in losses]).mean().item() for name in losses[0]}
        weights = torch.nn.utils.get_total_norm(self.task.network.parameters(), math.inf)
        if not (math.isfinite(means["loss"]) and weights.isfinite()):
            raise SketchySceneError(f"training diverged by step {progress.step:,}; lower the learning rate")
        line = {"step": progress.step, "scenes": progress.scenes, "seconds": round(progress.seconds, 1)}
        progress.log.append(line | {name: round(value, 5) for name, value in means.items()})
        seconds = max(progress.seconds, 1e-3)
        report(
            f"{min(progress.share(self.settings), 1):4.0%}  step {progress.step:,}  loss {means['loss']:.3f}  "
            f"{progress.scenes / seconds:,.1f} scenes/s, {progress.waited / seconds:.0%} waiting for data"
        )

    @torch.no_grad()
    def _validate(self, report: Callable[[str], object]) -> None:
        if not self._validation:
            return
        device, classes = self.accelerator.device, len(self.task.categories)
        confusion = torch.zeros(classes**2, dtype=torch.long, device=device)
        loss = scenes = 0.0
        for batch in self._validation:
            with lower_precision(device):
                result: Result = self.task.objective.eval()(on_device(batch, device))
            pairs = result.true * classes + result.logits.argmax(-1)
            confusion += torch.bincount(pairs[result.true >= 0], minlength=classes**2)
            loss, scenes = loss + result.loss.item() * len(pairs), scenes + len(pairs)
        figures: dict[str, Any] = matrix_figures(confusion.view(classes, classes).cpu().numpy())
        self.progress.validation.append({"step": self.progress.step, "loss": round(loss / scenes, 5), **figures})
        report(f"      validation: loss {loss / scenes:.3f}  OVAcc {figures['ovacc']:.1f}  MIoU {figures['miou']:.1f}")
