"""Running one job for each input file, so that a bad file stops nothing and a rerun skips what is done.

A job writes into a hidden folder of its own. Its files are moved into place only when all are whole, and only if that
replaces nothing that should be kept.
"""

import errno
import hashlib
import shutil
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeAlias, TypeVar

from sketchyscene.core.errors import InputError, SketchySceneError, reason_of
from sketchyscene.jobs.inputs import Input
from sketchyscene.jobs.ledger import Ledger, Stamp, digest_of
from sketchyscene.jobs.workers import parallel_map

_MAX_PAGE_ERRORS = 5
_NO_ROOM = {errno.ENOSPC, errno.EDQUOT}

_Page = TypeVar("_Page")

Job: TypeAlias = Callable[[Input, Path], Sequence[Path]]
"""Takes an input and a folder to write below, and returns the files that it wrote. Must pickle."""


class Outcome(NamedTuple):
    input: Input
    written: Sequence[Path] = ()
    error: str | None = None


class _Attempt(NamedTuple):
    digests: dict[str, str]
    """Of each file that it wrote, by its path below the output folder."""
    source_digest: str = ""
    error: str | None = None


class _BadPagesError(InputError):
    def __init__(self, message: str, written: Sequence[Path]) -> None:
        super().__init__(message)
        self.written = written


def run_batch(
    job: Job, inputs: Sequence[Input], ledger: Ledger, *, workers: int, cluster: str | None = None, force: bool = False
) -> Generator[Outcome, None, None]:
    """Run the job on each input, in order, noting its outputs in the ledger. `force` replaces any file in the way."""
    stamps = [ledger.stamp(source) for source in inputs]  # before the work, in case a file changes during it
    tasks = [(source, _drafts_folder(source, ledger)) for source in inputs]
    attempts = parallel_map(partial(_attempt, job), tasks, workers=workers, cluster=cluster)
    try:
        with closing(attempts):
            for (source, drafts), stamp, attempt in zip(tasks, stamps, attempts, strict=True):
                outcome = Outcome(source, error=attempt.error)
                if attempt.digests and stamp:
                    outcome = _publish(source, drafts, stamp, attempt, ledger, force)
                shutil.rmtree(drafts, ignore_errors=True)
                yield outcome
    except OSError as error:
        raise SketchySceneError(f"{ledger.out}: {reason_of(error)}; the same command will go on from here") from error
    finally:
        for _, drafts in tasks:
            shutil.rmtree(drafts, ignore_errors=True)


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
        shown = errors[:_MAX_PAGE_ERRORS] + [f"and {rest:,} more pages or rows"] * (rest > 0)
        raise _BadPagesError("\n".join(shown), written)
    return written


def about(source: Input, error: Exception) -> str:
    """What went wrong with one input, starting with its path."""
    if isinstance(error, SketchySceneError):
        message = str(error)
    elif isinstance(error, OSError | MemoryError):
        other = Path(getattr(error, "filename", None) or source.path)  # such as an output
        message = reason_of(error) if other == source.path else f"{other.name}: {reason_of(error)}"
    else:
        message = f"unexpected {type(error).__name__}: {error}"
    return message if message.startswith(str(source.path)) else f"{source.path}: {message}"


def _drafts_folder(source: Input, ledger: Ledger) -> Path:
    """The same for the same work, so that a rerun clears away what a kill left."""
    key = ascii((ledger.verb, ledger.settings, source.name, source.path.absolute()))
    return ledger.out.absolute() / f".{hashlib.sha256(key.encode()).hexdigest()[:12]}.part"


def _attempt(job: Job, task: tuple[Input, Path]) -> _Attempt:
    source, drafts = task
    shutil.rmtree(drafts, ignore_errors=True)
    complaint = None
    try:
        try:
            written = job(source, drafts)
        except _BadPagesError as error:
            written, complaint = error.written, about(source, error)
        digests = {path.relative_to(drafts).as_posix(): digest_of(path) for path in written}
        return _Attempt(digests, digest_of(source.path), complaint)
    except Exception as error:  # even if the fault is ours, the other files should not pay for it
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            raise
        return _Attempt({}, error=about(source, error))


def _publish(source: Input, drafts: Path, stamp: Stamp, attempt: _Attempt, ledger: Ledger, force: bool) -> Outcome:
    for name, digest in attempt.digests.items():
        if (path := ledger.out / name).is_dir():
            return Outcome(source, error=f"{source.path}: {path} is a folder; move it, or choose another output folder")
        is_at_risk = not force and path.exists() and path.stat().st_size and digest_of(path) != digest
        if is_at_risk and (reason := ledger.why_keep(name, source)):
            remedy = "choose another output folder, or replace it with --force"
            return Outcome(source, error=f"{source.path}: {path} {reason}; {remedy}")
    _remove_outdated(source, attempt.digests.keys(), ledger)
    for name in attempt.digests:
        (ledger.out / name).parent.mkdir(parents=True, exist_ok=True)
        (drafts / name).replace(ledger.out / name)
    ledger.add(source, stamp, attempt.source_digest, attempt.digests, finished=attempt.error is None)
    return Outcome(source, [ledger.out / name for name in attempt.digests], attempt.error)


def _remove_outdated(source: Input, names: Iterable[str], ledger: Ledger) -> None:
    """A folder that holds one input's pieces, such as its cut-outs, must not keep those of an earlier result."""
    folders = {PurePosixPath(name).parent for name in names} - {PurePosixPath(source.name).parent}
    for path in (path for folder in folders for path in (ledger.out / folder).glob("*")):
        if ledger.why_keep(path.relative_to(ledger.out).as_posix(), source) is None:
            path.unlink()
