"""Options and steps that the verbs for datasets share."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchyscene.core.errors import InputError

if TYPE_CHECKING:
    from sketchyscene.datasets.sample import Dataset


class Format(StrEnum):
    SKETCHYSCENE = "sketchyscene"
    COCO = "coco"
    WEBDATASET = "webdataset"


class SplitName(StrEnum):
    TRAIN = "train"
    VAL = "val"
    TEST = "test"


DatasetPath = Annotated[Path, typer.Argument(metavar="DATASET", help="A folder, archive or file of labelled scenes.")]
Out = Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="A folder, or a new .zip, .tar, .tar.gz or .7z.")]
FormatOption = Annotated[
    Format, typer.Option("--format", metavar="FORMAT", help="sketchyscene (the authors' layout), coco or webdataset.")
]
OnlySplit = Annotated[SplitName | None, typer.Option("--split", help="Only this split.", show_default="all")]
Libraries = Annotated[
    list[Path] | None,
    typer.Option("--library", metavar="LIBRARY", help="Also use the components in this folder or pack. Repeatable."),
]
Builtin = Annotated[bool, typer.Option(help="Use the built-in components.")]
Pictures = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The folder of components that USketch records name.")
]
ShardSize = Annotated[int | None, typer.Option(min=1, help="Scenes in each WebDataset shard.", show_default="250")]
Templates = Annotated[bool, typer.Option(help="Also save each editable scene, which `vary` and `render` need.")]


def check_apart(source: Path, out: Path) -> None:
    """A dataset written inside its own input would be read as a part of it, or in place of it, ever after."""
    if out.resolve().is_relative_to(source.resolve()):
        raise InputError(f"{out}: is inside the input, {source}; choose a place outside it")


def write(
    dataset: "Dataset",
    out: Path,
    format: Format,
    *,
    templates: bool,
    shard_size: int | None,
    workers: int | None,
    cluster: str | None,
) -> None:
    from sketchyscene.cli._progress import console, tracked
    from sketchyscene.datasets.write import write_dataset

    write_dataset(
        dataset,
        out,
        format.value,
        templates=templates,
        shard_size=shard_size,
        workers=workers,
        cluster=cluster,
        progress=lambda shards, total: tracked(shards, total, "Writing shards"),
    )
    counts = ", ".join(f"{count:,} {split}" for split, count in dataset.counts.items())
    console.print(f"{len(dataset):,} scenes ({counts}): {out}")
