"""A versioned SQLite file whose commits survive a kill or a power cut."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from sketchyscene.core.errors import InputError, SketchySceneError, check_version

_WAIT_SECONDS = 60


class NotFoundError(InputError):
    """There is no such record, or it is somebody else's."""


class ConflictError(InputError):
    """The record has changed since the caller read it."""


class StorageError(SketchySceneError):
    """The file cannot be read or written: the disk is full, or it is locked, read-only or damaged."""


class Schema(NamedTuple):
    """`tag` is four letters, which tell this kind of file from any other SQLite file."""

    kind: str
    tag: bytes
    version: int
    statements: Sequence[str]


class Database:
    """Threads and processes may share one. It keeps SQLite's rollback journal, so at rest it is a single file."""

    def __init__(self, path: Path, schema: Schema, *, create: bool = False) -> None:
        self.path = path.absolute()
        self._turn = threading.Lock()  # SQLite waits by sleeping, which is slow and unfair among threads
        if create:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
        if not path.is_file():
            raise InputError(f"{path}: there is no {schema.kind} there")
        try:
            with self.transaction(write=create) as tables:
                _check_or_create(tables, schema, path, create)
        except StorageError as error:
            raise InputError(f"{path}: cannot be opened as a {schema.kind}: {error.__cause__}") from None

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """All of the block takes effect, or none of it. It is on the disk when the block ends."""
        address = f"{self.path.as_uri()}?mode=rw"
        try:
            with (
                self._turn,
                closing(sqlite3.connect(address, timeout=_WAIT_SECONDS, isolation_level=None, uri=True)) as tables,
            ):
                tables.row_factory = sqlite3.Row
                tables.execute("PRAGMA synchronous = EXTRA")
                tables.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield tables
                tables.execute("COMMIT")
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):  # the caller's to handle, and no fault of the file
            raise
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # its message may quote damaged bytes
            raise StorageError(f"{self.path}: {error}") from error


def _check_or_create(tables: sqlite3.Connection, schema: Schema, path: Path, create: bool) -> None:
    tag = int.from_bytes(schema.tag)
    if create and not tables.execute("SELECT 1 FROM sqlite_master").fetchone():
        for statement in schema.statements:
            tables.execute(statement)
        tables.execute(f"PRAGMA application_id = {tag}")
        tables.execute(f"PRAGMA user_version = {schema.version}")
    if tables.execute("PRAGMA application_id").fetchone()[0] != tag:
        raise InputError(f"{path}: is not a {schema.kind}")
    check_version(path, tables.execute("PRAGMA user_version").fetchone()[0], schema.version)
