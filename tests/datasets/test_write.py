import subprocess
import sys
import time

import pytest

from sketchyscene.core.errors import InputError
from sketchyscene.datasets.read import open_dataset
from sketchyscene.datasets.write import write_dataset
from sketchyscene.synthesis.recipe import PRESETS
from sketchyscene.synthesis.synth import synth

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
