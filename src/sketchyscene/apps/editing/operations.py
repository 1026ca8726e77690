"""The changes that `edit` makes, by item id. Each takes an upright Scene and gives a new one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sketchyscene.apps.editing.arranging import Destination, flies, layer_for, spot, usual_size
from sketchyscene.apps.editing.mending import mended
from sketchyscene.apps.kinds import family, standard
from sketchyscene.apps.language.english import singular
from sketchyscene.apps.setting import is_aloft
from sketchyscene.apps.shapes.anatomy import facing
from sketchyscene.apps.shapes.boxes import seen_through, trimmed, with_pixels
from sketchyscene.apps.shapes.lines import line_width
from sketchyscene.components.component import Component
from sketchyscene.components.library import Library
from sketchyscene.core.drawing import MAX_LINE_WIDTH, Bitmap
from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Box
from sketchyscene.core.scene import Item, Scene
from sketchyscene.core.transform import Affine
from sketchyscene.rendering.place import place
from sketchyscene.rendering.trace import enclosed

SCALES = (0.05, 20.0)
_CANDIDATES = 8
_KEEPS_ITS_LINES = (0.8, 1.3)
"""A drawing that is scaled within this range is not traced and redrawn."""


def remove(scene: Scene, item_ids: Sequence[int]) -> Scene:
    """Take items out, and join the lines that they had cut."""
    return mended(scene, item_ids).removed(*item_ids)


def substitute(scene: Scene, item_id: int, category: str, library: Library, seed: int = 0) -> Scene:
    """Put a drawing from the library in an item's place, with its id, size, line width and direction."""
    old = scene.item(item_id)
    pixels = trimmed(place(old))
    box = pixels.box
    component = _pick(library, category, seed + item_id, is_aloft(old, scene), box.width / box.height)
    faced = facing(old, pixels.ink, pixels.silhouette)
    flip = (faced, component.facing) in {(1, "left"), (-1, "right")}
    pen = _pen([old])
    inset = min(pen / 2, box.width / 4, box.height / 4)
    new = component.item(
        item_id, (box.x0 + inset, box.y0 + inset, box.x1 - inset, box.y1 - inset), line_width=pen, flip=flip
    )
    if is_aloft(old, scene):
        new = replace(new, transform=new.transform.moved(0, box.centre[1] - new.box.centre[1]))
    return _settled(mended(scene, [item_id]).updated(new), item_id)


def add(scene: Scene, category: str, where: Destination, library: Library, seed: int = 0, scale: float = 1) -> Scene:
    """Add a drawing from the library, in the scene's line width. Its id is `scene.next_id`."""
    component = _pick(library, category, seed + scene.next_id, flies(category, where), None)
    side = min(scale * usual_size(scene, category), 0.9 * min(scene.width, scene.height))
    if where.relation in {"on", "in"}:
        side = min(side, 0.7 * max(anchor.box.width for anchor in where.anchors))
    width, height = (max(round(side * min(share, 1)), 1) for share in (component.aspect, 1 / component.aspect))
    x, y = (scene.width - width) // 2, (scene.height - height) // 2
    box = spot(scene, category, Box(x, y, x + width, y + height), where, is_new=True)
    faces_out = component.facing == ("left" if box.centre[0] < scene.width / 2 else "right")
    pen = _pen(scene.items) if scene.items else max(min(scene.width, scene.height) / 250, 1)
    item = component.item(scene.next_id, box, line_width=pen, flip=faces_out)
    return _settled(scene.added(item, layer_for(scene, item, where)), item.id)


def transform(scene: Scene, item_id: int, step: Affine) -> Scene:
    """Move, scale, turn or mirror an item, in page coordinates. Its lines keep their width."""
    if not SCALES[0] <= step.scale <= SCALES[1]:
        raise InputError(f"a size can be multiplied by {SCALES[0]:g} to {SCALES[1]:g}, not by {step.scale:g}")
    item = _lifted(scene.item(item_id))
    pen = item.line_width
    if pen is None and not _KEEPS_ITS_LINES[0] <= step.scale <= _KEEPS_ITS_LINES[1]:
        pen = _pen([item]) * min(step.scale, 1) ** 0.5  # fine detail would clog if a small copy kept the full width
    item = replace(item, transform=item.transform.then(step), line_width=pen)
    if not item.box.overlap(Box(0, 0, scene.width, scene.height)):
        raise InputError(f"that would put the {singular(item.category)} off the page")
    return _settled(mended(scene, [item_id]).updated(item), item_id)


def resize(scene: Scene, item_id: int, across: float, down: float) -> Scene:
    """Scale an item where it stands. One that was on the page is kept on it, as far as it fits."""
    item = scene.item(item_id)
    old, (x, y) = item.box, item.box.centre
    y = y if is_aloft(item, scene) else old.y1
    step = Affine().scaled(across, down, about=(x, y))
    (x0, y0), (x1, y1) = step.point(old.x0, old.y0), step.point(old.x1, old.y1)
    dx = max(min(old.x0, 0) - x0, 0) - max(x1 - max(old.x1, scene.width), 0)
    dy = max(min(old.y0, 0) - y0, 0) - max(y1 - max(old.y1, scene.height), 0)
    return transform(scene, item_id, step.moved(dx, dy))


def move_to(scene: Scene, item_id: int, where: Destination) -> Scene:
    """Move an item to a named place, and to the layer that suits it."""
    old = scene.item(item_id)
    box = spot(scene, old.category, old.box, where, [item_id], is_new=False)
    return _put(remove(scene, [item_id]), old, box, where)


def copy(scene: Scene, item_id: int, where: Destination) -> Scene:
    """Add a twin, by default in the nearest free spot. Its id is `scene.next_id`."""
    old = scene.item(item_id)
    return _put(scene, replace(old, id=scene.next_id), spot(scene, old.category, old.box, where, is_new=False), where)


def reorder(scene: Scene, item_id: int, layer: int) -> Scene:
    """Put an item at a layer among the others; 0 is the back. What is then in front hides what is behind."""
    item = scene.item(item_id)
    was = scene.layer(item_id)
    passed = scene.items[was + 1 : layer + 1]
    scene = mended(scene, [other.id for other in passed if other.box.overlap(item.box)] if layer > was else [item_id])
    return _settled(scene.removed(item_id).added(_lifted(scene.item(item_id)), layer), item_id)


def _put(scene: Scene, old: Item, box: Box, where: Destination) -> Scene:
    item = _lifted(old)
    item = replace(item, transform=item.transform.moved(box.x0 - old.box.x0, box.y0 - old.box.y0))
    return _settled(scene.added(item, layer_for(scene, item, where)), item.id)


def _lifted(item: Item) -> Item:
    """An item that is picked up hides what it is put down on."""
    if item.opaque and isinstance(item.drawing, Bitmap):  # close the slits that `_settled` may have cut
        ink, area = item.drawing.ink, item.drawing.silhouette
        item = replace(
            item,
            drawing=Bitmap(
                ink, area | (enclosed(area, 2 * round(line_width(ink))) & enclosed(ink, max(ink.shape) // 16))
            ),
        )
    return replace(item, opaque=family(item.category) != "mark" and standard(item.category) not in {"road", "river"})


def _settled(scene: Scene, item_id: int) -> Scene:
    """Make the nearer items hide one that has just arrived, without hiding any other line that shows now."""
    layer, arrived = scene.layer(item_id), place(scene.item(item_id))
    for index, item in enumerate(scene.items[layer + 1 :], layer + 1):
        if item.opaque or not item.box.overlap(arrived.box):
            continue
        pixels = place(item)
        if not (pixels.silhouette & seen_through(arrived.ink, arrived.box, pixels.box)).any():
            continue
        area = pixels.silhouette.copy()
        for other in (
            place(other) for other in scene.items[:index] if other.id != item_id and other.box.overlap(pixels.box)
        ):
            area &= ~seen_through(other.ink, other.box, pixels.box)
        scene = scene.updated(replace(with_pixels(item, replace(pixels, silhouette=area | pixels.ink)), opaque=True))
    return scene


def _pen(items: Sequence[Item]) -> float:
    """The usual width of some items' lines on the page."""
    sample = items[:: len(items) // 12 + 1]
    return min(float(np.median([item.line_width or line_width(place(item).ink) for item in sample])), MAX_LINE_WIDTH)


def _pick(library: Library, category: str, seed: int, aloft: bool, aspect: float | None) -> Component:
    """Of a few drawings, the one whose shape best fills the box."""
    form = {"bird": "flying" if aloft else "perched", "duck": "standing", "people": "standing"}.get(category)
    if aspect is None:
        return library.pick(category, seed, form=form)
    choices = [library.pick(category, seed * _CANDIDATES + attempt, form=form) for attempt in range(_CANDIDATES)]
    return min(choices, key=lambda choice: abs(np.log(choice.aspect / aspect)))
