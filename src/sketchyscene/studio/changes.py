"""The changes that the editor asks the server for. Each gives the new scene, and the ids of what it made."""

from dataclasses import replace
from typing import Annotated, Literal, TypeAlias

import cv2
import numpy as np
from pydantic import Field

from sketchyscene.apps.edit import edit
from sketchyscene.apps.editing import corrections, operations
from sketchyscene.apps.moving.directing import along, direct
from sketchyscene.apps.painting.recolour import coated
from sketchyscene.apps.shapes.boxes import seen_through, with_pixels
from sketchyscene.core.drawing import MAX_LINE_WIDTH, Bitmap
from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Box
from sketchyscene.core.motion import Motion
from sketchyscene.core.scene import MAX_NAME_LENGTH, Scene
from sketchyscene.core.sketch import Sketch
from sketchyscene.formats.records import Record
from sketchyscene.rendering.place import Placed, place
from sketchyscene.rendering.render import render
from sketchyscene.rendering.strokes import draw_strokes
from sketchyscene.studio import pen
from sketchyscene.studio.limits import MAX_ITEM_SIDE, MAX_ITEMS
from sketchyscene.studio.services import Studio

MAX_INSTRUCTIONS = 2_000
MAX_SEED = 1 << 31
_MAX_TRAIL, _MAX_STOPS = 20_000, 400

Changed: TypeAlias = tuple[Scene, list[int]]
_Coordinate = Annotated[float, Field(ge=-MAX_ITEM_SIDE, le=MAX_ITEM_SIDE)]
_Point: TypeAlias = tuple[_Coordinate, _Coordinate]
_Ids = Annotated[list[int], Field(max_length=MAX_ITEMS)]
_Category = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH)]
_Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]


class Recognise(Record):
    """Group and name the pen strokes of these items afresh, and outline any other pen work."""

    action: Literal["recognise"]
    ids: _Ids

    def apply(self, scene: Scene, studio: Studio) -> Changed:
        scene, found = pen.recognised(scene, self.ids, studio.segmenter)
        return pen.outlined(scene), found


class Rename(Record):
    action: Literal["rename"]
    ids: _Ids
    category: _Category

    def apply(self, scene: Scene, studio: Studio) -> Changed:
        for item_id in self.ids:
            scene = pen.renamed(scene, item_id, self.category)
        return scene, self.ids


class Merge(Record):
    action: Literal["merge"]
    ids: _Ids

    def apply(self, scene: Scene, studio: Studio) -> Changed:
        scene, whole = _merged(scene, list(dict.fromkeys(self.ids)))
        is_a_guess = scene.item(whole).score < 1
        return _guessed(scene, whole, studio) if is_a_guess else scene, [whole]


class Lasso(Record):
    """The ink of these items that lies inside the polygon becomes one object."""

    action: Literal["lasso"]
    ids: _Ids
    polygon: list[_Point] = Field(min_length=3, max_length=_MAX_TRAIL)

    def apply(self, scene: Scene, studio: Studio) -> Changed:
        area = np.zeros((scene.height, scene.width), np.uint8)
        cv2.fillPoly(area, [np.floor(self.polygon).astype(np.int32)], 1)
        mask, drawn = area.view(np.bool_), render(scene)
        caught = np.bincount(drawn.instances[mask], minlength=scene.next_id)
        pieces = []
        for found in (found for found in drawn if found.id in self.ids and caught[found.id]):
            if caught[found.id] == found.area:
                pieces.append(found.id)
                continue
            before, piece = scene.item(found.id), scene.next_id
            scene = corrections.split(scene, found.id, mask=mask)
            outside, inside = pen.parted(pen.pen_lines(before), mask)
            if outside and inside:
                scene = scene.updated(
                    pen.redrawn(scene.item(found.id), outside, before), pen.redrawn(scene.item(piece), inside, before)
                )
            pieces.append(piece)
        if not pieces:
            raise InputError("draw the loop round the lines that should be one object")
        scene, whole = _merged(scene, pieces) if len(pieces) > 1 else (scene, pieces[0])
        return _guessed(scene, whole, studio), [whole]


class Erase(Record):
    """Rub out the pixels of bitmap items along a trail. The editor cuts pen strokes by itself."""

    action: Literal["erase"]
    trail: list[_Point] = Field(min_length=1, max_length=_MAX_TRAIL)
    width: float = Field(gt=0, le=10 * MAX_LINE_WIDTH)

    def apply(self, scene: Scene, studio: Studio) -> Changed:
        rubbed = draw_strokes([np.array(self.trail)], scene.width, scene.height, self.width) > 0
        for item in (item for item in scene.items if isinstance(item.drawing, Bitmap)):
            placed = place(item)
            ink = placed.ink & ~seen_through(rubbed, Box(0, 0, scene.width, scene.height), placed.box)
            if not ink.any():
                scene = scene.removed(item.id)
            elif (ink != placed.ink).any():
                scene = scene.updated(with_pixels(item, Placed(placed.box, ink, placed.silhouette)))
        return scene, []


class Swap(Record):
    """Put drawings from the library in these items' places."""

    action: Literal["swap"]
    ids: _Ids
    category: _Category
    seed: _Seed = 0

    def apply(self, scene: Scene, studio: Studio) -> Changed:
        for item_id in self.ids:
            scene = operations.substitute(scene, item_id, self.category, studio.library, self.seed)
        return scene, self.ids


class Paint(Record):
    """Choose the colour of these items' main parts."""

    action: Literal["paint"]
    ids: _Ids
    colour: str = Field(pattern="^#[0-9a-fA-F]{6}$")

    def apply(self, scene: Scene, studio: Studio) -> Changed:
        return scene.updated(*(coated(scene.item(item_id), [("", self.colour)]) for item_id in self.ids)), self.ids


class Travel(Record):
    """In the animation, the item goes through these points and comes back."""

    action: Literal["travel"]
    id: int
    stops: list[_Point] = Field(max_length=_MAX_STOPS)

    def apply(self, scene: Scene, studio: Studio) -> Changed:
        item = scene.item(self.id)
        gait = item.motion.gait if item.motion and item.motion.gait != "still" else None
        # Whole pixels, so that no leg is too short to take any time.
        stops = [(round(x) + 0.25, round(y) + 0.25) for x, y in self.stops]
        return scene.updated(replace(item, motion=Motion(gait=gait, keyframes=along(item, stops)))), [self.id]


class Instruct(Record):
    """Words as for `edit`, or, with the action "direct", as for `animate`."""

    action: Literal["edit", "direct"]
    instructions: str = Field(max_length=MAX_INSTRUCTIONS)
    seed: _Seed = 0

    def apply(self, scene: Scene, studio: Studio) -> Changed:
        if self.action == "direct":
            return direct(scene, self.instructions), []
        return edit(scene, self.instructions, library=studio.library, seed=self.seed), []


Change = Annotated[
    Recognise | Rename | Merge | Lasso | Erase | Swap | Paint | Travel | Instruct, Field(discriminator="action")
]


def _merged(scene: Scene, item_ids: list[int]) -> tuple[Scene, int]:
    after = corrections.merge(scene, item_ids)
    whole = next(item for item in after if item.id in item_ids)
    lines = [pen.pen_lines(scene.item(item_id)) for item_id in item_ids]
    if all(lines):
        after = after.updated(pen.redrawn(whole, [line for own in lines for line in own], scene.item(whole.id)))
    return after, whole.id


def _guessed(scene: Scene, item_id: int, studio: Studio) -> Scene:
    """A new grouping needs new likely names. They are those of the largest thing that the model sees in it alone."""
    item = scene.item(item_id)
    seen = studio.segmenter.segment(Sketch(render(scene.with_items([item])).sketch.ink))
    if item.provenance or not len(seen) or not (best := seen[0]).score:
        return scene
    named = pen.renamed(scene, item_id, best.category).item(item_id)
    return scene.updated(replace(named, score=best.score, unsure=best.unsure, alternatives=best.alternatives))
