import os
from itertools import count, islice

import pytest

from sketchyscene.core.errors import SketchySceneError
from sketchyscene.jobs.workers import parallel_map


@pytest.mark.parametrize("workers", [1, 2])
def test_results_come_in_order_and_items_are_taken_as_needed(workers):
    items = count(-20)
    assert list(islice(parallel_map(abs, items, workers=workers), 30)) == [abs(n) for n in range(-20, 10)]
    assert next(items) < 40


def test_a_worker_that_dies_is_reported():
    with pytest.raises(SketchySceneError, match="a worker died"):
        list(parallel_map(os._exit, [1], workers=2))
