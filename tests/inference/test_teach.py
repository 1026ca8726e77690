import numpy as np
import pytest
from PIL import Image

from sketchyscene import InputError, read_sketch, segment, teach
from sketchyscene.inference.model import SHIPPED_MODEL, Model
from tests.drawings import OBJECTS, STROKES, loop, names, path


def rocket(x, y, size, girth=0.22):
    hull = path(0, -1, girth, -0.5, girth, 0.6, -girth, 0.6, -girth, -0.5, 0, -1)
    fin, flame = path(girth, 0.2, 0.55, 0.75, girth, 0.6), path(-0.15, 0.6, -0.1, 0.9, 0, 0.7, 0.1, 1, 0.15, 0.6)
    return [stroke * size + (x, y) for stroke in (hull, fin, fin * (-1, 1), flame, loop(0, -0.25, 0.1, 0.1))]


def test_a_taught_name_is_found_in_a_scene_and_the_rest_keep_theirs(command, tmp_path):
    for number, girth in enumerate((0.16, 0.2, 0.26, 0.3)):
        Image.fromarray(~read_sketch(rocket(200, 200, 180, girth)).ink).save(tmp_path / f"{number}.png")
    assert command("teach", "space rocket", tmp_path, "-o", tmp_path / "mine.onnx").status == 0
    assert names(segment(STROKES + rocket(510, 215, 85), model=tmp_path / "mine.onnx")) == sorted(
        [*OBJECTS, "space rocket"]
    )
    assert Model(tmp_path / "mine.onnx").info.categories == (*Model(SHIPPED_MODEL).info.categories, "space rocket")


@pytest.mark.parametrize(
    ("name", "drawings", "out", "complaint"),
    [
        ("Cat", [STROKES], "a.onnx", "already knows"),
        (" ", [STROKES], "a.onnx", "1 to 60 characters"),
        ("rocket", [], "a.onnx", "at least one"),
        ("rocket", [STROKES, np.zeros((50, 50))], "a.onnx", "drawing 2 is blank"),
        ("rocket", [STROKES], "a.png", r"end in \.onnx"),
        ("rocket", [STROKES], SHIPPED_MODEL, "never overwritten"),
    ],
)
def test_what_cannot_be_taught_is_refused(tmp_path, name, drawings, out, complaint):
    with pytest.raises(InputError, match=complaint):
        teach(name, drawings, tmp_path / out)
    assert not list(tmp_path.iterdir())
