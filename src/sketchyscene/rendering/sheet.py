"""Many small pictures on one page."""

from collections.abc import Iterable

from PIL import Image, ImageDraw, ImageOps

from sketchyscene.core.geometry import Mask

_LABEL_HEIGHT = 14
_GUTTER = 4


def contact_sheet(drawings: Iterable[tuple[Mask, str]], *, cell: int, columns: int) -> Image.Image:
    """Each drawing's ink fitted into a square of `cell` pixels, with its label below."""
    cells = [
        (ImageOps.pad(Image.fromarray(~ink).convert("L"), (cell, cell), Image.Resampling.LANCZOS, color=255), label)
        for ink, label in drawings
    ]
    columns = max(min(columns, len(cells)), 1)
    across, down = cell + _GUTTER, cell + _GUTTER + _LABEL_HEIGHT
    sheet = Image.new("L", (columns * across + _GUTTER, -(-len(cells) // columns) * down + _GUTTER), 230)
    draw = ImageDraw.Draw(sheet)
    for index, (picture, label) in enumerate(cells):
        x, y = _GUTTER + index % columns * across, _GUTTER + index // columns * down
        sheet.paste(picture, (x, y))
        draw.text((x, y + cell + 1), label, fill=0)
    return sheet
