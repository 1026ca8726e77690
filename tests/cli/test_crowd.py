import json
import socket

from sketchyscene.crowd.campaign import Campaign
from sketchyscene.crowd.work import Desk
from tests.crowd.examples import hand_in, new_campaign, picture
from tests.disks import full_disk


def test_a_campaign_from_pictures_to_a_dataset(command, tmp_path):
    for number in range(3):
        picture(number % 2).save(tmp_path / f"{number}.png")
    path = tmp_path / "park.campaign"
    made = command("crowd", "new", tmp_path, "-o", path)
    assert made.status == 0 and "2 tasks" in made.err and "2, a copy of 0" in made.err

    name, link = command("crowd", "invite", path, "w1", "--address", "https://example.org/").out.split()
    assert name == "w1" and link.startswith("https://example.org/work#")
    campaign = Campaign(path)
    desk = Desk(campaign, campaign.worker_with(link.split("#")[1]))
    returned = [hand_in(desk), hand_in(desk)][0]
    assert "no work is accepted" in command("crowd", "export", path, "-o", tmp_path / "data").err
    assert "to review: task" in command("crowd", "status", path).out

    assert command("crowd", "return", path, returned.id, "Bigger, please").status == 0
    assert command("crowd", "accept", path).status == 1
    assert command("crowd", "accept", path, "--all").status == 0
    report = command("crowd", "status", path, "--json").out
    assert json.loads(report)["tasks"] == {"open": 0, "working": 0, "returned": 1, "submitted": 0, "accepted": 1}
    assert desk.worker.token not in report
    assert "5 scenes" in command("crowd", "export", path, "-o", tmp_path / "data").err
    assert command("dataset", "check", tmp_path / "data").status == 0


def test_keywords_are_queries(command):
    assert "sun rabbit mountain cartoon" in command("crowd", "keywords").out.splitlines()
    assert len(command("crowd", "keywords", "-n", 7).out.splitlines()) == 7


def test_the_studio_says_why_it_cannot_start(command, tmp_path):
    start = ("studio", "--no-browser", "--data", tmp_path)
    assert "--host needs --share" in command(*start, "--host", "127.0.0.2").err
    assert "no campaign" in command(*start, "--campaign", tmp_path / "none").err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "try another --port" in command(*start, "--port", taken.getsockname()[1]).err


def test_a_full_disk_is_named_and_the_same_command_then_works(command, tmp_path):
    campaign = new_campaign(tmp_path, 1)
    hand_in(Desk(campaign, campaign.invite("w")))
    path = campaign.database.path
    for arguments in (
        ("new", tmp_path / "pictures", "-o", tmp_path / "other.campaign"),
        ("invite", path, "someone"),
        ("accept", path, "--all"),
        ("export", path, "-o", tmp_path / "data"),
    ):
        with full_disk(2_000):
            refused = command("crowd", *arguments)
        assert refused.status == 1 and refused.err.startswith(f"error: {tmp_path}") and ".part" not in refused.err
        assert command("crowd", *arguments).status == 0
    assert not list(tmp_path.rglob("*.part*"))
    assert command("dataset", "check", tmp_path / "data").status == 0
