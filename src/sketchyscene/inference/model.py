"""A model file, and the only import of ONNX Runtime."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sketchyscene.core.errors import InputError
from sketchyscene.inference.tokens import Tokens
from sketchyscene.jobs.workers import usable_cores

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; the runtime's wheels otherwise report their use

import onnxruntime

SHIPPED_MODEL = Path(__file__).parents[1] / "models" / "inknet.onnx"
OVERFLOW_PROBE = SHIPPED_MODEL.with_name("overflow-probe.onnx")
METADATA_KEY = "sketchyscene"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class ModelInfo:
    """What a model file says of itself.

    Attributes:
        categories: Its names, in the order of its scores.
        credits: Where its weights and data come from, and their terms.
        same_object_from: The cosine between two embeddings at which they are as likely one object as two.
        sharpness: How fast that likelihood changes with the cosine.
        temperature: Divides the category scores, to bring them near to true probabilities.
        settings: For each kind of scene, such as a farm, how often each name is expected there.
        dense_side: For one of the paper's models, the side of the square that it reads. None for InkNet.
        crf: That model's scores go through the DenseCRF.
    """

    categories: tuple[str, ...]
    credits: str = ""
    same_object_from: float = 0.65
    sharpness: float = 16.0
    temperature: float = 1.0
    settings: tuple[dict[str, int], ...] = ()
    dense_side: int | None = None
    crf: bool = False
    version: int = FORMAT_VERSION

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "ModelInfo":
        values: dict[str, Any] = {name: tuple(said) if type(said) is list else said for name, said in fields.items()}
        return cls(**values)


class Outputs(NamedTuple):
    """The network's results for one frame; `training.inknet.Description` explains the first four."""

    features: NDArray[np.float32]
    embeddings: NDArray[np.float32]
    reach: NDArray[np.float32]
    trunk: NDArray[np.float32]
    turn_scores: NDArray[np.float32]
    category_weight: NDArray[np.float32]
    category_bias: NDArray[np.float32]


OUTPUTS = Outputs._fields


@cache
def _fast_kernel_overflows() -> bool:
    """On x86 without VNNI, 8-bit sums can overflow. The kernel that cannot is much slower, so one product decides."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(OVERFLOW_PROBE, options, ["CPUExecutionProvider"])
    return not np.allclose(session.run(None, {"ones": np.ones((16, 64), np.float32)})[0], 1, atol=0.01)


class Model:
    """An exported network. Several threads may run it at once."""

    def __init__(self, path: Path, threads: int | None = None) -> None:
        self.path = path
        if not path.is_file():
            raise InputError(f"{path}: no such model file")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or usable_cores()
        options.log_severity_level = 4
        # Every drawing has its own number of tokens, so a memory plan for each shape would only pile up.
        options.enable_mem_pattern = False
        if _fast_kernel_overflows():
            options.add_session_config_entry("session.x64quantprecision", "1")
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # the runtime's errors share no narrower base
            raise InputError(f"{path}: not an ONNX model, or a damaged one") from error
        self.info = self._read_info()

    def _read_info(self) -> ModelInfo:
        try:
            fields = json.loads(self._session.get_modelmeta().custom_metadata_map[METADATA_KEY])
            if fields["version"] <= FORMAT_VERSION:
                return ModelInfo.from_json(fields)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{self.path}: an ONNX model, but not one that sketchyscene exported") from error
        raise InputError(f"{self.path}: made by a newer sketchyscene; upgrade to use it")

    @cached_property
    def fingerprint(self) -> str:
        """Tells this file's content from any other's."""
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]

    def __call__(self, tokens: Tokens) -> Outputs:
        return Outputs(*self._session.run(OUTPUTS, tokens._asdict()))

    def pixel_scores(self, brightness: NDArray[np.float32]) -> NDArray[np.float32]:
        """For one of the paper's models: (1 + categories, side, side) logits, with paper's first."""
        scores: NDArray[np.float32] = self._session.run(None, {"brightness": brightness[None, None]})[0][0]
        return scores
