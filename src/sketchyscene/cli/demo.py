"""`sketchyscene demo`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def demo(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="The folder to write to.")] = Path(
        "sketchyscene-demo"
    ),
) -> None:
    """Make a drawing, then segment, caption, edit, colour and animate it. Writes one page that shows it all."""
    from sketchyscene.apps.demo import demo as run_demo

    result, caption = run_demo(out)
    print(f"Found {len(result)} objects: {', '.join(found.category for found in result)}")
    print(caption)
    print(f"See {(out / 'index.html').resolve().as_uri()}")
