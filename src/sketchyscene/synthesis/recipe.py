"""The composer's settings, and the presets."""

import json
from os import PathLike
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, field_validator

from sketchyscene.components.component import Style
from sketchyscene.components.library import NEAT_STYLES
from sketchyscene.core.errors import InputError
from sketchyscene.formats.records import Record, parse_record, read_limited
from sketchyscene.synthesis.themes import THEMES

VERSION = 1
MAX_OBJECTS_PER_SCENE = 250
_MAX_BYTES = 1 << 20

Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0, le=1e6)]
Count = Annotated[int, Field(ge=1, le=MAX_OBJECTS_PER_SCENE)]
Shares = Annotated[tuple[Share, ...], Field(min_length=1)]


class Manner(Record):
    """One way of composing and drawing. Where a setting is a list, each scene takes one of its values at random.

    Attributes:
        weight: How often a recipe uses this manner.
        objects: The fewest, the median and the most objects in a scene. The count is log-normal.
        variety: Classes in a scene, over the square root of its objects.
        stray: The share of classes taken from the whole library instead of the theme.
        disorder: The share of scenes with no ground, sky or perspective.
        scenery: The share of outdoor scenes with weather.
        ground_line: The share of scenes with a horizon or a floor line, which is labelled `others`.
        overlap: How much of an object's box a nearer one may cover.
        occlusion: How hard the composer seeks overlaps within that, as the paper's workers were asked to.
        huddle: The chance that an object is put against another.
        interplay: The chance that an object is given others to carry, hold or wear, which may fit only roughly.
        fill: How much of the page the objects' boxes cover together.
        size_contrast: 1 keeps a house much larger than a cup; 0 makes all alike, as quick sketches tend to.
        zoom: The share of scenes enlarged until the drawing fills the page.
        line_widths: In pixels.
        mixed_pens: The chance that an object has a line width of its own.
        opaque: The share of objects that hide what is behind them.
        shaded: The share of objects that are hatched or coloured in.
        roughness: How much drawings are bent, tilted, stretched and shaken. 1 is a hurried hand.
        writing: The share of scenes with a word written on them.
        styles: How often each style of component is picked.
    """

    weight: Annotated[float, Field(gt=0, le=1e6)] = 1
    objects: tuple[Count, Count, Count] = (3, 14, 94)
    variety: Annotated[float, Field(gt=0, le=16)] = 1.3
    stray: Shares = (0,)
    disorder: Share = 0
    scenery: Share = 0.92
    ground_line: Share = 0.85
    overlap: Shares = (0.3, 0.36, 0.42)
    occlusion: Share = 1
    huddle: Shares = (0.3,)
    interplay: Share = 0
    fill: Annotated[tuple[Annotated[float, Field(ge=0.05, le=2)], ...], Field(min_length=1)] = (0.56, 0.64)
    size_contrast: Shares = (1,)
    zoom: Share = 0
    line_widths: Annotated[tuple[Annotated[int, Field(ge=1, le=32)], ...], Field(min_length=1)] = (2, 2, 3)
    mixed_pens: Share = 0
    opaque: Shares = (1,)
    shaded: Shares = (0,)
    roughness: Annotated[float, Field(ge=0, le=2)] = 0
    writing: Share = 0
    styles: dict[Style, Weight] = Field(default=dict(NEAT_STYLES))

    @field_validator("objects")
    @classmethod
    def _rising(cls, objects: tuple[int, int, int]) -> tuple[int, int, int]:
        if list(objects) != sorted(objects):
            raise ValueError("give the fewest, the median and the most, in that order")
        return objects


class Recipe(Record):
    """All that decides a scene, besides the library, the seed and its index.

    Attributes:
        size: The side of the square page, in pixels.
        names: "paper" keeps to the paper's 46 categories; "all" uses whatever the library has.
        themes: How often each theme is used.
    """

    version: int = VERSION
    size: Annotated[int, Field(ge=64, le=4096)] = 750
    names: Literal["paper", "all"] = "paper"
    themes: dict[str, Weight] = Field(
        default={
            "garden": 4,
            "farm": 4,
            "park": 3,
            "picnic": 1.2,
            "street": 3,
            "countryside": 3,
            "dining room": 1.2,
            "living room": 0.6,
        }
    )
    manners: Annotated[tuple[Manner, ...], Field(min_length=1)] = (Manner(),)

    @field_validator("themes")
    @classmethod
    def _known(cls, themes: dict[str, float]) -> dict[str, float]:
        if not any(themes.values()) or themes.keys() - THEMES.keys():
            raise ValueError(f"give a weight to one or more of: {', '.join(THEMES)}")
        return themes

    def changed(self, **settings: object) -> "Recipe":
        """With other values, which are checked, for the settings that are not None."""
        changes = {name: value for name, value in settings.items() if value is not None}
        return parse_record(Recipe, json.dumps(self.model_dump() | changes), "the recipe")


_FREEHAND = Manner(
    weight=6,
    objects=(1, 7, 30),
    variety=2.4,
    stray=(0.05, 0.1, 0.3, 0.3, 0.6, 1, 1),
    disorder=0.25,
    scenery=0.45,
    ground_line=0.18,
    overlap=(0.05, 0.15, 0.3, 0.5, 0.8),
    occlusion=0,
    huddle=(0, 0.3, 0.7),
    interplay=0.45,
    fill=(0.25, 0.4, 0.55, 0.7),
    size_contrast=(0.3, 0.5, 0.75),
    zoom=1,
    line_widths=(1, 1, 2, 2, 2, 2, 3, 3, 3, 4),
    opaque=(0, 0.5, 1),
    shaded=(0, 0, 0, 0, 0, 0, 0.05, 0.05, 0.05, 0.6),
    roughness=1,
    writing=0.06,
    styles={"doodle": 1, "sketch": 1.5, "scribble": 0.6, "generated": 0.3, "clip art": 0.25},
)
_COLLAGE = _FREEHAND.model_copy(
    update={
        "weight": 4,
        "objects": (3, 14, 60),
        "stray": (0.05, 0.05, 0.1, 0.3, 0.6, 1),
        "disorder": 0.1,
        "scenery": 0.8,
        "overlap": (0.1, 0.25, 0.4, 0.6),
        "interplay": 0.2,
        "size_contrast": (0.6, 0.8, 1),
        "zoom": 0.3,
        "mixed_pens": 0.5,
        "opaque": (0.95,),
        "roughness": 0.7,
        "styles": {"clip art": 5, "generated": 1, "sketch": 1, "doodle": 0.5, "scribble": 0.1},
    }
)

PRESETS: dict[str, Recipe] = {
    "paper": Recipe(),
    "everyday": Recipe(
        names="all",
        themes={**Recipe().themes, "seaside": 2, "safari": 2},
        manners=(Manner(objects=(3, 13, 40), variety=1.9, occlusion=0.2),),
    ),
    "training": Recipe(
        size=560,
        names="all",
        themes={**dict.fromkeys(THEMES, 1.2), **Recipe().themes, "dining room": 3.5, "living room": 2, "study": 2},
        manners=(_FREEHAND, _COLLAGE),
    ),
}


def load_recipe(recipe: Recipe | str | PathLike[str]) -> Recipe:
    """A preset by its name, or a recipe from a JSON file."""
    if isinstance(recipe, Recipe):
        return recipe
    if isinstance(recipe, str) and recipe in PRESETS:
        return PRESETS[recipe]
    if not Path(recipe).is_file():
        raise InputError(f"{recipe} is neither a preset ({', '.join(PRESETS)}) nor a recipe file")
    return parse_record(Recipe, read_limited(Path(recipe), _MAX_BYTES), str(recipe), version=VERSION)
