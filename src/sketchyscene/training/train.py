"""A training run from start to end: its folder, its record, resuming it, and the checked model that it leaves."""

import json
import platform
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from filelock import FileLock, Timeout

from sketchyscene.core.errors import InputError, SketchySceneError
from sketchyscene.evaluation.evaluate import evaluate
from sketchyscene.formats.atomic import replacing, write_bytes
from sketchyscene.jobs.workers import usable_cores
from sketchyscene.synthesis.synth import synth
from sketchyscene.training.batches import Stream, fixed_batches
from sketchyscene.training.checkpoint import CHECKPOINT, load_checkpoint, save_checkpoint
from sketchyscene.training.curves import write_curves
from sketchyscene.training.loop import Trainer, in_bfloat16
from sketchyscene.training.scenes import Scenes, open_scenes
from sketchyscene.training.settings import Progress, Settings
from sketchyscene.training.task import Batch, Examples, Task

MODEL, RECORD, CURVES = "model.onnx", "run.json", "curves.html"
VERSION = 1
_LOCK = ".lock"
_DRAFTS = (".*.part.*", ".tmp??????")
"""What a killed save leaves: this package's drafts, and safetensors' own."""
_LEAST_AGREEMENT = 0.95
_VALIDATION_ON_CPU, _VALIDATION_ON_GPU = 16, 256
_MAY_CHANGE = {"steps", "minutes", "reuse", "validation_scenes", "dataset", "libraries", "recipe", "coco"}
"""On resuming. The data may move, since its digest is compared."""
_PACKAGES = ("sketchyscene", "torch", "timm", "accelerate", "onnx", "onnxruntime", "numpy")


@dataclass(frozen=True)
class Run:
    """What a run has done.

    Attributes:
        model: Its ONNX file; None if it has only paused, or pre-trained on photographs.
        record: The content of its run.json.
    """

    folder: Path
    finished: bool
    model: Path | None
    record: dict[str, Any]


def train(
    out: str | PathLike[str],
    dataset: str | PathLike[str] | None = None,
    *,
    preset: str | None = None,
    workers: int | None = None,
    pause_after: float | None = None,
    report: Callable[[str], object] = lambda line: None,
    **options: Any,
) -> Run:
    """Train a segmentation model in the folder `out`. Repeating the call resumes it.

    Args:
        dataset: Whatever `open_dataset` opens. Without one, scenes are composed as they are needed.
        preset: "paper" for the paper's recipe.
        workers: Processes that prepare scenes; by default none on a CPU, and most of the cores beside a GPU.
        pause_after: Save and return after this many minutes, for a job with a time limit.
        options: The fields of `Settings`.
    """
    folder, settings = Path(out), Settings.of(preset, dataset=dataset, **options)
    accelerator = Accelerator(cpu=not torch.cuda.is_available())
    on_gpu = accelerator.device.type == "cuda"
    if on_gpu:
        torch.set_float32_matmul_precision("high")
        torch.backends.cudnn.benchmark = settings.is_dense
    if workers is None:
        workers = (
            max(usable_cores() // min(accelerator.num_processes, torch.cuda.device_count()) - 1, 1) if on_gpu else 0
        )
    if not accelerator.is_main_process:
        return _Sitting(folder, settings, accelerator, workers, lambda line: None).run(pause_after)
    with _claimed(folder), _short_of_memory():
        return _Sitting(folder, settings, accelerator, workers, report).run(pause_after)


@contextmanager
def _short_of_memory() -> Iterator[None]:
    """On a CPU, PyTorch tells these from its other errors only by their words."""
    try:
        yield
    except RuntimeError as error:
        if isinstance(error, torch.OutOfMemoryError) or "can't allocate memory" in str(error):
            raise SketchySceneError("out of memory; train with a smaller --batch or --size") from error
        if str(error).startswith("DataLoader worker"):
            raise SketchySceneError("a worker died, perhaps out of memory; resume with fewer --workers") from error
        raise


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    """Refuse a folder that holds other files, or that another run is using."""
    is_run = (folder / CHECKPOINT).is_file()
    if folder.exists() and not is_run and (folder.is_file() or any(folder.glob("[!.]*"))):
        raise InputError(f"{folder}: is neither empty nor a run to resume; name a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError(f"{folder}: another process is training in this folder") from None
    with lock:
        for leftover in [path for pattern in _DRAFTS for path in folder.glob(pattern) if path.is_file()]:
            leftover.unlink()
        yield


def _shown(setting: object) -> object:
    return "unset" if setting is None else setting


class _Sitting:
    """One process's work on a run, from its start or from its last checkpoint."""

    def __init__(
        self, folder: Path, settings: Settings, accelerator: Accelerator, workers: int, report: Callable[[str], object]
    ) -> None:
        self.folder, self.settings, self.accelerator = folder, settings, accelerator
        self.workers, self.report = workers, report
        self.earlier = load_checkpoint(folder, tensors=False).notes if (folder / CHECKPOINT).is_file() else None
        self.scenes = self._open_scenes()
        self.record: dict[str, Any] = {
            "version": VERSION,
            "settings": settings.model_dump(mode="json"),
            "data_digest": self.scenes.digest,
            "versions": {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES},
            "hardware": {
                "device": torch.cuda.get_device_name() if accelerator.device.type == "cuda" else "cpu",
                "processes": accelerator.num_processes,
                "workers": workers,
                "bfloat16": in_bfloat16(accelerator.device),
            },
        }
        if self.earlier:
            self._check_same_run(self.earlier)

    def _open_scenes(self) -> Scenes[Any]:
        if self.settings.coco:
            from sketchyscene.training.dense.coco import open_photos

            return open_photos(self.settings.coco, self.settings.seed)
        count = self.settings.validation_scenes
        if count is None:
            count = _VALIDATION_ON_GPU if self.accelerator.device.type == "cuda" else _VALIDATION_ON_CPU
        return open_scenes(self.settings, count, self.workers)

    def _check_same_run(self, earlier: dict[str, Any]) -> None:
        begun_with = Settings().model_dump(mode="json") | earlier["settings"]
        for name, value in self.record["settings"].items():
            if name not in _MAY_CHANGE and value != (before := begun_with[name]):
                raise InputError(
                    f"{self.folder}: was begun with {name} {_shown(before)}, not {_shown(value)}; "
                    "repeat its settings to resume it, or name a new folder"
                )
        if earlier["data_digest"] != self.scenes.digest:
            raise InputError(f"{self.folder}: was begun on other data; name a new folder, and start from this one")

    def _task(self) -> Task:
        torch.manual_seed(self.settings.seed)
        # A resumed network needs only its shape, so its start is neither read nor downloaded again.
        resumed = self.earlier["network"] if self.earlier else None
        if self.settings.is_dense:
            from sketchyscene.training.dense.task import DenseTask

            return DenseTask(self.settings, self.scenes, self.accelerator.device, resumed)
        from sketchyscene.training.sparse.task import InkNetTask

        return InkNetTask(self.settings, self.scenes, self.accelerator, resumed)

    def run(self, pause_after: float | None) -> Run:
        settings, is_main = self.settings, self.accelerator.is_main_process
        progress = Progress(**self.earlier["progress"]) if self.earlier else Progress()
        if self.earlier and progress.share(settings) >= 1 and (finished := self._finished(progress)):
            self.report("This run has already finished")
            return finished

        with self.accelerator.local_main_process_first():  # one download serves all
            task = self._task()
        validation = fixed_batches(self.scenes.validation or (), task.plain_examples) if is_main else []
        trainer = Trainer(task, settings, self.accelerator, validation)
        trainer.progress = progress
        self.record |= {"batch": task.batch, "learning_rate": task.learning_rate}
        if self.earlier:
            load_checkpoint(self.folder).restore(task.network, trainer.optimiser)
            self.report(f"Resuming after step {progress.step:,}")
        else:
            unvalidated = ", with no val scenes to validate on" * (not validation and settings.validation_scenes != 0)
            device = self.record["hardware"]["device"]
            self.report(f"Training {settings.architecture} from {settings.start} on {device}{unvalidated}")

        def save() -> None:
            self.record["progress"] = asdict(progress)
            save_checkpoint(self.folder, task.network, trainer.optimiser, self.record | {"network": task.description()})
            self._write_record()
            write_curves(self.folder / CURVES, f"Training {settings.architecture}", progress.log, progress.validation)

        spent = progress.share(settings) >= 1
        if not spent:
            share = self.accelerator.process_index, self.accelerator.num_processes
            stream = Stream(self.scenes.draw, task.examples, settings.seed, progress.next_scene, *share, settings.reuse)
            with closing(stream.batches(self.workers, self.accelerator.device)) as batches:
                spent = trainer.run(batches, pause_after, save, self.report)
        self.record["progress"] = asdict(progress)
        self.accelerator.wait_for_everyone()
        if spent and is_main:
            self._finish(task, progress)
        return self._outcome(spent)

    def _outcome(self, finished: bool) -> Run:
        return Run(
            self.folder, finished, self.folder / MODEL if finished and not self.settings.coco else None, self.record
        )

    def _finished(self, progress: Progress) -> Run | None:
        """The run as its record has it, if that is complete."""
        try:
            record = json.loads((self.folder / RECORD).read_bytes())
            complete = "result" in record and record["progress"]["step"] == progress.step
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None
        if not complete or not (self.settings.coco or (self.folder / MODEL).is_file()):
            return None
        self.record = record
        return self._outcome(True)

    def _finish(self, task: Task, progress: Progress) -> None:
        def feed(examples: Examples) -> Iterator[Batch]:
            stream = Stream(self.scenes.draw, examples, self.settings.seed, progress.next_scene)
            return (batch for _, batch in stream.batches(self.workers, self.accelerator.device))

        result = dict(task.finish(feed, progress.scenes))
        if not self.settings.coco:
            self.report("Exporting and checking the model")
            with replacing(self.folder / MODEL) as draft:
                agreement = task.export(draft, list(synth(2, split="test")))
                if not agreement >= _LEAST_AGREEMENT:
                    raise SketchySceneError(
                        f"the exported model agrees with the network only to {agreement:.0%}, so it was not kept; "
                        f"the weights are safe in {self.folder / CHECKPOINT}"
                    )
            result["export_agreement"] = round(agreement, 4)
            if self.scenes.validation:
                result["val"] = self._scores()
        self.record["result"] = result
        self._write_record()

    def _scores(self) -> dict[str, float | None]:
        assert self.scenes.validation
        scenes = self.scenes.validation[: _VALIDATION_ON_CPU if self.settings.is_dense else None]
        scores = evaluate(
            scenes, "val", model=self.folder / MODEL, categories="paper" if self.settings.is_dense else "all"
        )
        self.report(f"On {len(scenes):,} val scenes: OVAcc {scores.figures['ovacc']}, MIoU {scores.figures['miou']}")
        return {"scenes": len(scenes)} | scores.figures

    def _write_record(self) -> None:
        write_bytes(self.folder / RECORD, json.dumps(self.record, indent=1).encode())
