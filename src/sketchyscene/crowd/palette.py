"""A handful of components to choose from, as a palette shows them."""

from dataclasses import replace
from random import Random

from sketchyscene.components.component import Component
from sketchyscene.components.library import Library
from sketchyscene.core.drawing import Bitmap
from sketchyscene.core.scene import Split
from sketchyscene.rendering.trace import traced
from sketchyscene.synthesis.traits import traits_of

_DRAWS_EACH = 3


def sample_components(
    library: Library, category: str, count: int, seed: int | str, split: Split | None = None
) -> list[Component]:
    """Up to `count` different components, each as strokes, so that it keeps its line width at any size."""
    random = Random(f"{seed} {category}")
    found: dict[str, Component] = {}
    for _ in range(_DRAWS_EACH * count):
        usual_form = None if found else traits_of(category).form  # the first person stands, and later ones may sit
        component = library.pick(category, random, split=split, form=usual_form)
        found[component.id] = component
        if len(found) == count:
            break
    return [
        replace(one, drawing=traced(one.drawing)) if isinstance(one.drawing, Bitmap) else one for one in found.values()
    ]
