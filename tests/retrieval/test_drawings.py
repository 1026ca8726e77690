import json

import numpy as np
import pytest
from PIL import Image

from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.formats.pictures import write_picture
from sketchyscene.retrieval.choose import is_line_drawing
from sketchyscene.retrieval.index import index
from sketchyscene.retrieval.search import Index, search
from sketchyscene.retrieval.views import square_sketch
from tests.retrieval.examples import drawing, photo, write_photos

SCENES = [("house", "tree"), ("tree", "house"), ("car", "tree"), ("flower", "bicycle"), ("house", "umbrella")]


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drawings")
    for scene in SCENES:
        write_picture(folder / f"{'-'.join(scene)}.png", drawing(*scene))
    return Index(index(folder, folder / "index"))


def test_drawings_choose_the_encoder_of_the_plain_install(collection):
    assert collection.record.kind == "drawings"


def test_photos_do_not_slip_into_an_index_of_drawings(collection, tmp_path):
    with pytest.raises(InputError, match="look like photos"):
        index(write_photos(tmp_path, 3), collection.folder)
    assert len(collection) == len(SCENES)


def test_a_drawing_scores_one_against_itself(collection):
    assert search(drawing("car", "tree"), collection.folder, top=1)[0].score == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("scene", SCENES[:3])
def test_the_same_things_in_the_same_places_win(collection, scene):
    assert collection.search(drawing(*scene, seed=1))[0].path.stem == "-".join(scene)


def test_margins_do_not_matter(collection):
    moved = np.pad(drawing("tree", "house"), ((300, 0), (500, 20)), constant_values=True)
    assert collection.search(moved)[0].path.stem == "tree-house"


def test_words_name_objects(collection):
    for name in ("tree", "umbrella"):
        assert collection.search(drawing("house"), words=f"with two {name.title()}s")[0].path.stem == f"house-{name}"
    assert collection.search(drawing(), words="bicycle")[0].path.stem == "flower-bicycle"
    with pytest.raises(InputError, match="only the names of objects"):
        collection.search(drawing("house"), words="at night")


def test_bad_queries(collection):
    with pytest.raises(InputError, match="blank"):
        collection.search(drawing())
    with pytest.raises(InputError, match="at least 1"):
        collection.search(drawing("house"), top=0)
    with pytest.raises(LimitError):
        collection.search(drawing("house"), words="tree " * 1_000)


def test_each_row_of_a_file_is_found(tmp_path):
    box, zigzag = [[[0, 99, 99, 0, 0], [0, 0, 99, 99, 0]]], [[[0, 30, 60, 90, 120], [0, 80, 0, 80, 0]]]
    (tmp_path / "rows.ndjson").write_text("\n".join(json.dumps({"drawing": row}) for row in (box, zigzag)))
    hits = search(tmp_path / "rows.ndjson", index(tmp_path, tmp_path / "index"), page=2)
    assert [hit.page for hit in hits] == [2, 1]


def test_line_drawings_are_told_from_photos():
    lines = square_sketch(~drawing("house", "tree"), 192)
    in_shadow = (lines * np.linspace(0.6, 0.9, 192)[:, None] * (1, 0.97, 0.85)).astype(np.uint8)
    assert all(map(is_line_drawing, (lines, 255 - lines, in_shadow)))
    coloured = photo(0).resize((192, 192))
    blue_sky = Image.new("RGB", (192, 192), (90, 150, 230))
    assert not any(is_line_drawing(np.asarray(other)) for other in (coloured, blue_sky))


def test_a_hairline_on_a_large_page_stays_visible():
    ink = np.zeros((6000, 500), bool)
    ink[3000] = True
    assert square_sketch(ink, 224).min(axis=0).max() < 220
