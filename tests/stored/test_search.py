"""Indexes and a triplet network of the first release. The pictures are no longer where the indexes say."""

from pathlib import Path

import numpy as np
import pytest

from sketchyscene.formats.pictures import write_picture
from sketchyscene.retrieval.calibration import SHIPPED_CALIBRATION, Calibration
from sketchyscene.retrieval.choose import fitted_to, load_encoder
from sketchyscene.retrieval.index import index
from sketchyscene.retrieval.photos import PhotoEncoder
from sketchyscene.retrieval.search import Index
from tests.retrieval.examples import drawing
from tests.stored.archives import unpacked

SCENES = ["house-tree", "people-flower", "table-house", "tree-house"]
DRAWINGS = {*((f"{scene}.png", None) for scene in SCENES), ("été.ndjson", 1), ("été.ndjson", 2)}


@pytest.fixture
def drawings(tmp_path):
    return unpacked("index-of-drawings", tmp_path)


def assert_finds_each(folder, pictures):
    opened = Index(folder / "index")
    assert fitted_to(opened.record, load_encoder("drawings")), (
        "the shipped model changed: run `python -m sketchyscene.training.search_bridge EARLIER.onnx`, with the model "
        "of each earlier release"
    )
    for scene in SCENES:
        hits = opened.search(folder / "sketches" / f"{scene}.png")
        assert {(hit.path.name, hit.page) for hit in hits} >= DRAWINGS
        assert hits[0].path == pictures / f"{scene}.png"
        assert hits[0].score > 0.7
    assert opened.search(np.ones((9, 9), bool), words="flowers")[0].path.name == "people-flower.png"


def test_an_index_of_drawings_is_searched_as_it_is(drawings):
    before = [file.read_bytes() for file in sorted((drawings / "index").iterdir())]
    assert_finds_each(drawings, Path("/tmp/v1/drawings"))
    assert len(Index(drawings / "index")) == len(DRAWINGS)
    assert [file.read_bytes() for file in sorted((drawings / "index").iterdir())] == before


def test_it_takes_in_more_drawings_and_loses_none(drawings):
    write_picture(drawings / "more" / "umbrella.png", drawing("umbrella"))
    assert index(drawings / "more", drawings / "index").total == len(DRAWINGS) + 1
    assert Index(drawings / "index").search(drawing("umbrella"))[0].path.name == "umbrella.png"
    assert_finds_each(drawings, Path("/tmp/v1/drawings"))


def test_it_follows_its_drawings_to_their_new_place(drawings):
    assert index(drawings / "drawings", drawings / "index").total == len(DRAWINGS)
    assert Index(drawings / "index").record == load_encoder("drawings").record
    assert_finds_each(drawings, drawings / "drawings")


def test_an_index_of_photos_fits_the_encoder_and_keeps_its_vectors(tmp_path):
    opened = Index(unpacked("index-of-photos", tmp_path) / "index")
    assert opened.record == PhotoEncoder(None, Calibration.load(SHIPPED_CALIBRATION)).record
    hits = opened.rank(np.cos(np.arange(opened.record.dimensions, dtype=np.float32)))
    assert {str(hit.path): hit.score for hit in hits} == pytest.approx(
        {"/tmp/v1/photos/people-flower.jpg": 1.1645, "/tmp/v1/photos/house-tree.jpg": 0.6400}, abs=0.001
    )


def test_a_triplet_network_gives_the_same_vectors(tmp_path):
    pytest.importorskip("timm", reason="needs the train extra")
    encoder = load_encoder(unpacked("triplet", tmp_path) / "triplet.safetensors")
    assert encoder.record.fingerprint == "3f2349806d830e7a"
    assert encoder.encode(np.full((1, 64, 64, 3), 200, np.uint8))[0] == pytest.approx(
        [-0.0973, 0.7187, 0.1668, 0.1298, -0.1594, -0.1485, -0.6102, -0.0973], abs=0.002
    )
