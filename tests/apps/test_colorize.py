from typing import get_args

import numpy as np
import pytest

from sketchyscene.apps.colorize import colorize
from sketchyscene.apps.painting.colours import Palette, named
from sketchyscene.apps.painting.recolour import recolour
from sketchyscene.apps.painting.schemes import KNOWN_CATEGORIES, scheme_of
from sketchyscene.apps.painting.styles import Style
from sketchyscene.apps.to_scene import to_scene
from sketchyscene.components.library import default_library
from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import Scene
from tests.apps.pages import STREET, area, blocks, crowd, drawn, frame, ink, on_its_side, ring, street

SCENE = street()
SKY, GROUND = (20, 300), (380, 400)


def flat(scene, instructions="", **options):
    return np.asarray(colorize(scene, instructions, style="flat", **options)).astype(int)


def strongest(pixel):
    return "rgb"[np.argmax(pixel)]


def test_sky_ground_and_road():
    picture = flat(SCENE)
    assert (strongest(picture[SKY]), strongest(picture[GROUND])) == ("b", "g")
    assert np.ptp(picture[305, 200]) < 15


def test_each_part_takes_the_colour_that_it_is_given():
    picture = flat(
        SCENE,
        "the car is orange with grey windows and red wheels. Paint the roof of the house dark blue, and the house has "
        "a #00ff00 door and pink windows; make the tree's trunk black. The walls are white",
    )
    expected = {
        (283, 440): "orange", (257, 430): "grey", (309, 408): "red", (140, 215): "dark blue", (220, 235): "#00ff00",
        (193, 178): "pink", (220, 60): "black", (230, 200): "white",
    }  # fmt: skip
    assert {at: tuple(picture[at]) for at in expected} == {at: named(name) for at, name in expected.items()}
    assert strongest(picture[130, 60]) == "g"


def test_a_person_has_skin_and_clothes():
    lines = [ring(300, 80, 30), frame(265, 111, 335, 220), frame(265, 220, 297, 330), frame(303, 220, 335, 330)]
    picture = flat(to_scene(drawn(("people", lines))), "the girl wears a red shirt and blue jeans")
    assert (tuple(picture[160, 300]), tuple(picture[280, 280])) == (named("red"), named("blue"))
    assert tuple(picture[80, 300]) in {named(name) for name in ("peach", "ochre", "umber")}


def test_arms_are_bare_below_short_sleeves():
    body = [ring(300, 80, 30), frame(265, 111, 335, 220), frame(265, 220, 297, 330), frame(303, 220, 335, 330)]
    arms = [frame(x, top, x + 25, foot) for x in (240, 335) for top, foot in ((111, 140), (140, 225))]
    picture = flat(to_scene(drawn(("people", body + arms))), "the girl wears a red shirt")
    assert [tuple(picture[at]) for at in ((125, 252), (180, 252), (180, 347))] == [
        named("red"),
        *[tuple(picture[80, 300])] * 2,
    ]


@pytest.mark.parametrize(
    "trunk",
    [
        [[(288, 185), (285, 290), (250, 325), (225, 330)], [(312, 185), (315, 290), (350, 325), (375, 330)]],
        [[(255, 168), (250, 330), (350, 330), (345, 168)]],
    ],
    ids=["open, with splayed roots", "stout"],
)
def test_a_trunk_is_brown(trunk):
    picture = flat(to_scene(drawn(("tree", [ring(300, 110, 76), *trunk]))))
    assert (tuple(picture[270, 300]), strongest(picture[110, 300])) == (named("brown"), "g")


@pytest.mark.parametrize("style", get_args(Style))
def test_paint_lies_under_the_lines_with_no_leak_or_halo(style):
    picture = np.asarray(colorize(SCENE, style=style, background="none"))
    objects = np.any([area(SCENE, name) for name in STREET], axis=0)
    assert np.array_equal(picture[..., 3] == 255, objects)
    assert not picture[~objects, 3].any()
    assert picture[ink(SCENE), :3].max() < 60
    assert picture[area(SCENE, "tree"), :3].min(axis=1).max() < 245


def test_night_comes_from_the_moon_or_from_an_instruction():
    day = flat(SCENE)
    for night in (flat(SCENE, "it is night"), flat(blocks(("moon", 500, 20, 550, 70), ("tree", 50, 100, 100, 250)))):
        assert night[SKY].sum() < 0.65 * day[SKY].sum()
    assert strongest(flat(SCENE, "at night")[193, 178]) == "r"  # the window is lit


def test_indoors_has_a_wall_and_a_floor():
    picture = flat(blocks(("sofa", 100, 200, 250, 320)), "the wall is blue and the floor is red")
    assert (strongest(picture[SKY]), strongest(picture[GROUND])) == ("b", "r")


def test_the_sea_fills_the_width_below_its_horizon():
    picture = flat(to_scene(drawn(("ocean", [[(40, 200), (560, 200)], [(100, 280), (160, 275)]]))))
    assert picture[206, 5, 0] < picture[194, 5, 0] - 60
    assert strongest(picture[GROUND]) == "b"


def test_the_ground_follows_a_drawn_horizon():
    scene = to_scene(drawn(("others", [[(0, 100), (599, 200)]]), ("tree", [ring(300, 300, 40)])))
    picture = flat(scene)
    assert (strongest(picture[150, 50]), strongest(picture[150, 550])) == ("g", "b")


def test_a_scan_on_its_side_comes_out_upright():
    assert np.array_equal(flat(to_scene(on_its_side(drawn(*STREET.items())))), flat(SCENE))


def test_every_category_has_a_colour_for_each_part():
    for category in (*KNOWN_CATEGORIES, "gadget"):
        scheme = scheme_of(category)
        assert len(scheme.colours) == len(scheme.parts), category
        assert all(named(choice) for choice in scheme.colours[0]), category
        assert all(choice in "+-=" or named(choice) for choices in scheme.colours for choice in choices), category


def test_palettes_differ_and_a_seed_repeats():
    assert len({colorize(SCENE, palette=palette).tobytes() for palette in get_args(Palette)}) == 4
    once, again, other = (colorize(SCENE, style="crayon", seed=seed) for seed in (1, 1, 2))
    assert once == again != other


def test_a_colour_may_come_before_its_thing():
    assert recolour(SCENE, "a red car with grey windows and a blue house") == recolour(
        SCENE, "the car is red and grey; the house is blue"
    )


def test_the_scene_tells_a_name_from_a_shade():
    scene = recolour(blocks(("traffic light", 5, 5, 30, 60)), "paint the traffic light green")
    assert named(scene.item(1).colours["body"]) == named("green")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"instructions": "the car is shiny"}, "cannot understand"),
        ({"instructions": "the bus is red"}, "matches nothing"),
        ({"instructions": "the car has a red trunk"}, "its parts are body, windows"),
        ({"style": "oil"}, "style must be one of"),
    ],
)
def test_bad_requests_say_why(options, message):
    with pytest.raises(InputError, match=message):
        colorize(SCENE, **options)


def test_none_and_many():
    assert flat(Scene(1, 1)).min() > 200
    assert (flat(crowd(), background="white") < 255).any(axis=2).sum() >= 200 * 22 * 30


def test_a_library_sea_is_water_between_its_waves():
    sea = default_library().pick("ocean", styles={"generated": 1}).item(1, (0, 60, 600, 260), line_width=2)
    scene = blocks(("sun", 10, 10, 40, 40), ("people", 20, 300, 60, 390)).removed(1).added(sea)
    row = np.asarray(colorize(scene, style="flat")).astype(int)[round(sea.box.centre[1])]
    assert (row[:, 2] > row[:, 0]).all()  # blue or ink, and nowhere sand
