"""`sketchyscene reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from sketchyscene.cli._datasets import DatasetPath
from sketchyscene.cli._options import AsJson, Seed
from sketchyscene.cli.train import SceneWorkers, require_training

app = typer.Typer()

_SMALLER = "At a smaller scale"


@app.command()
def reproduce(
    dataset: DatasetPath,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="For the runs.")] = Path("reproduction"),
    table: Annotated[
        list[int] | None, typer.Option(min=1, max=3, help="Only this table. Repeatable.", show_default="all")
    ] = None,
    coco: Annotated[
        tuple[Path, Path] | None, typer.Option(metavar="INSTANCES.json PHOTOS", help="COCO, for Table 3.")
    ] = None,
    as_json: AsJson = False,
    workers: SceneWorkers = None,
    seed: Seed = 0,
    steps: Annotated[int, typer.Option(min=1, help="For each run.", rich_help_panel=_SMALLER)] = 100_000,
    pretraining_steps: Annotated[
        int | None, typer.Option(min=1, help="On COCO.", show_default="--steps", rich_help_panel=_SMALLER)
    ] = None,
    batch: Annotated[int, typer.Option(help="Scenes in a step.", rich_help_panel=_SMALLER)] = 1,
    size: Annotated[int, typer.Option(help="Fit the scenes into this square.", rich_help_panel=_SMALLER)] = 750,
    resnet: Annotated[
        str, typer.Option(help="The DeepLabs' timm backbone.", rich_help_panel=_SMALLER)
    ] = "resnet101.tv_in1k",
    vgg: Annotated[
        str | None, typer.Option(help="That of FCN-8s and SegNet.", show_default="VGG-16", rich_help_panel=_SMALLER)
    ] = None,
    imagenet: Annotated[bool, typer.Option(help="Start from ImageNet weights.", rich_help_panel=_SMALLER)] = True,
) -> None:
    """Run the paper's Tables 1, 2 and 3, and print our figures beside its own.

    Repeat the command to resume.
    """
    require_training()
    from sketchyscene.cli._progress import console
    from sketchyscene.training.reproduce import TABLES, Scale, reproduce

    tables = sorted(set(table or TABLES))
    scale = Scale(steps, pretraining_steps, batch, size, resnet, vgg, imagenet, seed)
    results = reproduce(dataset, out, tables=tables, coco=coco, scale=scale, workers=workers, report=console.print)
    print(results.model_dump_json() if as_json else results.markdown(tables).rstrip())
