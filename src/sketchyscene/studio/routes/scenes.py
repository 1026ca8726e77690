"""Saved scenes, their reference pictures, and the labelled data made of them."""

import json
from typing import Annotated, Literal

from fastapi import APIRouter, Path, UploadFile
from pydantic import BaseModel, Field

from sketchyscene.core.scene import MAX_NAME_LENGTH, Split
from sketchyscene.crowd.references import reference_jpeg
from sketchyscene.formats.database import NotFoundError
from sketchyscene.formats.scene import scene_from_json
from sketchyscene.studio.exports import thumbnail
from sketchyscene.studio.routes import common
from sketchyscene.studio.routes.common import QUICK, SLOW, File, Revision, SceneDocument, TheStudio
from sketchyscene.studio.store import Heading

router = APIRouter(prefix="/api", tags=["Saved scenes"])

SceneId = Annotated[str, Path(pattern="^[0-9a-z-]{1,64}$", description="Chosen by whoever first saves the scene.")]


class Save(BaseModel):
    title: str = Field(default="", max_length=MAX_NAME_LENGTH)
    revision: Revision
    scene: SceneDocument


class Saved(BaseModel):
    heading: Heading
    scene: SceneDocument


@router.get("/scenes")
def list_scenes(studio: TheStudio) -> list[Heading]:
    """The latest first."""
    return studio.store.headings()


@router.get("/scenes/{id}")
def load_scene(id: SceneId, studio: TheStudio) -> Saved:
    heading, text = studio.store.load(id)
    return Saved(heading=heading, scene=json.loads(text))


@router.put("/scenes/{id}")
def save_scene(id: SceneId, save: Save, studio: TheStudio) -> Heading:
    """Revision 0 makes a new scene. A revision that is not the latest gets 409. A reply means that it is on disk."""
    return studio.store.save(id, save.title, common.scene_of(save.scene), save.revision)


@router.delete("/scenes/{id}", status_code=204)
def delete_scene(id: SceneId, studio: TheStudio) -> None:
    """With its reference picture and its labelled copy."""
    studio.store.delete(id)


@router.get("/scenes/{id}/thumbnail", dependencies=QUICK, response_class=File)
def scene_thumbnail(id: SceneId, studio: TheStudio) -> File:
    return File(thumbnail(scene_from_json(studio.store.load(id)[1]), common.THUMBNAIL_SIDE), media_type="image/png")


@router.get("/scenes/{id}/reference", response_class=File)
def load_reference(id: SceneId, studio: TheStudio) -> File:
    if (jpeg := studio.store.reference(id)) is None:
        raise NotFoundError("the scene has no reference picture")
    return File(jpeg, media_type="image/jpeg")


@router.put("/scenes/{id}/reference", dependencies=QUICK, status_code=204)
def save_reference(id: SceneId, file: UploadFile, studio: TheStudio) -> None:
    studio.store.set_reference(id, reference_jpeg(file.file.read()))


@router.delete("/scenes/{id}/reference", status_code=204)
def delete_reference(id: SceneId, studio: TheStudio) -> None:
    studio.store.set_reference(id, None)


@router.put("/labelled/{id}", dependencies=QUICK, status_code=204)
def label_scene(id: SceneId, studio: TheStudio) -> None:
    """Keep a copy of a saved scene as ground truth. No object in it may be unsure."""
    studio.store.label(id)


@router.get("/labelled", dependencies=SLOW, response_class=File)
def labelled_dataset(
    studio: TheStudio, format: Literal["sketchyscene", "coco"] = "sketchyscene", split: Split = "train"
) -> File:
    """All the labelled scenes, as a dataset in a zip file."""
    return common.dataset_download(studio.store.labelled(split), format)
