"""A worker's side of a campaign: take a task, compose its scene, and pick the best variations."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from sketchyscene.components.component import Component
from sketchyscene.core.categories import PEN_CATEGORIES
from sketchyscene.core.drawing import Drawing, Strokes
from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.scene import Provenance, Scene, Split
from sketchyscene.crowd.campaign import Campaign, Worker
from sketchyscene.crowd.palette import sample_components
from sketchyscene.formats.database import ConflictError, NotFoundError
from sketchyscene.formats.scene import scene_from_json, scene_to_json
from sketchyscene.rendering.render import render
from sketchyscene.synthesis.vary import vary

PAGE_SIDE = 750
LEAST_OBJECTS = 3
MAX_OBJECTS = 250
VARIATIONS, PICKS = 20, 4
IDLE_SECONDS = 120
"""A longer pause counts as only this much of the time spent."""

_ATTEMPTS = "SELECT attempts.*, split, keywords FROM attempts JOIN tasks ON tasks.id = task WHERE worker = ? "
_IN_HAND = ("working", "returned")


@dataclass(frozen=True)
class Task:
    """A task as its worker sees it.

    Attributes:
        revision: Rises with each save, which must name the revision that it builds on.
        objects: How many can be seen.
        overlaps: How many of them are partly hidden by another.
        note: Why the owner returned it.
    """

    id: int
    split: Split
    keywords: tuple[str, ...]
    scene: Scene
    revision: int
    objects: int
    overlaps: int
    note: str


class Desk:
    """All that one worker may do. Other people's tasks do not exist from here. Any call can be repeated safely."""

    def __init__(self, campaign: Campaign, worker: Worker) -> None:
        self.campaign, self.worker = campaign, worker
        self._transaction = campaign.database.transaction

    def finished(self) -> int:
        with self._transaction() as tables:
            query = "SELECT count(*) FROM attempts WHERE worker = ? AND state IN ('submitted', 'accepted')"
            return int(tables.execute(query, (self.worker.id,)).fetchone()[0])

    def take(self) -> Task | None:
        """Lease the task that the worker has in hand, or else a free one. None when there is nothing to do."""
        with self._transaction(write=True) as tables:
            query = _ATTEMPTS + "AND state IN (?, ?) ORDER BY state = 'returned', task"
            in_hand = tables.execute(query, (self.worker.id, *_IN_HAND)).fetchone()
            task = in_hand["task"] if in_hand else self._lease(tables)
            if task is None:
                return None
            attempt = self._attempt(tables, task)
            self._touch(tables, attempt, worked=False)
        return _task(attempt)

    def _lease(self, tables: sqlite3.Connection) -> int | None:
        now = self.campaign.clock()
        untried = "NOT EXISTS (SELECT 1 FROM attempts AS mine WHERE mine.worker = :worker AND mine.task = {})"
        free = (
            "SELECT id FROM tasks WHERE NOT EXISTS (SELECT 1 FROM attempts WHERE task = tasks.id AND state != "
            f"'abandoned') AND {untried.format('tasks.id')} ORDER BY turn"
        )
        # Last, so that whoever is only late keeps their task for as long as there is other work.
        overdue = (
            "SELECT task FROM attempts WHERE state IN ('working', 'returned') AND expires < :now AND "
            f"{untried.format('attempts.task')} ORDER BY expires"
        )
        values = {"worker": self.worker.id, "now": now}
        row = tables.execute(free, values).fetchone() or tables.execute(overdue, values).fetchone()
        if row is None:
            return None
        tables.execute("UPDATE attempts SET state = 'abandoned' WHERE task = ? AND state != 'abandoned'", (row[0],))
        tables.execute(
            "INSERT INTO attempts (task, worker, state, touched, expires, scene) VALUES (?, ?, 'working', ?, ?, ?)",
            (row[0], self.worker.id, now, now, scene_to_json(Scene(PAGE_SIDE, PAGE_SIDE))),
        )
        return int(row[0])

    def skip(self, task: int) -> None:
        """Give a task back for someone else."""
        with self._transaction(write=True) as tables:
            attempt = self._attempt(tables, task, (*_IN_HAND, "abandoned"))
            tables.execute("UPDATE attempts SET state = 'abandoned' WHERE id = ?", (attempt["id"],))

    def reference(self, task: int) -> bytes:
        with self._transaction() as tables:
            self._attempt(tables, task)
            return bytes(tables.execute("SELECT jpeg FROM pictures WHERE task = ?", (task,)).fetchone()[0])

    def categories(self, task: int) -> list[str]:
        return [name for name in self.campaign.library.categories_in(self._split(task)) if name not in PEN_CATEGORIES]

    def components(self, task: int, categories: Sequence[str], count: int, page: int = 0) -> list[Component]:
        """This worker's own sample of each category, from the task's split. Each page is another sample."""
        split, seed = self._split(task), f"{self.worker.id} {task} {page}"
        library = self.campaign.library
        offer = [one for name in categories for one in sample_components(library, name, count, seed, split)]
        marks = [(_mark(one.category, one.drawing, one.provenance),) for one in offer]
        with self._transaction(write=True) as tables:
            tables.executemany("INSERT OR IGNORE INTO offered VALUES (?)", marks)
        return offer

    def save(self, task: int, scene: Scene, revision: int) -> Task:
        """Store the draft, and renew the lease."""
        marks = _checked_marks(scene, self._split(task))
        drawn, text = render(scene), scene_to_json(scene)
        overlaps = sum(0 < layer.hidden < 1 for layer in drawn.layers)
        with self._transaction(write=True) as tables:
            attempt = self._attempt(tables, task)
            for mark, category in marks.items():
                if not tables.execute("SELECT 1 FROM offered WHERE mark = ?", (mark,)).fetchone():
                    raise InputError(f"the {category} is not a drawing from this task's palette")
            if attempt["scene"] != text:
                _check_revision(attempt, revision)
                tables.execute(
                    "UPDATE attempts SET scene = ?, revision = revision + 1, objects = ?, overlaps = ? WHERE id = ?",
                    (text, len(drawn), overlaps, attempt["id"]),
                )
                tables.execute("DELETE FROM variations WHERE attempt = ?", (attempt["id"],))
            self._touch(tables, attempt)
            return _task(self._attempt(tables, task), scene)

    def variations(self, task: int, revision: int) -> list[Scene]:
        """The saved scene with other components, `VARIATIONS` times. `submit` takes places in this list."""
        with self._transaction() as tables:
            attempt = self._attempt(tables, task)
        _check_revision(attempt, revision)
        scene = scene_from_json(attempt["scene"])
        if attempt["objects"] < LEAST_OBJECTS:
            raise InputError(f"a scene needs at least {LEAST_OBJECTS} objects in sight, not {attempt['objects']}")
        if not any(item.provenance for item in scene):
            raise InputError("a scene needs at least one drawing from the palette")
        varied = vary(
            scene,
            seed=attempt["id"],
            candidates=VARIATIONS,
            keep=VARIATIONS,
            split=attempt["split"],
            library=self.campaign.library,
        )
        rows = [(attempt["id"], number, scene_to_json(one.scene)) for number, one in enumerate(varied)]
        with self._transaction(write=True) as tables:
            attempt = self._attempt(tables, task)
            _check_revision(attempt, revision)
            tables.executemany("INSERT OR REPLACE INTO variations VALUES (?, ?, ?)", rows)
            self._touch(tables, attempt)
        return [one.scene for one in varied]

    def submit(self, task: int, revision: int, picks: Sequence[int]) -> None:
        """Hand in the saved scene, with `PICKS` of its variations."""
        if len(picks) != PICKS or len(set(picks) & set(range(VARIATIONS))) != PICKS:
            raise InputError(f"pick {PICKS} different variations, numbered from 0 to {VARIATIONS - 1}")
        with self._transaction(write=True) as tables:
            attempt = self._attempt(tables, task, (*_IN_HAND, "submitted", "accepted"))
            _check_revision(attempt, revision)
            rows = tables.execute("SELECT number FROM variations WHERE attempt = ?", (attempt["id"],))
            stored = {number for (number,) in rows}
            if not stored.issuperset(picks):
                raise ConflictError("those variations are no longer on offer: ask for them again")
            if attempt["state"] in _IN_HAND:
                passed_over = ((attempt["id"], number) for number in stored.difference(picks))
                tables.executemany("DELETE FROM variations WHERE attempt = ? AND number = ?", passed_over)
                self._touch(tables, attempt)
                tables.execute("UPDATE attempts SET state = 'submitted' WHERE id = ?", (attempt["id"],))

    def _split(self, task: int) -> Split:
        with self._transaction() as tables:
            split: Split = self._attempt(tables, task)["split"]
        return split

    def _attempt(self, tables: sqlite3.Connection, task: int, states: Sequence[str] = _IN_HAND) -> sqlite3.Row:
        attempt: sqlite3.Row | None = tables.execute(_ATTEMPTS + "AND task = ?", (self.worker.id, task)).fetchone()
        if attempt is None:
            raise NotFoundError(f"you have no task {task}")
        if attempt["state"] not in states:
            why = "has gone to someone else" if attempt["state"] == "abandoned" else "is handed in already"
            raise ConflictError(f"this task {why}")
        return attempt

    def _touch(self, tables: sqlite3.Connection, attempt: sqlite3.Row, *, worked: bool = True) -> None:
        now = self.campaign.clock()
        spent = min(max(now - attempt["touched"], 0), IDLE_SECONDS) if worked else 0
        tables.execute(
            "UPDATE attempts SET touched = ?, expires = max(expires, ?), seconds = seconds + ? WHERE id = ?",
            (now, now + self.campaign.lease_seconds, spent, attempt["id"]),
        )


def _task(attempt: sqlite3.Row, scene: Scene | None = None) -> Task:
    return Task(
        id=attempt["task"],
        keywords=tuple(json.loads(attempt["keywords"])),
        scene=scene_from_json(attempt["scene"]) if scene is None else scene,
        **{name: attempt[name] for name in ("split", "revision", "objects", "overlaps", "note")},
    )


def _check_revision(attempt: sqlite3.Row, revision: int) -> None:
    if attempt["revision"] != revision:
        raise ConflictError("this task was changed in another tab")


def _mark(category: str, drawing: Drawing, provenance: Provenance) -> bytes:
    """Stands for a component with its label and its credit, so that a worker's scene can alter none of them."""
    return hashlib.blake2b(repr((category, drawing.digest, provenance)).encode(), digest_size=16).digest()


def _checked_marks(scene: Scene, split: Split) -> dict[bytes, str]:
    """Refuse what a task's scene cannot have. Gives the mark and category of each component in it."""
    if (scene.width, scene.height) != (PAGE_SIDE, PAGE_SIDE) or scene.page:
        raise InputError(f"a task's scene is {PAGE_SIDE} pixels square")
    if len(scene) > MAX_OBJECTS:
        raise LimitError(f"a task's scene has at most {MAX_OBJECTS} objects")
    marks = {}
    for item in scene:
        if item.score != 1 or item.unsure:
            raise InputError("a task's scene holds no guesses")
        if item.provenance is None:
            if item.category not in PEN_CATEGORIES or not isinstance(item.drawing, Strokes):
                raise InputError(f"the pen draws only {' and '.join(PEN_CATEGORIES)}")
        elif item.provenance.split != split:
            raise InputError(f"the {item.category} is not from the {split} split, as this task's drawings must be")
        else:
            marks[_mark(item.category, item.drawing, item.provenance)] = item.category
    return marks
