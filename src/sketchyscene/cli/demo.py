"""`sketchyscene demo`."""

from pathlib import Path

import typer

from sketchyscene.cli._batch import check_folder
from sketchyscene.cli._options import OutFolder

app = typer.Typer()


@app.command()
def demo(out: OutFolder = Path("sketchyscene-demo")) -> None:
    """Show it all on one drawing.

    Makes a drawing, then segments, captions, edits, colours and animates it. Writes index.html and its pictures.
    """
    from sketchyscene.apps.demo import demo as run_demo

    check_folder(out)
    result, caption = run_demo(out)
    print(f"Found {len(result)} objects: {', '.join(found.category for found in result)}")
    print(caption)
    print(f"See {(out / 'index.html').resolve().as_uri()}")
