from types import SimpleNamespace

import numpy as np
import pytest

from sketchyscene.inference.grouping import wholes


@pytest.mark.parametrize(
    ("size", "piece", "name", "objects"),
    [(10, 1, 7, 1), (50, 1, 7, 2), (10, 2, 7, 2), (10, 1, 8, 2)],
    ids=["a part", "a neighbour as large", "apart", "another name"],
)
def test_only_a_small_touching_group_of_the_same_name_is_a_part(size, piece, name, objects):
    frame = SimpleNamespace(pieces=np.repeat([piece, 1], [size, 100]))
    assert len(set(wholes(frame, np.repeat([0, 1], [size, 100]), np.array([name, 7])))) == objects
