"""Where a vignette's drawings come from: the library, and generators of the forms that it lacks."""

from functools import partial
from random import Random

from sketchyscene.components.component import Style
from sketchyscene.components.generators.catalogue import Generator
from sketchyscene.components.generators.figure import Figure
from sketchyscene.components.library import Library
from sketchyscene.core.categories import words
from sketchyscene.core.drawing import Drawing, Strokes
from sketchyscene.synthesis.vignettes import creatures, shorthand, solids

_STYLES: dict[Style, float] = {"doodle": 1, "sketch": 1.6, "scribble": 0.8, "generated": 0.5, "clip art": 0.3}
_STYLES_OF_PEOPLE: dict[Style, float] = _STYLES | {"scribble": 3, "generated": 0.3, "clip art": 0.2}
_BOXY = frozenset(
    words(
        "oven microwave washing_machine dishwasher television radio stereo toaster dresser suitcase skyscraper "
        "hospital cooler camera fireplace bus book eraser"
    )
)
_BOXED_SHARE, _OWN_SHARE = 0.4, 0.75
GENERATORS: dict[str, tuple[Generator, float]] = {
    **{name: (partial(creatures.on_four_legs, beast), 0.3) for name, beast in creatures.BEASTS.items()},
    "airplane": (shorthand.airplane, 0.25),
    "balloon": (shorthand.balloon, 0.6),
    "bed": (solids.bed, 0.55),
    "bench": (solids.bench, 0.4),
    "book": (solids.book, 0.5),
    "bottle": (shorthand.bottle, 0.3),
    "bus": (solids.bus, 0.25),
    "bush": (shorthand.bush, 0.35),
    "cake": (solids.cake, 0.35),
    "candle": (shorthand.candle, 0.4),
    "car": (solids.car, 0.25),
    "cell phone": (solids.cell_phone, 0.3),
    "chair": (solids.chair, 0.45),
    "chandelier": (shorthand.hanging_lamp, 0.35),
    "computer": (solids.monitor, 0.9),
    "cookie": (shorthand.cookie, 0.3),
    "cup": (solids.cup, 0.3),
    "dinnerware": (shorthand.bowl, 0.3),
    "dresser": (solids.dresser, 0.4),
    "fence": (shorthand.fence, 0.4),
    "floor lamp": (shorthand.floor_lamp, 0.3),
    "grape": (shorthand.grape, 0.3),
    "grass": (shorthand.grass, 0.3),
    "hat": (shorthand.hat, 0.45),
    "house": (solids.house, 0.35),
    "keyboard": (solids.keyboard, 0.6),
    "laptop": (solids.laptop, 0.4),
    "light bulb": (shorthand.hanging_bulb, 0.35),
    "microwave": (solids.microwave, 0.3),
    "mountain": (shorthand.mountain, 0.4),
    "ocean": (shorthand.ocean, 0.6),
    "panda": (partial(creatures.upright_bear, patched=True), 0.3),
    "pillow": (shorthand.pillow, 0.4),
    "pond": (shorthand.pond, 0.6),
    "pool": (solids.pool, 0.35),
    "rain": (shorthand.rain, 0.9),
    "river": (shorthand.river, 0.4),
    "road": (shorthand.road, 0.9),
    "sandwich": (shorthand.sandwich, 0.25),
    "sink": (solids.sink, 0.4),
    "skyscraper": (shorthand.skyscraper, 0.3),
    "sofa": (solids.sofa, 0.35),
    "stairs": (solids.stairs, 0.25),
    "stove": (solids.stove, 0.3),
    "suitcase": (solids.suitcase, 0.4),
    "table": (solids.table, 0.55),
    "television": (solids.television, 0.4),
    "tennis racquet": (shorthand.tennis_racquet, 0.3),
    "tent": (solids.tent, 0.3),
    "train": (solids.train, 0.35),
    "tree": (shorthand.tree, 0.25),
}
"""For each name, a generator and the share of the drawings that it makes, before `_OWN_SHARE` scales them all."""


def drawing_of(name: str, library: Library, random: Random, form: str | None = None) -> Drawing:
    """`form` is one of the library's, or "device" for a computer's mouse."""
    figure = Figure(str(random.random()))
    generator, share = GENERATORS.get(name, (None, 0))
    if form == "device":
        generator, share = solids.computer_mouse, 1
    elif name == "bear" and random.random() < 0.5:
        generator = creatures.upright_bear
    if generator and (random.random() < _OWN_SHARE * share or name not in library.categories_in("train")):
        generator(figure)
        return figure.strokes()
    styles = _STYLES_OF_PEOPLE if name == "people" else _STYLES
    component = library.pick(name, random, split="train", form=form, styles=styles)
    is_flat = name in _BOXY and component.source.style == "doodle"
    if is_flat and isinstance(component.drawing, Strokes) and random.random() < _BOXED_SHARE:
        return solids.boxed(component.drawing, figure)
    return component.drawing
