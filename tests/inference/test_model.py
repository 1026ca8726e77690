import numpy as np
import onnx
from onnx import helper, numpy_helper

from sketchyscene.inference.model import OVERFLOW_PROBE


def probe():
    """Ones times weights of 127 steps, scaled so that every output is 1 unless a sum overflows."""
    arrays = {"steps": np.full((64, 16), 127, np.int8), "scale": np.full(16, 1 / (64 * 127), np.float32)}
    graph = helper.make_graph(
        [helper.make_node("DynamicQuantizeMatMul", ["ones", *arrays], ["sums"], domain="com.microsoft")],
        "probe",
        [helper.make_tensor_value_info("ones", onnx.TensorProto.FLOAT, [16, 64])],
        [helper.make_tensor_value_info("sums", onnx.TensorProto.FLOAT, [16, 16])],
        [numpy_helper.from_array(array, name) for name, array in arrays.items()],
    )
    opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=10)


def test_the_shipped_probe_is_this_one():
    assert onnx.load(OVERFLOW_PROBE) == probe()
