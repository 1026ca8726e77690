"""Running a feature through each interface, in processes of its own. It reads Linux's /proc."""

import cProfile
import multiprocessing
import os
import pstats
import re
import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import httpx2

from benchmarks.suite.feature import GROWTH, Feature, Job
from benchmarks.suite.features import FEATURES
from benchmarks.timing import Cost, command_cost
from tests.studio.running import Server

QUICK_SECONDS, REPEATS = 0.15, 5
PROFILE_LINES = 45


class Jobs(NamedTuple):
    warm_up: Job
    small: Job
    large: Job


@dataclass(frozen=True)
class Measured:
    """Each pair is for the small input and the large one."""

    feature: Feature
    floor: list[Cost]
    interfaces: dict[str, list[Cost]]


def make_jobs(feature: Feature, seed: int, folder: Path) -> Jobs:
    def made(name: str, count: int, seed: int) -> Job:
        job = Job(count, seed, folder / f"{name}{feature.suffix}", Path(mkdtemp(dir=folder)))
        feature.make(job)
        return job

    # The large input starts with the small one. Warming up on another leaves nothing of them in a cache.
    return Jobs(
        made("other", feature.small, seed + 1),
        made("small", feature.small, seed),
        made("large", feature.small * GROWTH, seed),
    )


def measure(feature: Feature, jobs: Jobs, interfaces: list[str]) -> Measured:
    runners = {"python": _in_python, "command": _by_command, "http": _over_http}
    costs = {name: list(runners[name](feature, jobs)) for name in interfaces if getattr(feature, name)}
    return Measured(feature, _in_new_process(_floor_costs, feature.name, jobs), costs)


def profile(feature: Feature, jobs: Jobs) -> None:
    """Print where the Python call spends its time on the large input. Worker processes are not seen."""
    feature.python(_afresh(jobs.warm_up))
    with cProfile.Profile() as profiler:
        feature.python(_afresh(jobs.large))
    pstats.Stats(profiler).sort_stats("cumulative").print_stats(PROFILE_LINES)


def _afresh(job: Job) -> Job:
    return replace(job, out=Path(mkdtemp(dir=job.out.parent)))


def _cost(work: Callable[[Job], object], job: Job, process: int) -> Cost:
    """To `process` and its workers. Quick work is repeated, for the median."""

    def once() -> tuple[float, float]:
        fresh, busy, start = _afresh(job), _processor_seconds(process), time.perf_counter()
        work(fresh)
        return time.perf_counter() - start, _processor_seconds(process) - busy

    runs = [once()]
    if runs[0][0] < QUICK_SECONDS:
        runs += [once() for _ in range(REPEATS - 1)]
    seconds, busy = zip(*runs, strict=True)
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1])
    if process == os.getpid():
        peak = max(peak, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
    return Cost(sorted(seconds)[len(runs) // 2], sum(busy) / len(runs), peak / 1024)


def _processor_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    user_and_system_with_children = fields[11:15]
    return sum(map(int, user_and_system_with_children)) / os.sysconf("SC_CLK_TCK")


def _in_new_process(function: Callable[[str, Jobs], list[Cost]], name: str, jobs: Jobs) -> list[Cost]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, name, jobs).result()


def _floor_costs(name: str, jobs: Jobs) -> list[Cost]:
    feature = FEATURES[name]
    feature.floor.prepare(jobs.warm_up)()
    calls = ((feature.floor.prepare(job), job) for job in (jobs.small, jobs.large))
    return [_cost(lambda _, call=call: call(), job, os.getpid()) for call, job in calls]


def _python_costs(name: str, jobs: Jobs) -> list[Cost]:
    feature = FEATURES[name]
    if not feature.slow:
        feature.python(_afresh(jobs.warm_up))
    return [_cost(feature.python, job, os.getpid()) for job in (jobs.small, jobs.large)]


def _in_python(feature: Feature, jobs: Jobs) -> list[Cost]:
    return _in_new_process(_python_costs, feature.name, jobs)


def _by_command(feature: Feature, jobs: Jobs) -> list[Cost]:
    return [command_cost(*_afresh(job).words(feature.command)) for job in (jobs.small, jobs.large)]


def _over_http(feature: Feature, jobs: Jobs) -> Iterator[Cost]:
    """A studio that opens the input as it starts has to start anew for the second one."""
    for group in [[jobs.small], [jobs.large]] if feature.studio else [[jobs.small, jobs.large]]:
        with (
            Server(_afresh(group[0]).out, *group[0].words(feature.studio)) as server,
            httpx2.Client(base_url=server.url, timeout=None, event_hooks={"response": [_insist]}) as client,
        ):
            feature.http(jobs.warm_up, client)
            for job in group:
                yield _cost(lambda job, client=client: feature.http(job, client), job, server._process.pid)


def _insist(reply: httpx2.Response) -> None:
    if reply.is_error:
        raise RuntimeError(f"{reply.url}: {reply.read().decode()}")
