"""A full disk, a damaged file and a lack of memory each get a reply that says so, and lose nothing."""

import random

import pytest

from sketchyscene.studio.store import FILE_NAME
from tests.crowd.examples import new_campaign
from tests.disks import full_disk
from tests.studio.examples import png, save, scene_in, upload, yard


@pytest.mark.parametrize("room", [0, 5_000, 12_000])
def test_a_save_on_a_full_disk_keeps_the_last_one(client, tmp_path, room):
    scene = yard()
    save(client, "a", scene.removed(1))
    with full_disk(room):
        refused = save(client, "a", scene, revision=1)
    assert refused.status_code == 507 and "disk" in refused.text and str(tmp_path) not in refused.text
    assert scene_in(client.get("/api/scenes/a")) == scene.removed(1)
    assert save(client, "a", scene, revision=1).is_success


def test_uploads_and_downloads_on_a_full_disk(client):
    scene, large = yard(), png(yard()) + bytes(2 << 20)
    save(client, "a", scene)
    client.put("/api/labelled/a")
    with full_disk(500):
        replies = [upload(client, "segment", large), client.get("/api/labelled")]
        replies += [upload(client, "export", scene, format=kind) for kind in ("lines.png", "layers.psd", "labels.zip")]
    assert [reply.json() for reply in replies] == [{"detail": "the studio cannot use its disk: file too large"}] * 5
    assert {reply.status_code for reply in replies} == {507}


def test_a_lack_of_memory(client, monkeypatch):
    def exhausted(*_, **__):
        raise MemoryError

    monkeypatch.setattr(client.app.state.studio.segmenter, "segment", exhausted)
    assert upload(client, "segment", png(yard())).status_code == 503


def test_a_campaign_that_vanishes_is_no_crash(client_of, tmp_path):
    campaign = new_campaign(tmp_path, 1)
    client, token = client_of(campaign=campaign.database.path), campaign.invite("w").token
    campaign.database.path.unlink()
    assert client.post("/api/work/next", headers={"Authorization": f"Bearer {token}"}).status_code == 507


def test_a_database_that_is_cut_short_is_no_crash(client, tmp_path):
    save(client, "a", yard())
    whole, chance = (path := tmp_path / "data" / FILE_NAME).read_bytes(), random.Random(0)
    for _ in range(10):
        path.write_bytes(whole[: chance.randrange(100, len(whole) // 2)])
        assert {client.get(route).status_code for route in ("/api/scenes", "/api/scenes/a")} == {507}
