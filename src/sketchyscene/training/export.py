"""Writing a network as the one ONNX file that `segment` runs, and reading an InkNet's weights back."""

import copy
import logging
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from sketchyscene.core.errors import InputError
from sketchyscene.inference.model import OUTPUTS, Model, ModelInfo
from sketchyscene.inference.rewrite import save_model
from sketchyscene.inference.tokens import NEIGHBOURS, PATCH, Tokens
from sketchyscene.training.inknet import InkNet

_QUANTISED_FROM = 30_000
"""Layers with fewer weights cost little, and their rounding errors would reach the outputs directly."""


class _Int8Linear(nn.Module):
    """A linear layer for export: 8-bit weights with a scale for each output; inputs are quantised as they come."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        scale = layer.weight.detach().abs().amax(1).clamp(min=1e-12) / 127
        self.scale = nn.Buffer(scale)
        self.steps = nn.Buffer((layer.weight.detach().T / scale).round().to(torch.int8).contiguous())
        self.bias = nn.Buffer(layer.bias.detach())

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (inputs, self.steps, self.scale, None, self.bias),
            dtype=inputs.dtype,
            shape=(*inputs.shape[:-1], len(self.bias)),
            version=1,
        )


class _OneDrawing(nn.Module):
    """The exported graph. It also gives out the category layer, which is applied after grouping."""

    def __init__(self, network: InkNet) -> None:
        super().__init__()
        self.network = network

    def forward(self, patches: Tensor, places: Tensor, around: Tensor, cell: Tensor) -> tuple[Tensor, ...]:
        said = self.network(patches[None], places[None], around[None], cell[None])
        turn, category = self.network.turn(said.trunk), self.network.category
        return *(part[0] for part in (*said, turn)), category.weight.clone(), category.bias.clone()


def export(network: InkNet, info: ModelInfo, path: Path) -> None:
    """Write the network, with its categories and settings, and check that the file opens."""
    network = copy.deepcopy(network).cpu()
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Linear) and layer is not network.category and layer.weight.numel() >= _QUANTISED_FROM:
            network.set_submodule(name, _Int8Linear(layer))

    example = torch.zeros(5, PATCH**2), torch.arange(5), torch.zeros(7, NEIGHBOURS, dtype=torch.long), torch.arange(7)
    shapes = [{0: torch.export.Dim.DYNAMIC}] * len(example)
    write_onnx(_OneDrawing(network).eval(), example, info, path, Tokens._fields, OUTPUTS, shapes)


def write_onnx(
    module: nn.Module,
    example: tuple[Tensor, ...],
    info: ModelInfo,
    path: Path,
    inputs: Sequence[str],
    outputs: Sequence[str],
    shapes: list[Any] | None = None,
) -> None:
    """One file with the graph, the weights and `info`."""
    # The exporter warns of its own insides, which no user can act on.
    logging.getLogger("onnx_ir").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module,
            example,
            input_names=inputs,
            output_names=outputs,
            dynamic_shapes=shapes,
            opset_version=20,
            optimize=False,  # it would rename the weights; ONNX Runtime folds the same constants on loading
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    # The exporter notes source paths and stack traces, which do not belong in a file that is passed on.
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        part.ClearField("metadata_props")
    save_model(model, info, path)
    Model(path)


def load_network(path: Path) -> tuple[InkNet, ModelInfo]:
    """The network that an exported file holds. Only arrays are read, so no code in the file can run."""
    info = Model(path).info
    if info.dense_side:
        raise InputError(f"{path} holds one of the paper's models, not an inknet")
    arrays = {
        tensor.name.removeprefix("network."): onnx.numpy_helper.to_array(tensor)
        for tensor in onnx.load(path, load_external_data=False).graph.initializer
    }
    for layer in [name.removesuffix(".steps") for name in arrays if name.endswith(".steps")]:
        arrays[f"{layer}.weight"] = (arrays[f"{layer}.steps"] * arrays[f"{layer}.scale"]).T
    network = InkNet(len(info.categories))
    network.load_state_dict({name: torch.from_numpy(np.array(arrays[name])) for name in network.state_dict()})
    return network, info
