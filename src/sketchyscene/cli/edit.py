"""`sketchyscene edit`."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchyscene.cli._options import ModelFile, Replace, Seed, Workers
from sketchyscene.cli._scenes import Out, PageNumber, Source, write_each

if TYPE_CHECKING:
    from sketchyscene.core.scene import Scene

app = typer.Typer()


class Format(StrEnum):
    PNG = "png"
    JSON = "json"


@app.command()
def edit(
    source: Source,
    out: Out,
    instructions: Annotated[
        str, typer.Argument(help='Such as "replace the chicken with a duck". With none, OUT.json saves the scene.')
    ] = "",
    library: Annotated[
        list[Path] | None, typer.Option(help="Take new drawings from this component library too. Repeatable.")
    ] = None,
    seed: Seed = 0,
    suffix: Annotated[Format, typer.Option("--format", help="What to write into a folder.")] = Format.PNG,
    page: PageNumber = None,
    model: ModelFile = None,
    workers: Workers = None,
    force: Replace = False,
) -> None:
    """Replace, remove, add, move, resize or rename objects.

    Writes the drawing, or the scene if OUT is .json.
    """
    from sketchyscene.components.library import open_library

    libraries = tuple(path.absolute() for path in library or ())
    write = _Write(instructions, libraries, open_library(*libraries).fingerprint if libraries else "", seed)
    write_each(write, source, out, verb="edit", suffix=suffix, model=model, page=page, workers=workers, force=force)


@dataclass(frozen=True)
class _Write:
    instructions: str
    libraries: tuple[Path, ...]
    library_fingerprint: str
    """So that work is done again when the libraries have changed."""
    seed: int

    def check(self, path: Path) -> None:
        from sketchyscene.apps.edit import check_instructions
        from sketchyscene.formats.pictures import check_picture_path

        if not _is_scene(path):
            check_picture_path(path)
        if self.instructions or not _is_scene(path):
            check_instructions(self.instructions)

    def __call__(self, scene: "Scene", path: Path) -> None:
        from sketchyscene.apps import edit as edits
        from sketchyscene.components.library import open_library
        from sketchyscene.formats.pictures import write_picture
        from sketchyscene.formats.scene import save_scene

        if self.instructions:
            library = open_library(*self.libraries) if self.libraries else None
            scene = edits.edit(scene, self.instructions, library=library, seed=self.seed)
        if _is_scene(path):
            save_scene(scene, path)
        else:
            write_picture(path, edits.line_drawing(scene))


def _is_scene(path: Path) -> bool:
    return path.suffix.lower() == ".json"
