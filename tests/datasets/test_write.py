import json
import subprocess
import sys
import time

import pytest

from sketchyscene.core.errors import InputError
from sketchyscene.datasets.read import open_dataset
from sketchyscene.datasets.write import write_dataset
from sketchyscene.synthesis.recipe import PRESETS
from sketchyscene.synthesis.synth import synth
from tests.disks import full_disk

RECIPE = PRESETS["paper"].changed(size=128)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write(folder, count=40, format="sketchyscene", seed=5, workers=1, **settings):
    scenes = synth(count, seed=seed, recipe=RECIPE)
    write_dataset(scenes, folder, format, templates=False, shard_size=4, workers=workers, **settings)
    return contents(folder)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return write(tmp_path_factory.mktemp("alone"))


def test_two_workers_write_the_same_bytes(tmp_path, expected):
    assert write(tmp_path, workers=2) == expected


def test_a_dask_cluster_writes_the_same_bytes(tmp_path, expected):
    distributed = pytest.importorskip("distributed", reason="needs the cluster extra")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert write(tmp_path, cluster=cluster.scheduler_address) == expected


def test_a_killed_command_resumes_to_the_same_bytes(tmp_path, expected, command):
    arguments = [
        "synth",
        "-n",
        "40",
        "--seed",
        "5",
        "--size",
        "128",
        "--shard-size",
        "4",
        "--workers",
        "1",
        "-o",
        tmp_path,
    ]
    with subprocess.Popen([sys.executable, "-m", "sketchyscene", *arguments]) as process:
        while not list(tmp_path.glob(".receipts/train-*")) and process.poll() is None:
            time.sleep(0.002)
        process.kill()
    with pytest.raises(InputError, match=r"dataset\.json.*unfinished"):
        open_dataset(tmp_path)
    first = tmp_path / "train/DRAWING_GT/L0_sample1.png"
    written_at = first.stat().st_mtime_ns
    assert command(*arguments).status == 0
    assert contents(tmp_path) == expected
    assert first.stat().st_mtime_ns == written_at


@pytest.mark.parametrize("format", ["coco", "webdataset"])
def test_the_other_formats_resume_and_grow(tmp_path, format):
    def interrupted(shards, total):
        yield next(iter(shards))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / "stopped", 9, format, progress=interrupted)
    write(tmp_path / "stopped", 9, format)
    assert write(tmp_path / "stopped", 14, format) == write(tmp_path / "straight", 14, format)


def test_a_rerun_restores_a_missing_file(tmp_path):
    whole = write(tmp_path, 5)
    (tmp_path / "val/CLASS_GT/sample_1_class.mat").unlink()
    assert write(tmp_path, 5) == whole


def test_nothing_else_is_overwritten(tmp_path):
    before = write(tmp_path / "ours", 5)
    for other in ({"count": 5, "seed": 6}, {"count": 4}, {"count": 5, "format": "coco"}):
        with pytest.raises(InputError, match="another dataset"):
            write(tmp_path / "ours", **other)
    with pytest.raises(InputError, match="another dataset"):
        write_dataset(open_dataset(tmp_path / "ours"), tmp_path / "ours")
    assert contents(tmp_path / "ours") == before

    (tmp_path / "theirs/train").mkdir(parents=True)
    with pytest.raises(InputError, match="in the way"):
        write(tmp_path / "theirs", 5)
    (tmp_path / "theirs.zip").write_text("precious")
    with pytest.raises(InputError, match="exists already"):
        write(tmp_path / "theirs.zip", 5)


@pytest.mark.parametrize("format", ["sketchyscene", "coco", "webdataset"])
def test_a_full_disk_is_an_error_after_which_the_run_resumes(tmp_path, format):
    with full_disk(1_500), pytest.raises(OSError, match="too large"):
        write(tmp_path / "full", 6, format)
    with pytest.raises(InputError, match="unfinished"):
        open_dataset(tmp_path / "full")
    assert write(tmp_path / "full", 6, format) == write(tmp_path / "roomy", 6, format)


def test_a_full_disk_leaves_no_part_of_an_archive(tmp_path):
    with full_disk(20_000), pytest.raises(OSError, match="too large"):
        write(tmp_path / "a.tar", 6)
    assert not (tmp_path / "a.tar").exists()
    write(tmp_path / "a.tar", 6)
    assert [path.name for path in tmp_path.iterdir()] == ["a.tar"]


def test_a_slice_resumes_and_grows_but_is_not_taken_for_another(tmp_path):
    scenes = synth(9, recipe=RECIPE)
    for stop in (3, 3, 5):
        write_dataset(scenes[1:stop], tmp_path)
    assert len(open_dataset(tmp_path)) == 4
    with pytest.raises(InputError, match="another dataset"):
        write_dataset(scenes[0:9], tmp_path)


def test_coco_annotations_carry_their_credits(tmp_path):
    write(tmp_path, 1, "coco")
    licences = json.loads((tmp_path / "annotations/instances_train.json").read_text())["licenses"]
    assert [licence["name"] for licence in licences] == (tmp_path / "CREDITS.txt").read_text().splitlines()[2:]


@pytest.mark.parametrize("verb", [["vary"], ["dataset", "convert"]])
def test_a_dataset_is_not_written_inside_its_input(command, tmp_path, verb):
    before = write(tmp_path, 1)
    assert "inside the input" in command(*verb, tmp_path, "-o", tmp_path / "more").err
    assert contents(tmp_path) == before
