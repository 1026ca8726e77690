"""Which generator draws what, and how many components each makes."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial

from sketchyscene.components.component import Facing, Shelf, Source, split_of
from sketchyscene.components.generators import animals, built, household, people, scenery, scribbles
from sketchyscene.components.generators.figure import Figure
from sketchyscene.core.drawing import Strokes
from sketchyscene.core.scene import SPLITS

Generator = Callable[[Figure], None]

GENERATED = Source("generated", "sketchyscene", "MIT", "generated")
SCRIBBLED = Source("scribbled", "sketchyscene", "MIT", "scribble")

_USUAL_COUNT = 60
_COUNTS = {"people": 300, "tree": 150, "house": 200, "cloud": 120, "flower": 120, "grass": 120}
_SCRIBBLE_COUNT = 2_000

_FACING_RIGHT: dict[str, Generator] = {
    "airplane": built.airplane,
    "bee": animals.bee,
    "bicycle": built.bicycle,
    "bird:flying": animals.flying_bird,
    "bird:perched": animals.perched_bird,
    "bus": built.bus,
    "car": built.car,
    "cat": animals.cat,
    "chair:side": household.side_chair,
    "chicken": animals.chicken,
    "cow": animals.cow,
    "dog": animals.dog,
    "duck:standing": animals.duck,
    "duck:swimming": animals.swimming_duck,
    "horse": animals.horse,
    "people:seated": people.seated_person,
    "people:standing": people.person,
    "pig": animals.pig,
    "rabbit": animals.rabbit,
    "sailboat": built.sailboat,
    "sheep": animals.sheep,
    "truck": built.truck,
}
_FACING_US: dict[str, Generator] = {
    "apple": household.apple,
    "balloon": household.balloon,
    "banana": household.banana,
    "barn": built.barn,
    "basket": household.basket,
    "bench": built.bench,
    "bottle": household.bottle,
    "bucket": household.bucket,
    "bush": scenery.bush,
    "butterfly": animals.butterfly,
    "chair:front": household.front_chair,
    "cloud": scenery.cloud,
    "cup": household.cup,
    "dinnerware": household.dinnerware,
    "fence": built.fence,
    "flower": scenery.flower,
    "grape": household.grape,
    "grass": scenery.grass,
    "hot air balloon": household.hot_air_balloon,
    "house": built.house,
    "kite": household.kite,
    "moon": scenery.moon,
    "mountain": scenery.mountain,
    "ocean": scenery.ocean,
    "picnic rug": household.picnic_rug,
    "pillow": household.pillow,
    "pond": scenery.pond,
    "rainbow": scenery.rainbow,
    "road": scenery.road,
    "skyscraper": built.skyscraper,
    "sofa": household.sofa,
    "star": scenery.star,
    "stone": scenery.stone,
    "street lamp": built.street_lamp,
    "sun:whole": scenery.sun,
    "table": household.table,
    "tree:conifer": scenery.conifer,
    "tree:leafy": scenery.leafy_tree,
    "tree:palm": scenery.palm,
    "umbrella": household.umbrella,
    "window": built.window,
}
_SCRIBBLES: dict[str, Generator] = {
    "bird:flying": scribbles.distant_bird,
    "dinnerware": scribbles.plate,
    "grass": scribbles.scattered_grass,
    "heart": scribbles.heart,
    "house": scribbles.rough_house,
    "others": scribbles.plain_shape,
    "people": scribbles.stick_person,
    "sun:corner": scribbles.corner_sun,
    "table": scribbles.rough_table,
    "text": scribbles.text,
    "tree": scribbles.rough_tree,
}


def generated_shelves() -> Iterator[Shelf]:
    tables: list[tuple[Source, Facing | None, dict[str, Generator]]] = [
        (GENERATED, "right", _FACING_RIGHT),
        (GENERATED, None, _FACING_US),
        (SCRIBBLED, None, _SCRIBBLES),
    ]
    numbers = {split: [number for number in range(_SCRIBBLE_COUNT) if split_of(number) == split] for split in SPLITS}
    for source, facing, generators in tables:
        for name, generator in generators.items():
            category, _, form = name.partition(":")
            count = _SCRIBBLE_COUNT if source is SCRIBBLED else _COUNTS.get(category, _USUAL_COUNT)
            for split in SPLITS:
                load = partial(_draw, generator, facing, numbers[split])
                yield Shelf(source, category, split, bisect_left(numbers[split], count), load, form or None)


def _draw(
    generator: Generator, facing: Facing | None, numbers: list[int], position: int
) -> tuple[str, Strokes, Facing | None]:
    figure = Figure(f"{generator.__name__} {numbers[position]}")
    generator(figure)
    return str(numbers[position]), figure.strokes(), facing
