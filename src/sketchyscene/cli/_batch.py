"""What every verb that takes files and folders does round its job."""

from collections.abc import Callable, Collection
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
    from sketchyscene.jobs.batch import Ledger, run_batch
    from sketchyscene.jobs.inputs import find_inputs
    from sketchyscene.jobs.workers import usable_cores

    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: is a file, and the output must be a folder")
    out = out.absolute()
    ledger = Ledger(out, settings)
    inputs = find_inputs(
        paths, suffixes or SKETCH_SUFFIXES, out, endings=endings, ignore=ledger.outputs(), paged=PAGED_SUFFIXES
    )
    if not inputs:
        raise InputError(f"no drawings in {', '.join(map(str, paths))}")
    waiting = [source for source in inputs if force or not ledger.has(source)]

    cores = workers or usable_cores()
    processes = max(min(cores, len(waiting) // _FILES_PER_WORKER), 1)
    job = make_job(1 if cluster else max(cores // processes, 1))
    done = failed = 0
    for outcome in tracked(
        run_batch(job, waiting, out, ledger, workers=processes, cluster=cluster), len(waiting), "Working"
    ):
        if outcome.error:
            console.print(f"error: {outcome.error}")
        done, failed = done + bool(outcome.written), failed + bool(outcome.error)

    counts = {
        "already done": len(inputs) - len(waiting),
        "not drawings": len(waiting) - done - failed,
        "failed": failed,
    }
    console.print(
        ", ".join([f"{done} done", *(f"{count} {word}" for word, count in counts.items() if count)]) + f": {out}"
    )
    if failed:
        raise typer.Exit(1)
