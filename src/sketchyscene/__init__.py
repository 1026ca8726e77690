"""Find and name every object in a drawing of a scene.

An independent implementation of "SketchyScene: Richly-Annotated Scene Sketches" (Zou et al., ECCV 2018).

Everywhere: pixels, origin top left, half-open `[x0, y0, x1, y1]` boxes, arrays as height by width, RGB.
"""

import lazy_loader

# The public names are listed in __init__.pyi. Each loads on first use, so a command pays only for what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
