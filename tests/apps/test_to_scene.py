import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchyscene.apps.editing.corrections import merge, rename, split
from sketchyscene.apps.to_scene import to_scene
from sketchyscene.core.errors import InputError
from sketchyscene.core.segmentation import Naming, Segmentation
from sketchyscene.core.sketch import Page, Sketch
from sketchyscene.formats.scene import save_scene
from sketchyscene.rendering.render import render
from sketchyscene.synthesis.compose import compose
from tests.apps.pages import STREET, area, drawn, frame, ink, on_its_side, ring, street, the

scribbles = st.lists(
    st.tuples(
        st.sampled_from(["tree", "road", "mountain", "ocean", "people", "sun", "gadget"]),
        st.lists(st.lists(st.tuples(st.integers(0, 119), st.integers(0, 79)), min_size=2, max_size=6), min_size=1),
    ),
    max_size=5,
)


@given(scribbles, st.booleans())
def test_a_scene_renders_back_to_the_same_objects(objects, turned):
    found = drawn(*objects, size=(120, 80))
    found = on_its_side(found) if turned else found
    assert np.array_equal(render(to_scene(found)).instances, found.instances)


def test_a_photo_at_an_angle_renders_back_exactly():
    found = drawn(*STREET.items())
    page = Page(np.array([[1.1, 0.08, -20], [-0.03, 1.05, 5], [1e-4, 1e-4, 1]]), 580, 380)
    found = Segmentation(Sketch(found.sketch.ink, page=page), found.instances, {one.id: one for one in found})
    scene = to_scene(found)
    assert np.array_equal(render(scene).instances, found.instances)
    assert area(scene, "tree")[130, 60]


@pytest.mark.parametrize("radius", [30, 150])
def test_a_gap_in_an_outline_does_not_leak_at_any_size(radius):
    filled = area(to_scene(drawn(("apple", [ring(300, 200, radius, stop=310)]))), "apple")
    assert filled.sum() == pytest.approx(np.pi * (radius + 1.5) ** 2, rel=0.08)


def test_separate_strokes_make_one_outline():
    sides = [[(100, 100), (190, 100)], [(200, 108), (200, 190)], [(192, 200), (108, 200)], [(100, 192), (100, 110)]]
    assert area(to_scene(drawn(("book", sides))), "book")[110:190, 110:190].all()


def test_an_open_trunk_is_filled_and_the_space_between_legs_is_not():
    assert area(street(), "tree")[225, 60]
    figure = [ring(300, 100, 25), [(300, 125), (300, 220), (260, 310)], [(300, 220), (340, 310)]]
    filled = area(to_scene(drawn(("people", figure))), "people")
    assert filled[100, 300]
    assert not filled[290, 300]


def test_a_sun_in_the_corner_is_filled_to_the_corner():
    assert area(to_scene(drawn(("sun", [ring(0, 0, 90, stop=90)]))), "sun")[15, 15]


def test_a_road_is_filled_between_its_sides_even_behind_a_car():
    filled = area(street(), "road")
    assert filled[285:326].all()
    assert not filled[:275].any()
    assert not filled[335:].any()


def test_two_sides_of_a_road_found_as_two_objects_are_filled_between():
    scene = to_scene(drawn(("road", [[(0, 200), (599, 200)]]), ("road", [[(0, 300), (599, 300)]])))
    assert any(layer.placed.silhouette.sum() > 59_000 for layer in render(scene).layers)


def test_occlusion_decides_depth_before_position_does():
    table = [[(200, 200), (100, 200), (100, 300), (400, 300), (400, 200), (260, 200)]]
    scene = to_scene(drawn(("cup", [frame(203, 170, 257, 240)]), ("table", table)))
    assert [item.category for item in scene] == ["table", "cup"]
    assert [item.category for item in street()] == ["sun", "road", "tree", "house", "car", "chicken"]


def test_silhouettes_agree_with_those_of_composed_scenes():
    def painted(scene):
        mask = np.zeros((scene.height, scene.width), bool)
        for layer in render(scene).layers:
            mask[layer.placed.box.slices] |= layer.placed.silhouette
        return mask

    pairs = [(painted(scene), painted(to_scene(render(scene)))) for scene in map(compose, range(6))]
    assert np.mean([(a & b).sum() / (a | b).sum() for a, b in pairs]) > 0.85


def test_a_page_frame_covers_nothing():
    scene = to_scene(drawn((Naming("others", 0, True), [frame(5, 5, 595, 395)])))
    assert np.array_equal(area(scene, "others"), ink(scene))


def test_a_saved_scene_is_taken_as_it_is(tmp_path):
    save_scene(street(), tmp_path / "scene.json")
    assert to_scene(tmp_path / "scene.json") == street()


def test_renaming_settles_doubt_and_gives_the_new_name_s_silhouette():
    scene = to_scene(drawn((Naming("snake", 0.2, True), [[(100, 300), (300, 100), (500, 300)]])))
    renamed = rename(scene, 1, "mountain")
    assert not the(renamed, "mountain").unsure
    assert area(renamed, "mountain")[250, 300]
    assert not area(scene, "snake")[250, 300]


def test_merging_halves_fills_the_whole_and_keeps_the_ink():
    scene = to_scene(drawn(("cat", [ring(300, 200, 80, stop=200)]), ("dog", [ring(300, 200, 80, start=200)])))
    merged = merge(scene, [1, 2])
    assert area(merged, "cat")[170, 300]
    assert np.array_equal(ink(merged), ink(scene))


@pytest.mark.parametrize("apart", [130, 98])
def test_splitting_parts_two_things_whether_or_not_they_touch(apart):
    scene = to_scene(drawn(("tree", [ring(200, 200, 50), ring(200 + apart, 200, 50)])))
    parted = split(scene, 1)
    assert sorted(item.box.centre[0] for item in parted) == pytest.approx([200, 200 + apart], abs=4)
    assert np.array_equal(ink(parted), ink(scene))


def test_splitting_by_a_mask():
    scene = to_scene(drawn(("tree", [ring(200, 100, 30), ring(200, 300, 30)])))
    mask = np.zeros((400, 600), bool)
    with pytest.raises(InputError, match="ink in each"):
        split(scene, 1, mask=mask)
    mask[200:] = True
    assert split(scene, 1, mask=mask).item(2).box.y0 > 200
