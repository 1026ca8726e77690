"""What caption, edit, colorize and animate share: one file or a folder in, as drawings or as saved Scenes."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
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
    source: "Input", model: Path | None, page: int | None = None, threads: int | None = None
) -> dict[str, Callable[[], "Scene"]]:
    """For each drawing of a file, or the chosen one: its NAME, and what makes its Scene."""
    from sketchyscene.formats.scene import is_scene_file, load_scene

    if is_scene_file(source.path):
        return {source.name: partial(load_scene, source.path)}
    from sketchyscene.apps.to_scene import to_scene
    from sketchyscene.formats.read import read_sketches
    from sketchyscene.inference.segmenter import shared_segmenter
    from sketchyscene.jobs.inputs import page_name

    pages = read_sketches(source.path)
    if not source.listed and pages.is_other_data:
        return {}

    def scene(index: int) -> "Scene":
        return to_scene(shared_segmenter(model, threads).segment(pages.only(index + 1)))

    indices = range(len(pages)) if page is None else [page - 1]
    return {page_name(source.name, index, len(pages)): partial(scene, index) for index in indices}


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
    from sketchyscene.jobs.inputs import Input

    model = model and model.absolute()
    if source.is_dir() and not out.is_dir() and out.suffix.lower() in _FILE_SUFFIXES:
        raise InputError(f"{source} is a folder, so the output must be a folder too, and not {out}")
    if source.is_dir() or out.is_dir() or not out.suffix:
        from sketchyscene.inference.segmenter import shared_segmenter

        run_over_files(
            lambda threads: _Job(write, suffix, model, page, threads),
            [source],
            out,
            settings=f"{write!r} {suffix} {shared_segmenter(model, workers).fingerprint} {page}",
            workers=workers,
            force=force,
        )
        return
    if out.exists() and source.exists() and out.samefile(source):
        raise InputError(f"{out} is the input, which is never overwritten; name another file")
    scenes = scenes_in(Input(source, source.stem, listed=True), model, page)
    if (count := len(scenes)) != 1:
        raise InputError(f"{source}: holds {count:,} drawings; choose one with --page, or give a folder as the output")
    write(scenes.popitem()[1](), out)


@dataclass(frozen=True)
class _Job:
    write: Writer
    suffix: str
    model: Path | None
    page: int | None
    threads: int | None

    def __call__(self, source: "Input", out: Path) -> list[Path]:
        from sketchyscene.jobs.batch import every_page

        def write(name: str) -> list[Path]:
            path = out / f"{name}.{self.suffix}"
            scene = scenes[name]()
            try:
                self.write(scene, path)
            except InputError as error:
                raise (InputError(f"{name}: {error}") if len(scenes) > 1 else error) from None
            return [path]

        scenes = scenes_in(source, self.model, self.page, self.threads)
        return every_page(write, scenes)
