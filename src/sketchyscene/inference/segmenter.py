"""Finding and naming the objects of a drawing."""

import os
import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from sketchyscene.core.geometry import Indices
from sketchyscene.core.segmentation import Naming, Segmentation, majority_owners
from sketchyscene.core.sketch import Sketch
from sketchyscene.formats.read import Source, read_sketch, read_sketches
from sketchyscene.formats.strokes import stroke_numbers
from sketchyscene.inference.clutter import dust, page_frame
from sketchyscene.inference.dense import dense_objects
from sketchyscene.inference.flat import Flat, flat_view
from sketchyscene.inference.model import SHIPPED_MODEL, Model
from sketchyscene.inference.naming import Categories, Namer
from sketchyscene.inference.tiling import closer_look
from sketchyscene.inference.upright import upright_look
from sketchyscene.jobs.workers import usable_cores

ModelPath = str | os.PathLike[str] | None

_loading = threading.Lock()


class Segmenter:
    """A loaded model, to use again and again. Several threads may call one at once.

    Args:
        model: An exported ONNX file; by default the shipped one.
        threads: How many threads one pass of the network may use; by default one for each core.
        categories: The only names to use, or "paper" for the paper's 46. A finer name then counts as its parent
            (fork as dinnerware), and any other as `others` if that is among them.
    """

    def __init__(self, model: ModelPath = None, *, threads: int | None = None, categories: Categories = None) -> None:
        self._model = Model(Path(model or SHIPPED_MODEL), threads)
        self._namer = Namer(self._model.info, categories)

    @property
    def categories(self) -> tuple[str, ...]:
        """The names that it may give."""
        return self._namer.categories

    @property
    def fingerprint(self) -> str:
        """Tells its model file from any other."""
        return self._model.fingerprint

    def segment(self, source: Source, *, page: int | None = None, categories: Categories = None) -> Segmentation:
        """Find, name and mask every object. See `sketchyscene.segment`."""
        namer = self._namer if categories is None else Namer(self._model.info, categories)
        sketch = read_sketch(source, page)
        if not len(sketch.ink_indices):
            return Segmentation(sketch, np.zeros(sketch.ink.shape, np.uint8), {})
        flat = flat_view(sketch)
        owners, namings, quarters = self._objects(flat, namer)
        owners = owners.astype(np.uint16)[flat.dot_of_ink]
        if sketch.strokes:
            owners = _whole_strokes(sketch, owners)
        if quarters:
            sketch = replace(sketch, page=sketch.sheet.turned(quarters))
        return _numbered(sketch, owners, namings)

    def segment_pages(self, source: Source) -> Iterator[Segmentation]:
        """One result for each page of a PDF or TIFF, or each row of an ndjson file."""
        return map(self.segment, read_sketches(source))

    def _objects(self, flat: Flat, namer: Namer) -> tuple[Indices, list[Naming], int]:
        """Each dot's owner, each owner's name, and the quarter turns that set the page upright."""
        if self._model.info.dense_side:
            pieces, chances = dense_objects(self._model, flat.bitmap, flat.dots)
            return pieces, namer.names(np.log(chances.clip(1e-30)), chances), 0
        is_dust, is_frame = dust(flat.bitmap, flat.dots), np.zeros(flat.dots.size, np.bool_)
        owners, namings = np.zeros(flat.dots.size, np.intp), [namer.nameless(), namer.nameless()]
        if is_dust.all():
            return owners, namings, 0
        is_frame[~is_dust] = page_frame(flat.bitmap.shape, flat.dots.subset(~is_dust))
        drawn = ~(is_dust | is_frame)
        dots = flat.dots.subset(drawn)
        quarters, whole = upright_look(self._model, dots)
        found = closer_look(self._model, dots.turned(quarters), whole)
        owners[is_frame], owners[drawn] = 1, found.owners + len(namings)
        return owners, namings + namer.names(found.scores, found.features), quarters


def _whole_strokes(sketch: Sketch, owners: Indices) -> Indices:
    """A stroke is drawn for one object, so all of it goes to the owner of most of it."""
    stroke = stroke_numbers(sketch.strokes or (), sketch.width, sketch.height).ravel()[sketch.ink_indices]
    return np.where(stroke > 0, majority_owners(stroke, owners)[stroke], owners)


def _numbered(sketch: Sketch, owners: Indices, namings: list[Naming]) -> Segmentation:
    """Ids run from 1: named objects by falling amount of ink, then any frame and dust."""
    areas = np.bincount(owners, minlength=len(namings))
    order = sorted(np.flatnonzero(areas).tolist(), key=lambda owner: (namings[owner].score == 0, -areas[owner]))
    ids = np.zeros(len(namings), np.uint8 if len(order) < 256 else np.uint16)
    ids[order] = np.arange(1, len(order) + 1)
    instances = np.zeros(sketch.ink.shape, ids.dtype)
    instances.ravel()[sketch.ink_indices] = ids[owners]
    return Segmentation(sketch, instances, {number: namings[owner] for number, owner in enumerate(order, 1)})


def shared_segmenter(model: ModelPath = None, threads: int | None = None, categories: str | None = None) -> Segmenter:
    """One `Segmenter` for each setting in this process."""
    path = Path(model or SHIPPED_MODEL).absolute()
    with _loading:
        return _loaded(path, path.is_file() and path.stat().st_mtime_ns, threads or usable_cores(), categories)


@lru_cache(maxsize=4)
def _loaded(path: Path, changed_at: int, threads: int, categories: str | None) -> Segmenter:
    """`changed_at` only keys the cache, so that a file that was exported again is loaded again."""
    return Segmenter(path, threads=threads, categories=categories)


def segment(
    source: Source, *, page: int | None = None, categories: Categories = None, model: ModelPath = None
) -> Segmentation:
    """Find, name and mask every object in a drawing. The model is loaded on the first call, and kept.

    Args:
        source: A path, a file's bytes, a PIL image, an array of pixels (RGB), or strokes.
        page: Which page or row, from 1, of a source that has several.
        categories: The only names to use, or "paper" for the paper's 46.
        model: An exported ONNX file; by default the shipped one.

    Raises:
        InputError: The source cannot be read, or is over a limit.
    """
    return shared_segmenter(model).segment(source, page=page, categories=categories)
