"""What the routes share: their dependencies, and the shapes in which scenes and files travel."""

import json
import mimetypes
from collections.abc import AsyncIterator, Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Query, Request, Response
from fastapi import Path as PathPart
from pydantic import BaseModel, Field

from sketchyscene.components.component import Component
from sketchyscene.core.scene import Provenance, Scene
from sketchyscene.crowd.campaign import MAX_PICTURES, Campaign
from sketchyscene.datasets.sample import Dataset
from sketchyscene.datasets.write import write_dataset
from sketchyscene.formats.database import NotFoundError
from sketchyscene.formats.html import data_url
from sketchyscene.formats.scene import DrawingRecord, drawing_record, scene_from_json, scene_to_json
from sketchyscene.studio.exports import thumbnail, written
from sketchyscene.studio.limits import checked
from sketchyscene.studio.services import Studio
from sketchyscene.synthesis.traits import traits_of

THUMBNAIL_SIDE = 375
_MOST_CATEGORIES, _MOST_EACH = 60, 24

_EXAMPLE_SCENE = {
    "format": "sketchyscene.scene",
    "version": 1,
    "width": 300,
    "height": 200,
    "items": [{"id": 1, "category": "road", "drawing": 0, "transform": [1, 0, 0, 1, 0, 120]}],
    "drawings": [
        {"kind": "strokes", "width": 300, "height": 60, "pen": 2, "lines": [[0, 0, 300, 5], [0, 55, 300, 60]]}
    ],
}

SceneDocument = Annotated[dict[str, Any], Field(description="A scene file's content.", examples=[_EXAMPLE_SCENE])]
Revision = Annotated[int, Field(ge=0, le=1 << 53, description="The revision that this builds on.")]
TaskId = Annotated[int, PathPart(ge=1, le=MAX_PICTURES)]
Categories = Annotated[list[str], Query(alias="category", max_length=_MOST_CATEGORIES, examples=[["tree"]])]
Count = Annotated[int, Query(ge=1, le=_MOST_EACH, description="How many of each category.")]
SamplePage = Annotated[int, Query(ge=0, description="Each number gives another sample.")]


class Problem(BaseModel):
    detail: str


class Offer(BaseModel):
    """A component. `size` is its usual size in a scene: the square root of its box's area over the page's side."""

    category: str
    drawing: DrawingRecord
    provenance: Provenance
    size: float


def offers(components: Iterable[Component]) -> list[Offer]:
    return [
        Offer(
            category=one.category,
            drawing=drawing_record(one.drawing),
            provenance=one.provenance,
            size=traits_of(one.category).size,
        )
        for one in components
    ]


async def _studio(request: Request) -> Studio:
    studio: Studio = request.app.state.studio
    return studio


TheStudio = Annotated[Studio, Depends(_studio)]


async def _campaign(studio: TheStudio) -> Campaign:
    if studio.campaign is None:
        raise NotFoundError("no campaign is open: start the studio with --campaign")
    return studio.campaign


TheCampaign = Annotated[Campaign, Depends(_campaign)]


def _turn_in(lane: str) -> Any:
    async def turn(request: Request) -> AsyncIterator[None]:
        async with getattr(request.app.state, lane).turn():
            yield

    return Depends(turn)


QUICK, SLOW = [_turn_in("quick")], [_turn_in("slow")]
"""A route's `dependencies`, for work of a fraction of a second, and of seconds or more."""


def scene_of(document: dict[str, Any]) -> Scene:
    return checked(scene_from_json(json.dumps(document)))


def document_of(scene: Scene) -> dict[str, Any]:
    document: dict[str, Any] = json.loads(scene_to_json(scene))
    return document


def thumbnail_url(scene: Scene) -> str:
    return data_url(thumbnail(scene, THUMBNAIL_SIDE), "image/png")


class File(Response):
    """A route's `response_class` when the reply is a file."""

    media_type = "application/octet-stream"


_MEDIA_TYPES = {".webp": "image/webp", ".apng": "image/apng"}


def download(name: str, write: Callable[[Path], object]) -> File:
    """`name` is always the server's own choice."""
    media_type = _MEDIA_TYPES.get(Path(name).suffix) or mimetypes.guess_type(name)[0]
    return File(written(name, write), 200, {"Content-Disposition": f'attachment; filename="{name}"'}, media_type)


def dataset_download(dataset: Dataset, format: str) -> File:
    return download("dataset.zip", lambda path: write_dataset(dataset, path, format, workers=1))
