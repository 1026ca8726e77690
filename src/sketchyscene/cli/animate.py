"""`sketchyscene animate`."""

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


class Format(StrEnum):
    GIF = "gif"
    WEBP = "webp"
    APNG = "apng"
    MP4 = "mp4"


@app.command()
def animate(
    source: Source,
    out: Out,
    instructions: Annotated[str, typer.Argument(help='Such as "the chicken crosses the road".')] = "",
    frames: Annotated[int, typer.Option(help="In one loop.")] = 48,
    fps: Annotated[float, typer.Option(help="Frames a second.")] = 12.5,
    size: Annotated[int, typer.Option(help="Scale a larger page down to this many pixels.")] = 1000,
    plain: Annotated[bool, typer.Option("--plain", help="The lines alone, without colour.")] = False,
    palette: PaletteOption = PaletteName.BRIGHT,
    style: StyleOption = StyleName.SOFT,
    seed: Seed = 0,
    suffix: Annotated[Format, typer.Option("--format", help="What to write into a folder.")] = Format.GIF,
    page: PageNumber = None,
    model: ModelFile = None,
    workers: Workers = None,
    force: Replace = False,
) -> None:
    """Make a looping animation of a drawing.

    Writes .gif, .webp, .apng, or .mp4 with the video extra.
    """
    options = {"frames": frames, "fps": fps, "size": size, "colour": not plain}
    write = _Write(instructions, options | {"palette": palette.value, "style": style.value, "seed": seed})
    write_each(write, source, out, verb="animate", suffix=suffix, model=model, page=page, workers=workers, force=force)


@dataclass(frozen=True)
class _Write:
    instructions: str
    options: dict[str, Any]

    def check(self, path: Path) -> None:
        from sketchyscene.apps.animate import check_timing
        from sketchyscene.apps.moving.directing import check_instructions
        from sketchyscene.formats.movies import check_movie_path

        check_movie_path(path)
        check_timing(self.options["frames"], self.options["fps"], self.options["size"])
        check_instructions(self.instructions)

    def __call__(self, scene: "Scene", path: Path) -> None:
        from sketchyscene.apps import animate as animations

        animations.animate(scene, self.instructions, **self.options).save(path)
