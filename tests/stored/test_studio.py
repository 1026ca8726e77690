"""The studio's database of the first release."""

from io import BytesIO

import pytest
from PIL import Image

from sketchyscene.formats.scene import scene_from_json
from sketchyscene.rendering.render import render
from sketchyscene.studio.store import Heading, Store
from tests.stored.archives import unpacked


@pytest.fixture
def store(tmp_path):
    return Store(unpacked("studio", tmp_path) / "studio")


def areas(segmentation):
    return pytest.approx({found.category: found.area for found in segmentation}, rel=0.02)


def test_everything_in_it(store):
    assert store.owner_token() == "eyCS4u1-lP1Td9x8nZwO3EcnI8jYOO_MFu1V8UX8Hi0"
    assert store.headings() == [
        Heading("b", "", 1, 1798890248.1173682, has_reference=False, labelled=False),
        Heading("a", "Cour d\u2019école", 2, 1798890247.8934073, has_reference=True, labelled=True),
    ]
    composed, opened = (render(scene_from_json(store.load(name)[1])) for name in "ab")
    assert areas(composed) == {"table": 1569}
    assert areas(opened) == {"house": 3497, "tree": 2125}
    (labelled,) = store.labelled("train")
    assert areas(labelled.truth) == {"table": 1569, "fence": 2634}
    assert Image.open(BytesIO(labelled.reference)).size == (16, 12)


def test_a_scene_can_be_saved_again(store):
    scene = scene_from_json(store.load("b")[1])
    assert store.save("b", "", scene.removed(1), revision=1).revision == 2
