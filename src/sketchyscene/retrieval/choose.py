"""Which encoder suits a collection, and loading one."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from sketchyscene.core.errors import InputError, SketchySceneError, require
from sketchyscene.core.geometry import Pixels
from sketchyscene.formats.read import MAX_FILE_BYTES
from sketchyscene.formats.records import read_limited
from sketchyscene.retrieval import calibration, views
from sketchyscene.retrieval.drawings import DrawingEncoder
from sketchyscene.retrieval.encoder import Encoder
from sketchyscene.retrieval.photos import PhotoEncoder
from sketchyscene.retrieval.pretrained import Networks

_SAMPLED_FILES = 32
_DRAWINGS_FROM = 0.9
"""The photo encoder copes with drawings, but not the other way round, so nearly all must be drawings."""
_SIDE, _WIDEST_LINE = 192, 11
_PAPER_SHADES, _PAPER_TINT, _PAPER_SHARE = 50, 60, 0.9


def load_encoder(name: str | Path) -> Encoder:
    """ "photos", "drawings", a segmenter's ONNX file, or a triplet network's file. It is loaded once, and kept."""
    if name in ("photos", "drawings"):
        return _built_in(name)
    path = Path(name).absolute()
    if not path.is_file():
        raise InputError(f"{name}: no such model file; an encoder is 'photos', 'drawings' or a file")
    return _from_file(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=2)
def _built_in(name: str) -> Encoder:
    if name == "drawings":
        return DrawingEncoder()
    return PhotoEncoder(Networks(), calibration.Calibration.load(calibration.SHIPPED_CALIBRATION))


@lru_cache(maxsize=2)
def _from_file(path: Path, _modified: int) -> Encoder:
    if path.suffix.lower() == ".onnx":
        return DrawingEncoder(path)
    require("timm", extra="train", purpose="A triplet network")
    from sketchyscene.retrieval.triplet import TripletEncoder

    return TripletEncoder(path)


def encoder_for(files: Sequence[Path]) -> str:
    """The name of the built-in encoder that suits an even sample of the files."""
    pictures = [file for file in files if file.suffix.lower() in views.PHOTO_SUFFIXES]
    verdicts = []
    for file in pictures[:: -(-len(pictures) // _SAMPLED_FILES) or 1]:
        with suppress(SketchySceneError, OSError):  # indexing reports it
            verdicts.append(is_line_drawing(views.square_picture(read_limited(file, MAX_FILE_BYTES), _SIDE)))
    return "drawings" if sum(verdicts) >= _DRAWINGS_FROM * len(verdicts) else "photos"


def is_line_drawing(picture: Pixels) -> bool:
    """Whether nothing but plain paper, or a plain board, is left once the thin marks are wiped off."""
    wipe = cv2.MORPH_CLOSE if np.median(picture) > 127 else cv2.MORPH_OPEN
    paper = cv2.morphologyEx(picture, wipe, np.ones((_WIDEST_LINE, _WIDEST_LINE), np.uint8)).reshape(-1, 3)
    colour = np.median(paper, axis=0)
    is_plain = np.abs(paper - colour).max(axis=1) < _PAPER_SHADES
    return bool(np.ptp(colour) < _PAPER_TINT and is_plain.mean() >= _PAPER_SHARE)
