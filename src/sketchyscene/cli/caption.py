"""`sketchyscene caption`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from sketchyscene.cli._options import ModelFile
from sketchyscene.cli._scenes import PageNumber, scenes_in
from sketchyscene.core.errors import InputError, SketchySceneError

app = typer.Typer()


@app.command()
def caption(
    inputs: Annotated[list[Path], typer.Argument(metavar="IN...", help="Drawings, saved Scenes, or folders of them.")],
    alt: Annotated[bool, typer.Option("--alt", help="One short line, for alt text.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="A line of JSON for each drawing, with both forms.")] = False,
    page: PageNumber = None,
    model: ModelFile = None,
) -> None:
    """Describe a drawing in English. With several, each line starts with the drawing's name."""
    from sketchyscene.apps import caption as captions
    from sketchyscene.cli._progress import console
    from sketchyscene.formats.read import SKETCH_SUFFIXES
    from sketchyscene.jobs.inputs import find_inputs

    # Nothing is written, so the output folder is one in which no input can lie.
    sources = find_inputs(inputs, SKETCH_SUFFIXES, Path(__file__))
    if not sources:
        raise InputError(f"no drawings in {', '.join(map(str, inputs))}")
    failures: list[SketchySceneError] = []

    @contextmanager
    def reported() -> Iterator[None]:
        try:
            yield
        except SketchySceneError as error:
            console.print(f"error: {error}")
            failures.append(error)

    for source in sources:
        scenes = {}
        with reported():
            scenes = scenes_in(source, model, page)
        for name, make_scene in scenes.items():
            with reported():
                scene = make_scene()
                text = captions.caption(scene, alt=alt and not as_json)
                if as_json:
                    print(json.dumps({"name": name, "caption": text, "alt": captions.caption(scene, alt=True)}))
                else:
                    print(text if source.listed and len(sources) == len(scenes) == 1 else f"{name}: {text}")
    if failures:
        raise typer.Exit(1)
