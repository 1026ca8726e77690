"""What caption, edit, colorize and animate share: one file or a folder in, as drawings or as saved scenes."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Protocol

import typer

from sketchyscene.cli._batch import check_not_input, run_over_files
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


Source = Annotated[Path, typer.Argument(metavar="IN", help="A drawing, a saved scene or result, or a folder.")]
Out = Annotated[
    Path, typer.Option("--out", "-o", metavar="OUT", help="A file, whose suffix picks the format, or a folder.")
]
PageNumber = Annotated[int | None, typer.Option("--page", min=1, help="The page or row of a file that has several.")]
PaletteOption = Annotated[PaletteName, typer.Option(help="Tints the default colours.")]
StyleOption = Annotated[StyleName, typer.Option(help="How the paint lies on the paper.")]


class Writer(Protocol):
    """Makes one output of a scene. It must pickle, and its `repr` must show all that the output depends on."""

    def check(self, path: Path) -> None:
        """Refuse what would fail for every drawing, before any is read."""

    def __call__(self, scene: "Scene", path: Path) -> None: ...


def scenes_in(
    source: "Input", model: Path | None, page: int | None = None, threads: int | None = None
) -> dict[str, Callable[[], "Scene"]]:
    """For each drawing of a file, or the chosen one: its NAME, and what makes its Scene."""
    from sketchyscene.apps.to_scene import to_scene
    from sketchyscene.formats.result import is_result_file
    from sketchyscene.formats.scene import is_scene_file

    # In a folder, a result may lie beside the drawing that it came from.
    if is_scene_file(source.path) or (source.listed and is_result_file(source.path)):
        return {source.name: partial(to_scene, source.path)}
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
    verb: str,
    suffix: str,
    model: Path | None,
    page: int | None,
    workers: int | None,
    force: bool,
) -> None:
    """Write one file to `out`, or, if that is a folder, NAME and the suffix for every drawing."""
    from sketchyscene.jobs.inputs import Input, as_on_disk

    source, out, model = as_on_disk(source), as_on_disk(out), model and model.absolute()
    if source.is_dir() and not out.is_dir() and out.suffix.lower() in _FILE_SUFFIXES:
        raise InputError(f"{source}: is a folder, so the output must be a folder too, and not {out}")
    if source.is_dir() or out.is_dir() or not out.suffix:
        from sketchyscene.inference.segmenter import shared_segmenter

        write.check(out / f"NAME.{suffix}")
        run_over_files(
            lambda threads: _Job(write, suffix, model, page, threads),
            [source],
            out,
            verb=verb,
            settings=f"{write!r} {suffix} {shared_segmenter(model, workers).fingerprint} {page}",
            workers=workers,
            force=force,
        )
        return
    check_not_input(out, source)
    write.check(out)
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

    def __call__(self, source: "Input", drafts: Path) -> list[Path]:
        from sketchyscene.jobs.batch import every_page

        def write(name: str) -> list[Path]:
            path = drafts / f"{name}.{self.suffix}"
            scene = scenes[name]()
            try:
                self.write(scene, path)
            except InputError as error:
                raise (InputError(f"{name}: {error}") if len(scenes) > 1 else error) from None
            return [path]

        scenes = scenes_in(source, self.model, self.page, self.threads)
        return every_page(write, scenes)
