"""`sketchyscene caption`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from sketchyscene.cli._batch import nothing_in, share_cores
from sketchyscene.cli._options import ModelFile, Workers
from sketchyscene.cli._scenes import PageNumber, scenes_in

if TYPE_CHECKING:
    from sketchyscene.jobs.inputs import Input

app = typer.Typer()


@app.command()
def caption(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="IN...", help="Drawings, saved scenes or results, or folders.")
    ],
    alt: Annotated[bool, typer.Option("--alt", help="One short line, for alt text.")] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON for each drawing, with both forms.")
    ] = False,
    page: PageNumber = None,
    model: ModelFile = None,
    workers: Workers = None,
) -> None:
    """Describe a drawing in English.

    With several, each line starts with the drawing's name.
    """
    from sketchyscene.cli._progress import console
    from sketchyscene.formats.read import PAGED_SUFFIXES, SKETCH_SUFFIXES
    from sketchyscene.jobs.inputs import find_inputs
    from sketchyscene.jobs.workers import parallel_map

    sources = find_inputs(inputs, SKETCH_SUFFIXES, paged=PAGED_SUFFIXES)
    processes, threads = share_cores(workers, len(sources))
    if model:  # a bad one is one error, and not one for each file
        from sketchyscene.inference.segmenter import shared_segmenter

        shared_segmenter(model, threads)
    job = _Job(alt, as_json, is_alone=len(sources) == 1, model=model, page=page, threads=threads)
    said = failed = 0
    for told in parallel_map(job, sources, workers=processes):
        for line in told.lines:
            print(line, flush=True)
        for error in told.errors:
            console.print(f"error: {error}")
        said, failed = said + len(told.lines), failed + len(told.errors)
    if failed:
        raise typer.Exit(1)
    if not said:
        raise nothing_in(inputs)


class _Told(NamedTuple):
    lines: list[str]
    errors: list[str]


@dataclass(frozen=True)
class _Job:
    alt: bool
    as_json: bool
    is_alone: bool
    model: Path | None
    page: int | None
    threads: int

    def __call__(self, source: "Input") -> _Told:
        from sketchyscene.apps.caption import caption
        from sketchyscene.apps.upright import upright
        from sketchyscene.jobs.batch import about

        told = _Told([], [])
        try:
            scenes = scenes_in(source, self.model, self.page, self.threads)
        except Exception as error:  # even if the fault is ours, the other files should not pay for it
            return _Told([], [about(source, error)])
        for name, make_scene in scenes.items():
            try:
                scene = upright(make_scene())
                line = caption(scene, alt=self.alt and not self.as_json)
                if self.as_json:
                    line = json.dumps({"name": name, "caption": line, "alt": caption(scene, alt=True)})
                elif not (self.is_alone and source.listed and len(scenes) == 1):
                    line = f"{name}: {line}"
                told.lines.append(line)
            except Exception as error:
                told.errors.append(about(source, error))
        return told
