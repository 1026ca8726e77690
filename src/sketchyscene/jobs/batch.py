"""Running one job for each input file, so that a bad file stops nothing and a rerun skips what is done."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias, TypeVar

from sketchyscene.core.errors import InputError, SketchySceneError
from sketchyscene.jobs.inputs import Input
from sketchyscene.jobs.workers import parallel_map

LEDGER_NAME = ".sketchyscene-done"
_LEDGER_VERSION = 1
_MAX_PAGE_ERRORS = 5

_Page = TypeVar("_Page")

Job: TypeAlias = Callable[[Input, Path], Sequence[Path]]
"""Takes an input and the output folder, and returns the files that it wrote. Must pickle."""


class Outcome(NamedTuple):
    input: Input
    written: Sequence[Path] = ()
    error: str | None = None


class Ledger:
    """What earlier runs finished in one output folder: a line of JSON for each input, appended once it is done.

    It only saves time. A line that a kill cut short is passed over, and that input is done again.
    """

    def __init__(self, out: Path, settings: str) -> None:
        self._out, self._settings, self._path = out, settings, out / LEDGER_NAME
        self._entries: dict[str, tuple[list[object], list[str]]] = {}
        self._all_written: set[str] = set()
        for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
            with suppress(ValueError, KeyError, TypeError):
                entry = json.loads(line)
                if entry["version"] == _LEDGER_VERSION:
                    self._entries[entry["name"]] = entry["stamp"], entry["written"]
                    self._all_written.update(entry["written"])

    def outputs(self) -> set[Path]:
        out = self._out.resolve()
        return {out / name for name in self._all_written}

    def stamp(self, source: Input) -> list[object]:
        """What must be unchanged for finished work to stand."""
        try:
            status = source.path.stat()
        except OSError:
            return []
        return [self._settings, source.path.name, status.st_size, status.st_mtime_ns]

    def has(self, source: Input) -> bool:
        stamp, written = self._entries.get(source.name, (None, []))
        return stamp == self.stamp(source) and all((self._out / name).exists() for name in written)

    def add(self, source: Input, stamp: list[object], written: Sequence[Path]) -> None:
        names = [path.relative_to(self._out).as_posix() for path in written]
        entry = {"version": _LEDGER_VERSION, "name": source.name, "stamp": stamp, "written": names}
        with self._path.open("a") as file:
            file.write("\n" + json.dumps(entry))


def run_batch(
    job: Job, inputs: Sequence[Input], out: Path, ledger: Ledger, *, workers: int, cluster: str | None = None
) -> Iterator[Outcome]:
    """Run the job on each input, in order, noting each success in the ledger."""
    out.mkdir(parents=True, exist_ok=True)
    attempts = parallel_map(partial(_attempt, job, out), inputs, workers=workers, cluster=cluster)
    stamps = [ledger.stamp(source) for source in inputs]  # before the work, in case a file changes during it
    for stamp, outcome in zip(stamps, attempts, strict=True):
        if outcome.written and outcome.error is None:
            ledger.add(outcome.input, stamp, outcome.written)
        yield outcome


def every_page(write: Callable[[_Page], Sequence[Path]], pages: Iterable[_Page]) -> list[Path]:
    """Write each page or row of one file. A bad one stops no other, and is raised at the end."""
    written: list[Path] = []
    errors: list[str] = []
    for page in pages:
        try:
            written += write(page)
        except InputError as error:
            errors.append(str(error))
    if errors:
        rest = len(errors) - _MAX_PAGE_ERRORS
        raise InputError("\n".join(errors[:_MAX_PAGE_ERRORS] + [f"and {rest:,} more pages or rows"] * (rest > 0)))
    return written


def _attempt(job: Job, out: Path, source: Input) -> Outcome:
    try:
        return Outcome(source, job(source, out))
    except (SketchySceneError, OSError) as error:
        message = str(error)
    except Exception as error:  # a fault of ours, but the other files should not pay for it
        message = f"unexpected {type(error).__name__}: {error}"
    return Outcome(source, error=message if message.startswith(str(source.path)) else f"{source.path}: {message}")
