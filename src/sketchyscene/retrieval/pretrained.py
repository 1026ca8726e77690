"""SigLIP and DINOv2, fetched by name on first use. They come with the `search` extra."""

import math
import sys
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sketchyscene.core.errors import SketchySceneError, require
from sketchyscene.core.geometry import Pixels
from sketchyscene.retrieval.encoder import Vectors, unit
from sketchyscene.retrieval.views import cell_weights

SIGLIP, DINO = "google/siglip-base-patch16-224", "facebook/dinov2-small"
SIDE = 224
CELLS = 6

_WEIGHTS = ("config.json", "model.safetensors")
_TOKENISER = ("spiece.model", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")
_DOWNLOADS = {SIGLIP: (_WEIGHTS + _TOKENISER, "815 MB"), DINO: (_WEIGHTS, "88 MB")}
_IMAGENET_MEAN, _IMAGENET_SPREAD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)
_TEXTS_AT_ONCE = 16


class Seen(NamedTuple):
    """What one network makes of some pictures.

    Attributes:
        gist: (pictures, width), of unit length: the picture as a whole.
        layout: (pictures, CELLS * CELLS, width): how each cell differs from the rest of its own picture. That takes
            out what all cells share, such as being a sketch or a photo.
    """

    gist: Vectors
    layout: Vectors


def _require(module: str) -> Any:
    return require(module, extra="search", purpose="Searching photos (line drawings need only `--encoder drawings`)")


def fetch(name: str) -> Path:
    """A model's folder in the Hugging Face cache. The network is used only if a file is missing there."""
    hub = _require("huggingface_hub")
    files, size = _DOWNLOADS[name]
    paths = [hub.try_to_load_from_cache(name, file) for file in files]
    if not all(isinstance(path, str) for path in paths):
        print(f"Downloading {name} ({size}, Apache-2.0) from Hugging Face to {hub.constants.HF_HUB_CACHE}. "
              "This happens once, and none of your pictures is sent.", file=sys.stderr)  # fmt: skip
        try:
            paths = [hub.hf_hub_download(name, file) for file in files]
        except Exception as error:  # the hub's and its HTTP client's errors share no narrower base
            raise SketchySceneError(
                f"{name} could not be downloaded ({type(error).__name__}): connect to the internet once, "
                "or set HF_HOME to a cache that holds it"
            ) from error
    return Path(str(paths[0])).parent


def cpu_has_bfloat16() -> bool:
    """Where the processor has it, it doubles the speed; elsewhere it is emulated, and slower."""
    features: dict[str, object] = getattr(_require("torch").cpu, "get_capabilities", dict)()
    return bool(features.get("avx512_bf16") or features.get("amx_bf16"))


class Networks:
    """The two image networks and SigLIP's text network, each loaded when it is first needed."""

    def __init__(self) -> None:
        self._torch = torch = _require("torch")
        self._transformers = _require("transformers")
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._precision = torch.bfloat16 if self._device == "cpu" and cpu_has_bfloat16() else torch.float32
        self._folders = {name: fetch(name) for name in (SIGLIP, DINO)}

    def see(self, pictures: Pixels) -> tuple[Seen, Seen]:
        """SigLIP's and DINOv2's views of (pictures, SIDE, SIDE, 3) pixels."""
        shares = pictures / np.float32(255)
        with self._torch.inference_mode():
            siglip = self._siglip(self._tensor(shares * 2 - 1))
            dino = self._dino(self._tensor((shares - _IMAGENET_MEAN) / _IMAGENET_SPREAD))
            siglip_cells, dino_cells = self._cells(siglip.last_hidden_state), self._cells(dino.last_hidden_state[:, 1:])
            gists = siglip.pooler_output.float().cpu().numpy(), dino_cells.mean(axis=1)
        first, second = (
            Seen(unit(gist), cells - cells.mean(axis=1, keepdims=True))
            for gist, cells in zip(gists, (siglip_cells, dino_cells), strict=True)
        )
        return first, second

    def read(self, texts: Sequence[str]) -> Vectors:
        """(texts, width), of unit length, in the space of SigLIP's gist."""
        # SigLIP pools at the last place, so it must be padded as in its training.
        length = self._text.config.max_position_embeddings
        tokens = self._tokeniser(
            [text.lower().encode(errors="replace").decode() for text in texts],  # arguments may hold stray bytes
            padding="max_length",
            truncation=True,
            max_length=length,
            return_tensors="pt",
        ).input_ids.to(self._device)
        with self._torch.inference_mode():
            pooled = self._torch.cat([self._text(some).pooler_output for some in tokens.split(_TEXTS_AT_ONCE)])
        return unit(pooled.float().cpu().numpy())

    def _tensor(self, pictures: np.ndarray) -> Any:
        return self._torch.from_numpy(pictures).permute(0, 3, 1, 2).to(self._device, self._precision)

    def _cells(self, patches: Any) -> Vectors:
        weights = cell_weights(CELLS, math.isqrt(patches.shape[1]))
        pooling = self._torch.from_numpy(np.kron(weights, weights)).to(self._device)
        cells: Vectors = (pooling @ self._torch.nn.functional.normalize(patches.float(), dim=-1)).cpu().numpy()
        return cells

    @cached_property
    def _siglip(self) -> Any:
        return self._load("SiglipVisionModel", SIGLIP)

    @cached_property
    def _text(self) -> Any:
        return self._load("SiglipTextModel", SIGLIP)

    @cached_property
    def _dino(self) -> Any:
        return self._load("Dinov2Model", DINO)

    @cached_property
    def _tokeniser(self) -> Any:
        return self._quietly("AutoTokenizer", self._folders[SIGLIP])

    def _load(self, kind: str, name: str) -> Any:
        network = self._quietly(kind, self._folders[name], use_safetensors=True, dtype=self._precision)
        return network.to(self._device).eval()

    def _quietly(self, kind: str, folder: Path, **options: object) -> Any:
        """Loading half of SigLIP would list every weight of the other half as unexpected."""
        logging = self._transformers.utils.logging
        verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            return getattr(self._transformers, kind).from_pretrained(folder, local_files_only=True, **options)
        except Exception as error:  # as above
            raise SketchySceneError(f"the model in {folder} cannot be loaded ({error})") from error
        finally:
            logging.set_verbosity(verbosity)
            if had_bars:
                logging.enable_progress_bar()
