from dataclasses import replace

import pytest

from sketchyscene.apps.caption import ALT_LENGTH, caption
from sketchyscene.apps.language.english import counted
from sketchyscene.apps.to_scene import to_scene
from sketchyscene.components.library import default_library
from sketchyscene.core.scene import Scene
from sketchyscene.synthesis.compose import compose
from tests.apps.pages import STREET, blocks, crowd, drawn, on_its_side, street, the


def test_a_street():
    text = caption(street())
    assert text.startswith("It is a sunny day in town. The sun is shining at the top right.")
    assert "A road runs across the picture, with a car on it." in text
    assert "a tree to its left" in text
    assert "a chicken" in text


def test_things_on_a_table():
    scene = blocks(("table", 200, 200, 400, 350), ("apple", 220, 180, 250, 210), ("apple", 300, 185, 330, 215))
    assert caption(scene) == "This is an indoor scene. In the middle is a table, with two apples on it."


def test_night():
    scene = blocks(("moon", 20, 20, 60, 60), ("sheep", 450, 300, 500, 340), ("sheep", 520, 300, 570, 340))
    assert caption(scene, alt=True) == "A drawing of two sheep in the countryside on a moonlit night."


def test_an_unsure_object_is_not_named_and_sets_no_scene():
    scene = street()
    scene = scene.updated(*(replace(the(scene, name), unsure=True) for name in ("sun", "car")))
    for text in (caption(scene), caption(scene, alt=True)):
        assert not any(word in text for word in ("sun", "car", "town"))
    assert caption(scene).endswith("hard to make out.")


def test_a_wholly_hidden_object_is_not_counted():
    scene = blocks(("cat", 100, 100, 120, 120), ("house", 50, 50, 250, 250), ("cat", 400, 300, 440, 340))
    assert "A cat is on the right." in caption(scene)


def test_a_scan_on_its_side_reads_the_same():
    assert caption(to_scene(on_its_side(drawn(*STREET.items())))) == caption(street())


def test_none_one_and_many():
    assert caption(Scene(50, 50)) == "An empty page."
    assert caption(blocks(("owl", 5, 5, 50, 50))) == "This is a drawing of an owl."
    assert "nothing can be made out" in caption(blocks(("owl", 5, 5, 50, 50), unsure=True))
    assert all(f"40 {name}" in caption(crowd()) for name in ("trees", "cows", "people", "flowers", "cars"))


@pytest.mark.parametrize("index", range(8))
def test_composed_scenes_are_counted_rightly(index):
    scene = compose(index, recipe="everyday")
    text, alt = caption(scene).lower(), caption(scene, alt=True)
    for name in {item.category for item in scene} & {"tree", "house", "people", "flower", "dog", "chair"}:
        assert counted(name, sum(item.category == name for item in scene)) in text
    assert len(alt) <= ALT_LENGTH


@pytest.mark.parametrize(("name", "relation"), [("dog", "behind"), ("bee", "above")])
def test_only_what_flies_is_above_a_car(name, relation):
    scene = blocks(("car", 250, 300, 380, 360), (name, 290, 250, 330, 280))
    assert f"a {name} {relation} it" in caption(scene)


def test_a_bird_in_a_tree_is_not_flying():
    tree = ("tree", 100, 50, 300, 350)
    assert "a bird in it" in caption(blocks(tree, ("bird", 180, 100, 220, 130)))
    assert "bird is flying" in caption(blocks(tree, ("bird", 480, 100, 520, 130)))


def test_flowers_in_a_vase_are_not_behind_the_table():
    scene = blocks(("table", 200, 200, 400, 350), ("vase", 280, 150, 310, 210), ("flower", 280, 110, 310, 150))
    assert "behind" not in caption(scene)


def test_what_swims_is_in_a_library_sea():
    sea = default_library().pick("ocean", styles={"generated": 1}).item(2, (0, 60, 600, 260), line_width=2)
    middle = round(sea.box.centre[1])
    scene = blocks(("dolphin", 20, middle - 20, 60, middle)).added(sea, 0)
    assert "The sea spreads across the picture, with a dolphin in it." in caption(scene)
