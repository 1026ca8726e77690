"""The browser's picture against Python's."""

from dataclasses import replace
from io import BytesIO

import numpy as np
from PIL import Image
from scipy.ndimage import distance_transform_edt

from sketchyscene.core.transform import Warp

_INK_BELOW = 200
"""A line of one pixel that straddles two is grey, and it is still ink."""


def deformed(scene, seed):
    """With every object bent and turned."""
    random = np.random.default_rng(seed)
    return scene.with_items(
        replace(
            item,
            warp=Warp.of(random.normal(0, 0.12, (*random.integers(2, 5, 2), 2))),
            transform=item.transform.rotated(random.normal(0, 15), about=item.box.centre),
        )
        for item in scene
    )


def stray_ink(one, other, tolerance):
    """How many ink pixels of either picture are further than this from all the ink of the other."""
    return sum(int((distance_transform_edt(~b)[a] > tolerance).sum()) for a, b in ((one, other), (other, one)))


def shown_ink(page, scene):
    """The canvas at full size, with nothing over it. The page must have been opened with `bypass_csp`."""
    page.add_style_tag(
        content="""
        .stage { position: fixed !important; z-index: 9; background: white }
        .below > g { transform: none }
        .tags, .surround { display: none }
        .item { color: black !important }"""
    )
    picture = page.screenshot(clip={"x": 0, "y": 0, "width": scene.width, "height": scene.height})
    return np.asarray(Image.open(BytesIO(picture)).convert("L")) < _INK_BELOW
