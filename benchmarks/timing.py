"""The clocks that the benchmarks share."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

# A child's peak memory starts from its parent's, so a small process in between does the measuring.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median of several runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def command_cost(*arguments: object) -> Cost:
    """Of `sketchyscene ARGUMENTS`, from a cold start. The memory is its largest process's, on Linux."""
    command = [sys.executable, "-S", "-c", LAUNCHER, sys.executable, "-m", "sketchyscene", *map(str, arguments)]
    finished = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if finished.returncode:
        raise RuntimeError(finished.stderr)
    return Cost(*map(float, finished.stdout.split()))
