"""Finding and naming the objects of a drawing."""

import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from sketchyscene.core.segmentation import Segmentation
from sketchyscene.formats.read import Source, read_sketch, read_sketches
from sketchyscene.inference.framing import fit
from sketchyscene.inference.grouping import group
from sketchyscene.inference.model import SHIPPED_MODEL, Model
from sketchyscene.inference.naming import Categories, Namer


class Segmenter:
    def __init__(
        self, model: str | os.PathLike[str] | None = None, *, threads: int | None = None, categories: Categories = None
    ) -> None:
        self._model = Model(Path(model or SHIPPED_MODEL), threads)
        self._namer = Namer(self._model.info, categories)
        self.categories = self._namer.categories

    @property
    def fingerprint(self) -> str:
        return self._model.fingerprint

    def segment(self, source: Source, *, page: int | None = None) -> Segmentation:
        sketch = read_sketch(source, page)
        instances = np.zeros(sketch.ink.shape, np.uint16)
        if not len(sketch.ink_indices):
            return Segmentation(sketch, instances, {})
        x, y, w, h = cv2.boundingRect(sketch.ink.view(np.uint8))
        framed = fit(np.ascontiguousarray(sketch.ink[y : y + h, x : x + w]))
        out = self._model(framed.tokens)
        labels = group(out.embeddings, self._model.info)
        instances.ravel()[sketch.ink_indices] = labels[framed.query_of_pixel] + 1
        features = [out.features[labels == k].mean(0) for k in range(labels.max() + 1)]
        return Segmentation(
            sketch,
            instances,
            {k + 1: self._namer.name(out.category_weight @ f + out.category_bias, f) for k, f in enumerate(features)},
        )


@lru_cache(maxsize=4)
def shared_segmenter(model: Path | None = None, threads: int | None = None, categories: str | None = None) -> Segmenter:
    return Segmenter(model, threads=threads, categories=categories)


def segment(source: Source, *, page: int | None = None) -> Segmentation:
    return shared_segmenter().segment(source, page=page)
