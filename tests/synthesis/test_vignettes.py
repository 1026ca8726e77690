from collections import Counter

import numpy as np
import pytest

from sketchyscene import Segmenter
from sketchyscene.components.generators.figure import Figure
from sketchyscene.components.library import default_library
from sketchyscene.rendering.render import render
from sketchyscene.synthesis.vignettes.company import COMPANY
from sketchyscene.synthesis.vignettes.compose import vignette
from sketchyscene.synthesis.vignettes.drawings import GENERATORS
from sketchyscene.synthesis.vignettes.places import PLACES


@pytest.fixture(scope="module")
def scenes():
    return [vignette(default_library(), 0, index) for index in range(60)]


def test_a_vignette_depends_only_on_its_seed_and_index(scenes):
    assert vignette(default_library(), 0, 7) == scenes[7] != vignette(default_library(), 1, 7)


def test_vignettes_fill_the_page_and_stay_on_it(scenes):
    for scene in scenes:
        boxes = np.array([item.box for item in scene])
        assert boxes.min() >= 0 and 0.9 * scene.width < boxes.max() <= scene.width
        assert render(scene).sketch.ink.any()


def test_tables_carry_things(scenes):
    def touch(first, second):
        return first.x0 < second.x1 and second.x0 < first.x1 and first.y0 < second.y1 and second.y0 < first.y1

    laden = Counter(
        any(touch(table.box, other.box) for other in scene if other is not table)
        for scene in scenes
        for table in scene
        if table.category == "table"
    )
    assert laden[True] > 3 * laden[False]


def test_every_generator_draws_something_new_each_time():
    for generator, _ in GENERATORS.values():
        figures = [Figure(str(seed)) for seed in range(8)]
        for figure in figures:
            generator(figure)
        assert len({figure.strokes() for figure in figures}) == len(figures)


def test_the_tables_use_only_the_models_names():
    guests = {name for rules in COMPANY.values() for rule in rules for name in rule.names}
    expected = {name for place in PLACES.values() for name in place}
    assert {*GENERATORS, *COMPANY, *guests, *expected} <= set(Segmenter().categories)
