"""The owner's routes for a campaign."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from sketchyscene.crowd import review
from sketchyscene.crowd.campaign import MAX_NAME_LENGTH
from sketchyscene.formats.html import data_url
from sketchyscene.studio.routes import common
from sketchyscene.studio.routes.common import QUICK, SLOW, File, TaskId, TheCampaign

router = APIRouter(prefix="/api/campaign", tags=["Campaign: owner"])


class WorkerRow(BaseModel):
    name: str
    link: str
    submitted: int
    accepted: int
    median_seconds: float | None


class Overview(BaseModel):
    name: str
    tasks: dict[review.State, int]
    median_seconds: float | None
    workers: list[WorkerRow]
    submissions: list[review.Submission]


class Invitation(BaseModel):
    name: str = Field(max_length=MAX_NAME_LENGTH)
    renew: bool = Field(default=False, description="Make a new link, so that the old one stops working.")


class Link(BaseModel):
    """`link` goes after the address at which the worker reaches the studio."""

    link: str


class Pictures(BaseModel):
    """Data URLs. `scenes` is the composed scene and then the variations that were picked."""

    reference: str
    scenes: list[str]


class Note(BaseModel):
    note: str = Field(max_length=review.MAX_NOTE_LENGTH)


@router.get("")
def campaign_overview(campaign: TheCampaign) -> Overview:
    """Progress, the workers with their links, and all that was handed in."""
    found = review.progress(campaign)
    workers = [WorkerRow(name=tally.worker.name, link=tally.worker.link(""), **vars(tally)) for tally in found.workers]
    return Overview(
        name=campaign.database.path.stem,
        tasks=found.tasks,
        median_seconds=found.median_seconds,
        workers=workers,
        submissions=review.submissions(campaign),
    )


@router.post("/workers")
def invite_worker(invitation: Invitation, campaign: TheCampaign) -> Link:
    """A worker's private link. A name that is known gets the same link again."""
    return Link(link=campaign.invite(invitation.name, renew=invitation.renew).link(""))


@router.get("/tasks/{task}", dependencies=QUICK)
def submitted_work(task: TaskId, campaign: TheCampaign) -> Pictures:
    reference, scenes = review.work_of(campaign, task)
    return Pictures(reference=data_url(reference, "image/jpeg"), scenes=list(map(common.thumbnail_url, scenes)))


@router.post("/tasks/{task}/accept", status_code=204)
def accept_work(task: TaskId, campaign: TheCampaign) -> None:
    review.accept(campaign, [task])


@router.post("/tasks/{task}/return", status_code=204)
def return_work(task: TaskId, note: Note, campaign: TheCampaign) -> None:
    """The worker gets the task again, with the note."""
    review.send_back(campaign, task, note.note)


@router.get("/dataset", dependencies=SLOW, response_class=File)
def accepted_dataset(
    campaign: TheCampaign, format: Literal["sketchyscene", "coco"] = "sketchyscene", variations: bool = True
) -> File:
    """The accepted work, as a dataset in a zip file."""
    return common.dataset_download(review.campaign_dataset(campaign, variations=variations), format)
