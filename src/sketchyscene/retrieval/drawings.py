"""Finding drawings with the segmenter alone: which objects they hold, what those look like, and where they are."""

import re
from collections.abc import Collection
from pathlib import Path

import numpy as np

from sketchyscene.core.categories import OTHERS, canonical, paper_category
from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.geometry import Box
from sketchyscene.core.segmentation import Segmentation, SketchObject
from sketchyscene.core.sketch import Sketch
from sketchyscene.formats.read import SKETCH_SUFFIXES, read_sketches
from sketchyscene.inference.segmenter import shared_segmenter
from sketchyscene.retrieval import views
from sketchyscene.retrieval.bridge import Bridge
from sketchyscene.retrieval.encoder import EncoderRecord, Vectors, unit

MAX_DRAWINGS_IN_A_FILE = 10_000

_METHOD = 1
"""Raise this when a drawing's vector changes, so that no index is searched with vectors of another kind."""
_LOOK = 64
"""An object's features are folded to this length, which keeps ranking faster than segmenting the query."""
_PAGE_CELLS, _INK_CELLS = 6, 3
_NAMES_WEIGHT, _PAGE_WEIGHT, _INK_WEIGHT = 0.3, 2.0, 1.0
_WORDS_WEIGHT = 1.0
_LONGEST_NAME = 3


class DrawingEncoder:
    """With a bridge, it gives the vectors of the encoder at the bridge's far end."""

    suffixes: Collection[str] = SKETCH_SUFFIXES

    def __init__(self, model: Path | None = None, bridge: Bridge | None = None) -> None:
        self._model, self._bridge = model, bridge
        segmenter = shared_segmenter(model)
        self._place_of = {name: place for place, name in enumerate(bridge.names if bridge else segmenter.categories)}
        self.record = EncoderRecord(
            kind="drawings",
            models=model.name if model else "the shipped segmenter",
            fingerprint=bridge.earlier if bridge else f"{_METHOD}-{segmenter.fingerprint}",
            dimensions=len(self._place_of) + (_PAGE_CELLS**2 + _INK_CELLS**2) * _LOOK,
            file=str(model) if model else None,
        )

    def prepare(self, data: bytes) -> np.ndarray:
        pages = read_sketches(data)
        if len(pages) > MAX_DRAWINGS_IN_A_FILE:
            raise LimitError(f"{len(pages):,} drawings is over the limit of {MAX_DRAWINGS_IN_A_FILE:,}; split the file")
        # Files are prepared side by side, so each has one thread.
        segmenter = shared_segmenter(self._model, 1)
        return np.stack([self.describe(segmenter.segment(sketch)) for sketch in pages])

    def encode(self, prepared: np.ndarray) -> Vectors:
        return prepared

    def query(self, sketch: Sketch, words: str) -> Vectors:
        vector = self.describe(shared_segmenter(self._model).segment(sketch))
        if words:
            vector[: len(self._place_of)] += _WORDS_WEIGHT * self._named_in(words)
        return vector

    def describe(self, segmentation: Segmentation) -> Vectors:
        """Of unit length, so that a drawing scores 1 against itself; or zeros, for a blank page."""
        segmentation = segmentation.flattened()
        if not (objects := views.named_objects(segmentation)):
            return np.zeros(self.record.dimensions, np.float32)
        names = np.zeros(len(self._place_of))
        for found in objects:
            for name, chance in views.chances(found):
                known = name if name in self._place_of else paper_category(name)  # a bridge may lack it
                if known != OTHERS and known in self._place_of:
                    names[self._place_of[known]] += chance
        blocks, looks = [(_NAMES_WEIGHT, np.sqrt(names))], self._looks(objects)
        # Places on the page suit a query that draws only part of a scene; places among the ink, one with other margins.
        page = Box(0, 0, segmentation.width, segmentation.height)
        for weight, frame, cells in (_PAGE_WEIGHT, page, _PAGE_CELLS), (_INK_WEIGHT, _box_round(objects), _INK_CELLS):
            places = unit(np.stack([views.coverage(*views.silhouette(found, frame), cells) for found in objects]))
            blocks.append((weight, (places.T @ looks).ravel()))
        return unit(np.concatenate([unit(block) * weight**0.5 for weight, block in blocks]))

    def _looks(self, objects: list[SketchObject]) -> Vectors:
        """(objects, _LOOK). Large objects count for more, and many alike for less, or a lawn would drown all else."""
        features = features_of(objects)
        alike = (np.maximum(features @ features.T, 0) ** 2).sum(axis=1)
        areas = np.array([found.box.width * found.box.height for found in objects])
        shapes = features @ self._bridge.looks if self._bridge else folded(features)
        looks: Vectors = unit(shapes) * np.sqrt(areas / alike)[:, None]
        return looks

    def _named_in(self, words: str) -> Vectors:
        """The categories that the words name, singular or plural."""
        places = {name.casefold(): place for name, place in self._place_of.items()}
        tokens, named = re.findall(r"[\w-]+", words.casefold()), np.zeros(len(places))
        while tokens:
            # The longest name first: a hot dog is no dog.
            for length in range(_LONGEST_NAME, 0, -1):
                phrase = " ".join(tokens[:length])
                forms = phrase, phrase.removesuffix("s"), phrase.removesuffix("es"), re.sub("ies$", "y", phrase)
                if found := [places[name] for name in map(canonical, forms) if name in places]:
                    named[found[0]] = 1
                    break
            del tokens[:length]
        if not named.any():
            raise InputError(
                f"an index of drawings understands only the names of objects, and {words!r} has none; "
                "for other words, index with `--encoder photos`"
            )
        return unit(named)


def features_of(objects: list[SketchObject]) -> Vectors:
    return unit(np.array([found.features for found in objects]))


def folded(features: Vectors) -> Vectors:
    """(objects, _LOOK), from features of any length."""
    padded = np.pad(features, ((0, 0), (0, -features.shape[1] % _LOOK)))
    looks: Vectors = padded.reshape(len(features), -1, _LOOK).sum(axis=1)
    return looks


def _box_round(objects: list[SketchObject]) -> Box:
    boxes = np.array([found.box for found in objects])
    return Box(*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())
