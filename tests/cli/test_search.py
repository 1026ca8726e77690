import json
import os
import shutil
import subprocess
import sys

import pytest

from sketchyscene.formats.pictures import write_picture
from sketchyscene.formats.scene import save_scene
from sketchyscene.retrieval.index import index
from tests.apps.pages import street
from tests.retrieval.examples import drawing

SCENES = {"one": ("house", "tree"), "two": ("car", "flower"), '<b x="1">&\x1b' + os.fsdecode(b"\xff"): ("bicycle",)}


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    for name, scene in SCENES.items():
        write_picture(folder / "photos" / f"{name}.png", drawing(*scene))
        write_picture(folder / "sketches" / f"{name}.png", drawing(*scene, seed=1))
    index(folder / "photos", folder / "index")
    return folder


def test_index_reports_what_it_skips(command, pairs, tmp_path):
    (tmp_path / "bad.png").write_text("no picture")
    assert command("index", tmp_path, "-o", tmp_path / "index").status == 1
    shutil.copy(pairs / "photos" / "one.png", tmp_path)
    done = command("index", tmp_path, "-o", tmp_path / "index")
    assert (done.status, done.out) == (1, "")
    assert f"error: {tmp_path / 'bad.png'}: not a picture" in done.err
    assert "1 encoded, 1 failed; 1 in the index" in done.err


def test_other_json_among_drawings_is_passed_over_but_a_bad_row_is_not(command, pairs, tmp_path):
    shutil.copy(pairs / "photos" / "one.png", tmp_path)
    (tmp_path / "one.json").write_text('{"version": 1, "objects": []}')
    assert command("index", tmp_path, "-o", tmp_path / "index", "--workers", 1).status == 0
    assert command("search", tmp_path, "--index", tmp_path / "index").status == 0
    assert command("index", tmp_path / "one.json", "-o", tmp_path / "index").status == 1
    (tmp_path / "rows.ndjson").write_text('{"drawing": [[[0, 99], [0, 99]]]}\n{"word": "cat"}')
    assert "rows.ndjson: page or row 2" in command("index", tmp_path, "-o", tmp_path / "index").err


def test_json_has_a_line_for_each_sketch_and_a_bad_one_stops_no_other(command, pairs):
    one, missing, two = (pairs / "sketches" / f"{name}.png" for name in ("one", "missing", "two"))
    done = command("search", one, missing, two, "--index", pairs / "index", "--json", "--top", 2)
    lines = [json.loads(line) for line in done.out.splitlines()]
    assert [line["query"] for line in lines] == [str(one), str(two)]
    assert [line["hits"][0]["path"] for line in lines] == [str(pairs / "photos" / file.name) for file in (one, two)]
    assert [set(hit) for hit in lines[0]["hits"]] == [{"path", "score"}] * 2
    assert (done.status, done.err) == (1, f"error: {missing}: no such file\n")


def test_names_stay_text_in_the_list_and_on_the_page(command, pairs, tmp_path):
    listed = command("search", pairs / "sketches", "--index", pairs / "index").out
    assert len(listed.splitlines()) == 3 * 4
    assert "\x1b" not in listed
    command("search", pairs / "sketches", "--index", pairs / "index", "--words", "<i>tree", "-o", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text()
    assert page.count("data:image/jpeg") == 3 * 4
    assert "&lt;b x=&quot;1" in page
    assert "<b x" not in page
    assert "<i>" not in page


def test_search_refuses_clearly(command, pairs, tmp_path):
    strokes = tmp_path / "strokes.json"
    strokes.write_text(text := "[[[0, 50, 99], [0, 99, 0]]]")
    assert "no index there" in command("search", strokes, "--index", tmp_path).err
    assert "never overwritten" in command("search", strokes, "--index", pairs / "index", "-o", strokes).err
    assert ".html" in command("search", strokes, "--index", pairs / "index", "-o", tmp_path / "a.doc").err
    wordy = command("search", pairs / "sketches", "--index", pairs / "index", "--words", "at night")
    assert wordy.err.count("only the names of objects") == 1
    assert strokes.read_text() == text


def test_evaluate_scores_a_folder_of_pairs_and_no_other(command, pairs):
    scores = json.loads(command("evaluate", pairs, "--json", "--index", pairs / "index").out)
    assert (scores["acc@1"], scores["acc@10"], scores["queries"], scores["pictures"]) == (100, 100, 3, 3)
    refused = command("evaluate", pairs / "photos")
    assert refused.status == 1
    assert "sketches/ and photos/" in refused.err


def test_drawings_need_no_pytorch(pairs):
    command = [sys.executable, "-X", "importtime", "-m", "sketchyscene", "evaluate", pairs]
    done = subprocess.run(command, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "acc@1 100.0" in done.stdout
    assert "onnxruntime" in imported
    assert not imported & {"torch", "transformers", "timm"}


def test_masks_and_overlays_are_not_taken_for_drawings(command, tmp_path):
    save_scene(street(), tmp_path / "street.json")
    assert command("render", tmp_path / "street.json", "-o", tmp_path / "in").status == 0
    assert "1 done" in command("segment", tmp_path / "in", "-o", tmp_path / "in" / "results").err
    assert "1 in the index" in command("index", tmp_path / "in", "-o", tmp_path / "index").err
