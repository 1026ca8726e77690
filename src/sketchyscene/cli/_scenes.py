"""What caption, edit, colorize and animate share: one file or a folder in, as drawings or as saved Scenes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeAlias

import typer

from sketchyscene.cli._batch import run_over_files
from sketchyscene.core.errors import InputError

if TYPE_CHECKING:
    from sketchyscene.core.scene import Scene
    from sketchyscene.jobs.inputs import Input

_FILE_SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".gif", ".apng", ".mp4", ".pdf", ".json"}


class PaletteName(StrEnum):
    BRIGHT = "bright"
    PASTEL = "pastel"
    AUTUMN = "autumn"
    WINTER = "winter"


class StyleName(StrEnum):
    SOFT = "soft"
    FLAT = "flat"
    WATERCOLOUR = "watercolour"
    CRAYON = "crayon"


Source = Annotated[Path, typer.Argument(metavar="IN", help="A drawing, a saved Scene, or a folder of them.")]
Out = Annotated[
    Path, typer.Option("--out", "-o", metavar="OUT", help="A file, whose suffix picks the format, or a folder.")
]
PageNumber = Annotated[int | None, typer.Option("--page", min=1, help="The page or row of a file that has several.")]
PaletteOption = Annotated[PaletteName, typer.Option(help="Tints the default colours.")]
StyleOption = Annotated[StyleName, typer.Option(help="How the paint lies on the paper.")]

Writer: TypeAlias = Callable[["Scene", Path], None]
"""Makes one output of a scene. It must pickle, and its `repr` must show all its settings."""


def scenes_in(
    path: Path, model: Path | None, page: int | None = None, threads: int | None = None
) -> tuple[int, Iterator["Scene"]]:
    """How many drawings a file has, and their Scenes, each made when it is reached."""
    from sketchyscene.formats.scene import is_scene_file, load_scene

    if is_scene_file(path):
        return 1, iter([load_scene(path)])
    from sketchyscene.apps.to_scene import to_scene
    from sketchyscene.formats.read import read_sketches
    from sketchyscene.inference.segmenter import shared_segmenter

    pages = read_sketches(path)
    sketches = pages if page is None else [pages.only(page)]
    return len(sketches), (to_scene(shared_segmenter(model, threads).segment(sketch)) for sketch in sketches)


def write_each(
    write: Writer,
    source: Path,
    out: Path,
    *,
    suffix: str,
    model: Path | None,
    page: int | None,
    workers: int | None,
    force: bool,
) -> None:
    """Write one file to `out`, or, if that is a folder, NAME and the suffix for every drawing."""
    model = model and model.absolute()
    if source.is_dir() and not out.is_dir() and out.suffix.lower() in _FILE_SUFFIXES:
        raise InputError(f"{source} is a folder, so the output must be a folder too, and not {out}")
    if source.is_dir() or out.is_dir() or not out.suffix:
        stamp = model and (model, model.stat().st_mtime_ns)
        run_over_files(
            lambda threads: _Job(write, suffix, model, page, threads),
            [source],
            out,
            settings=f"{write!r} {suffix} {stamp} {page}",
            workers=workers,
            force=force,
        )
        return
    if out.exists() and source.exists() and out.samefile(source):
        raise InputError(f"{out} is the input, which is never overwritten; name another file")
    count, scenes = scenes_in(source, model, page)
    if count != 1:
        raise InputError(f"{source}: holds {count:,} drawings; choose one with --page, or give a folder as the output")
    write(next(scenes), out)


@dataclass(frozen=True)
class _Job:
    write: Writer
    suffix: str
    model: Path | None
    page: int | None
    threads: int | None

    def __call__(self, source: "Input", out: Path) -> list[Path]:
        from sketchyscene.jobs.inputs import page_name

        count, scenes = scenes_in(source.path, self.model, self.page, self.threads)
        paths = [out / f"{page_name(source.name, index, count)}.{self.suffix}" for index in range(count)]
        for scene, path in zip(scenes, paths, strict=True):
            self.write(scene, path)
        return paths
