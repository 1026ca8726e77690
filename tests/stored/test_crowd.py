"""A campaign of the first release, with a task in each state."""

from io import BytesIO

import pytest
from PIL import Image

from sketchyscene.crowd import review
from sketchyscene.crowd.campaign import Campaign
from sketchyscene.crowd.work import Desk
from tests.stored.archives import unpacked

TOKENS = {"w01": "lyEKbzmOnpl3VrFHvfh0kOQNu78lsz_O", "wé 02": "UqczYJ8nQpPkDt8mdpbiqXEXC-UGeeFC"}
SOON_AFTER = 1_000_500
CATEGORIES = ["table", "bench", "picnic rug"]


@pytest.fixture
def campaign(tmp_path):
    return Campaign(unpacked("campaign", tmp_path) / "park.campaign", clock=lambda: SOON_AFTER)


def test_the_workers_and_their_progress(campaign):
    progress = review.progress(campaign)
    assert campaign.lease_seconds == 600
    assert progress.tasks == {"open": 1, "working": 1, "returned": 1, "submitted": 1, "accepted": 1}
    assert {tally.worker.name: tally.worker.token for tally in progress.workers} == TOKENS
    assert review.submissions(campaign) == [
        review.Submission(3, "star_table", "val", "wé 02", "submitted", 1, 30, 3, 2),
        review.Submission(4, "sun_house_tree", "train", "w01", "accepted", 1, 30, 3, 2),
    ]


def test_the_work_that_was_handed_in(campaign):
    for task in (3, 4):
        reference, scenes = review.work_of(campaign, task)
        assert Image.open(BytesIO(reference)).size == (16, 12)
        assert [[item.category for item in scene] for scene in scenes] == [CATEGORIES] * 5
    assert [(one.name, [found.area for found in one.truth]) for one in review.campaign_dataset(campaign)] == [
        ("4", pytest.approx([1434, 3439, 3237], rel=0.02)),
        ("4-v1", pytest.approx([1455, 3491, 2232], rel=0.02)),
        ("4-v2", pytest.approx([1435, 3288, 2799], rel=0.02)),
        ("4-v3", pytest.approx([1528, 4178, 2512], rel=0.02)),
        ("4-v4", pytest.approx([1942, 4311, 2232], rel=0.02)),
    ]


@pytest.mark.parametrize(
    ("worker", "expected"), [("w01", (5, (), "Let the table hide more")), ("wé 02", (1, ("cloud", "flower"), ""))]
)
def test_work_in_hand_can_be_changed_and_finished(campaign, worker, expected):
    desk = Desk(campaign, campaign.worker_with(TOKENS[worker]))
    task = desk.take()
    assert (task.id, task.keywords, task.note) == expected
    assert [item.category for item in task.scene] == CATEGORIES
    saved = desk.save(task.id, task.scene.with_items(reversed(task.scene.items)), task.revision)
    desk.variations(task.id, saved.revision)
    desk.submit(task.id, saved.revision, [0, 1, 2, 3])
    assert desk.finished() == 2


def test_a_skipped_task_waits_for_someone_else(campaign):
    task = Desk(campaign, campaign.invite("new")).take()
    assert (task.id, task.split, task.keywords) == (2, "test", ("moon", "fence"))
