"""`sketchyscene vary`."""

from pathlib import Path
from typing import Annotated

import typer

from sketchyscene.cli._datasets import (
    Builtin,
    Format,
    FormatOption,
    Libraries,
    OnlySplit,
    Out,
    Pictures,
    ShardSize,
    Templates,
    check_apart,
    write,
)
from sketchyscene.cli._options import Cluster, Seed, Workers

app = typer.Typer()


@app.command()
def vary(
    source: Annotated[
        Path, typer.Argument(metavar="SCENES", help="Saved scenes, USketch records, or a dataset with templates.")
    ],
    out: Out,
    candidates: Annotated[int, typer.Option(min=1, help="Variations to make of each scene.")] = 20,
    keep: Annotated[int, typer.Option(min=1, help="How many of the most plausible to keep.")] = 4,
    seed: Seed = 0,
    format: FormatOption = Format.SKETCHYSCENE,
    split: OnlySplit = None,
    library: Libraries = None,
    builtin: Builtin = True,
    pictures: Pictures = None,
    templates: Templates = True,
    shard_size: ShardSize = None,
    workers: Workers = None,
    cluster: Cluster = None,
) -> None:
    """Make more scenes from the same layouts, by swapping each component for another of its category and split.

    Repeat a killed command to resume it.
    """
    from sketchyscene.components.library import open_library
    from sketchyscene.datasets.read import open_dataset
    from sketchyscene.synthesis.vary import vary_dataset

    check_apart(source, out)
    scenes = open_dataset(source, split and split.value, pictures=pictures)
    components = open_library(*library or (), builtin=builtin)
    varied = vary_dataset(scenes, seed=seed, candidates=candidates, keep=keep, library=components)
    write(varied, out, format, templates=templates, shard_size=shard_size, workers=workers, cluster=cluster)
