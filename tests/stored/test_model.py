"""A model of the first release, taught one name. It is InkNet made very narrow, with random weights."""

import gzip
from pathlib import Path

import numpy as np
import onnx
import pytest

from sketchyscene import Segmenter, teach
from sketchyscene.inference.model import Model
from sketchyscene.inference.tokens import FRAME, tokenise


@pytest.fixture
def taught(tmp_path):
    path = tmp_path / "taught.onnx"
    path.write_bytes(gzip.decompress((Path(__file__).parent / "v1" / "taught.onnx.gz").read_bytes()))
    return path


def box():
    page = np.full((100, 100), 255, np.uint8)
    page[20:80, 20:80], page[22:78, 22:78] = 0, 255
    return page


def test_it_keeps_its_names_settings_and_scores(taught):
    model = Model(taught)
    assert model.info.categories == ("tree", "house", "others", "crêpe")
    assert model.info.settings == ({"tree": 2, "crêpe": 1}, {"house": 1, "crêpe": 1})
    assert (model.info.credits, model.info.temperature) == ("random weights", 1.1)
    frame = np.zeros((FRAME, FRAME), np.uint8)
    frame[100, 100:200] = 255
    said = model(tokenise(frame, np.array([150]), np.array([100])))
    scores = said.features[0] @ said.category_weight.T + said.category_bias
    assert scores == pytest.approx([0.055, -0.243, 0.359, -0.292], abs=0.02)


def test_it_segments_and_can_be_taught_more(taught, tmp_path):
    more = Segmenter(teach("box", [box()], tmp_path / "more.onnx", model=taught))
    assert more.categories == ("tree", "house", "others", "crêpe", "box")
    assert np.array_equal(more.segment(box()).instances > 0, box() == 0)


def test_training_finds_every_weight_under_its_name(taught):
    pytest.importorskip("torch", reason="needs the train extra")
    from sketchyscene.training.inknet import InkNet

    stored = {tensor.name.replace(".steps", ".weight") for tensor in onnx.load(taught).graph.initializer}
    assert {f"network.{name}" for name in InkNet(4).state_dict()} <= stored
