"""The composer: one scene from a recipe, a seed and an index."""

from collections.abc import Sequence
from os import PathLike
from random import Random

import numpy as np

from sketchyscene.components.component import Component
from sketchyscene.components.library import Library, default_library
from sketchyscene.core.categories import OTHERS
from sketchyscene.core.drawing import Strokes
from sketchyscene.core.geometry import Points
from sketchyscene.core.scene import Item, Scene, Split
from sketchyscene.core.transform import Affine, Warp
from sketchyscene.synthesis.cast import choose_cast, object_count, vocabulary_of
from sketchyscene.synthesis.layout import GROUND_LINE_ORDER, ROAD_ORDER, Stage
from sketchyscene.synthesis.pen import horizon_line, room_corner
from sketchyscene.synthesis.props import Prop
from sketchyscene.synthesis.recipe import Manner, Recipe, load_recipe
from sketchyscene.synthesis.roughen import roughened, shaded
from sketchyscene.synthesis.themes import THEMES
from sketchyscene.synthesis.traits import TURNABLE, WALL_DECOR

_SMALL_OBJECT, _TINY_OBJECT = 0.11, 0.045
"""Below these shares of the page, a tidy scene uses ever finer pens."""


class Composer:
    """Makes scenes. Scene `index` depends only on that, and on what is given here. It pickles, and is cheap to make.

    Args:
        recipe: A Recipe, a preset's name ("paper", "everyday", "training") or a recipe file.
        library: The components; by default the built-in ones.
    """

    def __init__(
        self, recipe: Recipe | str | PathLike[str] = "paper", *, seed: int = 0, library: Library | None = None
    ) -> None:
        self.recipe = load_recipe(recipe)
        self.seed = seed
        self.library = default_library() if library is None else library

    def compose(self, index: int, split: Split | None = "train") -> Scene:
        """A scene made only of the split's components, or of any with None."""
        recipe, random = self.recipe, Random(f"{self.seed} {index}")
        manner = random.choices(recipe.manners, [manner.weight for manner in recipe.manners])[0]
        theme = THEMES[random.choices(list(recipe.themes), list(recipe.themes.values()))[0]]
        vocabulary = vocabulary_of(self.library, split, recipe.names == "paper")

        def pick(category: str, form: str | None) -> Component:
            return self.library.pick(category, random, split=split, form=form, styles=manner.styles)

        stage = Stage(random, manner, pick, theme)
        count = object_count(random, manner)
        # Furniture floats without a floor, so rooms get their line twice as readily.
        line_chance = manner.ground_line * (1 if theme.outdoors else 2)
        grounded = count > manner.objects[0] and not stage.loose and random.random() < line_chance
        cast = choose_cast(random, manner, theme, count - grounded, vocabulary)
        if random.random() < manner.writing and "text" in vocabulary.usable and count < manner.objects[2]:
            cast["text"] = 1
        stage.arrange(cast)
        if manner.interplay:
            stage.add_guests(vocabulary.usable, manner.objects[2] - grounded - (stage.road is not None))
        return _Inker(recipe, manner, stage).scene(grounded and "ocean" not in cast, "mountain" in cast)


def compose(
    index: int = 0,
    *,
    seed: int = 0,
    recipe: Recipe | str | PathLike[str] = "paper",
    split: Split | None = "train",
    library: Library | None = None,
) -> Scene:
    """One composed scene. `Composer` explains the arguments."""
    return Composer(recipe, seed=seed, library=library).compose(index, split)


class _Inker:
    """Turns a layout into a Scene: pens, roughness, and the change from page shares to pixels."""

    def __init__(self, recipe: Recipe, manner: Manner, stage: Stage) -> None:
        self.recipe, self.manner, self.stage, self.random = recipe, manner, stage, stage.random
        random = stage.random
        self.pen = random.choice(manner.line_widths)
        self.opaque, self.shaded = random.choice(manner.opaque), random.choice(manner.shaded)
        self.smooth = random.random() < 0.6
        self.rng = np.random.default_rng(random.getrandbits(64))
        self.page = Affine().scaled(recipe.size)

    def scene(self, grounded: bool, mountains: bool) -> Scene:
        random, stage, size = self.random, self.stage, self.recipe.size
        if stage.props and random.random() < self.manner.zoom:
            self.page = _filling(stage.props, random.uniform(0.86, 0.98)).scaled(size)
        if self.manner.roughness and random.random() < 0.5 and all(prop.category != "text" for prop in stage.props):
            self.page = self.page.scaled(-1, 1, about=(size / 2, 0))
        layers: list[tuple[float, Prop | tuple[str, Sequence[Points], Sequence[Points]]]]
        layers = [(prop.order, prop) for prop in stage.props]
        if stage.road:
            layers.append((ROAD_ORDER, ("road", stage.road.lines, [stage.road.outline])))
        if grounded:
            hills = random.uniform(0.01, 0.045) if stage.outdoors and not (mountains or stage.road) else 0.003
            corner = not stage.outdoors and random.random() < 0.5
            lines = room_corner(random, stage.horizon) if corner else horizon_line(random, stage.horizon, hills)
            layers.append((GROUND_LINE_ORDER, (OTHERS, lines, [])))
        layers.sort(key=lambda layer: layer[0])
        items = (
            self._item(id, what) if isinstance(what, Prop) else self._pen_item(id, *what)
            for id, (_, what) in enumerate(layers, 1)
        )
        return Scene(size, size, tuple(items))

    def _pen_item(self, id: int, category: str, lines: Sequence[Points], outline: Sequence[Points]) -> Item:
        on_page = ([self.page.apply(path).round(1) for path in paths] for paths in (lines, outline))
        drawing, corner = Strokes.framed(next(on_page), next(on_page), pen=self.pen)
        return Item(id=id, category=category, drawing=drawing, transform=Affine().moved(*corner), line_width=self.pen)

    def _item(self, id: int, prop: Prop) -> Item:
        random, rough, drawing = self.random, self.manner.roughness, prop.component.drawing
        transform = Affine().moved(-drawing.width / 2, -drawing.height / 2)
        transform = transform.scaled(
            (-1 if prop.flip else 1) * prop.width / drawing.width, prop.height / drawing.height
        )
        pen, warp = self.pen, None
        if random.random() < self.manner.mixed_pens:
            pen = random.choice(self.manner.line_widths)
        if rough:
            spun = prop.category in TURNABLE and random.random() < 0.3
            tilt = random.uniform(-180, 180) if spun else random.gauss(0, rough * (17 if random.random() < 0.08 else 4))
            transform = transform.then(Affine(c=random.gauss(0, 0.06 * rough))).rotated(tilt)
            if isinstance(drawing, Strokes):
                drawing = roughened(drawing, self.rng, rough, self.smooth)
            elif random.random() < 0.15:
                warp = Warp.of(self.rng.normal(0, 0.08 * rough, (3, 3, 2)))
        elif max(prop.width, prop.height) < _TINY_OBJECT:
            pen = min(pen, max(round(self.recipe.size / 750), 1))
        elif max(prop.width, prop.height) < _SMALL_OBJECT or prop.category in ("people", "fence"):
            pen = min(pen, max(round(self.recipe.size / 375), 1))
        renamed = self.recipe.names == "paper" and prop.category in WALL_DECOR
        item = Item(
            id=id,
            category=OTHERS if renamed else prop.category,
            drawing=drawing,
            transform=transform.moved(prop.x, prop.bottom - prop.height / 2).then(self.page),
            warp=warp,
            line_width=pen if isinstance(drawing, Strokes) else None,
            opaque=random.random() < self.opaque,
            provenance=prop.component.provenance,
        )
        return shaded(item, self.rng) if random.random() < self.shaded else item


def _filling(props: list[Prop], share: float) -> Affine:
    """Enlarges and centres the props until they take this share of the page's side."""
    x0, x1 = min(prop.x - prop.width / 2 for prop in props), max(prop.x + prop.width / 2 for prop in props)
    y0, y1 = min(prop.bottom - prop.height for prop in props), max(prop.bottom for prop in props)
    return Affine().moved(-(x0 + x1) / 2, -(y0 + y1) / 2).scaled(share / max(x1 - x0, y1 - y0)).moved(0.5, 0.5)
