"""A look at what a library holds."""

from collections.abc import Iterator, Sequence
from random import Random

from PIL import Image

from sketchyscene.components.library import Library
from sketchyscene.core.drawing import Strokes
from sketchyscene.core.geometry import Mask
from sketchyscene.core.scene import Scene
from sketchyscene.rendering.render import render
from sketchyscene.rendering.sheet import contact_sheet

_CELLS = 96
"""Shared among the categories, though each gets at least one."""
_SIDE, _MARGIN = 200, 8


def library_sheet(library: Library, categories: Sequence[str], seed: int = 0) -> Image.Image:
    """Some components of each category, as a contact sheet."""
    random, each = Random(seed), max(_CELLS // len(categories), 1)

    def cells() -> Iterator[tuple[Mask, str]]:
        for category in categories:
            picks = (library.pick(category, random) for _ in range(each))
            for component in {pick.id: pick for pick in picks}.values():
                pen = 2 if isinstance(component.drawing, Strokes) else None
                item = component.item(1, (_MARGIN, _MARGIN, _SIDE - _MARGIN, _SIDE - _MARGIN), line_width=pen)
                yield render(Scene(_SIDE, _SIDE, (item,))).sketch.ink, category

    return contact_sheet(cells(), cell=120, columns=12 if len(categories) <= _CELLS else 18)
