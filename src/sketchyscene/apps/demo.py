"""The whole chain on one drawing, as one page."""

from html import escape
from pathlib import Path
from random import Random

from sketchyscene.apps.animate import animate
from sketchyscene.apps.caption import caption
from sketchyscene.apps.colorize import colorize
from sketchyscene.apps.edit import edit, line_drawing
from sketchyscene.apps.to_scene import to_scene
from sketchyscene.components.library import default_library
from sketchyscene.core.drawing import Strokes
from sketchyscene.core.scene import Item, Scene
from sketchyscene.core.segmentation import Segmentation
from sketchyscene.core.transform import Affine
from sketchyscene.formats.html import data_url, write_page
from sketchyscene.formats.pictures import write_picture
from sketchyscene.formats.result import write_result
from sketchyscene.inference.segmenter import segment
from sketchyscene.synthesis.pen import road_across

_WIDTH, _HEIGHT, _PEN = 900, 675, 3
_CAST = (
    # category, the library's seed, centre, foot, height; from back to front
    ("sun", 1, 770, 165, 140),
    ("cloud", 2, 170, 125, 80),
    ("cloud", 5, 500, 105, 65),
    ("bird", 1, 345, 175, 60),
    ("tree", 1, 95, 440, 235),
    ("house", 3, 320, 440, 225),
    ("tree", 4, 810, 440, 240),
    ("people", 2, 545, 450, 165),
    ("dog", 1, 655, 452, 75),
    ("car", 1, 110, 532, 80),
    ("chicken", 7, 260, 668, 96),
    ("flower", 1, 560, 662, 70),
    ("flower", 3, 830, 662, 70),
)
_EDIT, _MOTION = "replace the chicken with a duck", "the chicken crosses the road"
_STYLE = "blockquote { margin: 0 0 6px; padding: 1rem; box-sizing: border-box; aspect-ratio: 4/3; background: #f6f8fa }"


def demo_scene() -> Scene:
    """A street, put together from the package's own generated drawings."""
    road = road_across(Random(2), far=0.68, width=0.115)
    lines, corner = Strokes.framed([line * (_WIDTH, _HEIGHT) for line in road.lines], pen=_PEN)
    items = [Item(id=1, category="road", drawing=lines, transform=Affine().moved(*corner), line_width=_PEN)]
    for category, seed, centre, foot, height in _CAST:
        drawing = default_library().pick(category, seed, styles={"generated": 1}).drawing
        place = Affine().moved(-drawing.width / 2, -drawing.height).scaled(height / drawing.height).moved(centre, foot)
        items.append(Item(id=len(items) + 1, category=category, drawing=drawing, transform=place, line_width=_PEN))
    return Scene(_WIDTH, _HEIGHT, tuple(items))


def demo(out: Path) -> tuple[Segmentation, str]:
    """Write `index.html` and its pictures. Returns the objects that were found, and the caption."""
    write_picture(out / "drawing.png", line_drawing(demo_scene()))
    # From here on only the picture is known, as with anyone's drawing.
    result = segment(out / "drawing.png")
    write_result(result, out / "drawing")
    scene = to_scene(result)
    write_picture(out / "edited.png", line_drawing(edit(scene, _EDIT)))
    write_picture(out / "coloured.png", colorize(scene))
    animate(scene, _MOTION).save(out / "moving.gif")

    steps = {
        "drawing.png": "The drawing",
        "drawing.overlay.png": "sketchyscene segment drawing.png -o out",
        "edited.png": f'sketchyscene edit drawing.png "{_EDIT}" -o edited.png',
        "coloured.png": "sketchyscene colorize drawing.png -o coloured.png",
        "moving.gif": f'sketchyscene animate drawing.png "{_MOTION}" -o moving.gif',
    }
    text, alt = caption(scene), caption(scene, alt=True)
    figures = [_figure(_image(out / name, alt), label) for name, label in steps.items()]
    figures.insert(2, _figure(f"<blockquote>{escape(text)}</blockquote>", "sketchyscene caption drawing.png"))
    write_page(out / "index.html", "sketchyscene", f'<div class="row">{"".join(figures)}</div>', _STYLE)
    return result, text


def _figure(content: str, label: str) -> str:
    return f"<figure>{content}<figcaption>{escape(label)}</figcaption></figure>"


def _image(path: Path, alt: str) -> str:
    source = data_url(path.read_bytes(), f"image/{path.suffix[1:]}")
    return f'<img alt="{escape(alt)}" src="{source}">'
