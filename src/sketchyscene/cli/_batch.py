"""What every verb that takes files and folders does round its job."""

from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from sketchyscene.core.errors import InputError

if TYPE_CHECKING:
    from sketchyscene.jobs.batch import Job

_FILES_PER_WORKER = 8
"""A process takes about as long to start as this many files take."""


def run_over_files(
    make_job: Callable[[int], "Job"],
    paths: list[Path],
    out: Path,
    *,
    verb: str,
    settings: str,
    suffixes: Collection[str] | None = None,
    endings: Collection[str] | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    force: bool = False,
) -> None:
    """Run a job on each file, report the bad ones by name, and exit with 1 if there were any.

    Args:
        make_job: Takes the number of threads that one job may use.
        settings: All that the outputs depend on besides the input. Work done under other settings is done again.
        suffixes: What to take from folders; by default, every kind of drawing.
        endings: What the job adds to a name; by default, any one suffix.
    """
    from sketchyscene.cli._progress import console, tracked
    from sketchyscene.formats.read import PAGED_SUFFIXES, SKETCH_SUFFIXES
    from sketchyscene.jobs.batch import run_batch
    from sketchyscene.jobs.inputs import as_on_disk, find_inputs
    from sketchyscene.jobs.ledger import Ledger

    out = as_on_disk(out)
    check_folder(out)
    if cluster:  # whose workers have a working folder of their own
        paths = [path.absolute() for path in paths]
    ledger = Ledger(out, verb, settings)
    inputs = find_inputs(
        paths, suffixes or SKETCH_SUFFIXES, out, endings=endings, ignore=ledger.outputs(), paged=PAGED_SUFFIXES
    )
    if not inputs:
        raise nothing_in(paths)
    waiting = [source for source in inputs if force or not ledger.has(source)]

    processes, threads = share_cores(workers, len(waiting))
    job = make_job(1 if cluster else threads)
    done = failed = 0
    with closing(run_batch(job, waiting, ledger, workers=processes, cluster=cluster, force=force)) as outcomes:
        for outcome in tracked(outcomes, len(waiting), "Working"):
            if outcome.error:
                console.print(f"error: {outcome.error}")
            done, failed = done + bool(outcome.written and not outcome.error), failed + bool(outcome.error)

    counts = {
        "already done": len(inputs) - len(waiting),
        "not drawings": len(waiting) - done - failed,
        "failed": failed,
    }
    others = (f"{count:,} {word}" for word, count in counts.items() if count)
    console.print(f"{', '.join([f'{done:,} done', *others])}: {out}")
    if failed:
        raise typer.Exit(1)


def share_cores(workers: int | None, files: int) -> tuple[int, int]:
    """How many processes are worth starting for so many files, and how many threads each may then use."""
    from sketchyscene.jobs.workers import usable_cores

    cores = workers or usable_cores()
    processes = max(min(cores, files // _FILES_PER_WORKER), 1)
    return processes, max(cores // processes, 1)


def check_folder(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: is a file, and the output must be a folder")


def check_not_input(out: Path, source: Path) -> None:
    if out.exists() and source.exists() and out.samefile(source):
        raise InputError(f"{out}: is the input, which is never overwritten; name another file")


def nothing_in(paths: Sequence[Path]) -> InputError:
    return InputError(f"no drawings in {', '.join(map(str, paths))}")
