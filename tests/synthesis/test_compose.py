import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import SPLITS
from sketchyscene.datasets.survey import dataset_stats
from sketchyscene.rendering.render import render
from sketchyscene.synthesis.compose import compose
from sketchyscene.synthesis.recipe import PRESETS, load_recipe
from sketchyscene.synthesis.synth import synth
from sketchyscene.synthesis.themes import THEMES


def themed(theme, count=25):
    recipe = PRESETS["paper"].changed(themes={theme: 1})
    return [compose(index, recipe=recipe) for index in range(count)]


def boxes(scene, *categories):
    return [item.box for item in scene if item.category in categories]


@given(st.integers(0, 10**6), st.sampled_from(list(PRESETS)), st.sampled_from(SPLITS))
def test_a_scene_repeats_and_keeps_to_its_split(index, recipe, split):
    scene = compose(index, seed=4, recipe=recipe, split=split)
    assert scene == compose(index, seed=4, recipe=recipe, split=split)
    assert {item.provenance.split for item in scene if item.provenance} <= {split}
    assert len(render(scene))


def test_a_scene_does_not_depend_on_the_count_but_does_on_the_seed():
    assert synth(9, seed=1)[7].scene == synth(900, seed=1)[7].scene != synth(9, seed=2)[7].scene
    assert synth(3).counts == {"train": 1, "val": 1, "test": 1}
    assert synth(2_700).counts == {"train": 2_100, "val": 200, "test": 400}


def test_the_paper_preset_has_the_papers_statistics():
    found = dataset_stats(synth(400, split="val"), workers=1)
    assert 3 <= found.objects.least <= found.objects.most <= 94
    assert found.objects.mean == pytest.approx(16, abs=1.5)
    assert found.classes.mean == pytest.approx(6, abs=0.5)
    assert found.hidden.mean == pytest.approx(7, abs=1)
    assert set(found.frequency) == set(PAPER_CATEGORIES)


@pytest.mark.parametrize("theme", THEMES)
def test_every_theme_composes(theme):
    recipe = PRESETS["everyday"].changed(themes={theme: 1}, size=200)
    assert all(len(render(compose(index, recipe=recipe, split="val"))) >= 2 for index in range(3))


def test_weather_is_in_the_sky_and_animals_shrink_with_distance():
    scenes = themed("farm", 60)
    assert all(box.centre[1] < 320 for scene in scenes for box in boxes(scene, "sun", "moon", "cloud", "star"))
    assert all(box.y1 > 320 for scene in scenes for box in boxes(scene, "cow", "sheep", "pig", "house"))
    flocks = [
        sorted(flock, key=lambda box: box.y1) for scene in scenes if len(flock := boxes(scene, "sheep", "pig")) > 1
    ]
    assert np.mean([np.log(flock[-1].height / flock[0].height) for flock in flocks]) > 0.03


def test_tableware_rests_on_the_table():
    resting = 0
    for scene in themed("dining room"):
        (table,) = boxes(scene, "table")
        for box in boxes(scene, "cup", "dinnerware", "bottle", "apple"):
            assert table.x0 < box.centre[0] < table.x1
            assert table.y0 < box.y1 < table.centre[1]
            resting += 1
    assert resting > 20


def test_traffic_is_on_the_road():
    pairs = [
        (boxes(scene, "road")[0], box) for scene in themed("street") for box in boxes(scene, "car", "bus", "truck")
    ]
    assert len(pairs) > 10
    assert all(road.y0 < vehicle.y1 < road.y1 for road, vehicle in pairs)


def test_a_recipe_file_changes_only_what_it_names(tmp_path):
    path = tmp_path / "recipe.json"
    path.write_text(json.dumps({"size": 300, "manners": [{"objects": [4, 4, 4]}]}))
    scene = compose(recipe=path)
    assert (scene.width, len(scene)) == (300, 4)
    for settings, message in (
        ({"themes": {"moon base": 1}}, "garden"),
        ({"sise": 3}, "sise"),
        ({"version": 2}, "version 2"),
    ):
        path.write_text(json.dumps(settings))
        with pytest.raises(InputError, match=message):
            load_recipe(path)
