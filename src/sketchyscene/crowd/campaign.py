"""A campaign: one SQLite file that holds the reference pictures, the workers and all their work."""

import json
import os
import secrets
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from random import Random
from typing import NamedTuple

from sketchyscene.components.library import Library, open_library
from sketchyscene.core.errors import InputError, LimitError, SketchySceneError
from sketchyscene.crowd.keywords import keywords_in
from sketchyscene.crowd.references import Seen, assigned_splits, reference_jpeg
from sketchyscene.formats.database import Database, Schema
from sketchyscene.formats.pictures import PICTURE_SUFFIXES
from sketchyscene.formats.read import MAX_FILE_BYTES
from sketchyscene.formats.records import read_limited
from sketchyscene.jobs.inputs import Input, find_inputs

MAX_PICTURES = 50_000
MAX_NAME_LENGTH = 80
LEASE_MINUTES = 30

# An attempt is one worker's go at one task. Abandoned ones stay, with their drafts.
_SCHEMA = Schema(
    "campaign",
    b"SSca",
    1,
    (
        "CREATE TABLE settings (lease_seconds REAL NOT NULL, libraries TEXT NOT NULL, builtin INTEGER NOT NULL)",
        "CREATE TABLE workers (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, token TEXT NOT NULL UNIQUE)",
        "CREATE TABLE tasks (id INTEGER PRIMARY KEY, name TEXT NOT NULL, keywords TEXT NOT NULL, split TEXT, "
        "turn REAL NOT NULL)",
        "CREATE INDEX in_turn ON tasks (turn)",
        "CREATE TABLE pictures (task INTEGER PRIMARY KEY, jpeg BLOB NOT NULL)",
        "CREATE TABLE attempts (id INTEGER PRIMARY KEY, task INTEGER NOT NULL, worker INTEGER NOT NULL, "
        "state TEXT NOT NULL, revision INTEGER NOT NULL DEFAULT 0, touched REAL NOT NULL, expires REAL NOT NULL, "
        "seconds REAL NOT NULL DEFAULT 0, objects INTEGER NOT NULL DEFAULT 0, overlaps INTEGER NOT NULL DEFAULT 0, "
        "note TEXT NOT NULL DEFAULT '', scene TEXT NOT NULL, UNIQUE (worker, task))",
        "CREATE UNIQUE INDEX one_at_a_time ON attempts (task) WHERE state != 'abandoned'",
        "CREATE TABLE variations (attempt INTEGER NOT NULL, number INTEGER NOT NULL, scene TEXT NOT NULL, "
        "PRIMARY KEY (attempt, number))",
        "CREATE TABLE offered (mark BLOB PRIMARY KEY) WITHOUT ROWID",
    ),
)


class Worker(NamedTuple):
    """Whoever has the `token` is this worker."""

    id: int
    name: str
    token: str

    def link(self, address: str) -> str:
        """The token is in the fragment, which a browser sends to no server and no log."""
        return f"{address.rstrip('/')}/work#{self.token}"


class Campaign:
    """Opens the file that `create_campaign` wrote. Several threads and processes may use it at once.

    Args:
        clock: Gives the time in seconds, for leases and for time spent.
    """

    def __init__(self, path: str | PathLike[str], *, clock: Callable[[], float] = time.time) -> None:
        self.database, self.clock = Database(Path(path), _SCHEMA), clock
        with self.database.transaction() as tables:
            self._settings = tables.execute("SELECT * FROM settings").fetchone()
        self.lease_seconds: float = self._settings["lease_seconds"]

    @cached_property
    def library(self) -> Library:
        return open_library(*json.loads(self._settings["libraries"]), builtin=bool(self._settings["builtin"]))

    def invite(self, name: str, *, renew: bool = False) -> Worker:
        """The worker of this name, who is added if new. With `renew`, their old link stops working."""
        name = name.strip()
        if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
            raise InputError(f"a worker's name has 1 to {MAX_NAME_LENGTH} printable characters")
        token = secrets.token_urlsafe(24)
        with self.database.transaction(write=True) as tables:
            tables.execute("INSERT OR IGNORE INTO workers (name, token) VALUES (?, ?)", (name, token))
            if renew:
                tables.execute("UPDATE workers SET token = ? WHERE name = ?", (token, name))
            return Worker(*tables.execute("SELECT * FROM workers WHERE name = ?", (name,)).fetchone())

    def worker_with(self, token: str) -> Worker | None:
        with self.database.transaction() as tables:
            row = tables.execute("SELECT * FROM workers WHERE token = ?", (token,)).fetchone()
        return Worker(*row) if row else None


@dataclass
class Created:
    """What `create_campaign` did. `duplicates` maps each picture that was left out to the one that it copies."""

    tasks: int = 0
    duplicates: dict[str, str] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)


def create_campaign(
    pictures: str | PathLike[str],
    out: str | PathLike[str],
    *,
    libraries: Sequence[str | PathLike[str]] = (),
    builtin: bool = True,
    lease_minutes: float = LEASE_MINUTES,
    seed: int = 0,
    progress: Callable[[Iterable[Input], int], Iterable[Input]] = lambda files, total: files,
) -> Created:
    """Make a task of each picture below a folder. Copies and unreadable files are left out, and reported.

    Args:
        libraries: Component folders or packs for the workers, which must stay where they are.
        lease_minutes: A task that is not touched for this long may go to another worker.
        seed: Deals the splits, and the order of the tasks.
    """
    pictures, out = Path(pictures), Path(out)
    if out.exists():
        raise InputError(f"{out}: exists already, and may hold people's work; choose another name")
    if not pictures.is_dir():
        raise InputError(f"{pictures}: {'is not a folder' if pictures.exists() else 'no such file or folder'}")
    open_library(*libraries, builtin=builtin)  # so that a wrong path fails now, and not in front of a worker
    files = find_inputs([pictures], PICTURE_SUFFIXES)
    if len(files) > MAX_PICTURES:
        raise LimitError(f"a campaign has at most {MAX_PICTURES:,} pictures, not {len(files):,}")
    settings = 60 * lease_minutes, json.dumps([str(Path(path).resolve()) for path in libraries]), builtin
    with _new_campaign(out) as tables:
        tables.execute("INSERT INTO settings VALUES (?, ?, ?)", settings)
        created = _add_tasks(tables, progress(files, len(files)), Seen(len(files)), Random(seed))
        if not created.tasks:
            raise InputError("; ".join([f"{pictures}: holds no picture that can be read", *created.errors[:3]]))
        splits = enumerate(assigned_splits(created.tasks, seed), 1)
        tables.executemany("UPDATE tasks SET split = ? WHERE id = ?", ((split, task) for task, split in splits))
    return created


@contextmanager
def _new_campaign(out: Path) -> Iterator[sqlite3.Connection]:
    """It appears whole or not at all. A draft may be gigabytes, so the next try clears one that a kill left."""
    drafts = out.with_name(f".{out.name}.part")
    shutil.rmtree(drafts, ignore_errors=True)
    try:
        with Database(drafts / out.name, _SCHEMA, create=True).transaction(write=True) as tables:
            yield tables
        (drafts / out.name).replace(out)
    except SketchySceneError as error:
        raise type(error)(str(error).replace(f"{drafts.name}{os.sep}", "")) from error.__cause__
    finally:
        shutil.rmtree(drafts, ignore_errors=True)


def _add_tasks(tables: sqlite3.Connection, files: Iterable[Input], seen: Seen, random: Random) -> Created:
    created = Created()
    for file in files:
        name = file.name.encode(errors="replace").decode()
        try:
            jpeg = reference_jpeg(read_limited(file.path, MAX_FILE_BYTES))
        except (SketchySceneError, OSError) as error:
            created.errors.append(f"{file.path}: {error}")
            continue
        if original := seen.original_of(jpeg, name):
            created.duplicates[name] = original
            continue
        created.tasks += 1
        task = created.tasks, name, json.dumps(keywords_in(name)), random.random()
        tables.execute("INSERT INTO tasks (id, name, keywords, turn) VALUES (?, ?, ?, ?)", task)
        tables.execute("INSERT INTO pictures VALUES (?, ?)", (created.tasks, jpeg))
    return created
