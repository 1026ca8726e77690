from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

from sketchyscene.core.categories import PAPER_CATEGORIES, paper_category
from sketchyscene.core.errors import InputError
from sketchyscene.core.segmentation import Naming, Segmentation
from sketchyscene.core.sketch import Page, Sketch
from tests.drawings import truth

IDS = (0, 1, 2, 7, 300)
instance_maps = arrays(np.int32, array_shapes(min_dims=2, max_dims=2, max_side=12), elements=st.sampled_from(IDS))


def labelled(instances, category="cat", page=None):
    return Segmentation(Sketch(instances > 0, page=page), instances, dict.fromkeys(IDS, Naming(category)))


@given(instance_maps)
def test_objects_describe_the_instance_map(instances):
    result = labelled(instances)
    assert [found.id for found in result] == sorted(set(instances.ravel()) - {0})
    for found in result:
        y, x = np.nonzero(instances == found.id)
        assert found.box == (x.min(), y.min(), x.max() + 1, y.max() + 1)
        assert found.area == len(x)
        assert np.array_equal(found.mask, instances == found.id)


@given(instance_maps, st.integers(0, 3))
def test_flattening_turns_as_numpy_does(instances, quarters):
    page = Page(np.eye(3), *instances.shape[::-1]).turned(quarters)
    assert np.array_equal(labelled(instances, page=page).flattened().instances, np.rot90(instances, quarters))


@pytest.mark.parametrize(
    ("instances", "complaint"),
    [([[1, 1]], "0 on paper"), ([[0, 0]], "positive on ink"), ([[5, 0]], "no category"), ([[1]], "of shape")],
)
def test_every_ink_pixel_needs_one_named_owner(instances, complaint):
    with pytest.raises(InputError, match=complaint):
        Segmentation(Sketch(np.array([[True, False]])), np.array(instances), {1: Naming("cat")})


@pytest.mark.parametrize(
    ("name", "parent"), [("cat", "cat"), ("fork", "dinnerware"), ("couch", "sofa"), ("saw", "others")]
)
def test_the_semantic_map_has_the_papers_classes(name, parent):
    assert paper_category(name) == parent
    assert labelled(np.array([[0, 7]]), name).semantic_map().tolist() == [[0, PAPER_CATEGORIES.index(parent) + 1]]


def test_a_notebook_shows_a_picture():
    assert Image.open(BytesIO(truth()._repr_png_())).size == (800, 600)
