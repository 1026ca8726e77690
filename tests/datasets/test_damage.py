"""Damaged and awkward input gets an error that names it, or the right result: never a crash or a silent loss."""

import gzip
import json
import shutil
import tarfile
from contextlib import suppress
from io import BytesIO
from random import Random

import numpy as np
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from pycocotools import mask as coco_mask

from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.datasets import archives
from sketchyscene.datasets.coco_records import RunLengths, mask_places
from sketchyscene.datasets.matlab import read_matrix
from sketchyscene.datasets.parts import MAX_SCENES, Details
from sketchyscene.datasets.read import open_dataset
from sketchyscene.datasets.survey import check_dataset
from tests.datasets.damage import damaged_copies, example

LAYOUTS = ["sketchyscene", "authors", "coco", "polygons", "webdataset", "strokes", "usketch"]
SHAPES = array_shapes(min_dims=2, max_dims=2, max_side=40)


@pytest.mark.parametrize("kind", [*LAYOUTS, "a.zip", "a.tar", "a.tar.gz"])
def test_random_damage_is_named_and_what_is_read_can_be_written(tmp_path, kind):
    path, refused = example(kind, tmp_path), 0
    for _ in damaged_copies(path, Random(kind), rounds=40):
        try:
            [(Details.of(sample).json_bytes(), sample.scene) for sample in open_dataset(path)]
        except InputError as error:
            assert str(path) in str(error)
            refused += 1
    assert refused


@pytest.mark.parametrize("compressed", [False, True])
@given(arrays(st.sampled_from(["u1", "i2", "u2", "i4", "f4", "f8"]), SHAPES, elements=st.integers(0, 99)))
def test_matrices_read_as_scipy_wrote_them(compressed, array):
    file = BytesIO()
    scipy.io.savemat(file, {"a": "text", "large": np.ones((99, 99)), "MASK": array}, do_compression=compressed)
    assert np.array_equal(read_matrix(file.getvalue(), "MASK", array.shape), array)


def test_no_byte_of_a_matrix_file_can_crash_the_reader_or_change_a_compressed_mask():
    mask = np.eye(4, dtype=np.uint8)
    for compressed in (False, True):
        scipy.io.savemat(file := BytesIO(), {"MASK": mask}, do_compression=compressed)
        for place in range(len(file.getvalue())):
            data = bytearray(file.getvalue())
            data[place] ^= 0xE8
            with suppress(InputError):
                assert np.array_equal(read_matrix(bytes(data), "MASK", mask.shape), mask) or not compressed


@given(arrays(bool, SHAPES), st.integers(1, 40))
def test_masks_read_as_pycocotools_wrote_them(mask, zoom):
    mask = mask.repeat(zoom, axis=0)
    counts = coco_mask.encode(np.asfortranarray(mask, np.uint8))["counts"].decode()
    places = mask_places(RunLengths(size=mask.shape, counts=counts), *mask.shape)
    assert np.array_equal(places, np.flatnonzero(mask.T))


@pytest.mark.parametrize("counts", ["", "3", "P", "oooooooo0", "é", "@T1", [3, 4], [9, 99]])
def test_runs_that_do_not_fill_the_picture_are_refused(counts):
    with pytest.raises(InputError):
        mask_places(RunLengths(size=(4, 5), counts=counts), 4, 5)


def test_an_endless_polygon_is_refused():
    with pytest.raises(InputError, match="limit"):
        mask_places([[0, 0, 700, 700] * 1000], 750, 750)


@pytest.mark.parametrize("ending", ["tar", "tar.gz"])
@pytest.mark.parametrize("rest", [b"", b"x" * 2048])
def test_a_tar_that_breaks_off_between_files_is_not_taken_for_a_smaller_dataset(tmp_path, ending, rest):
    folder = example("strokes", tmp_path)
    shutil.copy(folder / "a.json", folder / "b.json")
    archives.pack_folder(folder, tmp_path / "whole.tar")
    with tarfile.open(tmp_path / "whole.tar") as tar:
        data = (tmp_path / "whole.tar").read_bytes()[: tar.getmember("b.json").offset] + rest
    (tmp_path / f"cut.{ending}").write_bytes(data if ending == "tar" else gzip.compress(data))
    with pytest.raises(InputError, match="damaged"):
        open_dataset(tmp_path / f"cut.{ending}")


def test_the_checksum_of_a_tar_gz_is_checked(tmp_path):
    data = gzip.compress(example("a.tar", tmp_path).read_bytes(), 0)
    (tmp_path / "a.tgz").write_bytes(data.replace(b'"house"', b'"horse"'))
    with pytest.raises(InputError, match="damaged"):
        open_dataset(tmp_path / "a.tgz")


@pytest.mark.parametrize("kind", ["sketchyscene", "webdataset"])
def test_a_manifest_of_scenes_that_are_not_there_is_summed_up(tmp_path, kind):
    manifest = example(kind, tmp_path) / "dataset.json"
    claims = {"counts": {"train": MAX_SCENES, "test": MAX_SCENES}, "shard_size": 1}
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | claims))
    assert 0 < len(check_dataset(manifest.parent)) < 1_100


def test_a_check_goes_on_past_a_bad_record(tmp_path):
    folder = example("usketch", tmp_path)
    for name in "bc":
        (folder / f"{name}.json").write_text('[{"zIndex": 1}]')
    assert len(check_dataset(folder)) == 2


@pytest.mark.parametrize("kind", ["usketch", "strokes"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_records_saved_on_windows_are_read(tmp_path, kind, encoding):
    folder = example(kind, tmp_path)
    (folder / "b.json").write_text((folder / "a.json").read_text(), encoding=encoding)
    plain, saved = open_dataset(folder)
    assert np.array_equal(plain["instances"], saved["instances"])


def test_a_scene_about_a_train_stays_in_its_folders_split(tmp_path):
    folder = example("strokes", tmp_path).rename(tmp_path / "val")
    (folder / "a.json").rename(folder / "toy_train.json")
    assert open_dataset(folder).counts == {"val": 1}


def test_links_are_followed_but_not_in_circles(tmp_path):
    folder = example("authors", tmp_path)
    (folder / "val").symlink_to("test")
    (folder / "test/up").symlink_to("..")
    assert open_dataset(folder).counts == {"val": 1, "test": 1}


def test_two_datasets_are_never_mixed(tmp_path):
    outer = example("coco", tmp_path)
    inner = example("webdataset", tmp_path)
    with pytest.raises(InputError, match="just one"):
        open_dataset(tmp_path)
    inner.rename(outer / "shards")
    example("sketchyscene", outer)
    shutil.copy(outer / "annotations/instances_test.json", outer / "test/1.coco.json")
    assert [sample.address.stem for sample in open_dataset(outer)] == ["1", "1"]


def test_a_split_of_an_unfinished_dataset_is_refused(tmp_path):
    manifest = example("sketchyscene", tmp_path) / "dataset.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"complete": False}))
    with pytest.raises(InputError, match="unfinished"):
        open_dataset(manifest.parent / "train")


@pytest.mark.parametrize("kind", ["coco", "a.zip", "a.tar", "a.tar.gz"])
def test_the_limits_of_files_and_their_sizes(tmp_path, monkeypatch, kind):
    path = example(kind, tmp_path)
    members = archives.list_members(path)
    size = len(members["CREDITS.txt"].read())
    assert members["CREDITS.txt"].read(size)
    with pytest.raises(LimitError):
        members["CREDITS.txt"].read(size - 1)
    monkeypatch.setattr(archives, "MAX_FILES", len(members))
    assert archives.list_members(path) == members
    monkeypatch.setattr(archives, "MAX_FILES", len(members) - 1)
    with pytest.raises(LimitError):
        archives.list_members(path)


def test_an_archive_that_unpacks_to_too_much_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1_000)
    with pytest.raises(LimitError, match="unpacks to more"):
        open_dataset(example("a.tar.gz", tmp_path))
