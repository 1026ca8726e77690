"""A class's drawings as a printable PDF: one to a page, coloured and captioned."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import BinaryIO, TypeAlias

from PIL import Image, ImageDraw, ImageFont, ImageOps

from sketchyscene.apps.caption import caption
from sketchyscene.apps.painting.sprites import INK, shrunk
from sketchyscene.apps.to_scene import to_scene
from sketchyscene.apps.upright import upright
from sketchyscene.core.categories import OTHERS
from sketchyscene.core.errors import InputError, LimitError, SketchySceneError
from sketchyscene.core.scene import Scene
from sketchyscene.formats.read import read_sketches
from sketchyscene.inference.segmenter import Segmenter

MAX_DRAWINGS = 200

Paint: TypeAlias = Callable[[Scene], Image.Image]

_DPI = 150
_WIDTH, _HEIGHT, _MARGIN = 1240, 1754, 110
"""A4, with a margin that also leaves room on US Letter."""
_PICTURE = (_WIDTH - 2 * _MARGIN, 1100)
_TITLE_SIZE, _TEXT_SIZE, _LEADING = 58, 31, 1.45
_FONTS = ("Arial Unicode.ttf", "DejaVuSans.ttf", "segoeui.ttf", "Arial.ttf")
"""Pillow's own font has few letters beyond English, and these pages carry children's names."""


def write_booklet(files: Iterable[tuple[str, BinaryIO]], path: Path, segmenter: Segmenter, paint: Paint) -> list[str]:
    """Write a new file. Names become titles. Gives the files that could not be used, which a last page lists too."""
    problems: list[str] = []
    for page in _pages(files, segmenter, paint, problems):
        _append(page, path)
    if not path.exists():
        raise InputError("; ".join(["none of the files can be used", *problems[:3]]))
    if problems:
        _append(_page("Left out", None, "\n".join(problems)), path)
    return problems


def _append(page: Image.Image, path: Path) -> None:
    """A page at a time, so that memory does not grow with the class."""
    page.save(path, "PDF", resolution=_DPI, quality=88, title="Our drawings", append=path.exists())


def _pages(
    files: Iterable[tuple[str, BinaryIO]], segmenter: Segmenter, paint: Paint, problems: list[str]
) -> Iterator[Image.Image]:
    room = MAX_DRAWINGS
    for name, file in files:
        title = " ".join(re.split(r"[_\s]+", PurePosixPath(name).stem))
        try:
            sketches = read_sketches(file.read())
            if len(sketches) > room:
                raise LimitError(f"it would take the booklet over the limit of {MAX_DRAWINGS} drawings")
            room -= len(sketches)
            for number, sketch in enumerate(sketches, 1):
                scene = shrunk(upright(to_scene(segmenter.segment(sketch))), 2 * max(_PICTURE))
                picture = paint(scene)
                yield _page(f"{title}, {number}" if len(sketches) > 1 else title, picture, _kind_caption(scene))
        except SketchySceneError as error:
            problems.append(f"{name}: {error}")


def _kind_caption(scene: Scene) -> str:
    """A child need not read that part of their drawing is hard to make out."""
    sure = scene.with_items(item for item in scene if not item.unsure and item.category != OTHERS)
    return caption(sure) if sure.items else ""


def _page(title: str, picture: Image.Image | None, text: str) -> Image.Image:
    page = Image.new("RGB", (_WIDTH, _HEIGHT), "white")
    draw = ImageDraw.Draw(page)
    top = _write(draw, title, _MARGIN, _TITLE_SIZE, most_lines=2) + _TEXT_SIZE
    if picture:
        picture = ImageOps.contain(picture, _PICTURE, Image.Resampling.LANCZOS)
        page.paste(picture, ((_WIDTH - picture.width) // 2, top))
        top += picture.height + 2 * _TEXT_SIZE
    _write(draw, text, top, _TEXT_SIZE, most_lines=int((_HEIGHT - _MARGIN / 2 - top) / (_LEADING * _TEXT_SIZE)))
    return page


def _write(draw: ImageDraw.ImageDraw, text: str, top: int, size: int, most_lines: int) -> int:
    """Centred and wrapped. Gives where it ends."""
    font, lines = _font(size), []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in paragraph.split():
            if lines[-1] and font.getlength(f"{lines[-1]} {word}") > _PICTURE[0]:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".strip()
    for line in lines if len(lines) <= most_lines else [*lines[: most_lines - 1], "..."]:
        draw.text((_WIDTH / 2, top), line, INK, font, anchor="ma")
        top += round(_LEADING * size)
    return top


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in _FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
