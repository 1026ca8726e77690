from dataclasses import replace

import pytest

from sketchyscene.components.library import default_library
from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import Scene
from sketchyscene.synthesis.compose import compose
from sketchyscene.synthesis.vary import vary
from tests.scene_examples import put, square


@pytest.mark.parametrize("index", range(3))
def test_components_change_and_the_layout_and_split_stay(index):
    scene = compose(index, split="test")
    for variation in vary(scene, candidates=3, keep=2):
        for old, new in zip(scene, variation.scene, strict=True):
            assert (new.id, new.category) == (old.id, old.category)
            if old.provenance is None:
                assert new == old
            elif old.category != "others":
                assert new.provenance != old.provenance
                assert new.provenance.split == "test"
                assert new.box.y1 == pytest.approx(old.box.y1, abs=1)
                assert new.box.centre[0] == pytest.approx(old.box.centre[0], abs=1)


def test_the_best_are_kept():
    scene = compose(1)
    every = vary(scene, candidates=8, keep=8)
    scores = [variation.score for variation in every]
    assert scores == sorted(scores, reverse=True)
    assert 0 < scores[-1] < scores[0] < 1
    assert vary(scene, candidates=8, keep=3) == every[:3]
    with pytest.raises(InputError):
        vary(scene, candidates=2, keep=3)


def test_a_replacement_faces_the_same_way():
    library = default_library()
    cow = next(cow for cow in library.components("cow") if cow.facing == "left")
    for variation in vary(Scene(200, 200, (cow.item(1, (20, 20, 180, 180)),)), candidates=6, keep=6):
        (item,) = variation.scene
        faces_left = library.relative_of(item.provenance.component).facing == "left"
        assert faces_left == (item.transform.determinant > 0)


def test_what_cannot_be_swapped_stays():
    drawn = put(1, square(60))
    kept = replace(drawn, id=2, category="gryphon"), replace(drawn, id=3, unsure=True)
    (variation,) = vary(Scene(80, 80, (drawn, *kept)), candidates=1, keep=1)
    assert variation.scene.items[1:] == kept
    assert variation.scene.item(1).provenance.split == "train"
