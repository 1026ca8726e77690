import json
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from random import Random

import cv2
import numpy as np
import pytest

from sketchyscene.components.add import add_components
from sketchyscene.components.library import open_library
from sketchyscene.components.quickdraw import MAX_BAD_ROWS
from sketchyscene.core.errors import InputError
from sketchyscene.synthesis.compose import compose
from sketchyscene.synthesis.recipe import load_recipe
from tests.datasets.damage import STORED, damaged_copies
from tests.disks import full_disk


def save(path, *polygons, size=(200, 400), scale=1):
    picture = np.full(size, 255, np.uint8)
    cv2.polylines(picture, [np.array(polygon) for polygon in polygons], True, 0, 4)
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))


WEDGE = [(20, 180), (60, 20), (170, 180)]
BLOCK = [(240, 40), (380, 40), (380, 170), (240, 170)]
SPECK = [(185, 175), (192, 175), (192, 182)]


def rows(word, count):
    rng = np.random.default_rng(len(word))
    drawings = ([rng.integers(0, 256, (2, 6)).tolist()] for _ in range(count))
    return "".join(json.dumps({"word": word, "drawing": drawing}) + "\n" for drawing in drawings)


def test_pictures_are_named_by_folder_cut_apart_and_deduplicated(tmp_path):
    save(tmp_path / "in/Cats/two.png", WEDGE, SPECK, BLOCK)
    save(tmp_path / "in/Cats/z-copy.jpg", BLOCK, scale=0.8)
    save(tmp_path / "in/test/street_lamp/one.png", WEDGE)
    (tmp_path / "in/Cats/broken.png").write_bytes(b"nothing")
    added = add_components(tmp_path / "library", [tmp_path / "in"], credit="Class 2B", licence="CC0")
    assert (added.counts, added.cut, added.duplicates) == ({"cat": 2, "street lamp": 1}, 1, 1)
    assert ["broken.png" in error for error in added.errors] == [True]

    library = open_library(tmp_path / "library", builtin=False)
    cats = list(library.components("cat"))
    assert len({cat.split for cat in cats}) == 1
    assert (cats[0].provenance.source, cats[0].provenance.licence) == ("Class 2B", "CC0")
    assert all(cat.drawing.silhouette.sum() > 3 * cat.drawing.ink.sum() for cat in cats)
    assert library.counts("street lamp") == {"test": 1}
    assert not add_components(tmp_path / "library", [tmp_path / "in"]).counts


def test_quick_draw_rows_keep_their_split_whatever_else_is_added(tmp_path):
    unrecognised = json.dumps({"word": "couch", "recognized": False, "drawing": [[[0, 200], [0, 9]]]})
    (tmp_path / "all.ndjson").write_text(f"{unrecognised}\n{{oops\n{rows('couch', 60)}{rows('couch', 5)}")
    whole = add_components(tmp_path / "a", [tmp_path / "all.ndjson"])
    assert (whole.counts, whole.duplicates) == ({"sofa": 60}, 5)
    assert "all.ndjson, line 2" in whole.errors[0]
    add_components(tmp_path / "b", [tmp_path / "all.ndjson"], limit=20)
    a, b = (
        {each.id: each.split for each in open_library(tmp_path / n, builtin=False).components("sofa")} for n in "ab"
    )
    assert len(b) == 20
    assert b.items() <= a.items()
    assert set(a.values()) == {"train", "val", "test"}


def test_a_category_that_no_theme_knows_still_appears(tmp_path):
    (tmp_path / "yak.ndjson").write_text(rows("yak", 10))
    add_components(tmp_path / "mine", [tmp_path / "yak.ndjson"])
    scenes = [compose(index, recipe="everyday", library=open_library(tmp_path / "mine")) for index in range(12)]
    assert any(item.category == "yak" for scene in scenes for item in scene)


def test_words_download_from_a_server(tmp_path):
    (tmp_path / "hot dog.ndjson").write_text(rows("hot dog", 30))
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        added = add_components(tmp_path / "library", words=["hot dog", "gryphon"], limit=10, url=url)
        server.shutdown()
    assert added.counts == {"hot dog": 10}
    assert "no word 'gryphon'" in added.errors[0]


def test_a_pack_that_states_no_terms_is_credited_by_its_source_names_and_composes(tmp_path):
    (tmp_path / "cat.ndjson").write_text(rows("cat", 30))
    add_components(tmp_path / "a", [tmp_path / "cat.ndjson"])
    arrays = dict(np.load(next((tmp_path / "a").iterdir())))
    del arrays["terms"], arrays["version"]
    np.savez(tmp_path / "pack.npz", sources=["quickdraw"], **arrays)
    assert add_components(tmp_path / "b", [tmp_path / "pack.npz"]).counts == {"cat": 30}
    library = open_library(tmp_path / "pack.npz", builtin=False)
    for index in range(10):
        scene = compose(index, library=library, recipe=load_recipe("training"))
        assert {item.provenance.licence for item in scene if item.provenance} <= {"CC BY 4.0"}
        assert len(scene)


@pytest.mark.parametrize(("change", "message"), [({"version": 9}, "version 9"), ({"stroke_ends": [0, 1]}, "damaged")])
def test_a_bad_pack_is_named(tmp_path, change, message):
    (tmp_path / "cat.ndjson").write_text(rows("cat", 3))
    add_components(tmp_path / "a", [tmp_path / "cat.ndjson"])
    np.savez(tmp_path / "bad.npz", **dict(np.load(next((tmp_path / "a").iterdir()))) | change)
    with pytest.raises(InputError, match=rf"bad\.npz.*{message}"):
        open_library(tmp_path / "bad.npz")


def test_a_pack_with_random_damage_is_named_and_never_copied_on(tmp_path):
    (pack,) = shutil.copytree(STORED / "library", tmp_path / "library").iterdir()
    for attempt, _ in enumerate(damaged_copies(pack, Random(0), rounds=120)):
        added = add_components(tmp_path / str(attempt), pack)
        assert all(str(pack) in error for error in added.errors)
        if added.counts:
            library = open_library(tmp_path / str(attempt), builtin=False)
            assert sum(len(list(library.components(name))) for name in library.categories) == added.counts.total()


def test_rows_of_ones_own_get_ones_own_credit(tmp_path):
    (tmp_path / "cat.ndjson").write_text(rows("cat", 3))
    add_components(tmp_path / "a", str(tmp_path / "cat.ndjson"), credit="Class 2B", licence="CC0")
    (source,) = open_library(tmp_path / "a", builtin=False).sources
    assert (source.credit, source.licence) == ("Class 2B", "CC0")


def test_a_file_that_is_not_rows_is_given_up(tmp_path):
    (tmp_path / "log.ndjson").write_text("{}\n" * 10_000)
    assert len(add_components(tmp_path / "a", [tmp_path / "log.ndjson"]).errors) == MAX_BAD_ROWS + 1


def test_an_empty_file_is_named_and_a_killed_runs_draft_is_removed(tmp_path):
    (tmp_path / "cat.ndjson").touch()
    (tmp_path / ".0123456789ab.part.npz").write_bytes(b"half a pack")
    assert "has no drawings" in add_components(tmp_path, tmp_path / "cat.ndjson").errors[0]
    assert [path.name for path in tmp_path.iterdir()] == ["cat.ndjson"]


def test_a_full_disk_or_too_large_a_pack_leaves_the_library_as_it_was(tmp_path, monkeypatch):
    library = shutil.copytree(STORED / "library", tmp_path / "library")
    before = list(library.iterdir())
    (tmp_path / "cat.ndjson").write_text(rows("cat", 900))
    with full_disk(9_000), pytest.raises(OSError, match="too large"):
        add_components(library, [tmp_path / "cat.ndjson"])
    monkeypatch.setattr("sketchyscene.components.pack.MAX_BYTES", 9_000)
    with pytest.raises(InputError, match="several runs"):
        add_components(library, [tmp_path / "cat.ndjson"])
    assert list(library.iterdir()) == before
