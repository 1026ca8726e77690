"""An index of drawings, after its segmenter is replaced by one with other names and features."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from sketchyscene.core.errors import InputError
from sketchyscene.core.segmentation import Segmentation
from sketchyscene.core.sketch import Sketch
from sketchyscene.formats.pictures import write_picture
from sketchyscene.inference.model import SHIPPED_MODEL
from sketchyscene.inference.segmenter import shared_segmenter
from sketchyscene.retrieval.drawings import DrawingEncoder
from sketchyscene.retrieval.index import index
from sketchyscene.retrieval.search import Index, search
from sketchyscene.training.search_bridge import fit_bridge
from tests.retrieval.examples import drawing

SCENES = [("house", "tree"), ("tree", "house"), ("car", "flower")]


class Successor:
    """Its names are in another order, one of them is new, and its features are others of another length."""

    fingerprint = "successor"

    def __init__(self):
        self.categories = ("gizmo", *reversed(shared_segmenter().categories))

    def segment(self, sketch):
        found = shared_segmenter().segment(sketch)
        mixing = np.random.default_rng(0).standard_normal((len(found[0].features), 300))
        namings = {
            one.id: replace(one, features=one.features @ mixing, alternatives=[("gizmo", 0.01), *one.alternatives])
            for one in found
        }
        return Segmentation(found.sketch, found.instances, namings)


@pytest.fixture
def old_hits(tmp_path, monkeypatch):
    """What a search gave before the segmenter was replaced."""
    for scene in SCENES:
        write_picture(tmp_path / "drawings" / f"{'-'.join(scene)}.png", drawing(*scene))
    hits = search(drawing("house", "tree", seed=1), index(tmp_path / "drawings", tmp_path / "index"))
    for module in ("retrieval.drawings", "training.search_bridge"):
        monkeypatch.setattr(
            f"sketchyscene.{module}.shared_segmenter", lambda model, *_: shared_segmenter() if model else Successor()
        )
    for module in ("index", "search"):
        monkeypatch.setattr(f"sketchyscene.retrieval.{module}.load_encoder", lambda name: DrawingEncoder())
    monkeypatch.setattr("sketchyscene.retrieval.bridge.BRIDGES", tmp_path / "bridges")
    return hits


@pytest.fixture
def bridge(old_hits):
    """Fitted to the query's own objects, as these few are far too few to carry over to others."""
    fit_bridge(SHIPPED_MODEL, [Sketch(~drawing(*scene, seed=1)) for scene in SCENES]).save()


def test_the_same_hits_come_without_the_pictures_and_no_update_loses_them(old_hits, bridge, command, tmp_path):
    moved = (tmp_path / "drawings").rename(tmp_path / "moved")
    hits = search(drawing("house", "tree", seed=1), tmp_path / "index")
    assert [(hit.path, hit.score) for hit in hits] == [
        (hit.path, pytest.approx(hit.score, abs=0.03)) for hit in old_hits
    ]

    write_picture(tmp_path / "more" / "car.png", drawing("car"))
    done = command("index", tmp_path / "more", "-o", tmp_path / "index")
    assert done.status == 0 and "3 of its files cannot be found" in done.err and "4 in the index" in done.err
    assert search(drawing("car"), tmp_path / "index")[0].path.name == "car.png"

    assert index(moved, tmp_path / "index").encoded == 4
    assert Index(tmp_path / "index").record == DrawingEncoder().record
    assert search(drawing("house", "tree", seed=1), tmp_path / "index")[0].path == moved / "house-tree.png"


def test_no_bridge_serves_another_method(bridge, monkeypatch, tmp_path):
    monkeypatch.setattr("sketchyscene.retrieval.drawings._METHOD", 99)
    with pytest.raises(InputError, match="another version of its model"):
        search(drawing("house"), tmp_path / "index")
    shutil.rmtree(tmp_path / "drawings")
    write_picture(tmp_path / "more" / "car.png", drawing("car"))
    with pytest.raises(InputError, match="--force to drop them"):
        index(tmp_path / "more", tmp_path / "index")
    assert len(Index(tmp_path / "index")) == len(SCENES)
