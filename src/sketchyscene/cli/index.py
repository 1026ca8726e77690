"""`sketchyscene index`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchyscene.core.errors import InputError

if TYPE_CHECKING:
    from sketchyscene.retrieval.index import Update

app = typer.Typer()

EncoderName = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="'photos', 'drawings', or a model file from `train triplet`.",
        show_default="what suits the pictures",
    ),
]


@app.command()
def index(
    pictures: Annotated[list[Path], typer.Argument(metavar="PICTURES...", help="Folders of pictures, or files.")],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="INDEX", help="The index's folder.")],
    encoder: EncoderName = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Files to read at once.", show_default="all cores")] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Encode everything again, and drop what cannot be found.")
    ] = False,
) -> None:
    """Index photos, cartoons or drawings for `search`.

    Run it again to take in what has changed.
    """
    from sketchyscene.cli._progress import console

    update = update_index(pictures, out, encoder, force, workers)
    counts = {
        "encoded": update.encoded,
        "moved or copied": update.reused,
        "unchanged": update.unchanged,
        "removed": update.removed,
        "failed": len(update.skipped),
    }
    changes = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count) or "nothing new"
    console.print(f"{changes}; {update.total:,} in the index, by the {update.encoder} encoder: {out}")
    if update.skipped:
        raise typer.Exit(1)


def update_index(
    pictures: list[Path], out: Path, encoder: str | None, force: bool = False, workers: int | None = None
) -> "Update":
    """Index with a progress bar, and name each file that could not be used."""
    from sketchyscene.cli._progress import console, tracked
    from sketchyscene.retrieval.index import index

    progress = partial(tracked, description="Indexing")
    update = index(pictures, out, encoder=encoder, force=force, workers=workers, progress=progress)
    for path, reason in sorted(update.skipped.items()):
        console.print(f"error: {path}: {reason}")
    if not update.total:
        raise InputError("none of the pictures could be read")
    if away := update.out_of_reach:
        console.print(
            f"The index keeps its earlier model's vectors, since {len(away):,} of its files cannot be found to encode "
            f"again, such as {away[0]}. Name the folder where they are now, or add --force to drop them."
        )
    return update
