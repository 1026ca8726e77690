"""Asking an index."""

from os import PathLike
from pathlib import Path

import numpy as np

from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.sketch import Sketch
from sketchyscene.formats.read import Source, read_sketch
from sketchyscene.retrieval.choose import fitted_to, load_encoder
from sketchyscene.retrieval.encoder import Encoder, EncoderRecord, Vectors
from sketchyscene.retrieval.store import Hit, Store

MAX_WORDS_LENGTH = 1_000


class Index:
    """An index on disk. Opening reads only its header, and each search sees the latest update.

    Attributes:
        record: Which encoder made it.
    """

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder)
        self._store = Store(self.folder)
        if (record := self._store.encoder()) is None:
            raise InputError(f"{folder}: no index there; make one with `sketchyscene index PICTURES -o {folder}`")
        self.record: EncoderRecord = record

    def __len__(self) -> int:
        return len(self._store)

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} pictures by {self.record.models}: {self.folder}>"

    def holds(self, file: str | PathLike[str]) -> bool:
        return self._store.holds(Path(file).parent.resolve() / Path(file).name)

    def encoder(self) -> Encoder:
        """The encoder that gives its vectors, loaded."""
        file = self.record.file
        if file and not Path(file).is_file():
            raise InputError(f"{self.folder}: its model {file} is gone; run `sketchyscene index` with `--encoder FILE`")
        if (encoder := fitted_to(self.record, load_encoder(self.record.name))) is None:
            raise InputError(f"{self.folder}: made with another version of its model; run `sketchyscene index` again")
        return encoder

    def check(self, words: str = "") -> None:
        """Raise what every search would: for a model that is missing, or words that it cannot use."""
        self.encoder()
        if words.strip():
            self.encode(Sketch(np.zeros((1, 1), np.bool_)), words=words)

    def search(self, sketch: Source, *, words: str = "", top: int = 10, page: int | None = None) -> list[Hit]:
        """The pictures most like a sketch, best first. See `sketchyscene.search`."""
        if self._store.encoder() != self.record:  # rebuilt since it was opened
            return Index(self.folder).search(sketch, words=words, top=top, page=page)
        return self.rank(self.encode(sketch, words=words, page=page), top)

    def encode(self, sketch: Source, *, words: str = "", page: int | None = None) -> Vectors:
        """A query's vector: the first half of `search`."""
        if len(words) > MAX_WORDS_LENGTH:
            raise LimitError(f"the words are over the limit of {MAX_WORDS_LENGTH:,} characters")
        drawing, words = read_sketch(sketch, page), words.strip()
        if not (drawing.ink.any() or words):
            raise InputError("the sketch is blank")
        if not (query := self.encoder().query(drawing, words)).any():
            raise InputError("the sketch has no object to search for")
        return query

    def rank(self, query: Vectors, top: int = 10) -> list[Hit]:
        """The second half of `search`."""
        if top < 1:
            raise InputError(f"ask for at least 1 hit, not {top}")
        return self._store.nearest(query, top, self.record)


def search(
    sketch: Source, index: Index | str | PathLike[str], *, words: str = "", top: int = 10, page: int | None = None
) -> list[Hit]:
    """Find the pictures that show what a sketch shows, where it shows it. Best first.

    Args:
        sketch: Anything that `segment` takes. Its page stands for the picture's frame.
        index: The folder that `sketchyscene.index` wrote.
        words: What a sketch cannot show, such as "at night". An index of drawings takes only the names of objects.
        page: Which page or row, from 1, of a source that has several.
    """
    return (index if isinstance(index, Index) else Index(index)).search(sketch, words=words, top=top, page=page)
