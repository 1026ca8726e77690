import pickle
from collections import defaultdict

import pytest

from sketchyscene.components.library import default_library
from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import SPLITS
from sketchyscene.rendering.place import place

LIBRARY = default_library()


@pytest.mark.parametrize("split", SPLITS)
def test_every_category_of_the_paper_is_in_every_split(split):
    assert set(PAPER_CATEGORIES) <= set(LIBRARY.categories_in(split))


def test_the_shelves_draw_and_no_component_is_in_two_splits():
    splits = defaultdict(set)
    for shelf in LIBRARY.shelves:
        for position in {0, shelf.count - 1}:
            component = shelf.component(position)
            assert place(component.item(1, (0, 0, 80, 80))).ink.any(), component.id
            assert component.source.licence
            splits[component.id].add(component.split)
            splits[component.drawing].add(component.split)
    assert {len(found) for found in splits.values()} == {1}


def test_picks_are_seeded_and_keep_to_the_split_and_form():
    picks = [LIBRARY.pick("bird", seed, split="val", form="flying") for seed in range(12)]
    assert {(pick.split, pick.form) for pick in picks} == {("val", "flying")}
    assert len({pick.id for pick in picks}) > 2
    assert pickle.loads(pickle.dumps(LIBRARY)).pick("bird", 3, split="val", form="flying") == picks[3]


def test_other_spellings_are_understood_and_unknown_names_refused():
    assert LIBRARY.pick("couch").category == "sofa"
    with pytest.raises(InputError, match="no drawing of 'gryphon'"):
        LIBRARY.pick("gryphon")


def test_an_item_stands_in_its_box():
    item = LIBRARY.pick("bus").item(1, (100, 100, 200, 300), flip=True)
    assert (item.box.x0, item.box.x1, item.box.y1) == (100, 200, 300)
    assert item.transform.determinant < 0
    assert place(item).silhouette.mean() > 0.5
