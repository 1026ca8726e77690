"""`sketchyscene colorize`."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sketchyscene.cli._options import ModelFile, Replace, Seed, Workers
from sketchyscene.cli._scenes import (
    Out,
    PageNumber,
    PaletteName,
    PaletteOption,
    Source,
    StyleName,
    StyleOption,
    write_each,
)

if TYPE_CHECKING:
    from sketchyscene.core.scene import Scene

app = typer.Typer()


class Background(StrEnum):
    AUTO = "auto"
    WHITE = "white"
    NONE = "none"


class Format(StrEnum):
    PNG = "png"
    JPG = "jpg"
    WEBP = "webp"
    PDF = "pdf"


@app.command()
def colorize(
    source: Source,
    out: Out,
    instructions: Annotated[str, typer.Argument(help='Such as "the bus is orange with grey windows".')] = "",
    background: Annotated[
        Background, typer.Option(help="Paint sky and ground or wall and floor, leave it white, or make it clear.")
    ] = Background.AUTO,
    palette: PaletteOption = PaletteName.BRIGHT,
    style: StyleOption = StyleName.SOFT,
    seed: Seed = 0,
    suffix: Annotated[Format, typer.Option("--format", help="What to write into a folder.")] = Format.PNG,
    page: PageNumber = None,
    model: ModelFile = None,
    workers: Workers = None,
    force: Replace = False,
) -> None:
    """Colour a drawing, under its lines."""
    options = {"background": background.value, "palette": palette.value, "style": style.value, "seed": seed}
    write = _Write(instructions, options)
    write_each(write, source, out, verb="colorize", suffix=suffix, model=model, page=page, workers=workers, force=force)


@dataclass(frozen=True)
class _Write:
    instructions: str
    options: dict[str, Any]

    def check(self, path: Path) -> None:
        from sketchyscene.apps.painting.recolour import check_instructions
        from sketchyscene.formats.pictures import check_picture_path

        check_picture_path(path, transparent=self.options["background"] == Background.NONE)
        check_instructions(self.instructions)

    def __call__(self, scene: "Scene", path: Path) -> None:
        from sketchyscene.apps import colorize as colours
        from sketchyscene.formats.pictures import write_picture

        write_picture(path, colours.colorize(scene, self.instructions, **self.options))
