"""Find and name every object in a drawing of a scene.

An independent implementation of "SketchyScene: Richly-Annotated Scene Sketches" (Zou et al., ECCV 2018).

Everywhere: pixels, origin top left, half-open `[x0, y0, x1, y1]` boxes, arrays as height by width, RGB.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sketchyscene.core.errors import SketchySceneError as SketchySceneError
    from sketchyscene.core.segmentation import Segmentation as Segmentation
    from sketchyscene.core.sketch import Sketch as Sketch
    from sketchyscene.inference.segmenter import Segmenter as Segmenter
    from sketchyscene.inference.segmenter import segment as segment

# Names load on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "core.errors": ["SketchySceneError"],
    "core.segmentation": ["Segmentation"],
    "core.sketch": ["Sketch"],
    "inference.segmenter": ["Segmenter", "segment"],
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names}
__all__ = list(_HOME_OF)


def __getattr__(name: str) -> object:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
