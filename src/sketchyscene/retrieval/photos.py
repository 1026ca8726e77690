"""Finding photos and cartoons: what SigLIP and DINOv2 see in both, and what the segmenter knows of the sketch.

A vector is four blocks of unit length: each network's gist and layout. A query weighs its blocks, so that one product
gives a weighted sum of cosines.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from sketchyscene.core.geometry import Box
from sketchyscene.core.segmentation import Segmentation
from sketchyscene.core.sketch import Sketch
from sketchyscene.inference.segmenter import shared_segmenter
from sketchyscene.retrieval import views
from sketchyscene.retrieval.calibration import Baseline, Calibration
from sketchyscene.retrieval.encoder import EncoderRecord, Vectors, unit
from sketchyscene.retrieval.pretrained import CELLS, DINO, SIDE, SIGLIP, Networks, Seen

_METHOD = 1
"""Raise this when a picture's vector changes, so that old indexes are rebuilt."""
_PAPER_WEIGHT = 0.4
"""An empty cell of the sketch counts this much; one that objects cover counts 1 more."""
_COVER_SPREAD = 0.7
_WORDS_WEIGHT = 4.0


class Weights(NamedTuple):
    """How much each cosine counts."""

    siglip_gist: float = 1.3
    siglip_layout: float = 2.0
    dino_gist: float = 0.3
    dino_layout: float = 1.0
    names: float = 0.6


class Query(NamedTuple):
    """A sketch's side of each cosine, in the order of `Weights`. `names` is compared with SigLIP's gist."""

    siglip_gist: Vectors
    siglip_layout: Vectors
    dino_gist: Vectors
    dino_layout: Vectors
    names: Vectors

    def vector(self, weights: Weights, words: Vectors | float = 0.0) -> Vectors:
        gist, *others, names = (block * weight for block, weight in zip(self, weights, strict=True))
        return np.concatenate([gist + names + words, *others]) / np.float32(sum(weights))


class PhotoEncoder:
    suffixes: Collection[str] = views.PHOTO_SUFFIXES

    def __init__(self, networks: Networks, calibration: Calibration) -> None:
        self.networks, self._calibration = networks, calibration
        self._baselines = calibration.siglip, calibration.dino
        self.record = EncoderRecord(
            kind="photos",
            models=f"{SIGLIP}, {DINO}",
            fingerprint=f"{_METHOD}-{calibration.fingerprint}",
            dimensions=sum(baseline.gist.size + baseline.layout.size for baseline in self._baselines),
        )

    def prepare(self, data: bytes) -> np.ndarray:
        return views.square_picture(data, SIDE)[None]

    def encode(self, prepared: np.ndarray) -> Vectors:
        blocks = []
        for seen, baseline in zip(self.networks.see(prepared), self._baselines, strict=True):
            blocks += [_without(baseline.gist, seen.gist), unit(_projected(seen, baseline).reshape(len(prepared), -1))]
        return np.concatenate(blocks, axis=1)

    def query(self, sketch: Sketch, words: str) -> Vectors:
        said = _WORDS_WEIGHT * unit(self.networks.read([words])[0] - self._calibration.any_photo) if words else 0.0
        if not sketch.ink.any():
            return np.pad(unit(np.asarray(said)), (0, self.record.dimensions - np.size(said)))
        return self.describe(shared_segmenter().segment(sketch).flattened()).vector(Weights(), said)

    def describe(self, segmentation: Segmentation) -> Query:
        """The parts of a query, for a sketch that lies flat and upright."""
        page, known = Box(0, 0, segmentation.width, segmentation.height), self._calibration.names
        cover, names = np.zeros(CELLS**2, np.float32), np.zeros_like(self._calibration.any_photo)
        for found in views.named_objects(segmentation):
            box, area = views.silhouette(found, page)
            cover += views.coverage(box, area, CELLS, _COVER_SPREAD)
            # Each object adds its name, so a name counts by how many there are and how large.
            size = np.count_nonzero(area) ** 0.5
            names += sum(size * chance * known[name] for name, chance in views.chances(found) if name in known)
        attention = _PAPER_WEIGHT + np.minimum(cover, 1)[:, None]

        pixels = views.square_sketch(segmentation.sketch.ink, SIDE)[None]
        blocks = []
        for seen, baseline in zip(self.networks.see(pixels), self._baselines, strict=True):
            layout = (_projected(seen, baseline)[0] - baseline.layout) * attention
            blocks += [_without(baseline.gist, seen.gist)[0], unit(layout.ravel())]
        return Query._make([*blocks, unit(names)])


def _without(direction: Vectors, gists: Vectors) -> Vectors:
    """Taking a direction out of both sides closes the gap between sketches and photos with no mean of the photos."""
    return unit(gists - (gists * direction).sum(axis=1, keepdims=True) * direction)


def _projected(seen: Seen, baseline: Baseline) -> Vectors:
    # Not `@`: the BLAS threads that it wakes would keep spinning, and slow the networks' next pass.
    projected: Vectors = np.einsum("pcw,wk->pck", seen.layout, baseline.projection)
    return projected
