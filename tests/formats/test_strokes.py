import json

import numpy as np
import pytest

from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.formats.read import read_sketch, read_sketches
from tests.drawings import INK, STROKES

POINTS = [stroke.round().tolist() for stroke in STROKES]
BY_AXIS = [np.transpose(stroke).tolist() for stroke in POINTS]
STROKE3 = np.c_[
    np.diff(np.concatenate(POINTS), axis=0, prepend=[[0, 0]]),
    np.concatenate([np.arange(len(stroke)) == len(stroke) - 1 for stroke in POINTS]),
]
ROW = json.dumps({"word": "café", "drawing": BY_AXIS})


@pytest.mark.parametrize(
    "source",
    [
        POINTS,
        [np.array(stroke) for stroke in POINTS],
        [[[x, y, 0.5] for x, y in stroke] for stroke in POINTS],
        BY_AXIS,
        {"drawing": [[xs, ys, list(range(len(xs)))] for xs, ys in BY_AXIS]},
        {"strokes": POINTS},
        {"scene_strokes": STROKE3.tolist()},
        STROKE3,
        STROKE3.astype(np.int16),
        STROKE3.tolist(),
        ROW.encode(),
        ROW.encode("utf-8-sig"),
        ROW.encode("utf-16"),
        json.dumps(POINTS, indent=2).encode(),
    ],
    ids=lambda _: "",
)
def test_every_notation_gives_the_same_strokes(source):
    assert [stroke.tolist() for stroke in read_sketch(source).strokes] == POINTS


def test_a_stated_canvas_is_kept():
    assert np.array_equal(read_sketch({"strokes": STROKES, "width": 800, "height": 600}).ink, INK)


@pytest.mark.parametrize(("scale", "shift"), [(0.001, 0), (1, -400), (1e6, 0)])
def test_coordinates_that_cannot_be_pixels_are_fitted(scale, shift):
    sketch = read_sketch([stroke * scale + shift for stroke in STROKES])
    assert sketch.width == 750
    assert all(sketch.ink[int(y), int(x)] for stroke in sketch.strokes for x, y in stroke)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\n\n"])
def test_each_row_is_a_drawing(encoding, newline):
    sketches = read_sketches(((ROW + newline) * 3).encode(encoding))
    assert [len(sketch.strokes) for sketch in sketches] == [len(POINTS)] * 3


def test_a_bad_row_is_named():
    with pytest.raises(InputError, match="row 2: not valid JSON"):
        list(read_sketches(f"{ROW}\n{ROW[:50]}".encode()))


def test_no_strokes_is_a_blank_page():
    assert not read_sketch([]).ink.any()


@pytest.mark.parametrize("source", [[[[0, 0], [np.nan, 5]]], [[[0, 0], [None, 5]]], [["a"]], [1, 2], [[[1, 2], [3]]]])
def test_malformed_strokes_are_refused(source):
    with pytest.raises(InputError):
        read_sketch(source)


def test_too_many_points_are_refused():
    with pytest.raises(LimitError):
        read_sketch([np.zeros((1_000_001, 2))])


def test_a_huge_drawing_is_refused_unparsed_and_other_data_passed_over(tmp_path):
    with pytest.raises(LimitError):
        read_sketch(b"[[" + b"[1,2]," * 2_100_000 + b"not parsed")
    (tmp_path / "coco.json").write_bytes(b'{"counts": [' + b"1," * 4_100_000 + b"1]}")
    assert read_sketches(tmp_path / "coco.json").is_other_data


@pytest.mark.parametrize("text", [f"{ROW}\r{ROW}\r", f"[{ROW}, {ROW}]", f"[\n{ROW},\n{ROW}\n]"])
def test_rows_may_end_in_carriage_returns_or_lie_in_an_array(text):
    first, second = read_sketches(text.encode())
    assert np.array_equal(first.ink, read_sketch(ROW.encode()).ink)
    assert np.array_equal(first.ink, second.ink)
