import httpx2

from tests.studio.examples import save, scene_in, yard
from tests.studio.running import Server
from tests.studio.simulating import simulate


def test_an_acknowledged_save_survives_a_kill(tmp_path):
    with Server(tmp_path) as server, httpx2.Client(base_url=server.url) as client:
        assert save(client, "a", yard()).is_success
        server.kill()
        server.start()
        assert scene_in(client.get("/api/scenes/a")) == yard()


def test_eighty_workers_lose_nothing_and_repeat_nothing_when_the_server_is_killed(tmp_path):
    outcome = simulate(tmp_path, workers=80, tasks=80)
    assert outcome.retries, "the kills interrupted nobody"
    assert len(outcome.handed_in) == 80 and not outcome.lost and not outcome.done_twice
