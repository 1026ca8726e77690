"""`sketchyscene train`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from sketchyscene.cli._options import Seed
from sketchyscene.core.errors import InputError, require

app = typer.Typer(name="train", help="Train a model on your own data.", no_args_is_help=True)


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
    if out.exists() and not force:
        raise InputError(f"{out} exists; name another file, or add --force to replace it")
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
        seed=seed,
        report=console.print,
        progress=partial(tracked, description="Training"),
    )
    console.print(f"kept epoch {training.best.number}: {out}")
