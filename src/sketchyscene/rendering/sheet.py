"""Many small pictures on one page."""

from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageOps

from sketchyscene.core.geometry import Mask

_LABEL_HEIGHT = 14
_GUTTER = 4


def contact_sheet(inks: Sequence[Mask], labels: Sequence[str], *, cell: int, columns: int) -> Image.Image:
    """Each drawing fitted into a square of `cell` pixels, with its label below."""
    columns = max(min(columns, len(inks)), 1)
    across, down = cell + _GUTTER, cell + _GUTTER + _LABEL_HEIGHT
    sheet = Image.new("L", (columns * across + _GUTTER, -(-len(inks) // columns) * down + _GUTTER), 230)
    draw = ImageDraw.Draw(sheet)
    for index, (ink, label) in enumerate(zip(inks, labels, strict=True)):
        x, y = _GUTTER + index % columns * across, _GUTTER + index // columns * down
        picture = Image.fromarray(~ink).convert("L")
        sheet.paste(ImageOps.pad(picture, (cell, cell), Image.Resampling.LANCZOS, color=255), (x, y))
        draw.text((x, y + cell + 1), label, fill=0)
    return sheet
