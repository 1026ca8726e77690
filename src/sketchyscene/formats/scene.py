"""A Scene as versioned JSON. docs/scenes.md describes the document."""

import base64
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
from PIL import Image
from pydantic import Field

from sketchyscene.core.drawing import Bitmap, Drawing, Strokes
from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.geometry import Mask, Points
from sketchyscene.core.motion import Motion
from sketchyscene.core.scene import (
    MAX_COVERED_PIXELS,
    MAX_ITEMS,
    MAX_PIXELS,
    MAX_SIDE,
    MAX_TRANSFORM,
    Item,
    Provenance,
    Scene,
)
from sketchyscene.core.segmentation import Guess
from sketchyscene.core.sketch import Page
from sketchyscene.core.transform import Affine, Warp
from sketchyscene.formats.atomic import write_bytes
from sketchyscene.formats.pictures import open_picture
from sketchyscene.formats.records import Listed, Record, Tupled, mentions, parse_record, read_limited

VERSION = 1
FORMAT = "sketchyscene.scene"
MAX_BYTES = 128 << 20
_Colours: TypeAlias = dict[str, Any]
"""Scene and Item check the values, and stop at the first bad one. Pydantic would note every one."""

_Paths = Listed[Listed[float]]
_Row = tuple[float, float, float]


class BitmapRecord(Record):
    kind: Literal["bitmap"]
    ink: str
    silhouette: str


class StrokesRecord(Record):
    kind: Literal["strokes"]
    width: float
    height: float
    pen: float
    lines: _Paths
    silhouette: _Paths = Field(default=[])
    solids: _Paths = Field(default=[])


DrawingRecord = Annotated[BitmapRecord | StrokesRecord, Field(discriminator="kind")]


class _ItemRecord(Record):
    id: int
    category: str
    drawing: int = Field(ge=0)
    transform: Affine = Affine()
    warp: Tupled[Tupled[tuple[float, float]]] | None = None
    line_width: float | None = None
    opaque: bool = True
    score: float = Field(default=1.0, ge=0, le=1)
    unsure: bool = False
    alternatives: Tupled[Guess] = ()
    provenance: Provenance | None = None
    aligned: bool = False
    colours: _Colours = Field(default={})
    motion: Motion | None = None


class PageRecord(Record):
    flatten: tuple[_Row, _Row, _Row]
    width: int = Field(ge=1, le=MAX_SIDE)
    height: int = Field(ge=1, le=MAX_SIDE)

    def page(self) -> Page:
        flatten = np.array(self.flatten)
        if not (np.abs(flatten).max() <= MAX_TRANSFORM and np.linalg.matrix_rank(flatten) == len(flatten)):
            raise InputError("its page transform is flat or too large")
        if self.width * self.height > MAX_PIXELS:
            raise LimitError(f"its page has more than {MAX_PIXELS:,} pixels")
        return Page(flatten, self.width, self.height)


class _SceneRecord(Record):
    format: Literal["sketchyscene.scene"]
    version: int = Field(ge=1)
    width: int
    height: int
    colours: _Colours = Field(default={})
    page: PageRecord | None = None
    items: Listed[_ItemRecord] = Field(max_length=MAX_ITEMS)
    drawings: Listed[DrawingRecord] = Field(max_length=MAX_ITEMS)


def save_scene(scene: Scene, path: str | PathLike[str]) -> None:
    """Write a Scene as JSON, atomically. One that is too large to be loaded again is refused."""
    scene.check_cover()
    data = scene_to_json(scene).encode()
    if len(data) > MAX_BYTES:
        raise LimitError(f"{path}: the scene is over the limit of {MAX_BYTES >> 20} MB")
    write_bytes(Path(path), data)


def load_scene(path: str | PathLike[str]) -> Scene:
    """Read a Scene that `save_scene`, `edit` or the studio wrote."""
    return scene_from_json(read_limited(Path(path), MAX_BYTES), str(path))


def is_scene_file(path: str | PathLike[str]) -> bool:
    """Whether a file is a saved Scene rather than some other JSON, such as strokes or a segmentation."""
    path = Path(path)
    return path.suffix.lower() == ".json" and path.is_file() and mentions(path, FORMAT)


def scene_to_json(scene: Scene) -> str:
    drawings = {drawing: index for index, drawing in enumerate(dict.fromkeys(item.drawing for item in scene))}
    items = [_item_record(item, drawings[item.drawing]) for item in scene]
    sheet = scene.page
    page = PageRecord(flatten=sheet.flatten.tolist(), width=sheet.width, height=sheet.height) if sheet else None
    return _SceneRecord(
        format="sketchyscene.scene",
        version=VERSION,
        width=scene.width,
        height=scene.height,
        colours=dict(scene.colours),
        page=page,
        items=items,
        drawings=list(map(drawing_record, drawings)),
    ).model_dump_json(exclude_defaults=True)


def _item_record(item: Item, drawing: int) -> _ItemRecord:
    fields = {name: getattr(item, name) for name in _ItemRecord.model_fields}
    return _ItemRecord.model_validate(fields | {"drawing": drawing, "warp": item.warp and item.warp.offsets})


def scene_from_json(text: str | bytes, name: str = "the scene") -> Scene:
    if len(text) > MAX_BYTES:
        raise LimitError(f"{name}: is over the limit of {MAX_BYTES >> 20} MB")
    record = parse_record(_SceneRecord, text, name, version=VERSION)
    try:
        return _scene(record)
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None


def _scene(record: _SceneRecord) -> Scene:
    drawings: list[Drawing] = []
    pixels = 0
    for drawing in map(drawing_from_record, record.drawings):
        pixels += drawing.ink.size if isinstance(drawing, Bitmap) else 0
        if pixels > MAX_COVERED_PIXELS:
            raise LimitError(f"its bitmaps have more than {MAX_COVERED_PIXELS:,} pixels in all")
        drawings.append(drawing)
    items = []
    for item in record.items:
        if item.drawing >= len(drawings):
            raise InputError(f"item {item.id} refers to drawing {item.drawing}, which is not there")
        warp = None if item.warp is None else Warp(item.warp)
        items.append(Item(**{**dict(item), "drawing": drawings[item.drawing], "warp": warp}))
    page = record.page.page() if record.page else None
    scene = Scene(record.width, record.height, tuple(items), record.colours, page)
    scene.check_cover()
    return scene


def drawing_record(drawing: Drawing) -> BitmapRecord | StrokesRecord:
    if isinstance(drawing, Bitmap):
        return BitmapRecord(kind="bitmap", ink=_mask_text(drawing.ink), silhouette=_mask_text(drawing.silhouette))
    lines, silhouette, solids = (
        [path.ravel().tolist() for path in paths] for paths in (drawing.lines, drawing.silhouette, drawing.solids)
    )
    return StrokesRecord(
        kind="strokes",
        width=drawing.width,
        height=drawing.height,
        pen=drawing.pen,
        lines=lines,
        silhouette=silhouette,
        solids=solids,
    )


def drawing_from_record(record: BitmapRecord | StrokesRecord) -> Drawing:
    if isinstance(record, BitmapRecord):
        return Bitmap(_mask(record.ink), _mask(record.silhouette))
    return Strokes(
        record.width, record.height, _paths(record.lines), _paths(record.silhouette), _paths(record.solids), record.pen
    )


def _paths(paths: _Paths) -> tuple[Points, ...]:
    if any(len(path) % 2 for path in paths):
        raise InputError("a path has an x without a y")
    return tuple(np.array(path).reshape(-1, 2) for path in paths)


def _mask_text(mask: Mask) -> str:
    buffer = BytesIO()
    Image.fromarray(mask).save(buffer, "PNG")
    return base64.b64encode(buffer.getvalue()).decode()


def _mask(text: str) -> Mask:
    try:
        return np.asarray(open_picture(base64.b64decode(text, validate=True)).convert("L")) >= 128
    except LimitError:
        raise
    except ValueError:
        raise InputError("a bitmap is not a PNG in base64") from None
