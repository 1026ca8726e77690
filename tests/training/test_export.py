import dataclasses

import numpy as np
import pytest

from sketchyscene import segment
from sketchyscene.core.errors import InputError
from sketchyscene.inference.dots import Dots
from sketchyscene.inference.framing import framed
from sketchyscene.inference.model import SHIPPED_MODEL, Model
from tests.drawings import INK, names

torch = pytest.importorskip("torch", reason="needs the train extra")
onnx = pytest.importorskip("onnx", reason="needs the train extra")

from sketchyscene.training.export import export, load_network  # noqa: E402


def test_the_shipped_file_computes_what_the_networks_definition_does():
    tokens = framed(Dots.of(INK)).tokens
    with torch.no_grad():
        exact = load_network(SHIPPED_MODEL)[0](*(torch.from_numpy(part)[None] for part in tokens))
    assert (exact.embeddings[0].numpy() * Model(SHIPPED_MODEL)(tokens).embeddings).sum(axis=1).mean() > 0.99


def test_the_shipped_file_can_be_made_again(tmp_path):
    network, info = load_network(SHIPPED_MODEL)
    export(
        network, dataclasses.replace(info, categories=tuple(map(str.upper, info.categories))), tmp_path / "again.onnx"
    )
    again, shipped = segment(INK, model=tmp_path / "again.onnx"), segment(INK)
    assert names(again) == [name.upper() for name in names(shipped)]
    assert np.array_equal(again.instances, shipped.instances)
    assert b".py" not in (tmp_path / "again.onnx").read_bytes()[:200_000]


@pytest.mark.parametrize(
    ("metadata", "complaint"), [({}, "not one that"), ({"sketchyscene": '{"version": 99}'}, "newer")]
)
def test_foreign_and_newer_models_are_refused(tmp_path, metadata, complaint):
    model = onnx.load(SHIPPED_MODEL)
    onnx.helper.set_model_props(model, metadata)
    onnx.save(model, tmp_path / "model.onnx")
    with pytest.raises(InputError, match=complaint):
        Model(tmp_path / "model.onnx")
