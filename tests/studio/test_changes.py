from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sketchyscene.core.drawing import Strokes
from sketchyscene.rendering.render import render
from sketchyscene.studio.pen import parted
from tests.scene_examples import scenes
from tests.studio.comparing import stray_ink
from tests.studio.examples import EXAMPLES, HOUSE, SUN, document, png, scene_in, unnamed_strokes, upload

ROUND_THE_DOOR = [(210, 430), (290, 430), (290, 550), (210, 550)]


def change(client, scene, action, **fields):
    return client.post("/api/change", json={"scene": document(scene), "change": {"action": action, **fields}})


def ink(scene):
    return render(scene).sketch.ink


def ids(scene):
    return [item.id for item in scene]


@pytest.fixture(params=["strokes", "picture"])
def drawn(request, client):
    strokes = unnamed_strokes(HOUSE + SUN)
    if request.param == "picture":
        return scene_in(upload(client, "to-scene", png(strokes)))
    return scene_in(change(client, strokes, "recognise", ids=ids(strokes)))


def test_strokes_are_named_and_stay_strokes_even_off_the_page(client):
    strokes = unnamed_strokes([*HOUSE, *SUN, [(-90, -90), (-50, -50)]])
    scene = scene_in(change(client, strokes, "recognise", ids=ids(strokes)))
    assert {item.category for item in scene if item.score} == {"house", "sun"}
    assert sum(len(item.drawing.lines) for item in scene) == len(strokes)
    assert stray_ink(ink(scene), ink(strokes), 1) == 0


def test_named_pen_work_keeps_its_name_and_gets_an_area(client):
    (ring,) = (strokes := unnamed_strokes(SUN[:1]))
    named = strokes.updated(replace(ring, category="pond", score=1, unsure=False, colours={"body": "#112233"}))
    (pond,) = scene_in(change(client, named, "recognise", ids=[]))
    assert (pond.category, pond.colours) == ("pond", {"body": "#112233"}) and pond.drawing.silhouette


def test_corrections_regroup_the_ink_and_change_none_of_it(client, drawn):
    reply = change(client, drawn, "lasso", ids=ids(drawn), polygon=ROUND_THE_DOOR)
    split, (door,) = scene_in(reply), reply.json()["ids"]
    assert len(split) == len(drawn) + 1
    assert np.allclose(next(found.box for found in render(split) if found.id == door), (219, 439, 282, 551), atol=3)

    renamed = scene_in(change(client, split, "rename", ids=[door], category="gate"))
    assert (renamed.item(door).category, renamed.item(door).score) == ("gate", 1)
    merged = scene_in(change(client, renamed, "merge", ids=ids(renamed)))
    assert len(merged) == 1 and stray_ink(ink(merged), ink(drawn), 1) == 0
    assert isinstance(merged.items[0].drawing, Strokes) == isinstance(drawn.items[0].drawing, Strokes)


def test_swap_paint_travel_and_words(client, drawn):
    house = next(item.id for item in drawn if item.category == "house")
    assert scene_in(change(client, drawn, "swap", ids=[house], category="bus")).item(house).provenance
    assert scene_in(change(client, drawn, "paint", ids=[house], colour="#123456")).item(house).colours == {
        "walls": "#123456"
    }
    journey = scene_in(change(client, drawn, "travel", id=house, stops=[(650, 365)])).item(house).motion
    assert max(key.dx for key in journey.keyframes) == pytest.approx(400, abs=15)
    assert scene_in(change(client, drawn, "direct", instructions="the house dances")).item(house).motion.gait == "dance"
    assert "no item 99" in change(client, drawn, "rename", ids=[99], category="cat").json()["detail"]


def test_the_eraser_takes_pixels_only_under_its_trail(client):
    scene = scene_in(upload(client, "to-scene", png(unnamed_strokes(HOUSE))))
    gone = ink(scene) & ~ink(scene_in(change(client, scene, "erase", trail=[(0, 500), (900, 500)], width=20)))
    assert gone[495:505].sum() == ink(scene)[495:505].sum() > 0 and gone[488:513].sum() == gone.sum()


@given(st.integers(0, 2**32))
def test_parting_a_line_loses_none_of_its_length(seed):
    random = np.random.default_rng(seed)
    line, mask = random.uniform(-20, 120, (5, 2)), np.kron(random.random((4, 4)) < 0.5, np.ones((25, 25), bool))
    lengths = [np.hypot(*np.diff(path, axis=0).T).sum() for side in ([line], *parted([line], mask)) for path in side]
    assert sum(lengths[1:]) == pytest.approx(lengths[0], rel=0.01)


@pytest.mark.parametrize("action", ["recognise", "rename", "merge", "lasso", "erase", "swap", "paint", "travel"])
@settings(max_examples=EXAMPLES, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(scene=scenes(), pen=st.booleans(), points=st.lists(st.tuples(*[st.floats(-30, 120)] * 2), min_size=3))
def test_any_change_to_any_scene_is_made_or_refused(client, action, scene, pen, points):
    if pen:
        scene = scene.with_items(replace(item, provenance=None, opaque=False, warp=None) for item in scene)
    fields = {
        "rename": {"category": ("road", "mountain", "ocean")[len(points) % 3]},
        "swap": {"category": "dog"},
        "paint": {"colour": "#102030"},
        "lasso": {"polygon": points},
    }.get(action, {})
    own = {"erase": {"trail": points, "width": 9}, "travel": {"id": scene.next_id - 1, "stops": points}}
    reply = change(client, scene, action, **own.get(action, {"ids": ids(scene), **fields}))
    assert reply.status_code == 422 or set(reply.json()["ids"]) <= set(ids(scene_in(reply)))
