"""A worker's routes. The guard has found the worker by their token."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field

from sketchyscene.core.categories import PEN_CATEGORIES
from sketchyscene.crowd.work import LEAST_OBJECTS, PICKS, Desk
from sketchyscene.studio.guard import WORK
from sketchyscene.studio.routes import common
from sketchyscene.studio.routes.common import (
    QUICK,
    Categories,
    Count,
    File,
    Offer,
    Revision,
    SamplePage,
    SceneDocument,
    TaskId,
    TheCampaign,
)

router = APIRouter(prefix=WORK, tags=["Campaign: workers"])


async def _desk(request: Request, campaign: TheCampaign) -> Desk:
    return Desk(campaign, request.state.worker)


TheDesk = Annotated[Desk, Depends(_desk)]


class Draft(BaseModel):
    """`overlaps` counts the objects that another partly hides."""

    revision: int
    objects: int
    overlaps: int


class Leased(Draft):
    """`note` says why the owner returned it. `categories` are those of its palette."""

    id: int
    keywords: list[str]
    categories: list[str]
    note: str
    scene: SceneDocument


class Assignment(BaseModel):
    """`task` is null when there is nothing left to do."""

    worker: str
    finished: int
    task: Leased | None
    least_objects: int = LEAST_OBJECTS
    picks: int = PICKS
    pen_categories: list[str] = Field(default=list(PEN_CATEGORIES))


class AtRevision(BaseModel):
    revision: Revision


class SaveDraft(AtRevision):
    scene: SceneDocument


class Submit(AtRevision):
    picks: list[int] = Field(max_length=PICKS, description="Places in the list of variations, from 0.")


@router.post("/next")
def next_task(desk: TheDesk) -> Assignment:
    """Lease a task: the one in hand, or else a free one."""
    leased = None
    if task := desk.take():
        extras = {"scene": common.document_of(task.scene), "categories": desk.categories(task.id)}
        leased = Leased.model_validate(vars(task) | extras)
    return Assignment(worker=desk.worker.name, finished=desk.finished(), task=leased)


@router.get("/tasks/{task}/reference", response_class=File)
def task_reference(task: TaskId, desk: TheDesk) -> File:
    return File(desk.reference(task), media_type="image/jpeg")


@router.get("/tasks/{task}/components", dependencies=QUICK)
def task_components(
    task: TaskId, desk: TheDesk, categories: Categories, count: Count = 12, page: SamplePage = 0
) -> list[Offer]:
    """This worker's own sample, from the task's split. A draft may hold no other components."""
    return common.offers(desk.components(task, categories, count, page))


@router.put("/tasks/{task}")
def save_draft(task: TaskId, save: SaveDraft, desk: TheDesk) -> Draft:
    """Save, and renew the lease. A revision that is not the latest gets 409."""
    return Draft(**vars(desk.save(task, common.scene_of(save.scene), save.revision)))


@router.post("/tasks/{task}/variations", dependencies=QUICK)
def task_variations(task: TaskId, at: AtRevision, desk: TheDesk) -> list[str]:
    """Pictures, as data URLs, of 20 variations of the saved scene."""
    return list(map(common.thumbnail_url, desk.variations(task, at.revision)))


@router.post("/tasks/{task}/submit", status_code=204)
def submit_task(task: TaskId, submit: Submit, desk: TheDesk) -> None:
    """Hand in the saved scene with the best 4 variations."""
    desk.submit(task, submit.revision, submit.picks)


@router.post("/tasks/{task}/skip", status_code=204)
def skip_task(task: TaskId, desk: TheDesk) -> None:
    """Give the task back for someone else."""
    desk.skip(task)
