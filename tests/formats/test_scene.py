import json

import numpy as np
import pytest
from hypothesis import given

from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.scene import Scene
from sketchyscene.core.sketch import Page
from sketchyscene.formats.scene import is_scene_file, load_scene, save_scene, scene_from_json, scene_to_json
from sketchyscene.rendering.render import render
from tests.scene_examples import put, scenes, square, square_strokes


@given(scenes())
def test_round_trip(scene):
    assert scene_from_json(scene_to_json(scene)) == scene


def document():
    return json.loads(scene_to_json(Scene(50, 50, (put(1, square()), put(2, square()), put(3, square_strokes())))))


def test_equal_drawings_are_stored_once():
    assert [item["drawing"] for item in document()["items"]] == [0, 0, 1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_keeps_the_page_and_survives_an_editor(tmp_path, encoding):
    path = tmp_path / "scene.json"
    save_scene(Scene(9, 9, page=Page(np.diag([2.0, 2, 1]), 18, 18)), path)
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2), encoding, newline="\r\n")
    assert is_scene_file(path)
    assert load_scene(path).page.flatten[0, 0] == 2


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda doc: doc.update(version=2, novelty=1), "format version 2"),
        (lambda doc: doc.update(version=2), "format version 2"),
        (lambda doc: doc.pop("width"), "width"),
        (lambda doc: doc["items"][0].update(drawing=9), "drawing 9"),
        (lambda doc: doc["items"][0].update(id=2), "same id"),
        (lambda doc: doc["items"][0].update(warp=[]), "grid"),
        (lambda doc: doc["drawings"][0].update(ink="AAAA"), "not a PNG"),
        (lambda doc: doc["drawings"][1].update(lines=[[1, 2, 3]]), "without a y"),
    ],
)
def test_damage_is_named(damage, message):
    doc = document()
    damage(doc)
    with pytest.raises(InputError, match=rf"my\.json.*{message}"):
        scene_from_json(json.dumps(doc), "my.json")


def test_a_colour_that_is_no_text_is_named():
    with pytest.raises(InputError, match=r"my\.json.*the colour of 'sky'"):
        scene_from_json(json.dumps(document() | {"colours": {"sky": 1, "ground": None}}), "my.json")


def test_a_document_full_of_errors_is_checked_only_to_the_first():
    doc = document()
    doc["items"], doc["drawings"][1]["lines"] = [{"id": 1, "drawing": 0}] * 99, [[None] * 99] * 99
    with pytest.raises(InputError) as refusal:
        scene_from_json(json.dumps(doc))
    assert refusal.value.__context__.error_count() == 2


def test_a_scene_that_could_not_be_loaded_is_neither_saved_nor_drawn(tmp_path):
    scene = Scene(14_000, 14_000, tuple(put(id, square_strokes(14_000)) for id in range(1, 9)))
    for use in (render, lambda scene: save_scene(scene, tmp_path / "a.json")):
        with pytest.raises(LimitError, match="cover"):
            use(scene)


def test_a_small_file_cannot_ask_for_gigabytes():
    doc = document()
    items = [{"id": id, "category": "x", "drawing": 1, "transform": [700, 0, 0, 700, 0, 0]} for id in range(1, 50)]
    with pytest.raises(LimitError):
        scene_from_json(json.dumps(doc | {"width": 14_000, "height": 14_000, "items": items}))
    with pytest.raises(InputError):
        scene_from_json("[" * 100_000)
