"""What the suite needs to know of a feature."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import httpx2

GROWTH = 10


@dataclass(frozen=True)
class Job:
    """One run: `count` things made from `seed` lie at `source`, and `out` is an empty folder."""

    count: int
    seed: int
    source: Path
    out: Path

    def words(self, template: str) -> list[str]:
        return [word.format(**vars(self)) for word in shlex.split(template)]


@dataclass(frozen=True)
class Floor:
    """Work that the feature cannot do without, or a peer's way of doing it. `prepare` gives the call to time."""

    name: str
    prepare: Callable[[Job], Callable[[], object]]


@dataclass(frozen=True)
class Feature:
    """A feature, its input, and a way to run it for each interface that it has.

    Attributes:
        small: How many of `unit` the small input has.
        make: Writes the input at `job.source`, whose name ends in `suffix`.
        command: Its arguments, with a Job's fields in braces. So is `studio`, the server's options for `http`.
        needs: Modules of an extra, without which it is left out.
        slow: Its start-up is long and a part of the job, so it is not warmed up.
    """

    name: str
    small: int
    unit: str
    make: Callable[[Job], object]
    floor: Floor
    suffix: str = ""
    python: Callable[[Job], object] | None = None
    command: str | None = None
    http: Callable[[Job, httpx2.Client], object] | None = None
    studio: str = ""
    needs: tuple[str, ...] = ()
    slow: bool = False


def posting(route: str, **fields: str) -> Callable[[Job, httpx2.Client], object]:
    """Upload the job's file. Fields may have a Job's in braces."""

    def post(job: Job, client: httpx2.Client) -> object:
        data = {name: value.format(**vars(job)) for name, value in fields.items()}
        return client.post(f"/api/{route}", files={"file": job.source.read_bytes()}, data=data)

    return post
