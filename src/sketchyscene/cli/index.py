"""`sketchyscene index`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from sketchyscene.cli._options import Force
from sketchyscene.core.errors import InputError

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
    force: Force = False,
) -> None:
    """Index photos, cartoons or drawings for `search`. Run it again to take in what has changed."""
    from sketchyscene.cli._progress import console

    console.print(f"{update_index(pictures, out, encoder, force)}: {out}")


def update_index(pictures: list[Path], out: Path, encoder: str | None, force: bool = False) -> str:
    """Index with a progress bar, name each file that was skipped, and sum up."""
    from sketchyscene.cli._progress import console, tracked
    from sketchyscene.retrieval.index import index

    update = index(pictures, out, encoder=encoder, force=force, progress=partial(tracked, description="Indexing"))
    for path, reason in sorted(update.skipped.items()):
        console.print(f"skipped {path}: {reason}")
    if not update.total:
        raise InputError("none of the pictures could be read")
    counts = {
        "encoded": update.encoded,
        "moved or copied": update.reused,
        "unchanged": update.unchanged,
        "removed": update.removed,
        "skipped": len(update.skipped),
    }
    changes = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)
    return f"{changes}; {update.total:,} in the index, by the {update.encoder} encoder"
