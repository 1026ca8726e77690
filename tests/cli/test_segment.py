import json
import os

import numpy as np
import pytest
from PIL import Image

from sketchyscene.jobs.ledger import LEDGER_NAME
from tests.drawings import INK, OBJECTS, STROKES, picture


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in" / "sub").mkdir(parents=True)
    for name in ("a.png", "sub/é [b].png"):
        Image.fromarray(~INK).save(tmp_path / "in" / name)
    return tmp_path / "in"


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*") if path.is_file())


def test_writes_the_contracts_files(command, folder, tmp_path):
    finished = command("segment", folder, "-o", tmp_path / "out")
    assert (finished.status, finished.out) == (0, "")
    endings = (".instances.png", ".json", ".overlay.png")
    assert listing(tmp_path / "out") == [name + ending for name in ("a", "sub/é [b]") for ending in endings]

    record, instances = json.loads((tmp_path / "out/a.json").read_text()), Image.open(tmp_path / "out/a.instances.png")
    assert (record["version"], record["width"], record["height"], instances.mode) == (1, 800, 600, "L")
    assert np.array_equal(np.asarray(instances) > 0, INK)
    assert sorted(found["category"] for found in record["objects"]) == sorted(OBJECTS)
    for found in record["objects"]:
        assert Image.fromarray(np.asarray(instances) == found["id"]).getbbox() == tuple(found["box"])
        assert 0 < found["score"] <= 1 and found["unsure"] is False


def test_pages_and_rows_are_numbered(command, tmp_path):
    picture().save(tmp_path / "book.pdf", save_all=True, append_images=[picture()], resolution=150)
    (tmp_path / "rows.ndjson").write_text(
        (json.dumps({"drawing": [stroke.T.tolist() for stroke in STROKES]}) + "\n") * 2
    )
    assert command("segment", tmp_path, "-o", tmp_path / "out").status == 0
    assert sorted(path.stem for path in (tmp_path / "out").glob("*.json")) == [
        "book-p1",
        "book-p2",
        "rows-p1",
        "rows-p2",
    ]
    objects = json.loads((tmp_path / "out/rows-p2.json").read_text())["objects"]
    assert sorted(stroke for found in objects for stroke in found["strokes"]) == list(range(len(STROKES)))


def test_a_bad_file_is_named_and_the_rest_go_on(command, folder, tmp_path):
    (folder / "0 [red]bad.png").write_bytes(b"not a picture")
    (folder / "album.json").write_text('{"title": "Class 2"}')
    finished = command("segment", folder, tmp_path / "missing.png", "-o", tmp_path / "out")
    assert finished.status == 1 and "Traceback" not in finished.err
    assert "0 [red]bad.png: not a picture" in finished.err and "missing.png: no such file" in finished.err
    assert "2 done, 1 not drawings, 2 failed" in finished.err


def test_a_rerun_does_only_what_is_missing_or_changed(command, folder, tmp_path):
    def run(*options):
        return command("segment", folder, "-o", tmp_path / "out", *options).err.split(":")[0]

    assert run() == "2 done"
    assert run() == "0 done, 2 already done"
    (tmp_path / "out/a.overlay.png").unlink()
    assert run() == "1 done, 1 already done"
    os.utime(folder / "a.png", ns=(1, 1))
    assert run() == "1 done, 1 already done"
    ledger = tmp_path / "out" / LEDGER_NAME
    ledger.write_bytes(ledger.read_bytes()[:-9])  # as a kill would leave it
    assert run() == "1 done, 1 already done"
    assert run() == "0 done, 2 already done"
    assert run("--categories", "paper") == "2 done"
    assert run("--categories", "paper", "--force") == "2 done"


def test_writing_beside_the_inputs_harms_none_and_finds_no_new_ones(command, folder):
    strokes = json.dumps([stroke.tolist() for stroke in STROKES])
    (folder / "pen.json").write_text(strokes)
    exports = [word for form in ("coco", "cutouts", "svg", "psd", "semantic") for word in ("--export", form)]
    assert command("segment", folder, "-o", folder, *exports).status == 0
    written = listing(folder)
    assert {"a.json", "a.coco.json", "a.layers.svg", "a.psd", "a.semantic.png", "a.objects/001-house.png"} < set(
        written
    )
    assert command("segment", folder, "-o", folder, *exports).err.startswith("0 done, 3 already done")
    assert listing(folder) == written and (folder / "pen.json").read_text() == strokes


def test_processes_and_a_cluster_give_what_one_process_gives(command, tmp_path):
    distributed = pytest.importorskip("distributed", reason="needs the cluster extra")
    (tmp_path / "in").mkdir()
    for number in range(16):
        Image.fromarray(~INK[200:, number : 340 + number]).save(tmp_path / f"in/{number}.png")
    local = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 1, "threads_per_worker": 2}
    with distributed.LocalCluster(**local) as cluster:
        ways = {"one": ["--workers", 1], "two": ["--workers", 2], "dask": ["--cluster", cluster.scheduler_address]}
        for name, options in ways.items():
            assert command("segment", tmp_path / "in", "-o", tmp_path / name, *options).status == 0
    one, two, dask = ({path.name: path.read_bytes() for path in (tmp_path / name).glob("*.json")} for name in ways)
    assert len(one) == 16 and one == two == dask


@pytest.mark.parametrize(
    ("options", "complaint"),
    [(["--categories", "cat,dgo"], "no category 'dgo'"), (["--model", "none.onnx"], "no such model file")],
)
def test_a_bad_option_is_one_error_before_any_work(command, folder, tmp_path, options, complaint):
    finished = command("segment", folder, "-o", tmp_path / "out", *options)
    assert finished.status == 1 and finished.err.count(complaint) == 1 and not (tmp_path / "out").exists()


def test_a_bad_row_stops_no_other(command, tmp_path):
    row = json.dumps({"strokes": [stroke.tolist() for stroke in STROKES]})
    (tmp_path / "rows.ndjson").write_text("\n".join([row, row[:40], row]))
    finished = command("segment", tmp_path / "rows.ndjson", "-o", tmp_path / "out")
    assert (finished.status, "row 2" in finished.err) == (1, True)
    assert sorted(path.name for path in (tmp_path / "out").glob("*.json")) == ["rows-p1.json", "rows-p3.json"]


def test_a_saved_scene_is_never_replaced_by_a_result(command, folder, tmp_path):
    saved = tmp_path / "out" / "a.json"
    assert command("edit", folder / "a.png", "-o", saved).status == 0
    before = saved.read_bytes()
    finished = command("segment", folder, "-o", saved.parent)
    assert (finished.status, "saved scene" in finished.err, saved.read_bytes()) == (1, True, before)
