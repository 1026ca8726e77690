"""The owner's side of a campaign: progress, accepting or returning work, and the dataset."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path
from statistics import median
from typing import Literal, NamedTuple, TypeAlias, get_args

from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import Scene, Split
from sketchyscene.crowd.campaign import Campaign, Worker
from sketchyscene.datasets.sample import Dataset, Entry, Sample
from sketchyscene.formats.database import ConflictError, NotFoundError
from sketchyscene.formats.scene import scene_from_json

MAX_NOTE_LENGTH = 1_000
RETURNED_WAIT = timedelta(days=7)
"""How long returned work waits for its worker before another may take the task."""

State: TypeAlias = Literal["open", "working", "returned", "submitted", "accepted"]
_HANDED_IN = "state IN ('submitted', 'accepted')"


@dataclass(frozen=True)
class Submission:
    """A task that was handed in. `seconds` is the time spent on it, with long pauses left out."""

    task: int
    name: str
    split: Split
    worker: str
    state: State
    revision: int
    seconds: float
    objects: int
    overlaps: int


@dataclass(frozen=True)
class Tally:
    """One worker's share. `median_seconds` is for a scene, and None until they hand one in."""

    worker: Worker
    submitted: int
    accepted: int
    median_seconds: float | None


@dataclass(frozen=True)
class Progress:
    """`tasks` counts them by state. One whose lease has run out is open."""

    tasks: dict[State, int]
    median_seconds: float | None
    workers: list[Tally]


class Work(NamedTuple):
    """`scenes` is the composed scene and then the variations that were picked."""

    reference: bytes
    scenes: list[Scene]


def submissions(campaign: Campaign) -> list[Submission]:
    """All that was handed in, by task."""
    query = (
        "SELECT task, tasks.name, split, workers.name, state, revision, seconds, objects, overlaps FROM attempts "
        f"JOIN tasks ON tasks.id = task JOIN workers ON workers.id = worker WHERE {_HANDED_IN} ORDER BY task"
    )
    with campaign.database.transaction() as tables:
        return [Submission(*row) for row in tables.execute(query)]


def progress(campaign: Campaign) -> Progress:
    live = f"SELECT state FROM attempts WHERE {_HANDED_IN} OR (state != 'abandoned' AND expires >= ?)"
    with campaign.database.transaction() as tables:
        counts = Counter(state for (state,) in tables.execute(live, (campaign.clock(),)))
        counts["open"] = tables.execute("SELECT count(*) FROM tasks").fetchone()[0] - counts.total()
        workers = [Worker(*row) for row in tables.execute("SELECT * FROM workers ORDER BY name")]
    handed_in = submissions(campaign)
    by_worker = defaultdict(list)
    for submission in handed_in:
        by_worker[submission.worker].append(submission)
    return Progress(
        {state: counts[state] for state in get_args(State)},
        _median_seconds(handed_in),
        [_tally(worker, by_worker[worker.name]) for worker in workers],
    )


def _tally(worker: Worker, theirs: Sequence[Submission]) -> Tally:
    accepted = sum(submission.state == "accepted" for submission in theirs)
    return Tally(worker, len(theirs) - accepted, accepted, _median_seconds(theirs))


def _median_seconds(some: Sequence[Submission]) -> float | None:
    return median(submission.seconds for submission in some) if some else None


def work_of(campaign: Campaign, task: int) -> Work:
    reference, texts = _stored(campaign, task)
    return Work(reference, list(map(scene_from_json, texts)))


def _stored(campaign: Campaign, task: int) -> tuple[bytes, list[str]]:
    query = f"SELECT id, jpeg, scene FROM attempts JOIN pictures USING (task) WHERE task = ? AND {_HANDED_IN}"
    with campaign.database.transaction() as tables:
        if not (row := tables.execute(query, (task,)).fetchone()):
            raise NotFoundError(f"task {task} is not handed in")
        varied = tables.execute("SELECT scene FROM variations WHERE attempt = ? ORDER BY number", (row["id"],))
        return row["jpeg"], [row["scene"], *(text for (text,) in varied)]


def accept(campaign: Campaign, tasks: Sequence[int]) -> None:
    """Take work into the dataset: all of these tasks, or none if one is not handed in."""
    with campaign.database.transaction(write=True) as tables:
        for task in tasks:
            query = f"UPDATE attempts SET state = 'accepted' WHERE task = ? AND {_HANDED_IN}"
            if not tables.execute(query, (task,)).rowcount:
                raise ConflictError(f"task {task} is not handed in")


def send_back(campaign: Campaign, task: int, note: str) -> None:
    """Return work to its worker, even if it was accepted. `note` tells them what to change."""
    if not 0 < len(note.strip()) <= MAX_NOTE_LENGTH:
        raise InputError(f"say what to change, in up to {MAX_NOTE_LENGTH:,} characters")
    # The new revision keeps a late repeat of the old submission from handing it in again.
    query = (
        "UPDATE attempts SET state = 'returned', note = ?, expires = ?, revision = revision + 1 "
        f"WHERE task = ? AND {_HANDED_IN}"
    )
    with campaign.database.transaction(write=True) as tables:
        if not tables.execute(query, (note.strip(), campaign.clock() + RETURNED_WAIT.total_seconds(), task)).rowcount:
            raise ConflictError(f"task {task} is not handed in")


def campaign_dataset(campaign: Campaign, *, variations: bool = True) -> Dataset:
    """The accepted scenes, each followed by its picked variations. `write_dataset` saves it."""
    query = (
        "SELECT task, split, attempts.id, revision, (SELECT count(*) FROM variations WHERE attempt = attempts.id) "
        "FROM attempts JOIN tasks ON tasks.id = task WHERE state = 'accepted' ORDER BY task"
    )
    with campaign.database.transaction() as tables:
        rows = [tuple(row) for row in tables.execute(query)]
    if not rows:
        raise InputError("no work is accepted yet")
    entries = [
        Entry(split, partial(_sample, campaign.database.path, task, split, place))
        for task, split, _, _, picked in rows
        for place in range(1 + picked * variations)
    ]
    digest = hashlib.blake2b(repr((campaign.database.path, rows)).encode(), digest_size=12).hexdigest()
    return Dataset(entries, partial(dict, campaign=digest, variations=variations))


def _sample(path: Path, task: int, split: Split, place: int) -> Sample:
    reference, texts = _stored(Campaign(path), task)
    return Sample.of_scene(scene_from_json(texts[place]), f"{task}-v{place}" if place else str(task), split, reference)
