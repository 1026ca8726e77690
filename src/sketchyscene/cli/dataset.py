"""`sketchyscene dataset`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from sketchyscene.cli._datasets import (
    DatasetPath,
    Format,
    FormatOption,
    OnlySplit,
    Out,
    Pictures,
    ShardSize,
    check_apart,
    write,
)
from sketchyscene.cli._options import AsJson, Cluster, Workers

app = typer.Typer(name="dataset", help="Describe, check and convert labelled datasets.", no_args_is_help=True)

_BAR_WIDTH = 40


@app.command()
def stats(
    path: DatasetPath,
    split: OnlySplit = None,
    chart: Annotated[
        Path | None,
        typer.Option("--chart", "--out", "-o", metavar="PICTURE", help="Also draw the frequencies in this picture."),
    ] = None,
    as_json: AsJson = False,
    pictures: Pictures = None,
    workers: Workers = None,
) -> None:
    """Print the statistics that the paper gives, and how often each category appears."""
    from sketchyscene.datasets.read import open_dataset
    from sketchyscene.datasets.survey import dataset_stats
    from sketchyscene.formats.pictures import write_picture

    found = dataset_stats(open_dataset(path, split and split.value, pictures=pictures), workers=workers)
    if chart:
        write_picture(chart, found.chart())
    if as_json:
        print(json.dumps(asdict(found)))
        return
    print("scenes:", ", ".join(f"{count:,} {name}" for name, count in found.scenes.items()))
    rows = (
        ("objects", found.objects, "16, 3 to 94"),
        ("classes", found.classes, "6"),
        ("hidden in part", found.hidden, "7, up to 66"),
    )
    for name, spread, paper in rows:
        figures = f"{spread.mean:.1f} a scene, {spread.least} to {spread.most}" if spread else "not recorded"
        print(f"{name}: {figures} (the paper: {paper})")
    print(f"blank pixels: {found.paper:.2%} (the paper: 87.83%)")
    if found.components:
        print(f"components: {found.components:,} (the paper: 11,316)")
    print()
    most = max(found.frequency.values(), default=1)
    for category, count in found.frequency.items():
        print(f"{category:>18} {count:>9,} {'#' * round(_BAR_WIDTH * count / most)}")


@app.command()
def check(path: DatasetPath, pictures: Pictures = None, workers: Workers = None) -> None:
    """List missing, damaged and mismatched files, and components that leak between splits.

    Exits with 1 if it finds any.
    """
    from sketchyscene.cli._progress import console
    from sketchyscene.datasets.survey import check_dataset

    problems = check_dataset(path, pictures=pictures, workers=workers)
    for problem in problems:
        print(problem)
    console.print(f"{len(problems) or 'no'} problem{'s' * (len(problems) != 1)} in {path}")
    if problems:
        raise typer.Exit(1)


@app.command()
def convert(
    path: DatasetPath,
    out: Out,
    format: FormatOption = Format.SKETCHYSCENE,
    split: OnlySplit = None,
    size: Annotated[
        int | None, typer.Option(min=16, max=8192, help="Fit each scene into a square of this side.")
    ] = None,
    pictures: Pictures = None,
    shard_size: ShardSize = None,
    workers: Workers = None,
    cluster: Cluster = None,
) -> None:
    """Write any dataset in another layout, with its references, alignment marks and provenance.

    Repeat a killed command to resume it.
    """
    from sketchyscene.datasets.read import open_dataset

    check_apart(path, out)
    dataset = open_dataset(path, split and split.value, size=size, pictures=pictures)
    write(dataset, out, format, templates=True, shard_size=shard_size, workers=workers, cluster=cluster)
