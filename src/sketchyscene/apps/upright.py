"""Between the picture that a Scene came from and the flat, upright sheet, where left is left and the sky is up."""

from dataclasses import replace

import cv2
import numpy as np

from sketchyscene.apps.shapes.boxes import with_pixels
from sketchyscene.core.errors import LimitError
from sketchyscene.core.geometry import Box, Matrix, between_pixel_centres, project
from sketchyscene.core.scene import MAX_SIDE, Item, Scene
from sketchyscene.core.transform import Affine
from sketchyscene.rendering.place import Placed, place


def upright(scene: Scene) -> Scene:
    """The scene on its flat sheet. Itself, unless the sheet was photographed at an angle or lies on its side."""
    page = scene.page
    if page is None:
        return scene
    items = (projected(item, page.flatten, page.width, page.height) for item in scene)
    return Scene(page.width, page.height, tuple(item for item in items if item), scene.colours)


def restored(original: Scene, flat: Scene, edited: Scene) -> Scene:
    """An edit of `flat`, which is `upright(original)`, back in the picture. What it left alone keeps its pixels."""
    if original.page is None:
        return edited
    unflatten = np.linalg.inv(original.page.flatten)
    as_drawn, before = {item.id: item for item in original}, {item.id: item for item in flat}
    items = [item for item in original if item.id not in before]
    for item in edited:
        old = before.get(item.id)
        if old and (old.drawing, old.transform) == (item.drawing, item.transform):
            drawn = as_drawn[item.id]
            items.append(
                replace(
                    item, drawing=drawn.drawing, transform=drawn.transform, warp=drawn.warp, line_width=drawn.line_width
                )
            )
        elif moved := projected(item, unflatten, original.width, original.height):
            items.append(moved)
    return replace(original, items=tuple(items), colours=edited.colours)


def projected(item: Item, matrix: Matrix, width: int, height: int) -> Item | None:
    """An item under a perspective transform, cut to a page. None if it lands outside."""
    placed = place(item)
    if max(placed.ink.shape) > MAX_SIDE:
        raise LimitError(f"item {item.id} is over the limit of {MAX_SIDE:,} pixels a side")
    x0, y0, x1, y1 = placed.box
    corners = project(matrix, np.array([(x0, y0), (x1, y0), (x0, y1), (x1, y1)], float)).clip(0, (width, height))
    box = Box(*np.floor(corners.min(axis=0)).astype(int).tolist(), *np.ceil(corners.max(axis=0)).astype(int).tolist())
    if not (box.width and box.height and placed.ink.size):
        return None
    local = between_pixel_centres(Affine(e=-box.x0, f=-box.y0).matrix @ matrix @ Affine(e=x0, f=y0).matrix)
    ink, silhouette = (
        cv2.warpPerspective(mask * np.uint8(255), local, (box.width, box.height)) > 100
        for mask in (placed.ink, placed.silhouette)
    )
    return with_pixels(item, Placed(box, ink, silhouette)) if ink.any() else None
