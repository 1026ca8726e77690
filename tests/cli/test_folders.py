"""What all the verbs do over folders: keep what is there, and survive a kill or a full disk."""

import errno
import os
import subprocess
import sys
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from sketchyscene.apps.edit import line_drawing
from sketchyscene.formats.scene import load_scene, save_scene
from tests.apps.pages import blocks, street
from tests.scene_examples import square

VERBS = {
    "segment": (),
    "colorize": (),
    "animate": ("--frames", "2", "--size", "100"),
    "edit": ("--format", "json"),
    "render": (),
}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".sketchyscene-done"}


def inputs_for(verb, folder, names=("a", "b", "c"), shift=0):
    for number, name in enumerate(names):
        scene = blocks(("house", 20 + shift + 10 * number, 100, 200, 300))
        if verb == "segment":
            folder.mkdir(exist_ok=True)
            line_drawing(scene).save(folder / f"{name}.png")
        else:
            save_scene(scene, folder / f"{name}.json")
    return folder


@pytest.mark.parametrize("verb", VERBS)
def test_another_input_of_the_same_name_replaces_nothing(command, tmp_path, verb):
    first, second = (inputs_for(verb, tmp_path / name, "a", shift) for name, shift in (("one", 0), ("two", 50)))
    options = (*VERBS[verb], "-o", out := tmp_path / "out")
    command(verb, first, *options)
    before = contents(out)
    refused = command(verb, second, *options)
    assert (refused.status, "another input" in refused.err, contents(out)) == (1, True, before)
    assert command(verb, second, *options, "--force").status == 0
    assert contents(out) != before


def test_an_input_that_changes_or_moves_is_still_the_same_one(command, tmp_path):
    def run(folder, *options):
        return command("colorize", folder, "-o", tmp_path / "out", *options).err.split(":")[0]

    assert run(inputs_for("colorize", tmp_path / "in", "a")) == "1 done"
    assert run(inputs_for("colorize", tmp_path / "in", "a", shift=50)) == "1 done"
    moved = (tmp_path / "in").rename(tmp_path / "moved")
    assert run(moved) == "0 done, 1 already done"
    assert run(moved, "--style", "flat") == "1 done"
    assert run(moved) == "1 done"


def test_a_file_that_was_there_or_was_corrected_stays(command, tmp_path):
    folder, out = inputs_for("edit", tmp_path / "in"), tmp_path / "out"
    save_scene(street(), out / "a.json")
    assert "a.json is there already" in command("edit", folder, "--format", "json", "-o", out).err
    assert command("edit", folder / "b.json", "the house is a barn", "-o", out / "b.json").status == 0
    again = command("edit", folder, "flip the house", "--format", "json", "-o", out)
    assert ("b.json has been changed" in again.err, "1 done, 2 failed" in again.err) == (True, True)
    assert (load_scene(out / "a.json"), load_scene(out / "b.json").items[0].category) == (street(), "barn")


def test_two_verbs_share_a_folder_but_not_a_file(command, tmp_path):
    options = (inputs_for("colorize", tmp_path / "in", "a"), "-o", tmp_path / "out")
    for expected in ("1 done", "0 done, 1 already done"):
        for verb in ("colorize", "animate"):
            assert command(verb, *options, *VERBS[verb]).err.startswith(f"{expected}:")
    assert "was made by `colorize`" in command("render", *options).err


def test_a_new_result_leaves_no_old_cutouts(command, tmp_path):
    options = (inputs_for("segment", tmp_path / "in", "a"), "-o", tmp_path / "out", "--export", "cutouts")
    command("segment", *options, "--categories", "cat")
    (tmp_path / "out/a.objects/mine.png").write_text("kept")
    command("segment", *options, "--categories", "dog")
    assert sorted(contents(tmp_path / "out/a.objects")) == ["001-dog.png", "mine.png"]


def test_work_is_done_again_when_a_library_changes(command, tmp_path):
    def add_drawing(ink):
        Image.fromarray(~ink).save(path := tmp_path / "crate.png")
        assert command("components", "add", path, "--category", "crate", "--library", tmp_path / "mine").status == 0

    folder = inputs_for("edit", tmp_path / "in", "a")
    arguments = ("edit", folder, "add a crate", "--library", tmp_path / "mine", "-o", tmp_path / "out")
    add_drawing(square(60).ink)
    assert [command(*arguments).err[:6] for _ in range(2)] == ["1 done", "0 done"]
    add_drawing(street().items[0].drawing.ink)
    assert command(*arguments).err.startswith("1 done")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("colorize", "the house is blorange"), "cannot understand"),
        (("colorize", "--background", "none", "--format", "jpg"), "no transparency"),
        (("animate", "--frames", "1"), "frames must be"),
        (("edit",), "say what to change"),
    ],
)
def test_a_slip_is_one_error_before_any_work(command, tmp_path, arguments, complaint):
    verb, *options = arguments
    done = command(verb, inputs_for(verb, tmp_path / "in"), *options, "-o", tmp_path / "out")
    assert (done.status, done.err.count(complaint), (tmp_path / "out").exists()) == (1, 1, False)


def test_a_typed_accent_finds_the_file_that_a_mac_named(command, tmp_path):
    stored = tmp_path / unicodedata.normalize("NFD", "été/Zoé.json")
    save_scene(street(), stored)
    save_scene(replace(street(), colours={"sky": "#000000"}), tmp_path / "night.json")
    assert "a chicken" in command("caption", tmp_path / "été/Zoé.json").out
    assert command("edit", tmp_path / "night.json", "-o", tmp_path / "été/Zoé.json").status == 0
    assert [load_scene(path).colours for path in stored.parent.iterdir()] == [{"sky": "#000000"}]


@pytest.mark.parametrize("verb", VERBS)
def test_a_full_disk_stops_the_run_and_the_same_command_finishes_it(command, tmp_path, monkeypatch, verb):
    arguments = (verb, inputs_for(verb, tmp_path / "in"), *VERBS[verb], "-o")
    command(*arguments, tmp_path / "whole")
    move = Path.replace

    def fills_up_at_b(draft, path):
        if path.name.startswith("b."):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return move(draft, path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", fills_up_at_b)
        stopped = command(*arguments, tmp_path / "out")
    assert (stopped.status, stopped.err.count("no space left")) == (1, 1)
    assert contents(tmp_path / "out") == {k: v for k, v in contents(tmp_path / "whole").items() if k.startswith("a.")}
    assert command(*arguments, tmp_path / "out").err.startswith("2 done, 1 already done")
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")


def test_captions_are_utf8_whatever_the_consoles_code_page(tmp_path):
    folder = inputs_for("caption", tmp_path, ["Łucja"])
    run = [sys.executable, "-c", "from sketchyscene.cli import main; main()", "caption", folder]
    done = subprocess.run(run, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.stdout.decode().startswith("Łucja: ")


DIES_AT_A_MOVE = """
import itertools, os, pathlib, sys
from sketchyscene.cli import main
moves, move = itertools.count(1), pathlib.Path.replace
pathlib.Path.replace = lambda *paths: os._exit(9) if next(moves) == int(sys.argv[1]) else move(*paths)
main(sys.argv[2:])
"""


@pytest.mark.parametrize("moves", [10, 15], ids=["while it writes", "while it moves files into place"])
def test_a_killed_run_is_finished_by_the_same_command(command, tmp_path, moves):
    arguments = ("render", inputs_for("render", tmp_path / "in"), "-o")
    command(*arguments, tmp_path / "whole")
    killed = subprocess.run([sys.executable, "-c", DIES_AT_A_MOVE, str(moves), *arguments, tmp_path / "out"])
    assert killed.returncode == 9
    assert command(*arguments, tmp_path / "out").err.startswith("2 done, 1 already done")
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")
