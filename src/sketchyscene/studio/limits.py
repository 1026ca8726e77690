"""How much one request may ask for, and how many may ask at once."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
import numpy as np
from fastapi import HTTPException

from sketchyscene.core.drawing import Strokes
from sketchyscene.core.errors import LimitError
from sketchyscene.core.scene import Item, Scene
from sketchyscene.rendering.place import WARP_STEPS

MAX_BODY_BYTES = 64 << 20
MAX_WORKER_BODY_BYTES = 8 << 20
MAX_BOOKLET_BYTES = 1 << 30
MAX_JSON_PARTS = 500_000
_VALUES_IN_A_PART = 20
TOO_MANY_PARTS = (
    f"the JSON is over the limit of {MAX_JSON_PARTS:,} arrays, objects and keys, "
    f"of which every {_VALUES_IN_A_PART} values count as one more"
)
MAX_SIDE = 4096
MAX_ITEMS = 2_000
MAX_POINTS = 2_000_000
MAX_ITEM_SIDE = 4 * MAX_SIDE
MAX_REACH = 4 * MAX_ITEM_SIDE
MAX_COVER = 200_000_000
"""Pixels in all the items' boxes, on the page or off it."""
MAX_WAITING = 100
_WARPED_POINT_COST = 4


def json_parts(data: bytes) -> float:
    """Counted without parsing. An array, object or key takes far more memory to read or refuse than a number."""
    return sum(map(data.count, b"[{:")) + data.count(b",") / _VALUES_IN_A_PART


def checked(scene: Scene) -> Scene:
    """A scene that is small enough to edit in a browser, and to draw for each request."""
    sheet = scene.page or scene
    if max(scene.width, scene.height, sheet.width, sheet.height) > MAX_SIDE:
        raise LimitError(f"the studio's scenes have at most {MAX_SIDE:,} pixels a side")
    if len(scene) > MAX_ITEMS:
        raise LimitError(f"the studio's scenes have at most {MAX_ITEMS:,} objects")
    if sum(map(_points, scene)) > MAX_POINTS:
        raise LimitError(f"the studio's scenes have at most {MAX_POINTS:,} points")
    boxes = [item.box for item in scene]
    if any(max(box.width, box.height) > MAX_ITEM_SIDE for box in boxes):
        raise LimitError(f"an object has at most {MAX_ITEM_SIDE:,} pixels a side")
    if any(max(map(abs, box)) > MAX_REACH for box in boxes):
        raise LimitError(f"an object lies at most {MAX_REACH:,} pixels from the page's corner")
    if sum(box.width * box.height for box in boxes) > MAX_COVER:
        raise LimitError(f"a scene's objects cover at most {MAX_COVER:,} pixels in all")
    return scene


def _points(item: Item) -> float:
    """A warp adds points along straight lines, and takes more memory for each."""
    strokes = item.drawing
    if not isinstance(strokes, Strokes):
        return 0
    if item.warp is None:
        return len(strokes.points)
    length = float(np.abs(np.diff(strokes.points, axis=0)).sum())
    return _WARPED_POINT_COST * (len(strokes.points) + WARP_STEPS * length / max(strokes.width, strokes.height))


class Lane:
    """A queue for one kind of work. Waiting takes no thread, so saves never stand behind exports."""

    def __init__(self, width: int) -> None:
        self._places = anyio.Semaphore(width)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if self._places.statistics().tasks_waiting >= MAX_WAITING:
            raise HTTPException(429, "the studio is busy: try again in a moment", {"Retry-After": "5"})
        async with self._places:
            yield
