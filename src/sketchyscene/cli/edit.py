"""`sketchyscene edit`."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchyscene.cli._options import Force, ModelFile, Seed, Workers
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
        str, typer.Argument(help='Such as "replace the chicken with a duck". With none, OUT.json saves the Scene.')
    ] = "",
    library: Annotated[
        list[Path] | None, typer.Option(help="Take new drawings from this component library too. May be repeated.")
    ] = None,
    seed: Seed = 0,
    suffix: Annotated[Format, typer.Option("--format", help="What to write into a folder.")] = Format.PNG,
    page: PageNumber = None,
    model: ModelFile = None,
    workers: Workers = None,
    force: Force = False,
) -> None:
    """Replace, remove, add, move, resize or rename objects. Writes the drawing, or the Scene if OUT is .json."""
    write = _Write(instructions, tuple(path.absolute() for path in library or ()), seed)
    write_each(write, source, out, suffix=suffix, model=model, page=page, workers=workers, force=force)


@dataclass(frozen=True)
class _Write:
    instructions: str
    libraries: tuple[Path, ...]
    seed: int

    def __call__(self, scene: "Scene", path: Path) -> None:
        from sketchyscene.apps import edit as edits
        from sketchyscene.components.library import open_library
        from sketchyscene.formats.pictures import write_picture
        from sketchyscene.formats.scene import save_scene

        is_scene = path.suffix.lower() == ".json"
        if self.instructions or not is_scene:
            library = open_library(*self.libraries) if self.libraries else None
            scene = edits.edit(scene, self.instructions, library=library, seed=self.seed)
        if is_scene:
            save_scene(scene, path)
        else:
            write_picture(path, edits.line_drawing(scene))
