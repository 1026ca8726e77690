"""The studio's own scenes, in one SQLite file."""

import secrets
import sqlite3
import time
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import Scene, Split
from sketchyscene.datasets.sample import Dataset, Entry, Sample
from sketchyscene.formats.database import ConflictError, Database, NotFoundError, Schema
from sketchyscene.formats.scene import scene_from_json, scene_to_json
from sketchyscene.rendering.render import render

FILE_NAME = "studio.sqlite"

_SCHEMA = Schema(
    "studio database",
    b"SSst",
    1,
    (
        "CREATE TABLE owner (token TEXT NOT NULL)",
        "CREATE TABLE scenes (id TEXT PRIMARY KEY, title TEXT NOT NULL, revision INTEGER NOT NULL, "
        "saved REAL NOT NULL, scene TEXT NOT NULL)",
        "CREATE TABLE pictures (id TEXT PRIMARY KEY, jpeg BLOB NOT NULL)",
        "CREATE TABLE labelled (id TEXT PRIMARY KEY, scene TEXT NOT NULL)",
    ),
)
_HEADINGS = (
    "SELECT id, title, revision, saved, id IN (SELECT id FROM pictures), id IN (SELECT id FROM labelled) FROM scenes "
)


@dataclass(frozen=True)
class Heading:
    """A saved scene, without its content.

    Attributes:
        revision: Rises with each save, which must name the revision that it builds on.
        saved: When, in seconds since 1970.
        labelled: A copy of it is kept as labelled data.
    """

    id: str
    title: str
    revision: int
    saved: float
    has_reference: bool
    labelled: bool


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._transaction = Database(folder / FILE_NAME, _SCHEMA, create=True).transaction

    def __reduce__(self) -> tuple[type["Store"], tuple[Path]]:
        return Store, (self.folder,)

    def owner_token(self) -> str:
        """The same from run to run, so that an open page can still save after a restart."""
        with self._transaction(write=True) as tables:
            query = "INSERT INTO owner SELECT ? WHERE NOT EXISTS (SELECT 1 FROM owner)"
            tables.execute(query, (secrets.token_urlsafe(32),))
            return str(tables.execute("SELECT token FROM owner").fetchone()[0])

    def headings(self) -> list[Heading]:
        """The latest first."""
        with self._transaction() as tables:
            return list(map(_as_heading, tables.execute(_HEADINGS + "ORDER BY saved DESC")))

    def load(self, scene_id: str) -> tuple[Heading, str]:
        """With the scene file's text."""
        with self._transaction() as tables:
            return _heading(tables, scene_id), _text(tables, scene_id)

    def save(self, scene_id: str, title: str, scene: Scene, revision: int) -> Heading:
        """Revision 0 makes a new scene. Saving the same again changes nothing, so a lost reply does no harm."""
        text = scene_to_json(scene)
        with self._transaction(write=True) as tables:
            stored = tables.execute("SELECT revision, title, scene FROM scenes WHERE id = ?", (scene_id,)).fetchone()
            if not stored or (stored["title"], stored["scene"]) != (title, text):
                if revision != (stored["revision"] if stored else 0):
                    raise ConflictError(f"this scene was {'changed' if stored else 'deleted'} in another tab")
                row = scene_id, title, revision + 1, time.time(), text
                tables.execute("INSERT OR REPLACE INTO scenes VALUES (?, ?, ?, ?, ?)", row)
            return _heading(tables, scene_id)

    def delete(self, scene_id: str) -> None:
        with self._transaction(write=True) as tables:
            _heading(tables, scene_id)
            for table in ("scenes", "pictures", "labelled"):
                tables.execute(f"DELETE FROM {table} WHERE id = ?", (scene_id,))

    def reference(self, scene_id: str) -> bytes | None:
        with self._transaction() as tables:
            row = tables.execute("SELECT jpeg FROM pictures WHERE id = ?", (scene_id,)).fetchone()
        return row["jpeg"] if row else None

    def set_reference(self, scene_id: str, jpeg: bytes | None) -> None:
        with self._transaction(write=True) as tables:
            _heading(tables, scene_id)
            tables.execute("DELETE FROM pictures WHERE id = ?", (scene_id,))
            if jpeg:
                tables.execute("INSERT INTO pictures VALUES (?, ?)", (scene_id, jpeg))

    def label(self, scene_id: str) -> None:
        """Keep the scene as it is now as ground truth. Later edits leave that copy alone."""
        scene = scene_from_json(self.load(scene_id)[1])
        seen = render(scene)
        if not len(seen):
            raise InputError("an empty page has nothing to label")
        if unsure := sum(found.unsure and found.score > 0 for found in seen):
            raise InputError(f"name the objects that have a question mark first: {unsure} to go")
        truth = scene.with_items(replace(item, score=1.0, unsure=False, alternatives=()) for item in scene)
        with self._transaction(write=True) as tables:
            tables.execute("INSERT OR REPLACE INTO labelled VALUES (?, ?)", (scene_id, scene_to_json(truth)))

    def labelled(self, split: Split) -> Dataset:
        with self._transaction() as tables:
            ids = [row["id"] for row in tables.execute("SELECT id FROM labelled ORDER BY rowid")]
        if not ids:
            raise InputError("no scene is saved as labelled data yet")
        return Dataset([Entry(split, partial(self._sample, scene_id, split)) for scene_id in ids])

    def _sample(self, scene_id: str, split: Split) -> Sample:
        with self._transaction() as tables:
            title = _heading(tables, scene_id).title
            text = tables.execute("SELECT scene FROM labelled WHERE id = ?", (scene_id,)).fetchone()[0]
        return Sample.of_scene(scene_from_json(text), title or scene_id, split, self.reference(scene_id))


def _heading(tables: sqlite3.Connection, scene_id: str) -> Heading:
    if not (row := tables.execute(_HEADINGS + "WHERE id = ?", (scene_id,)).fetchone()):
        raise NotFoundError("there is no such scene")
    return _as_heading(row)


def _as_heading(row: sqlite3.Row) -> Heading:
    return Heading(row["id"], row["title"], row["revision"], row["saved"], bool(row[-2]), bool(row[-1]))


def _text(tables: sqlite3.Connection, scene_id: str) -> str:
    return str(tables.execute("SELECT scene FROM scenes WHERE id = ?", (scene_id,)).fetchone()[0])
