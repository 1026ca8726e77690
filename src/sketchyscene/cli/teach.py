"""`sketchyscene teach`."""

from pathlib import Path
from typing import Annotated

import typer

from sketchyscene.cli._options import ModelFile, Seed

app = typer.Typer()


@app.command()
def teach(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new category.")],
    drawings: Annotated[
        list[Path], typer.Argument(metavar="IN...", help="About five drawings of it, or their folder.")
    ],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="MODEL.onnx", help="The new model, for --model.")],
    model: ModelFile = None,
    seed: Seed = 0,
) -> None:
    """Add a category from a few drawings, each of the thing alone."""
    from sketchyscene.cli._progress import console
    from sketchyscene.formats.read import SKETCH_SUFFIXES
    from sketchyscene.inference.teach import teach as add_category
    from sketchyscene.jobs.inputs import find_inputs

    files = [found.path for found in find_inputs(drawings, SKETCH_SUFFIXES, out)]
    add_category(name, files, out, model=model, seed=seed)
    console.print(f"Taught {name!r}. Use it with --model {out}")
