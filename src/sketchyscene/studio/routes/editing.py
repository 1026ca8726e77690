"""What the editor needs while a scene is open. Nothing here is stored."""

from typing import get_args

from fastapi import APIRouter
from pydantic import BaseModel

from sketchyscene.apps.painting.colours import Palette
from sketchyscene.apps.painting.styles import Style
from sketchyscene.apps.upright import upright
from sketchyscene.core.drawing import Bitmap, Strokes
from sketchyscene.core.motion import Gait
from sketchyscene.core.scene import Item
from sketchyscene.crowd.palette import sample_components
from sketchyscene.formats.scene import DrawingRecord, drawing_record
from sketchyscene.rendering.trace import outlines, traced
from sketchyscene.studio.changes import Change
from sketchyscene.studio.limits import checked
from sketchyscene.studio.routes import common
from sketchyscene.studio.routes.common import QUICK, Categories, Count, Offer, SamplePage, SceneDocument, TheStudio

router = APIRouter(prefix="/api", tags=["Editing"])


class About(BaseModel):
    """`names` are those that the model gives, and `categories` those that the library can draw."""

    names: list[str]
    categories: list[str]
    styles: list[str]
    palettes: list[str]
    gaits: list[str]
    has_index: bool
    index_encoder: str | None
    has_campaign: bool


@router.get("/about")
def about(studio: TheStudio) -> About:
    """What this studio has to offer."""
    return About(
        names=sorted(studio.segmenter.categories),
        categories=list(studio.library.categories),
        styles=list(get_args(Style)),
        palettes=list(get_args(Palette)),
        gaits=list(get_args(Gait)),
        has_index=studio.index is not None,
        index_encoder=None if studio.index is None else studio.index.record.kind,
        has_campaign=studio.campaign is not None,
    )


@router.get("/components", dependencies=QUICK)
def components(studio: TheStudio, categories: Categories, count: Count = 12, page: SamplePage = 0) -> list[Offer]:
    """Drawings from the library."""
    return common.offers(one for name in categories for one in sample_components(studio.library, name, count, page))


class WithScene(BaseModel):
    scene: SceneDocument


class ChangeRequest(WithScene):
    change: Change


class ChangeReply(WithScene):
    """`ids` are the objects that the change made or altered."""

    ids: list[int]


@router.post("/change", dependencies=QUICK)
def change(request: ChangeRequest, studio: TheStudio) -> ChangeReply:
    """Recognise, correct, swap or direct the objects of a scene, on its upright sheet."""
    scene, ids = request.change.apply(upright(common.scene_of(request.scene)), studio)
    return ChangeReply(scene=common.document_of(checked(scene)), ids=ids)


@router.post("/shapes", dependencies=QUICK)
def shapes(request: WithScene) -> dict[int, DrawingRecord]:
    """For each bitmap item, by id, paths that look like it. A browser can bend and scale these."""
    bitmaps = ((item, item.drawing) for item in common.scene_of(request.scene) if isinstance(item.drawing, Bitmap))
    return {item.id: drawing_record(_shape(item, bitmap)) for item, bitmap in bitmaps if bitmap.ink.any()}


def _shape(item: Item, bitmap: Bitmap) -> Strokes:
    if item.line_width:
        return traced(bitmap)
    return Strokes(bitmap.width, bitmap.height, (), outlines(bitmap.silhouette), outlines(bitmap.ink), pen=1)
