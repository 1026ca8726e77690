"""A scene, a result and a batch's record as release 0.1.0 wrote them. Every later release must open them whole."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from sketchyscene.apps.caption import caption
from sketchyscene.core.drawing import Strokes
from sketchyscene.core.errors import InputError
from sketchyscene.core.motion import Keyframe, Motion
from sketchyscene.core.scene import Item, Provenance, Scene
from sketchyscene.core.segmentation import Guess
from sketchyscene.core.transform import Affine, Warp
from sketchyscene.formats.result import load_result, to_json
from sketchyscene.formats.scene import load_scene
from sketchyscene.jobs.ledger import LEDGER_NAME
from sketchyscene.rendering.render import render
from tests.scene_examples import square

STORED = Path(__file__).parent / "v1"
SCENE_TIME = 10**18
"""The time of change, in nanoseconds, that the scene had when the batch ran."""


@pytest.fixture
def copy(tmp_path):
    for folder in ("result", "batch"):
        shutil.copytree(STORED / folder, tmp_path / folder)
    os.utime(shutil.copy(STORED / "scene.json", tmp_path), ns=(SCENE_TIME, SCENE_TIME))
    return tmp_path


def test_a_scene(copy):
    corners = np.array([[0, 20], [15, 0], [30, 20.0]])
    solid = np.array([[12, 15], [18, 15], [15, 19.0]])
    keyframes = Keyframe(time=0), Keyframe(time=0.5, dx=3, dy=-4, angle=10, scale=1.5)
    doubtful = {"score": 0.4, "unsure": True, "alternatives": (Guess("barn", 0.25),), "colours": {"roof": "#aa0033"}}
    items = (
        Item(id=3, category="house", drawing=square(), transform=Affine(e=10, f=30), opaque=False, **doubtful),
        Item(
            id=300,
            category="crème brûlée",
            drawing=Strokes(30, 20, (corners, np.array([[15, 12.0]])), (corners,), (solid,), pen=1.5),
            transform=Affine(-1.5, 0, 0, 1.5, 90, 20),
            warp=Warp((((0, 0), (0.1, 0)), ((0, 0.25), (0, 0)))),
            line_width=3,
            aligned=True,
            provenance=Provenance("shapes/triangle/1", "sketchyscene", "MIT", "val"),
            motion=Motion(gait="hop", keyframes=keyframes, strength=2, tempo=0.5),
        ),
        Item(id=1, category="house", drawing=square(), transform=Affine(e=40, f=35)),
    )
    scene = load_scene(copy / "scene.json")
    assert scene == Scene(100, 70, items, {"sky": "#0000ff"})
    assert scene.page.flatten.tolist() == [[0, 1, 0], [-1, 0, 100], [0, 0, 1]]
    assert (scene.page.width, scene.page.height) == (70, 100)
    assert np.array_equal(render(scene).instances, Image.open(copy / "batch/scene.instances.png"))


def test_a_result(copy):
    path = copy / "result/drawing.json"
    result = load_result(path)
    assert to_json(result) == json.loads(path.read_text())
    assert [(found.category, found.area, len(found.strokes)) for found in result] == [
        ("house", 1002, 7),
        ("sun", 276, 11),
    ]
    assert caption(path, alt=True) == "A drawing of a house on a sunny day."


def test_a_batchs_record(copy, command):
    def run(*options):
        return command("render", copy / "scene.json", "-o", copy / "batch", *options).err.split(":")[0]

    assert run() == "0 done, 1 already done"
    assert run("--line-width", 5) == "1 done"


def test_a_batchs_record_still_guards_its_outputs(copy, command):
    scene = copy / "scene.json"
    scene.write_text(scene.read_text().replace('"width":100', '"width":1000', 1))
    assert "another input" in command("render", scene, "-o", copy / "batch").err


def test_newer_versions_are_refused(copy, command):
    for name in ("scene.json", "result/drawing.json", f"batch/{LEDGER_NAME}"):
        text = (copy / name).read_text()
        (copy / name).write_text(text.replace('"version":1', '"version":2').replace('"version": 1', '"version": 2'))
    for load, name in ((load_scene, "scene.json"), (load_result, "result/drawing.json")):
        with pytest.raises(InputError, match=r"format version 2.*upgrade"):
            load(copy / name)
    assert f"{LEDGER_NAME}: has format version 2" in command("render", copy / "scene.json", "-o", copy / "batch").err
