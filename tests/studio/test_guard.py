import re

import anyio
import pytest
from fastapi import HTTPException

from sketchyscene.studio import limits
from tests.crowd.examples import new_campaign
from tests.studio.examples import save, yard


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Host": "127.0.0.1.example.org"},
        {"Host": "[broken"},
        {"X-Forwarded-For": "192.0.2.1"},
        {"Origin": "https://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_hosts_and_other_sites_are_refused(client, headers):
    save(client, "a", yard())
    assert client.delete("/api/scenes/a", headers=headers).status_code == 403
    assert client.get("/api/scenes/a", headers={"Host": "localhost:80", "Origin": "http://localhost:80"}).is_success


def test_shared_every_route_but_the_pages_needs_the_right_token(client_of, tmp_path):
    campaign = new_campaign(tmp_path, 1)
    client = client_of(shared=True, campaign=campaign.database.path)
    owner, worker = bearer(client.app.state.studio.token), bearer(campaign.invite("w").token)
    paths = client.get("/openapi.json", headers=owner).json()["paths"] | {"/openapi.json": ["get"]}
    assert len(paths) > 25
    for path, methods in paths.items():
        for method in methods:
            statuses = [
                client.request(method, re.sub(r"\{\w+\}", "1", path), headers=headers).status_code
                for headers in ({}, bearer("wrong"), owner, worker)
            ]
            allowed = [status not in (401, 403) for status in statuses]
            assert allowed == [False, False, "/work/" not in path, "/work/" in path], (method, path)
    for page in ("/", "/work", "/review", "/docs", "/static/api.js"):
        reply = client.get(page, headers={"Host": "classroom.example"})
        assert reply.is_success and "default-src 'self'" in reply.headers["content-security-policy"]


def test_the_owners_token_outlasts_a_restart(client_of):
    assert client_of(shared=True).app.state.studio.token == client_of(shared=True).app.state.studio.token


def test_a_worker_reaches_only_their_own_task(client_of, tmp_path):
    campaign = new_campaign(tmp_path, 2)
    client = client_of(campaign=campaign.database.path)
    first, second = (bearer(campaign.invite(name).token) for name in "ab")
    task = client.post("/api/work/next", headers=first).json()["task"]["id"]
    assert client.get(f"/api/work/tasks/{task}/reference", headers=first).is_success
    assert client.get(f"/api/work/tasks/{task}/reference", headers=second).status_code == 404


def test_no_request_names_a_file(client):
    for path in ("/static/%2e%2e/app.py", "/static/..%2fapp.py", "/api/scenes/..%2fstudio.sqlite"):
        assert client.get(path).status_code == 404
    assert client.post("/api/segment", data={"file": __file__}).status_code == 422


def test_a_body_over_the_limit_is_refused_with_or_without_a_stated_length(client, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BODY_BYTES", 1000)
    assert client.post("/api/segment", files={"file": b"x" * 2000}).status_code == 413
    chunks = client.put("/api/scenes/a", content=iter([b" " * 600] * 2), headers={"Content-Type": "application/json"})
    assert chunks.status_code == 413


@pytest.mark.parametrize(("part", "count"), [(b"{},", 500_000), (b"0,", 10_000_000)])
def test_json_of_too_many_parts_is_refused_unparsed(client, part, count):
    flood = b'{"format": "sketchyscene.scene", "items": [%b{}]}' % (part * count)
    for reply in (
        client.post("/api/shapes", content=b'{"scene": %b}' % flood, headers={"Content-Type": "application/json"}),
        client.post("/api/caption", files={"file": flood}),
    ):
        assert (reply.status_code, reply.json()) == (413, {"detail": limits.TOO_MANY_PARTS})


def test_a_full_queue_turns_work_away(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WAITING", 2)
    outcomes = []

    async def job(lane):
        try:
            async with lane.turn():
                await anyio.sleep(0.01)
                outcomes.append(200)
        except HTTPException as refusal:
            outcomes.append(refusal.status_code)

    async def crowd():
        lane = limits.Lane(1)
        async with anyio.create_task_group() as jobs:
            for _ in range(5):
                jobs.start_soon(job, lane)

    anyio.run(crowd)
    assert sorted(outcomes) == [200, 200, 200, 429, 429]
