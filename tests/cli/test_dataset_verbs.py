import json

import numpy as np
import pytest
from PIL import Image
from pycocotools import mask as coco_mask

from sketchyscene.core.scene import Scene
from sketchyscene.datasets.read import open_dataset
from sketchyscene.formats.scene import save_scene
from sketchyscene.synthesis.compose import compose
from tests.scene_examples import put, square

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools.mask")


def test_synth_vary_convert_stats_and_check(command, tmp_path):
    made, varied, shards = tmp_path / "made", tmp_path / "varied", tmp_path / "shards"
    assert command("synth", "-n", 3, "--size", 200, "--theme", "picnic", "--templates", "-o", made).status == 0
    assert command("vary", made, "--candidates", 3, "--keep", 2, "--format", "coco", "-o", varied).status == 0
    assert command("dataset", "convert", varied, "--format", "webdataset", "-o", shards).status == 0
    assert command("dataset", "check", shards).status == 0
    found = json.loads(command("dataset", "stats", shards, "--json", "--chart", tmp_path / "chart.png").out)
    assert found["scenes"] == {"train": 2, "val": 2, "test": 2}
    assert found["frequency"]["picnic rug"] == 6
    assert Image.open(tmp_path / "chart.png").height > 100
    assert "picnic rug" in command("dataset", "stats", made).out

    (made / "val/CLASS_GT/sample_1_class.mat").unlink()
    result = command("dataset", "check", made)
    assert result.status == 1
    assert "sample_1_class.mat is missing" in result.out


def test_varying_needs_templates_and_leaves_nothing_behind(command, tmp_path):
    command("synth", "-n", 1, "--size", 100, "-o", tmp_path / "made")
    result = command("vary", tmp_path / "made", "-o", tmp_path / "varied")
    assert result.status == 1
    assert "--templates" in result.err
    assert not (tmp_path / "varied").exists()


def test_a_lone_scene_is_varied_within_its_own_split(command, tmp_path):
    save_scene(compose(split="val"), tmp_path / "scene.json")
    assert command("vary", tmp_path / "scene.json", "--candidates", 4, "-o", tmp_path / "out").status == 0
    assert open_dataset(tmp_path / "out").counts == {"val": 4}


def test_render(command, tmp_path):
    save_scene(Scene(40, 40, (put(1, square()), put(2, square(), 10, 10, "dog"))), tmp_path / "two.json")
    assert command("render", tmp_path / "two.json", "-o", tmp_path / "out").status == 0
    back, front = json.loads((tmp_path / "out/two.labels.json").read_text())["objects"]
    assert (back["hidden"], front["layer"], front["box"]) == (0.25, 1, [10, 10, 30, 30])
    assert np.array_equal(coco_mask.decode(back["unhidden"])[:20, :20], square().ink)
    instances = np.asarray(Image.open(tmp_path / "out/two.instances.png"))
    assert command("render", tmp_path / "two.json", "-o", tmp_path / "two.png").status == 0
    assert np.array_equal(np.asarray(Image.open(tmp_path / "two.png")), instances == 0)


def test_contact_sheets_and_counts(command, tmp_path):
    assert command("synth", "-n", 2, "-o", tmp_path / "scenes.png").status == 0
    assert Image.open(tmp_path / "scenes.png").width > 700
    (tmp_path / "yak.ndjson").write_text('{"word": "yak", "drawing": [[[0, 90, 255], [0, 200, 9]]]}')
    assert command("components", "add", tmp_path / "yak.ndjson", "--library", tmp_path / "mine").status == 0
    listed = command("components", "list", "yak", "--library", tmp_path / "mine", "--json", "-o", tmp_path / "yak.png")
    assert sum(json.loads(listed.out)["categories"]["yak"].values()) == 1
    assert (tmp_path / "yak.png").exists()
    assert "OpenMoji" in command("components", "list").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--theme", "moon"], "garden"),
        (["--recipe", "nope"], "neither a preset"),
        (["--library", "nope"], "nope: no such file"),
    ],
)
def test_bad_settings_are_explained(command, tmp_path, arguments, message):
    result = command("synth", "-o", tmp_path / "out", *arguments)
    assert result.status == 1
    assert message in result.err
