"""What is drawn with the pen. The package names and corrects pixels; here the results become smooth lines again."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, pairwise

import numpy as np

from sketchyscene.apps.editing.corrections import rename
from sketchyscene.apps.to_scene import to_scene
from sketchyscene.core.categories import OTHERS
from sketchyscene.core.drawing import MAX_LINE_WIDTH, Strokes
from sketchyscene.core.geometry import Mask, Points
from sketchyscene.core.scene import Item, Scene
from sketchyscene.core.transform import Affine
from sketchyscene.inference.segmenter import Segmenter
from sketchyscene.rendering.place import place
from sketchyscene.rendering.trace import outlines, simplified, subdivided

_CUT_STEP = 1.0
_TOLERANCE = 0.05


def pen_lines(item: Item) -> list[Points]:
    """An item's lines on the page, if it is plain pen work. Otherwise none."""
    drawing = item.drawing
    if not isinstance(drawing, Strokes) or drawing.solids or item.provenance or item.opaque or item.warp:
        return []
    return [item.transform.apply(line) for line in drawing.lines]


def redrawn(item: Item, lines: Sequence[Points], like: Item) -> Item:
    """`item` with its silhouette, but with these lines as its ink, in the pen of `like`."""
    placed = place(item)
    return _with_lines(item, lines, [polygon + placed.box[:2] for polygon in outlines(placed.silhouette)], like)


def _with_lines(item: Item, lines: Sequence[Points], silhouette: Sequence[Points], like: Item) -> Item:
    assert isinstance(like.drawing, Strokes)
    pen = like.line_width or min(like.drawing.pen * like.transform.scale, MAX_LINE_WIDTH)
    strokes, (x, y) = Strokes.framed(lines, silhouette, pen=pen)
    return replace(item, drawing=strokes, transform=Affine(e=x, f=y), line_width=pen)


def renamed(scene: Scene, item_id: int, category: str) -> Scene:
    before, after = scene.item(item_id), rename(scene, item_id, category)
    lines = pen_lines(before)
    return after.updated(redrawn(after.item(item_id), lines, before)) if lines else after


def outlined(scene: Scene) -> Scene:
    """Give a silhouette to named pen work that lacks one, so that it can be coloured."""
    for item in scene.items:
        if item.score and isinstance(item.drawing, Strokes) and not item.drawing.silhouette and pen_lines(item):
            shaped = renamed(scene, item.id, item.category).item(item.id)
            scene = scene.updated(replace(item, drawing=shaped.drawing, transform=shaped.transform))
    return scene


def recognised(scene: Scene, item_ids: Sequence[int], segmenter: Segmenter) -> tuple[Scene, list[int]]:
    """Group and name the strokes of some items afresh. Also gives the ids of the objects that they now form."""
    loose = [item for item in map(scene.item, dict.fromkeys(item_ids)) if pen_lines(item)]
    if not loose:
        return scene, []
    lines = [line for item in loose for line in pen_lines(item)]
    found = segmenter.segment({"strokes": lines, "width": scene.width, "height": scene.height})
    strokes = {one.id: one.strokes or () for one in found}
    objects = [
        redrawn(item, [lines[index] for index in strokes[item.id]], loose[0])
        for item in to_scene(found)
        if strokes[item.id]
    ]
    if off_the_page := sorted(set(range(len(lines))).difference(*strokes.values())):
        nameless = Item(id=1, category=OTHERS, drawing=loose[0].drawing, opaque=False, score=0, unsure=True)
        objects.append(_with_lines(nameless, [lines[index] for index in off_the_page], (), loose[0]))
    rest = scene.removed(*(item.id for item in loose))
    taken = {item.id for item in rest}
    free_ids = (number for number in count(1) if number not in taken)
    objects = [replace(item, id=next(free_ids)) for item in objects]
    return rest.with_items([*rest, *objects]), [item.id for item in objects]


def parted(lines: Sequence[Points], mask: Mask) -> tuple[list[Points], list[Points]]:
    """The stretches of some lines that lie outside a mask of the page, and those inside it."""
    sides: tuple[list[Points], list[Points]] = [], []
    for line in lines:
        points = subdivided([line], _CUT_STEP)[0]
        x, y = points.astype(np.intp).clip(0, (mask.shape[1] - 1, mask.shape[0] - 1)).T
        inside = mask[y, x]
        for start, stop in pairwise([0, *(np.flatnonzero(np.diff(inside)) + 1).tolist(), len(points)]):
            sides[int(inside[start])].append(simplified(points[start : stop + 1], _TOLERANCE))
    return sides
