"""Reference pictures and scenes for campaigns."""

import numpy as np
from PIL import Image

from sketchyscene.core.scene import Scene
from sketchyscene.crowd.campaign import Campaign, create_campaign

CATEGORIES = ("house", "tree", "dog")


def picture(seed):
    blocks = np.random.default_rng(seed).integers(0, 256, (5, 6, 3), np.uint8)
    return Image.fromarray(blocks).resize((240, 200), Image.Resampling.BICUBIC)


def new_campaign(folder, tasks, **options):
    (folder / "pictures").mkdir()
    for number in range(tasks):
        picture(number).save(folder / "pictures" / f"sun_dog_tree {number}.jpg")
    create_campaign(folder / "pictures", folder / "park.campaign")
    return Campaign(folder / "park.campaign", **options)


def in_a_row(components):
    """Each partly hides the one before."""
    boxes = ((100 + 120 * place, 300, 350 + 120 * place, 550) for place in range(len(components)))
    items = (one.item(id, box, line_width=2) for id, (one, box) in enumerate(zip(components, boxes, strict=True), 1))
    return Scene(750, 750, tuple(items))


def hand_in(desk):
    task = desk.take()
    saved = desk.save(task.id, in_a_row(desk.components(task.id, CATEGORIES, 1)), task.revision)
    desk.variations(task.id, saved.revision)
    desk.submit(task.id, saved.revision, [0, 3, 5, 19])
    return saved
