"""Which encoder suits a collection, and loading one."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from sketchyscene.core.errors import InputError, SketchySceneError, require
from sketchyscene.core.geometry import Pixels
from sketchyscene.retrieval import calibration, views
from sketchyscene.retrieval.bridge import find_bridge
from sketchyscene.retrieval.drawings import DrawingEncoder
from sketchyscene.retrieval.encoder import Encoder, EncoderRecord
from sketchyscene.retrieval.files import content_of
from sketchyscene.retrieval.photos import PhotoEncoder
from sketchyscene.retrieval.pretrained import Networks

_SAMPLED_FILES = 32
_DRAWINGS_FROM = 0.9
"""The photo encoder copes with drawings, but not the other way round, so nearly all must be drawings."""
_SIDE, _WIDEST_LINE = 192, 11
_SHADOW_WIDTH = 41
_PAPER_GRAIN, _PAPER_TINT, _PAPER_SHARE = 16, 60, 0.85


def load_encoder(name: str | Path) -> Encoder:
    """Load, and keep, "photos", "drawings", a segmenter's ONNX file or a triplet network's file."""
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


def fitted_to(record: EncoderRecord, encoder: Encoder) -> Encoder | None:
    """The encoder as it must be to give the vectors that an index holds: itself, or bridged. None if it cannot."""
    own = encoder.record
    if own.matches(record):
        return encoder
    return _bridged(own, record.fingerprint) if own.kind == record.kind == "drawings" else None


@lru_cache(maxsize=2)
def _bridged(own: EncoderRecord, earlier: str) -> Encoder | None:
    bridge = find_bridge(own.fingerprint, earlier)
    return DrawingEncoder(Path(own.file) if own.file else None, bridge) if bridge else None


def encoder_for(files: Sequence[Path]) -> str:
    """The name of the built-in encoder that suits the files."""
    return "drawings" if share_of_drawings(files) >= _DRAWINGS_FROM else "photos"


def share_of_drawings(files: Sequence[Path]) -> float:
    """Judged on an even sample of the pictures. With none, the files are strokes or PDFs, and so all drawings."""
    pictures = [file for file in files if file.suffix.lower() in views.PHOTO_SUFFIXES]
    verdicts = []
    for file in pictures[:: -(-len(pictures) // _SAMPLED_FILES) or 1]:
        with suppress(SketchySceneError, OSError):  # indexing reports it
            verdicts.append(is_line_drawing(views.square_picture(content_of(file).data, _SIDE)))
    return sum(verdicts) / len(verdicts) if verdicts else 1.0


def is_line_drawing(picture: Pixels) -> bool:
    """Whether smooth, colourless paper, or a board, is all that is left once the thin marks are wiped off."""
    tip = np.ones((_WIDEST_LINE, _WIDEST_LINE), np.uint8)
    for wipe in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN):
        paper = cv2.morphologyEx(picture, wipe, tip)
        is_smooth = cv2.absdiff(paper, cv2.medianBlur(paper, _SHADOW_WIDTH)).max(axis=2) < _PAPER_GRAIN
        # Wiping the wrong way leaves something smooth too, but not like the greater part of the picture.
        is_ground = np.median(cv2.absdiff(paper, picture)) < 2 * _PAPER_GRAIN
        if is_ground and (is_smooth & (np.ptp(paper, axis=2) < _PAPER_TINT)).mean() >= _PAPER_SHARE:
            return True
    return False
