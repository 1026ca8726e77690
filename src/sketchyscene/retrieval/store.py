"""An index on disk: a SQLite catalogue of files, and one flat file of vectors that is mapped rather than read.

A vector is written only to a row that the catalogue does not use, and reaches the disk before the catalogue points
to it. So a kill at any moment leaves a whole index, short of the last batch.
"""

import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import cv2
import numpy as np

from sketchyscene.core.errors import InputError
from sketchyscene.formats.records import Record, parse_record
from sketchyscene.retrieval.encoder import EncoderRecord, Vectors
from sketchyscene.retrieval.files import Stamp

VERSION = 1
CATALOGUE, VECTORS = "catalogue.sqlite", "vectors.bin"
_WAIT_SECONDS = 60
_LARGEST_CODE = 127
_ZERO_CODE = 128

# Paths are bytes, since a file's name need not be valid text. `page` is 0 for a file of one picture.
_TABLES = (
    "CREATE TABLE IF NOT EXISTS header (json TEXT NOT NULL)",
    "CREATE TABLE IF NOT EXISTS pictures (row INTEGER PRIMARY KEY, path BLOB NOT NULL, page INTEGER NOT NULL, "
    "size INTEGER NOT NULL, modified INTEGER NOT NULL, digest BLOB NOT NULL)",
    "CREATE TABLE IF NOT EXISTS free (row INTEGER PRIMARY KEY)",
    "CREATE INDEX IF NOT EXISTS by_path ON pictures (path)",
    "CREATE INDEX IF NOT EXISTS by_digest ON pictures (digest)",
)
_ADD_PICTURE = "INSERT INTO pictures VALUES (?, ?, ?, ?, ?, ?)"


class Header(Record):
    version: int = VERSION
    encoder: EncoderRecord


class Entry(NamedTuple):
    """One file, with a vector for each of its pages."""

    path: Path
    stamp: Stamp
    digest: bytes
    vectors: Vectors


class Hit(NamedTuple):
    """A picture that was found. `page` counts from 1, and is None unless the file holds several drawings."""

    path: Path
    score: float
    page: int | None = None


class Store:
    """Several threads and processes may search and update one index at once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._map: tuple[object, np.ndarray] = None, np.zeros(0)

    def check_writable(self) -> None:
        """Refuse a place that holds something else, before any work is done."""
        if self.folder.exists() and not (self.folder / CATALOGUE).is_file():
            if not self.folder.is_dir():
                raise InputError(f"{self.folder}: is a file, and an index is a folder")
            if (self.folder / VECTORS).exists():
                raise InputError(f"{self.folder}: holds a {VECTORS} but no index; choose another folder")

    def encoder(self) -> EncoderRecord | None:
        """What made the vectors, or None if there is no index here yet."""
        if not (self.folder / CATALOGUE).is_file():
            return None
        with self._transaction() as catalogue:
            has_tables = catalogue.execute("SELECT 1 FROM sqlite_master").fetchone()
            return self._encoder(catalogue) if has_tables else None

    def is_whole_for(self, encoder: EncoderRecord) -> bool:
        """Whether there is a sound index here, with vectors of this encoder."""
        try:
            with self._transaction(encoder) as catalogue:
                self._mapped(catalogue, encoder)
        except InputError:
            return False
        return True

    def create(self, encoder: EncoderRecord) -> None:
        """Begin an empty index."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for name in (CATALOGUE, VECTORS):
            (self.folder / name).touch()
        with self._transaction(write=True) as catalogue:
            for statement in _TABLES:
                catalogue.execute(statement)
            query = "INSERT INTO header SELECT ? WHERE NOT EXISTS (SELECT 1 FROM header)"
            catalogue.execute(query, [Header(encoder=encoder).model_dump_json()])

    def adopt(self, other: "Store") -> None:
        """Become a copy of another index. A kill leaves this one as it was, or as it should be."""
        path = self.folder / VECTORS
        path.touch()
        # The vectors go first beyond all that is in use, and then again to the start, which that has freed.
        with other._transaction() as source, (other.folder / VECTORS).open("rb") as vectors, path.open("r+b") as file:
            encoder = other._encoder(source)
            row_size = _row_type(encoder).itemsize
            for at_start in (False, True):
                with self._transaction(write=True) as catalogue:
                    in_use = _row_count(catalogue) * _row_type(self._encoder(catalogue)).itemsize
                    first = 0 if at_start else max(in_use // row_size + 1, _row_count(source))
                    vectors.seek(0)
                    file.seek(first * row_size)
                    shutil.copyfileobj(vectors, file)
                    _sync(file)
                    _copy_catalogue(source, catalogue, first)
        with self._transaction(encoder, write=True) as catalogue:
            os.truncate(path, _row_count(catalogue) * row_size)

    def rename_encoder(self, encoder: EncoderRecord) -> None:
        """Note that the same model now lies elsewhere."""
        with self._transaction(encoder, write=True) as catalogue:
            catalogue.execute("UPDATE header SET json = ?", [Header(encoder=encoder).model_dump_json()])

    def __len__(self) -> int:
        with self._transaction() as catalogue:
            return int(_row_count(catalogue) - catalogue.execute("SELECT count(*) FROM free").fetchone()[0])

    def stamps(self) -> dict[str, Stamp]:
        with self._transaction() as catalogue:
            rows = catalogue.execute("SELECT path, size, modified FROM pictures WHERE page < 2")
            return {os.fsdecode(path): Stamp(size, modified) for path, size, modified in rows}

    def digest_of(self, path: str) -> bytes:
        with self._transaction() as catalogue:
            query = "SELECT digest FROM pictures WHERE path = ?"
            return bytes(catalogue.execute(query, [os.fsencode(path)]).fetchone()[0])

    def holds(self, path: Path) -> bool:
        with self._transaction() as catalogue:
            return bool(catalogue.execute("SELECT 1 FROM pictures WHERE path = ?", [os.fsencode(path)]).fetchone())

    def with_content(self, digest: bytes, encoder: EncoderRecord) -> tuple[Path, Vectors] | None:
        """A file that had these very bytes when it was indexed, and its vectors."""
        with self._transaction(encoder) as catalogue:
            if not (found := catalogue.execute("SELECT path FROM pictures WHERE digest = ?", [digest]).fetchone()):
                return None
            rows = [row for (row,) in catalogue.execute("SELECT row FROM pictures WHERE path = ? ORDER BY page", found)]
            stored = self._mapped(catalogue, encoder)[rows]
            return Path(os.fsdecode(found[0])), (stored["codes"] - np.float32(_ZERO_CODE)) * stored["scale"][:, None]

    def put(self, entries: Sequence[Entry], encoder: EncoderRecord) -> None:
        """Add files, each in place of what was known of its path."""
        with self._transaction(encoder, write=True) as catalogue, (self.folder / VECTORS).open("r+b") as file:
            self._mapped(catalogue, encoder)  # refuses a file that was cut short, rather than padding it with zeros
            needed, end = sum(len(entry.vectors) for entry in entries), _row_count(catalogue)
            # Taken before this batch frees any row: those stay in use until it commits.
            free = catalogue.execute("SELECT row FROM free LIMIT ?", [needed]).fetchall()
            catalogue.executemany("DELETE FROM free WHERE row = ?", free)
            rows = iter([row for (row,) in free] + list(range(end, end + needed)))
            _forget(catalogue, (entry.path for entry in entries))
            for path, stamp, digest, vectors in entries:
                for page, stored in enumerate(_quantised(vectors, encoder), len(vectors) > 1):
                    row = next(rows)
                    file.seek(row * stored.nbytes)
                    file.write(stored.tobytes())
                    catalogue.execute(_ADD_PICTURE, (row, os.fsencode(path), page, *stamp, digest))
            _sync(file)

    def remove(self, paths: Iterable[str | Path]) -> None:
        with self._transaction(write=True) as catalogue:
            _forget(catalogue, paths)

    def nearest(self, query: Vectors, count: int, encoder: EncoderRecord) -> list[Hit]:
        """The pictures whose vectors have the largest products with the query, best first. Every row is compared."""
        with self._transaction(encoder) as catalogue:
            scores = _products(self._mapped(catalogue, encoder), _quantised(query[None], encoder))
            free = [row for (row,) in catalogue.execute("SELECT row FROM free")]
            scores[free] = -np.inf
            if not (count := min(count, len(scores) - len(free))):
                return []
            hits = []
            for row in np.argpartition(-scores, count - 1)[:count].tolist():
                path, page = catalogue.execute("SELECT path, page FROM pictures WHERE row = ?", [row]).fetchone()
                hits.append(Hit(Path(os.fsdecode(path)), float(scores[row]), page or None))
        return sorted(hits, key=lambda hit: (-hit.score, hit.path, hit.page))

    def _encoder(self, catalogue: sqlite3.Connection) -> EncoderRecord:
        (text,) = catalogue.execute("SELECT json FROM header").fetchone() or ("",)
        return parse_record(Header, text, f"the index {self.folder}", version=VERSION).encoder

    def _mapped(self, catalogue: sqlite3.Connection, encoder: EncoderRecord) -> np.ndarray:
        count, row_type, path = _row_count(catalogue), _row_type(encoder), self.folder / VECTORS
        if not count:
            return np.zeros(0, row_type)
        if not path.is_file() or path.stat().st_size < count * row_type.itemsize:
            raise InputError(f"{path}: missing or cut short; run `sketchyscene index --force` to rebuild the index")
        # Kept between searches, since touching a new map's pages takes about as long as ranking.
        state, (mapped_state, rows) = (path.stat().st_ino, count, row_type), self._map
        if state != mapped_state:
            self._map = _, rows = state, np.asarray(np.memmap(path, row_type, "r", shape=count))
        return rows

    @contextmanager
    def _transaction(self, encoder: EncoderRecord | None = None, write: bool = False) -> Iterator[sqlite3.Connection]:
        """With `encoder`, it first makes sure that nobody has rebuilt the index with another."""
        catalogue = None
        try:
            address = f"{(self.folder / CATALOGUE).absolute().as_uri()}?mode=rw"
            catalogue = sqlite3.connect(address, timeout=_WAIT_SECONDS, isolation_level=None, uri=True)
            catalogue.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if encoder and not self._encoder(catalogue).matches(encoder):
                raise InputError(f"{self.folder}: was rebuilt with another encoder meanwhile; open it again")
            yield catalogue
            catalogue.execute("COMMIT")
        except InputError:
            raise
        except (LookupError, TypeError, ValueError) as error:  # rows or text that no writer of ours left there
            raise InputError(f"{self.folder}: the index is damaged; delete it, and index the pictures again") from error
        except sqlite3.Error as error:
            raise InputError(
                f"{self.folder}: the index cannot be {'written' if write else 'used'} ({error})"
            ) from error
        finally:
            if catalogue:
                catalogue.close()


def _row_count(catalogue: sqlite3.Connection) -> int:
    ends = (catalogue.execute(f"SELECT max(row) + 1 FROM {table}").fetchone()[0] for table in ("pictures", "free"))
    return int(max(end or 0 for end in ends))


def _copy_catalogue(source: sqlite3.Connection, target: sqlite3.Connection, first_row: int) -> None:
    for table in ("header", "pictures", "free"):
        target.execute(f"DELETE FROM {table}")
    target.execute("INSERT INTO header VALUES (?)", source.execute("SELECT json FROM header").fetchone())
    pictures = source.execute("SELECT row + ?, path, page, size, modified, digest FROM pictures", [first_row])
    target.executemany(_ADD_PICTURE, pictures)
    for rows in (zip(range(first_row)), source.execute("SELECT row + ? FROM free", [first_row])):
        target.executemany("INSERT INTO free VALUES (?)", rows)


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def _forget(catalogue: sqlite3.Connection, paths: Iterable[str | Path]) -> None:
    keys = [(os.fsencode(path),) for path in paths]
    catalogue.executemany("INSERT INTO free SELECT row FROM pictures WHERE path = ?", keys)
    catalogue.executemany("DELETE FROM pictures WHERE path = ?", keys)


def _row_type(encoder: EncoderRecord) -> np.dtype:
    """A vector is `scale * (codes - _ZERO_CODE)`, and `square` is the squared length of that bracket."""
    return np.dtype([("scale", "<f4"), ("square", "<i4"), ("codes", "u1", (encoder.dimensions,))])


def _quantised(vectors: Vectors, encoder: EncoderRecord) -> np.ndarray:
    rows = np.zeros(len(vectors), _row_type(encoder))
    rows["scale"] = np.abs(vectors).max(axis=1) / _LARGEST_CODE
    steps = np.rint(vectors / np.where(rows["scale"], rows["scale"], 1)[:, None]).astype(np.int32)
    rows["square"], rows["codes"] = np.square(steps).sum(axis=1), steps + _ZERO_CODE
    return rows


def _products(rows: np.ndarray, query: np.ndarray) -> Vectors:
    """By way of distances: OpenCV finds those between bytes on every core, several times faster than NumPy could."""
    if not len(rows):
        return np.zeros(0, np.float32)
    distances = cv2.batchDistance(rows["codes"], query["codes"], cv2.CV_32S, normType=cv2.NORM_L2SQR, K=1)[0].ravel()
    doubled = rows["square"] + query["square"] - distances
    return np.asarray(doubled * rows["scale"] * query["scale"] / 2, np.float32)
