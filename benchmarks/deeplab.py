"""The paper's DeepLab-v2 as a yardstick: ResNet-101, stride 8, four-branch ASPP, float32, random weights, no CRF."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

SIZE, CLASSES, RATES = 750, 47, (6, 12, 18, 24)
CACHE = Path(__file__).resolve().parents[1] / "out" / "deeplab-v2.onnx"


def export(path: Path) -> None:
    import timm
    import torch

    class DeepLabV2(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.trunk = timm.create_model("resnet101", output_stride=8, num_classes=0, global_pool="")
            self.branches = torch.nn.ModuleList(torch.nn.Conv2d(2048, CLASSES, 3, 1, rate, rate) for rate in RATES)

        def forward(self, image):
            features = self.trunk(image)
            return sum(branch(features) for branch in self.branches)

    network = DeepLabV2().eval()
    for module in network.modules():
        # timm starts each block's last scale at zero, and an exporter may drop what is multiplied by zero.
        if isinstance(module, torch.nn.BatchNorm2d):
            torch.nn.init.uniform_(module.weight, 0.3, 0.6)
    path.parent.mkdir(exist_ok=True)
    torch.onnx.export(network, (torch.zeros(1, 3, SIZE, SIZE),), path, input_names=["image"], external_data=False)


def forward_pass(threads: int) -> Callable[[], object]:
    """One pass in ONNX Runtime. The first use exports the network, which needs the `train` extra."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    if not CACHE.exists():
        export(CACHE)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(CACHE, options, ["CPUExecutionProvider"])
    image = np.random.default_rng(0).random((1, 3, SIZE, SIZE), np.float32)
    return lambda: session.run(None, {"image": image})
