import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchyscene.apps.language.english import categories_called, plural, singular, singular_forms
from sketchyscene.apps.language.phrases import ORDERS
from sketchyscene.apps.language.selection import SelectionError, select
from sketchyscene.apps.painting.schemes import KNOWN_CATEGORIES
from sketchyscene.apps.to_scene import to_scene
from sketchyscene.core.drawing import Bitmap
from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.scene import Item, Scene
from sketchyscene.core.segmentation import Guess
from tests.apps.pages import blocks, drawn, on_its_side, ring

ZOO = blocks(
    ("barn", 250, 120, 370, 240),
    ("horse", 30, 200, 110, 260),
    ("horse", 280, 270, 340, 320),
    ("horse", 470, 180, 510, 215),
    ("people", 130, 300, 160, 380),
    ("people", 400, 170, 425, 235),
    ("bird", 290, 30, 320, 50),
    ("bird", 540, 350, 570, 375),
    ("table", 380, 330, 500, 390),
    ("wine glass", 420, 310, 435, 340),
    ("wine glass", 20, 350, 35, 380),
)


@pytest.mark.parametrize(
    ("phrase", "ids"),
    [
        ("the barn", {1}),
        ("The Horses", {2, 3, 4}),
        ("every pony", {2, 3, 4}),
        ("both children", {5, 6}),
        ("all the animals", {2, 3, 4, 7, 8}),
        ("the leftmost horse", {2}),
        ("the horse on the far right", {4}),
        ("the middle horse", {3}),
        ("the second horse from the right", {3}),
        ("the 3rd horse", {4}),
        ("the two horses on the left", {2, 3}),
        ("the smallest horse", {4}),
        ("the tall person", {5}),
        ("the nearest horse", {3}),
        ("the bird in the sky", {7}),
        ("the bird in the bottom right corner", {8}),
        ("the horse to the left of the barn", {2}),
        ("the horse in front of the barn", {3}),
        ("the horse that is behind the barn", {4}),
        ("the girl next to the barn", {6}),
        ("the bird above the barn", {7}),
        ("the wine glass on the table", {10}),
        ("the wine glasses", {10, 11}),
        ("the person between the barn and the rightmost horse", {6}),
        ("the horse near the person on the right", {4}),
        ("the barn, the table and #7", {1, 9, 7}),
        ("the horses except the biggest horse", {3, 4}),
        ("object 4", {4}),
    ],
)
def test_a_phrase_selects(phrase, ids):
    assert {item.id for item in select(ZOO, phrase)} == ids


def test_an_ambiguous_phrase_lists_the_candidates():
    with pytest.raises(SelectionError, match=r"ambiguous.*#2 \(horse, left\).*three horses") as error:
        select(ZOO, "the horse")
    assert error.value.candidates == (2, 3, 4)


@pytest.mark.parametrize("phrase", ["the zebra", "the five horses", "the barn on the table", "the spotty horse", "#99"])
def test_a_phrase_without_a_match_lists_what_is_there(phrase):
    with pytest.raises(SelectionError, match=r"matches (nothing|only 3).*three horses, two people"):
        select(ZOO, phrase)


def test_no_word_is_passed_over():
    with pytest.raises(InputError, match='from "with a saddle" on'):
        select(ZOO, "the left horse with a saddle")


def test_a_very_long_phrase_is_refused():
    with pytest.raises(LimitError):
        select(ZOO, "the barn " + "near the barn " * 30)


def test_names_outside_the_tables_work():
    assert len(select(blocks(("Giant_Wombat", 0, 0, 9, 9), ("Giant_Wombat", 20, 0, 29, 9)), "the giant wombats")) == 2


def test_left_is_that_of_the_upright_sheet():
    scene = to_scene(on_its_side(drawn(("apple", [ring(100, 100, 30)]), ("apple", [ring(500, 300, 30)]))))
    assert select(scene, "the left apple") == (scene.item(1),)


def test_every_name_that_a_caption_uses_is_understood():
    for category in KNOWN_CATEGORIES:
        one = singular(category).lower().replace("-", " ")
        assert any(categories_called(form, [category]) for form in singular_forms(plural(one))), category


@given(st.lists(st.sampled_from([*ORDERS, "the", "two", "horse", "birds", "of", "on", "and", "near", "#1", "second"])))
def test_any_words_give_items_or_a_clear_error(words):
    try:
        assert select(ZOO, " ".join(words))
    except InputError as error:
        assert str(error)


@pytest.mark.parametrize(
    ("category", "runner_up", "taken"),
    [
        ("dog", Guess("cat", 0.3), True),
        ("dog", Guess("cat", 0.05), False),
        ("bird", Guess("chicken", 0.05), True),
    ],
)
def test_a_name_that_the_model_nearly_gave_will_do(category, runner_up, taken):
    drawing = Bitmap(np.ones((9, 9), bool), np.ones((9, 9), bool))
    scene = Scene(50, 50, (Item(id=1, category=category, alternatives=(runner_up,), drawing=drawing),))
    if taken:
        assert select(scene, f"the {runner_up.category}") == scene.items
    else:
        with pytest.raises(SelectionError, match="matches nothing"):
            select(scene, f"the {runner_up.category}")
