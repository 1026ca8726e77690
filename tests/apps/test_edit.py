import numpy as np
import pytest

from sketchyscene.apps.caption import caption
from sketchyscene.apps.edit import edit, line_drawing
from sketchyscene.apps.language.selection import SelectionError
from sketchyscene.apps.shapes.lines import line_width
from sketchyscene.apps.to_scene import to_scene
from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.scene import Scene
from sketchyscene.rendering.place import place
from sketchyscene.rendering.render import render
from tests.apps.pages import STREET, blocks, crowd, drawn, frame, ink, on_its_side, ring, street, the

SCENE = street()


def changed_outside(before, after, *boxes):
    changed = ink(before) != ink(after)
    for box in boxes:
        changed[box.grown(4, before.width, before.height).slices] = False
    return changed.any()


def test_a_replacement_takes_the_place_size_and_line_width():
    edited = edit(SCENE, "Replace the chicken with a duck.")
    old, new = the(SCENE, "chicken"), the(edited, "duck")
    assert new.box.centre[0] == pytest.approx(old.box.centre[0], abs=2)
    assert new.box.y1 == pytest.approx(old.box.y1, abs=3)
    assert max(new.box.width / old.box.width, new.box.height / old.box.height) == pytest.approx(1, abs=0.1)
    assert new.line_width == pytest.approx(line_width(place(old).ink))
    assert not changed_outside(SCENE, edited, old.box)
    assert new.provenance.source in line_drawing(edited).info["comment"]


def test_removing_joins_the_line_that_was_cut():
    edited = edit(SCENE, "remove the car")
    assert ink(edited)[277:284].any(axis=0).all()
    assert not ink(edited)[235:275, 370:520].any()
    assert not changed_outside(SCENE, edited, the(SCENE, "car").box)


def test_lines_that_do_not_face_each_other_stay_apart():
    lines = [[(0, 120), (197, 120)], [(303, 280), (599, 280)]]
    scene = to_scene(drawn(("others", lines), ("house", [frame(200, 100, 300, 300)])))
    assert not ink(edit(scene, "erase the house"))[:, 205:295].any()


@pytest.mark.parametrize(
    ("instruction", "shift"),
    [
        ("move the chicken right", (90, 0)),
        ("move the hen a little to the left", (-36, 0)),
        ("move the chicken 25 pixels right", (25, 0)),
        ("shift the chicken up by 10%", (0, -40)),
    ],
)
def test_moving_keeps_every_pixel(instruction, shift):
    old, new = (place(the(scene, "chicken")) for scene in (SCENE, edit(SCENE, instruction)))
    assert (new.box.x0 - old.box.x0, new.box.y0 - old.box.y0) == shift
    assert np.array_equal(old.ink, new.ink)


def test_moving_to_a_named_place():
    assert the(edit(SCENE, "move the sun to the top left corner"), "sun").box.x1 < 150
    beside = edit(SCENE, "put the chicken to the right of the house")
    assert 0 <= the(beside, "chicken").box.x0 - the(beside, "house").box.x1 < 40


@pytest.mark.parametrize(
    ("instruction", "factor"),
    [
        ("make the chicken bigger", 1.5),
        ("make the chicken twice as big", 2),
        ("make the chicken three times larger", 3),
        ("make the chicken half the size", 0.5),
        ("shrink the chicken by 25%", 0.75),
        ("resize the chicken to 120%", 1.2),
    ],
)
def test_resizing_leaves_the_feet_in_place(instruction, factor):
    old, new = the(SCENE, "chicken").box, the(edit(SCENE, instruction), "chicken").box
    assert new.width == pytest.approx(old.width * factor, abs=2)
    assert new.y1 == old.y1


def test_flipping_mirrors_exactly():
    old, new = (place(the(scene, "chicken")) for scene in (SCENE, edit(SCENE, "flip the chicken")))
    assert new.box == old.box
    assert np.array_equal(new.ink, old.ink[:, ::-1])


def test_a_copy_finds_free_space():
    edited = edit(SCENE, "copy the chicken")
    assert ink(edited).sum() - ink(SCENE).sum() > 0.95 * place(the(SCENE, "chicken")).ink.sum()


def test_added_things_go_where_they_belong():
    edited = edit(SCENE, "add two clouds and a cow, then add a bird above the house")
    assert [item.box.y1 < 150 for item in edited if item.category == "cloud"] == [True, True]
    assert the(edited, "cow").box.y1 > 220
    assert the(edited, "bird").box.centre[1] < the(edited, "house").box.y0


def test_an_animal_is_not_put_in_the_sky_when_the_ground_is_full():
    assert the(edit(blocks(("bus", 0, 250, 600, 395)), "add a dog"), "dog").box.y1 >= 278


def test_reordering_hides_and_shows_lines():
    scene = to_scene(drawn(("cloud", [ring(250, 200, 60)]), ("sun", [ring(320, 200, 60)])))
    behind = edit(scene, "put the sun behind the cloud")
    assert (ink(behind)[200, 260], ink(behind)[200, 310]) == (False, True)
    front = edit(behind, "bring the sun to the front")
    assert (ink(front)[200, 260], ink(front)[200, 310]) == (True, False)


def test_two_things_change_places():
    edited = edit(SCENE, "swap the chicken with the car")
    assert the(edited, "chicken").box.centre[0] == pytest.approx(the(SCENE, "car").box.centre[0], abs=1)
    assert the(edited, "car").box.y1 == the(SCENE, "chicken").box.y1


@pytest.mark.parametrize(
    ("everyday", "plain"),
    [
        ("please take the car away", "remove the car"),
        ("make the chicken a duck", "replace the chicken with a duck"),
        ("put 2 stars in the sky", "add two stars in the sky"),
        ("double the size of the tree", "make the tree twice as big"),
        ("copy the tree twice", "copy the tree; copy #2"),
        ("add a dark red bus", "add a bus and paint it dark red"),
    ],
)
def test_everyday_wordings(everyday, plain):
    assert edit(SCENE, everyday) == edit(SCENE, plain)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("#6 chicken is a cat", "#6 is a cat"),
        ("chicken #6 should be a cat", "#6 is a cat"),
        ("the chicken is not a chicken, it is a cat", "#6 is a cat"),
        ("#2 is part of the house", "merge #2 and #3"),
        ("#6 is an e\N{COMBINING ACUTE ACCENT}meu", "#6 is an émeu"),
        ("rotate the sun by \N{MINUS SIGN}20 degrees", "rotate the sun by 20 degrees anticlockwise"),
        ("make the car .5 times as big", "halve the car"),
    ],
)
def test_labels_signs_and_accents_are_read_as_typed(typed, plain):
    assert edit(SCENE, typed) == edit(SCENE, plain) != SCENE


@pytest.mark.parametrize("typed", ["#6 sun is a cat", "move the car -20 pixels left", f"rotate the car by {'9' * 400}"])
def test_nothing_is_guessed_of_a_wrong_label_or_number(typed):
    with pytest.raises(InputError):
        edit(SCENE, typed)


def test_it_means_the_last_thing_changed():
    edited = edit(SCENE, "replace the chicken with a cat and move it right. Remove the sun and the tree")
    assert {item.category for item in edited} == {"cat", "house", "car", "road"}
    assert the(edited, "cat").box.centre[0] > 200


def test_corrections_change_no_ink_and_reach_the_caption():
    edited = edit(SCENE, "the chicken is a puppy; merge the tree and the house into a castle; split the car in two")
    assert np.array_equal(ink(edited), ink(SCENE))
    assert all(words in caption(edited).lower() for words in ("a dog", "a castle", "two cars"))


def test_a_scan_on_its_side_is_edited_upright_and_keeps_its_size():
    scene = to_scene(on_its_side(drawn(*STREET.items())))
    edited = edit(scene, "move the chicken right")
    assert np.array_equal(np.rot90(ink(edited)), ink(edit(SCENE, "move the chicken right")))
    assert the(edited, "house") == the(scene, "house")


@pytest.mark.parametrize(
    ("instruction", "error", "message"),
    [
        ("", InputError, "say what to change"),
        ("polish the car", InputError, "cannot understand"),
        ("remove the car. polish it", InputError, 'cannot understand "polish it"'),
        ("remove the cow", SelectionError, "matches nothing.*a chicken"),
        ("replace the car with a hors", InputError, "Did you mean horse"),
        ("move the car 5000 pixels left", InputError, "off the page"),
        ("make the car 999 times bigger", InputError, "can be multiplied by"),
        ("shrink the car by 100%", InputError, "can be multiplied by"),
        ("merge the car", InputError, "at least two"),
        ("add 5000 cows", LimitError, "at most 100"),
        ("remove the car. " * 400, LimitError, "characters"),
    ],
)
def test_bad_instructions_say_why(instruction, error, message):
    with pytest.raises(error, match=message):
        edit(SCENE, instruction)


def test_one_instruction_cannot_ask_for_minutes_of_work():
    with pytest.raises(LimitError, match="adds at most"):
        edit(SCENE, "copy everything 20 times")
    with pytest.raises(LimitError, match="changes at most"):
        edit(crowd(501), "flip everything")


def test_none_one_and_many():
    assert [found.category for found in render(edit(Scene(300, 200), "add a tree"))] == ["tree"]
    assert not ink(edit(blocks(("cat", 5, 5, 50, 50)), "remove everything")).any()
    assert len(edit(crowd(), "remove the cows")) == 160


@pytest.mark.parametrize("change", ["add a duck at the bottom right", "move the chicken 300 pixels right"])
def test_what_is_put_in_a_clear_spot_lies_over_the_road_that_it_may_cross(change):
    scene = blocks(("road", 0, 150, 600, 200), ("tree", 20, 20, 80, 140), ("chicken", 100, 330, 140, 370))
    edited = edit(scene, change)
    assert edited.layer(the(edited, "duck" if "duck" in change else "chicken").id) > edited.layer(2)


def test_blades_of_grass_above_and_below_what_is_removed_stay_apart():
    upper, lower = ("grass", [[(250, 70), (250, 97)]]), ("grass", [[(250, 303), (250, 330)]])
    scene = to_scene(drawn(upper, lower, ("house", [frame(200, 100, 300, 300)])))
    assert not ink(edit(scene, "erase the house"))[110:290].any()
