"""`sketchyscene render`."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchyscene.cli._batch import check_not_input, run_over_files
from sketchyscene.cli._datasets import Pictures
from sketchyscene.cli._options import Cluster, Replace, Workers
from sketchyscene.core.errors import InputError

if TYPE_CHECKING:
    from sketchyscene.datasets import usketch
    from sketchyscene.jobs.inputs import Input
    from sketchyscene.rendering.render import Rendering

app = typer.Typer()


@app.command()
def render(
    scenes: Annotated[
        list[Path], typer.Argument(metavar="SCENE...", help="Saved scenes, USketch records, or folders.")
    ],
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="OUT", help="A folder; or a picture, for one scene's drawing alone.")
    ],
    line_width: Annotated[
        float | None, typer.Option(min=1, max=200, help="Draw every line this many pixels wide.")
    ] = None,
    pictures: Pictures = None,
    workers: Workers = None,
    cluster: Cluster = None,
    force: Replace = False,
) -> None:
    """Draw scenes with exact labels.

    Writes NAME.png, NAME.instances.png, NAME.classes.png and NAME.labels.json.
    """
    from sketchyscene.formats.pictures import PICTURE_SUFFIXES, write_picture
    from sketchyscene.jobs.inputs import as_on_disk
    from sketchyscene.jobs.ledger import folder_stamp

    job = _Job(line_width, pictures and pictures.absolute())
    if out.suffix.lower() not in PICTURE_SUFFIXES | {".pdf"}:
        run_over_files(
            lambda _: job,
            scenes,
            out,
            verb="render",
            settings=f"render {job}" + (folder_stamp(pictures) if pictures else ""),
            suffixes={".json"},
            workers=workers,
            cluster=cluster,
            force=force,
        )
    elif len(scenes) > 1 or scenes[0].is_dir():
        raise InputError(f"{out}: can hold one scene; give a folder for several")
    else:
        source = as_on_disk(scenes[0])
        check_not_input(out, source)
        drawn = job.render(source)
        write_picture(out, ~drawn.sketch.ink, drawn.scene.credit)


@lru_cache(maxsize=4)
def _pictures_in(folder: Path) -> "usketch.Pictures":
    """Listed once, and not again for each record."""
    from sketchyscene.datasets.usketch import Pictures

    return Pictures(folder)


@dataclass(frozen=True)
class _Job:
    line_width: float | None
    pictures: Path | None

    def render(self, path: Path) -> "Rendering":
        from sketchyscene.datasets import usketch
        from sketchyscene.formats.scene import load_scene
        from sketchyscene.rendering.render import render

        is_record = usketch.is_record(path)
        scene = (
            usketch.read_usketch(path, _pictures_in(self.pictures or path.parent)) if is_record else load_scene(path)
        )
        if self.line_width:
            scene = scene.with_items(replace(item, line_width=self.line_width) for item in scene)
        return render(scene)

    def __call__(self, source: "Input", out: Path) -> list[Path]:
        from sketchyscene.datasets.labels import write_rendering
        from sketchyscene.datasets.usketch import is_record
        from sketchyscene.formats.scene import is_scene_file

        if not (source.listed or is_scene_file(source.path) or is_record(source.path)):
            return []
        return write_rendering(self.render(source.path), out / source.name)
