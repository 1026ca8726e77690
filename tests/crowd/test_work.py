from dataclasses import replace
from types import SimpleNamespace

import pytest

from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import Scene
from sketchyscene.crowd import review
from sketchyscene.crowd.work import IDLE_SECONDS, Desk
from sketchyscene.datasets.read import open_dataset
from sketchyscene.datasets.survey import check_dataset
from sketchyscene.datasets.write import write_dataset
from sketchyscene.formats.database import ConflictError, NotFoundError
from tests.crowd.examples import CATEGORIES, hand_in, in_a_row, new_campaign
from tests.scene_examples import put, square_strokes


@pytest.fixture
def clock():
    return SimpleNamespace(now=1000.0)


def desks(folder, tasks, clock):
    campaign = new_campaign(folder, tasks, clock=lambda: clock.now)
    return [Desk(campaign, campaign.invite(name)) for name in ("first", "second")]


def test_a_task_is_one_workers_alone(tmp_path, clock):
    first, second = desks(tmp_path, 1, clock)
    task = first.take()
    assert task.keywords == ("sun", "dog", "tree")
    assert first.take() == task and second.take() is None
    for reach in (second.reference, second.skip, second.categories, lambda id: second.save(id, task.scene, 0)):
        with pytest.raises(NotFoundError):
            reach(task.id)


def test_saving_renews_a_lease_and_an_abandoned_task_comes_back(tmp_path, clock):
    first, second = desks(tmp_path, 1, clock)
    task, lease = first.take(), first.campaign.lease_seconds
    clock.now += lease - 1
    first.save(task.id, task.scene, 0)
    clock.now += lease - 1
    assert second.take() is None
    clock.now += 2
    assert review.progress(first.campaign).tasks["open"] == 1
    assert second.take().id == task.id
    with pytest.raises(ConflictError, match="someone else"):
        first.save(task.id, task.scene, 0)


def test_a_late_worker_keeps_the_task_while_there_is_other_work(tmp_path, clock):
    first, second = desks(tmp_path, 2, clock)
    task = first.take()
    clock.now += 10 * first.campaign.lease_seconds
    assert second.take().id != task.id == first.take().id


def test_a_skipped_task_goes_to_someone_else(tmp_path, clock):
    first, second = desks(tmp_path, 1, clock)
    first.skip(first.take().id)
    assert first.take() is None and second.take()


def test_each_worker_has_their_own_sample_of_the_tasks_split(tmp_path, clock):
    samples = []
    for desk in desks(tmp_path, 2, clock):
        task = desk.take()
        offer = desk.components(task.id, ["tree"], 12)
        assert {one.split for one in offer} == {task.split}
        assert offer == desk.components(task.id, ["tree"], 12) != desk.components(task.id, ["tree"], 12, page=1)
        samples.append({one.id for one in offer})
    assert len(samples[0]) == 12 and len(samples[0] & samples[1]) < 6


def test_a_draft_holds_only_what_was_offered(tmp_path, clock):
    desk, _ = desks(tmp_path, 1, clock)
    task = desk.take()
    (tree,) = in_a_row(desk.components(task.id, ["tree"], 1))
    (foreign,) = in_a_row([desk.campaign.library.pick("tree", split="test")])
    wrongs = {
        "split": foreign,
        "not a drawing from": replace(foreign, provenance=tree.provenance),
        "the cat is not": replace(tree, category="cat"),
        "pen draws only": put(1, square_strokes()),
    }
    for cause, item in wrongs.items():
        with pytest.raises(InputError, match=cause):
            desk.save(task.id, task.scene.added(item), 0)
    with pytest.raises(InputError, match="750"):
        desk.save(task.id, Scene(100, 100), 0)


def test_three_objects_must_be_in_sight_and_overlaps_are_counted(tmp_path, clock):
    desk, _ = desks(tmp_path, 1, clock)
    task = desk.take()
    two = in_a_row(desk.components(task.id, CATEGORIES[:2], 1))
    saved = desk.save(task.id, two.added(put(3, square_strokes(), -100, -100, "road")), 0)
    assert (saved.objects, saved.overlaps) == (2, 1)
    with pytest.raises(InputError, match="at least 3 objects"):
        desk.variations(task.id, saved.revision)


def test_two_tabs_conflict_but_a_repeat_does_not(tmp_path, clock):
    desk, _ = desks(tmp_path, 1, clock)
    task = desk.take()
    scene = in_a_row(desk.components(task.id, CATEGORIES, 1))
    assert desk.save(task.id, scene, 0).revision == desk.save(task.id, scene, 0).revision == 1
    with pytest.raises(ConflictError, match="another tab"):
        desk.save(task.id, scene.removed(1), 0)


def test_picks_are_four_variations_of_the_scene_as_it_is_now(tmp_path, clock):
    desk, _ = desks(tmp_path, 1, clock)
    task = desk.take()
    scene = in_a_row(desk.components(task.id, CATEGORIES, 1))
    desk.save(task.id, scene, 0)
    assert len(set(desk.variations(task.id, 1))) == 20
    for picks in ([0, 1, 2], [0, 0, 1, 2], [0, 1, 2, 20]):
        with pytest.raises(InputError, match="4 different"):
            desk.submit(task.id, 1, picks)
    desk.save(task.id, scene.added(put(9, square_strokes(), category="road")), 1)
    with pytest.raises(ConflictError):
        desk.submit(task.id, 2, [0, 1, 2, 3])


def test_returned_work_goes_back_to_its_worker_with_the_note(tmp_path, clock):
    first, second = desks(tmp_path, 1, clock)
    task = hand_in(first)
    first.submit(task.id, task.revision, [0, 3, 5, 19])
    review.send_back(first.campaign, task.id, "More overlap")
    with pytest.raises(ConflictError):
        first.submit(task.id, task.revision, [0, 3, 5, 19])
    with pytest.raises(ConflictError):
        review.accept(first.campaign, [task.id])
    clock.now += 86_400
    again = first.take()
    assert second.take() is None and (again.note, again.scene) == ("More overlap", task.scene)


def test_time_spent_leaves_out_long_pauses(tmp_path, clock):
    desk, _ = desks(tmp_path, 1, clock)
    task = desk.take()
    for pause in (30, 5000):
        clock.now += pause
        desk.save(task.id, task.scene, 0)
    hand_in(desk)
    assert review.progress(desk.campaign).median_seconds == 30 + IDLE_SECONDS


def test_accepted_work_becomes_a_sound_dataset_with_references_and_alignment(tmp_path, clock):
    desk, _ = desks(tmp_path, 4, clock)
    task = desk.take()
    scene = in_a_row(desk.components(task.id, CATEGORIES, 1))
    desk.save(task.id, scene.updated(replace(scene.item(2), aligned=True)), 0)
    picked = desk.variations(task.id, 1)[4:8]
    desk.submit(task.id, 1, [4, 5, 6, 7])
    others = [hand_in(desk) for _ in range(3)]
    review.accept(desk.campaign, [task.id, others[0].id, others[1].id])
    write_dataset(review.campaign_dataset(desk.campaign), tmp_path / "data")

    assert check_dataset(tmp_path / "data") == []
    samples = list(open_dataset(tmp_path / "data"))
    assert len(samples) == 15 and all(sample.reference for sample in samples)
    aligned = [sample for sample in samples if sample.notes[2].aligned]
    assert [sample.scene for sample in aligned[1:]] == picked
    assert len(review.campaign_dataset(desk.campaign, variations=False)) == 3
