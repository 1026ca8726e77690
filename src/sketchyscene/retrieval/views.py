"""Pictures and sketches as the encoders see them: stretched to a square, so that places compare across shapes."""

from functools import lru_cache

import cv2
import numpy as np
from PIL import Image

from sketchyscene.core.geometry import Box, Mask, Pixels
from sketchyscene.core.segmentation import Segmentation, SketchObject
from sketchyscene.formats.pictures import PICTURE_SUFFIXES, NotAPictureError, on_paper, open_picture
from sketchyscene.formats.svg import rasterise_svg
from sketchyscene.rendering.trace import enclosed
from sketchyscene.retrieval.encoder import Vectors

PHOTO_SUFFIXES = PICTURE_SUFFIXES | {".svg"}
SILHOUETTE_SIDE = 128

_SILHOUETTE_GAP = 5
_FINEST_LINE = 3
"""No line is drawn finer than a pixel over this, or a large scan's would fade away."""


def decode_picture(data: bytes, side: int) -> Image.Image:
    """A bitmap or SVG file in RGB, decoded no larger than it takes to shrink it to `side`."""
    try:
        picture = open_picture(data, 2 * side**2)
    except NotAPictureError:
        if not any("<svg".encode(encoding) in data for encoding in ("utf-8", "utf-16-le")):
            raise
        picture = rasterise_svg(data)
    return Image.fromarray(on_paper(picture)).convert("RGB")


def square_picture(data: bytes, side: int) -> Pixels:
    """(side, side, 3)."""
    return np.asarray(decode_picture(data, side).resize((side, side), Image.Resampling.BICUBIC, reducing_gap=3))


def square_sketch(ink: Mask, side: int) -> Pixels:
    """(side, side, 3), black on white."""
    if max(ink.shape) > _FINEST_LINE * side:
        ink = _stretched(ink, _FINEST_LINE * side, _FINEST_LINE * side)
    return np.asarray(Image.fromarray(~ink).convert("L").resize((side, side), Image.Resampling.BICUBIC).convert("RGB"))


def _stretched(ink: Mask, width: int, height: int) -> Mask:
    """Resized so that no line breaks up."""
    # One axis at a time, since OpenCV averages only when neither of them grows.
    shades = cv2.resize(ink.view(np.uint8) * np.uint8(255), (width, ink.shape[0]), interpolation=cv2.INTER_AREA)
    return cv2.resize(shades, (width, height), interpolation=cv2.INTER_AREA) > 0


def named_objects(segmentation: Segmentation) -> list[SketchObject]:
    """All but dust and a frame round the page."""
    return [found for found in segmentation if found.score > 0]


def silhouette(found: SketchObject, frame: Box) -> tuple[Box, Mask]:
    """The area that an object covers when `frame` is stretched to SILHOUETTE_SIDE, and where that lies."""
    scale = SILHOUETTE_SIDE / np.array([frame.width, frame.height])
    corners = (np.reshape(found.box, (2, 2)) - (frame.x0, frame.y0)) * scale
    box = Box(*np.floor(corners[0]).astype(int).tolist(), *np.ceil(corners[1]).astype(int).tolist())
    box = box.grown(0, SILHOUETTE_SIDE, SILHOUETTE_SIDE)
    return box, enclosed(_stretched(found.cropped_mask, box.width, box.height), _SILHOUETTE_GAP)


@lru_cache(maxsize=16)
def cell_weights(cells: int, samples: int, spread: float = 0.5) -> Vectors:
    """(cells, samples), to average along one axis. Cells overlap by `spread` of their width, to forgive shifts."""
    offsets = (np.arange(samples) + 0.5) * cells / samples - (np.arange(cells)[:, None] + 0.5)
    weights = np.exp(-((offsets / spread) ** 2) / 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def coverage(box: Box, area: Mask, cells: int, spread: float = 0.5) -> Vectors:
    """(cells * cells,): how much of each cell a silhouette covers."""
    weights = cell_weights(cells, SILHOUETTE_SIDE, spread)
    shares: Vectors = weights[:, box.y0 : box.y1] @ area.astype(np.float32) @ weights[:, box.x0 : box.x1].T
    return shares.ravel()


def chances(found: SketchObject) -> list[tuple[str, float]]:
    """Each name that the object may have, with its probability."""
    return [(found.category, found.score), *found.alternatives]
