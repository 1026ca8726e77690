"""Changing what a model file names and says of itself, without PyTorch."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray

from sketchyscene.formats.atomic import write_bytes
from sketchyscene.inference.model import METADATA_KEY, ModelInfo

_WEIGHT, _BIAS = "network.category.weight", "network.category.bias"


def rewrite(source: Path, out: Path, info: ModelInfo, rows: NDArray[np.floating]) -> None:
    """Copy an InkNet file with another category layer: `rows` is (categories, features + 1), the bias last."""
    model = onnx.load(source, load_external_data=False)
    arrays = {_WEIGHT: rows[:, :-1], _BIAS: rows[:, -1]}
    for tensor in model.graph.initializer:
        if tensor.name in arrays:
            tensor.CopyFrom(onnx.numpy_helper.from_array(arrays[tensor.name].astype(np.float32), tensor.name))
    for value in (*model.graph.output, *model.graph.value_info):
        if value.name in (*arrays, "category_weight", "category_bias"):
            value.type.tensor_type.shape.dim[0].dim_value = len(rows)
    save_model(model, info, out)


def save_model(model: onnx.ModelProto, info: ModelInfo, out: Path) -> None:
    onnx.helper.set_model_props(model, {METADATA_KEY: json.dumps(asdict(info))})
    write_bytes(out, model.SerializeToString())
