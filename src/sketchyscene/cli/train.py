"""`sketchyscene train`."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from sketchyscene.cli._datasets import Builtin, Libraries
from sketchyscene.cli._options import Seed
from sketchyscene.core.errors import require

app = typer.Typer(name="train", help="Train a model on your own data.", no_args_is_help=True)

_DENSE = "The paper's models"
SceneWorkers = Annotated[
    int | None, typer.Option(min=0, help="Processes that prepare scenes.", show_default="most cores beside a GPU")
]


class Architecture(StrEnum):
    INKNET = "inknet"
    FCN_8S = "fcn-8s"
    SEGNET = "segnet"
    DEEPLAB_V2 = "deeplab-v2"
    DEEPLAB_V3 = "deeplab-v3"


@app.command()
def segmenter(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="RUN", help="A new folder, or a run to resume.")],
    dataset: Annotated[
        Path | None, typer.Argument(metavar="[DATASET]", help="Labelled scenes.", show_default="compose them")
    ] = None,
    architecture: Annotated[Architecture | None, typer.Option(help="The model.", show_default="inknet")] = None,
    preset: Annotated[str | None, typer.Option(metavar="paper", help="The paper's model and recipe.")] = None,
    start: Annotated[
        str | None,
        typer.Option(help="shipped, dinov2, imagenet, random, a run or a model.", show_default="shipped or imagenet"),
    ] = None,
    minutes: Annotated[float | None, typer.Option(help="The time to train for.", show_default="30")] = None,
    steps: Annotated[int | None, typer.Option(help="The steps to train for, instead or as well.")] = None,
    pause_after: Annotated[
        float | None, typer.Option(min=0.01, metavar="MINUTES", help="Save and stop; the same command goes on.")
    ] = None,
    batch: Annotated[int | None, typer.Option(help="Scenes in a step.", show_default="by the hardware")] = None,
    learning_rate: Annotated[float | None, typer.Option(help="At its peak.", show_default="by the model")] = None,
    augment: Annotated[bool | None, typer.Option(help="Vary the scenes.", show_default="augment")] = None,
    reuse: Annotated[bool, typer.Option("--reuse", help="Show each scene twice, if a GPU waits for data.")] = False,
    validation_scenes: Annotated[
        int | None, typer.Option(help="How many to validate on.", show_default="16, or 256 on a GPU")
    ] = None,
    recipe: Annotated[
        str | None, typer.Option(help="The composer's preset or recipe file.", show_default="training or paper")
    ] = None,
    vignettes: Annotated[
        float, typer.Option(metavar="SHARE", help="This share of composed scenes imitates free-hand drawing.")
    ] = 0,
    frozen: Annotated[int, typer.Option(metavar="LAYERS", help="Leave InkNet's first layers as they are.")] = 0,
    library: Libraries = None,
    builtin: Builtin = True,
    workers: SceneWorkers = None,
    seed: Seed = 0,
    backbone: Annotated[
        str | None, typer.Option(help="A timm model.", show_default="the paper's", rich_help_panel=_DENSE)
    ] = None,
    size: Annotated[
        int | None, typer.Option(help="The side of the square it reads.", show_default="750", rich_help_panel=_DENSE)
    ] = None,
    background: Annotated[
        bool, typer.Option("--background", help="Count paper in the loss, as a class.", rich_help_panel=_DENSE)
    ] = False,
    crf: Annotated[
        bool | None, typer.Option(help="Refine with the DenseCRF.", show_default="deeplab-v2", rich_help_panel=_DENSE)
    ] = None,
) -> None:
    """Train a segmentation model, for `segment --model RUN/model.onnx`.

    Repeat the command to resume.
    """
    require_training()
    from sketchyscene.cli._progress import console
    from sketchyscene.training.train import train

    run = train(
        out,
        dataset,
        preset=preset,
        workers=workers,
        pause_after=pause_after,
        report=console.print,
        architecture=architecture and architecture.value,
        start=start,
        minutes=minutes,
        steps=steps,
        batch=batch,
        learning_rate=learning_rate,
        augment=augment,
        reuse=reuse,
        validation_scenes=validation_scenes,
        recipe=recipe,
        vignettes=vignettes,
        frozen=frozen,
        libraries=library,
        builtin=builtin,
        seed=seed,
        backbone=backbone,
        size=size,
        background=background,
        crf=crf,
    )
    if not run.finished:
        console.print("Paused: repeat the command to go on")
    elif "result" in run.record:  # only the main process exports
        console.print(f"The model: {run.model}")


def require_training() -> None:
    for module in ("timm", "accelerate", "onnx"):
        require(module, extra="train", purpose="Training")


@app.command()
def triplet(
    pairs: Annotated[
        Path, typer.Argument(metavar="PAIRS", help="A folder of pairs, or a dataset with reference pictures.")
    ],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="MODEL.safetensors", help="The file to write.")],
    labels: Annotated[
        Path | None, typer.Option(help="Each picture's categories.", show_default="labels.json, or alignment marks")
    ] = None,
    backbone: Annotated[str, typer.Option(metavar="NAME", help="A timm model.")] = "inception_v3.tv_in1k",
    pretrained: Annotated[bool, typer.Option(help="Start from the backbone's published weights.")] = True,
    size: Annotated[int, typer.Option(help="The side of the square that the network sees.")] = 299,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the pairs.")] = 20,
    batch: Annotated[int, typer.Option(min=2, help="Pairs in a step.")] = 16,
    learning_rate: Annotated[float, typer.Option(help="The backbone's, at its peak.")] = 2e-4,
    category_weight: Annotated[float, typer.Option(min=0, help="The weight of the auxiliary category loss.")] = 1.0,
    min_iou: Annotated[float, typer.Option(max=1, help="Use pairs whose semantic IoU is above this.")] = 0.5,
    seed: Seed = 0,
    force: Annotated[bool, typer.Option("--force", help="Replace the model file if there is one.")] = False,
) -> None:
    """Train the paper's triplet ranking network, for `index --encoder MODEL`."""
    require("timm", extra="train", purpose="Training")
    from sketchyscene.cli._progress import console, tracked
    from sketchyscene.training.triplet.train import train_triplet

    training = train_triplet(
        pairs,
        out,
        labels=labels,
        backbone=backbone,
        pretrained=pretrained,
        size=size,
        epochs=epochs,
        batch=batch,
        learning_rate=learning_rate,
        category_weight=category_weight,
        min_iou=min_iou,
        force=force,
        seed=seed,
        report=console.print,
        progress=partial(tracked, description="Training"),
    )
    console.print(f"kept epoch {training.best.number}: {out}")
