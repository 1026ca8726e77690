import json
from typing import get_args

import numpy as np
import pytest
from PIL import Image

from sketchyscene.apps.caption import caption
from sketchyscene.apps.edit import line_drawing
from sketchyscene.apps.painting.colours import Palette
from sketchyscene.apps.painting.styles import Style
from sketchyscene.cli._scenes import PaletteName, StyleName
from sketchyscene.formats.scene import load_scene, save_scene
from sketchyscene.inference.segmenter import Segmenter
from tests.apps.pages import ink, street


@pytest.fixture
def saved(tmp_path):
    save_scene(street(), tmp_path / "in" / "street.json")
    return tmp_path / "in" / "street.json"


def test_a_correction_is_saved_and_the_other_verbs_follow_it(command, saved, tmp_path):
    assert command("caption", saved).out == caption(street()) + "\n"
    assert command("edit", saved, "the chicken is a cat", "-o", tmp_path / "fixed.json").status == 0
    assert "a cat" in command("caption", tmp_path / "fixed.json", "--alt").out
    assert (
        command(
            "colorize", tmp_path / "fixed.json", "the cat is #f0f", "--style", "flat", "-o", tmp_path / "a.png"
        ).status
        == 0
    )
    assert Image.open(tmp_path / "a.png").getpixel((130, 362)) == (255, 0, 255)


def test_a_picture_goes_through_the_model(command, tmp_path):
    line_drawing(street()).save(tmp_path / "page.png")
    assert command("edit", tmp_path / "page.png", "-o", tmp_path / "page.json").status == 0
    assert np.array_equal(ink(load_scene(tmp_path / "page.json")), ink(street()))


def test_edit_writes_the_drawing_at_its_size(command, saved, tmp_path):
    assert command("edit", saved, "remove the sun", "-o", tmp_path / "out.png").status == 0
    pixels = np.asarray(Image.open(tmp_path / "out.png"))
    assert np.array_equal(pixels[100:] == 0, ink(street())[100:])
    assert pixels[:80].min() == 255


def test_colorize_without_a_background(command, saved, tmp_path):
    assert command("colorize", saved, "-o", tmp_path / "out.png", "--background", "none").status == 0
    picture = Image.open(tmp_path / "out.png")
    assert (picture.getpixel((300, 20))[3], picture.getpixel((60, 130))[3]) == (0, 255)


def test_animate(command, saved, tmp_path):
    done = command("animate", saved, "the chicken crosses the road", "-o", tmp_path / "out.gif", "--frames", 5)
    assert done.status == 0
    with Image.open(tmp_path / "out.gif") as movie:
        assert (movie.n_frames, movie.info["loop"]) == (5, 0)


def test_a_folder_goes_on_past_a_bad_file_and_resumes(command, saved, tmp_path):
    (saved.parent / "broken.png").write_bytes(b"not a picture")
    done = command("colorize", saved.parent, "-o", tmp_path / "out")
    assert (done.status, "broken.png" in done.err) == (1, True)
    assert (tmp_path / "out" / "street.png").exists()
    assert "1 already done" in command("colorize", saved.parent, "-o", tmp_path / "out").err
    assert "already" not in command("colorize", saved.parent, "-o", tmp_path / "out", "--style", "flat").err
    said = command("caption", saved.parent, "--json")
    assert (said.status, json.loads(said.out)["name"]) == (1, "street")


def test_the_input_is_never_overwritten(command, saved):
    before = saved.read_bytes()
    done = command("edit", saved, "remove the sun", "-o", saved)
    assert (done.status, saved.read_bytes()) == (1, before)
    assert "never overwritten" in done.err


def test_a_bad_instruction_writes_nothing(command, saved, tmp_path):
    done = command("edit", saved, "remove the cow", "-o", tmp_path / "out.png")
    assert (done.status, "a chicken" in done.err, (tmp_path / "out.png").exists()) == (1, True, False)


def test_the_options_offer_every_palette_and_style():
    assert (tuple(PaletteName), tuple(StyleName)) == (get_args(Palette), get_args(Style))


def test_other_json_in_a_folder_is_passed_over(command, saved, tmp_path):
    (saved.parent / "result.json").write_text('{"version": 1, "objects": []}')
    assert command("caption", saved.parent).status == 0
    assert command("edit", saved.parent, "remove the sun", "-o", tmp_path / "out").status == 0
    assert command("caption", saved.parent / "result.json").status == 1


def test_each_page_keeps_its_number_and_a_bad_one_stops_no_other(command, tmp_path):
    rows, row = tmp_path / "rows.ndjson", json.dumps([[[10, 10], [90, 20], [50, 90], [10, 10]]])
    rows.write_text("\n".join([row, row[:9], row]))
    assert command("edit", rows, "--page", 3, "--format", "json", "-o", tmp_path / "one").status == 0
    assert [path.name for path in (tmp_path / "one").glob("*.json")] == ["rows-p3.json"]
    assert command("edit", rows, "--format", "json", "-o", tmp_path / "all").status == 1
    assert sorted(path.name for path in (tmp_path / "all").glob("*.json")) == ["rows-p1.json", "rows-p3.json"]
    said = command("caption", rows)
    assert (said.status, [line.split(":")[0] for line in said.out.splitlines()]) == (1, ["rows-p1", "rows-p3"])
    assert "has no page 4" in command("caption", rows, "--page", 4).err


def test_work_is_done_again_when_the_shipped_model_changes(command, saved, tmp_path, monkeypatch):
    arguments = ("edit", saved.parent, "remove the sun", "-o", tmp_path / "out")
    command(*arguments)
    assert "1 already done" in command(*arguments).err
    monkeypatch.setattr(Segmenter, "fingerprint", "another")
    assert "already" not in command(*arguments).err
