"""One function mapped over many items: in this process, on every core, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import TypeVar

from sketchyscene.core.errors import SketchySceneError, require

Item = TypeVar("Item")
Result = TypeVar("Result")

_QUEUED_PER_WORKER = 8


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(
    function: Callable[[Item], Result], items: Iterable[Item], *, workers: int | None = None, cluster: str | None = None
) -> Generator[Result, None, None]:
    """Yield `function(item)` for each item, in order. Few items are in flight at once, so memory stays flat.

    Args:
        function: Must pickle, as must items and results, unless there is one worker and no cluster.
        workers: Local processes; by default one for each core. With 1, the work runs in this process.
        cluster: A Dask scheduler's address. Its workers need this package, and to see the same files.
    """
    workers = workers or usable_cores()
    if workers == 1 and not cluster:
        yield from map(function, items)
        return
    with _dask(cluster) if cluster else _processes(workers) as (executor, slots):
        running: deque[Future[Result]] = deque()
        try:
            for item in items:
                running.append(executor.submit(function, item))
                if len(running) >= slots * _QUEUED_PER_WORKER:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except BrokenProcessPool as error:
            raise SketchySceneError("a worker died, perhaps out of memory: run again with fewer workers") from error
        finally:
            for future in running:
                future.cancel()


@contextmanager
def _processes(workers: int) -> Iterator[tuple[Executor, int]]:
    # Forking is unsafe once ONNX Runtime or OpenCV has started threads.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _prepare_worker) as pool:
        yield pool, workers


def _prepare_worker() -> None:
    import cv2

    cv2.setNumThreads(1)
    warnings.filterwarnings("ignore", module="PIL")  # as the command does
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C for all
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _dask(address: str) -> Iterator[tuple[Executor, int]]:
    distributed = require("distributed", extra="cluster", purpose="A Dask cluster")
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SketchySceneError(f"no Dask scheduler answers at {address}") from error
    with client, client.get_executor(pure=False) as executor:
        yield executor, max(sum(client.nthreads().values()), 1)
