from dataclasses import replace
from itertools import pairwise
from typing import get_args

import numpy as np
import pytest
from pydantic import ValidationError

from sketchyscene.apps.animate import animate
from sketchyscene.apps.colorize import colorize
from sketchyscene.apps.moving.choreography import rigs
from sketchyscene.apps.moving.directing import along, direct
from sketchyscene.apps.to_scene import to_scene
from sketchyscene.components.library import default_library
from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.motion import Gait, Keyframe, Motion
from sketchyscene.core.scene import Scene
from sketchyscene.formats.scene import scene_from_json, scene_to_json
from sketchyscene.rendering.place import place
from tests.apps.pages import STREET, TREE, blocks, crowd, drawn, ring, street, the

SCENE = street()
MAGENTA = (255, 0, 255)


def played(scene, instructions="", frames=16, **options):
    return np.array(
        [np.asarray(frame) for frame in animate(scene, instructions, frames=frames, style="flat", **options).frames]
    )


def magenta(frame):
    """The rows and columns that have exactly that colour."""
    return np.nonzero((frame == MAGENTA).all(axis=2))


def test_the_chicken_crosses_the_road_and_keeps_its_colour():
    frames = played(SCENE, "the chicken is #ff00ff. The chicken crosses the road")
    lowest = [magenta(frame)[0].max() for frame in frames]
    assert lowest[0] > 330
    assert min(lowest) < 280


def test_the_loop_closes_without_a_jump():
    frames = played(SCENE, frames=24).astype(np.int16)
    steps = [np.abs(after - before).mean() for before, after in pairwise([*frames, frames[0]])]
    assert 0 < steps[-1] < 1.3 * max(steps[:-1])


def test_what_is_still_is_as_colorize_paints_it():
    frames = played(SCENE, "everything stays still", frames=2).astype(int)
    assert np.array_equal(frames[0], frames[1])
    # Only the soft edge of a line may differ.
    assert (np.abs(frames[0] - np.asarray(colorize(SCENE, style="flat"))).max(axis=2) > 30).mean() < 0.001


def test_a_tree_bends_and_its_foot_stays():
    frames = played(to_scene(drawn(("tree", TREE))), colour=False)[..., 0] < 128
    top, foot = (np.ptp([np.nonzero(frame[rows])[1].mean() for frame in frames]) for rows in (np.s_[:110], np.s_[232:]))
    assert top > 5 > 1 > foot


@pytest.mark.parametrize("gait", [gait for gait in get_args(Gait) if gait != "still"])
def test_every_gait_moves_its_item_and_keeps_it_whole(gait):
    scene = blocks(("gadget", 250, 150, 350, 230), motion=Motion(gait=gait), colours={"body": "#ff00ff"})
    frames = played(scene, frames=7, size=300)
    assert (frames[0] != frames[2]).any()
    assert all(0.15 < len(magenta(frame)[0]) / (48 * 38) < 1.6 for frame in frames)


def test_a_car_drives_off_and_the_road_behind_it_is_whole():
    scene = to_scene(drawn(("car", STREET["car"]), ("road", STREET["road"])))
    later = played(scene, frames=2, colour=False)[1, ..., 0] < 128
    assert later[277:284, 380:510].any(axis=0).all()
    assert not later[235:275, 380:510].any()


def test_layers_keep_their_order():
    scene = blocks(("cat", 50, 200, 100, 250), ("house", 250, 150, 350, 300), colours={"body": "#ff00ff"})
    cat = scene.item(1)
    scene = scene.updated(replace(cat, motion=Motion(gait="still", keyframes=along(cat, [(300, 225)]))))
    start, behind = played(scene, frames=2)
    assert len(magenta(start)[0]) > 1500
    assert not len(magenta(behind)[0])


def test_keyframes_are_followed_at_any_size():
    keys = (Keyframe(time=0), Keyframe(time=0.5, dx=200, dy=-100), Keyframe(time=1))
    scene = blocks(("book", 50, 200, 100, 250), motion=Motion(keyframes=keys), colours={"body": "#ff00ff"})
    start, half = (np.mean(magenta(frame), axis=1) for frame in played(scene, frames=2, size=300))
    assert half - start == pytest.approx([-50, 100], abs=1)


def test_a_hat_goes_with_its_wearer():
    person = [ring(300, 150, 25), [(300, 175), (300, 250), (275, 310)], [(300, 250), (325, 310)]]
    scene = to_scene(drawn(("people", person), ("hat", [[(280, 128), (300, 90), (320, 128), (280, 128)]])))
    assert np.ptp([magenta(frame)[1].mean() for frame in played(scene, "the hat is #ff00ff")]) > 50


@pytest.mark.parametrize(
    ("instruction", "gait", "travels"),
    [
        ("the chicken is dancing", "dance", False),
        ("make the chicken hop quickly", "hop", False),
        ("the chicken flies to the tree", "flap", True),
        ("the chicken runs around the house", None, True),
        ("the chicken jumps over the car", "hop", True),
        ("the chicken walks along the road", "walk", True),
        ("only the chicken slowly chases the car", None, True),
        ("the chicken goes left", None, True),
        ("the chicken doesn't move", "still", False),
    ],
)
def test_instructions_set_motions_that_are_saved(instruction, gait, travels):
    motion = the(scene_from_json(scene_to_json(direct(SCENE, instruction))), "chicken").motion
    assert (motion.gait, bool(motion.keyframes)) == (gait, travels)
    assert all(key.dx == key.dy == 0 for key in motion.keyframes if key.time in (0, 1))


def test_a_still_life_moves_too():
    frames = played(blocks(("table", 200, 200, 400, 350)), frames=5)
    assert (frames[0] != frames[1]).any()


def test_none_and_many():
    assert played(Scene(40, 30), frames=2).shape == (2, 30, 40, 3)
    frames = played(crowd(), frames=3)
    assert (frames[0] != frames[1]).any()


def test_bad_requests_say_why():
    with pytest.raises(InputError, match="cannot understand"):
        animate(SCENE, "the chicken ponders")
    with pytest.raises(InputError, match="frames must be from 2 to 600"):
        animate(SCENE, frames=10**6)
    with pytest.raises(LimitError, match="pixels in all"):
        animate(Scene(2000, 2000), frames=600, size=2000)
    with pytest.raises(ValidationError, match="must rise"):
        Motion(keyframes=(Keyframe(time=0.5), Keyframe(time=0.5)))


@pytest.mark.parametrize("flip", [False, True])
def test_a_library_bus_drives_the_way_that_it_faces(flip):
    bus = default_library().pick("bus", styles={"generated": 1}).item(1, (200, 250, 400, 350), flip=flip)
    (rig,) = rigs(Scene(600, 400, (bus,)), {1: place(bus)}).values()
    assert (rig.lap < 0) == flip


def test_the_horizon_does_not_go_with_someone_who_stands_before_it():
    scene = blocks(("others", 0, 200, 600, 204), ("people", 300, 150, 360, 300))
    moves = rigs(scene, {item.id: place(item) for item in scene})
    assert (moves[1].is_still, moves[2].is_still) == (True, False)
