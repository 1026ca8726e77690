"""Many workers at once over HTTP, while the server is killed and started again."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import httpx2

from sketchyscene.crowd import review
from tests.crowd.examples import CATEGORIES, new_campaign
from tests.studio.examples import document
from tests.studio.running import Server

_PATIENCE_SECONDS = 240


@dataclass
class Outcome:
    """`handed_in` has (task, worker, scene) for each acknowledged submission."""

    handed_in: list = field(default_factory=list)
    saves: list = field(default_factory=list)
    lost: list = field(default_factory=list)
    retries: list = field(default_factory=list)

    @property
    def done_twice(self):
        return [task for task, count in Counter(task for task, _, _ in self.handed_in).items() if count > 1]


class _Worker:
    def __init__(self, worker, client, outcome):
        self.worker, self.client, self.outcome = worker, client, outcome
        self.deadline = time.monotonic() + _PATIENCE_SECONDS

    def call(self, method, path, **content):
        """As the page does, it tries again until the server is back."""
        headers = {"Authorization": f"Bearer {self.worker.token}"}
        while time.monotonic() < self.deadline:
            try:
                reply = self.client.request(method, f"/api/work/{path}", headers=headers, **content)
            except httpx2.TransportError:
                self.outcome.retries.append(path)
                time.sleep(0.3)
            else:
                assert reply.is_success, reply.text
                return reply.json() if reply.content else None
        raise TimeoutError(path)

    def work(self):
        while task := self.call("POST", "next")["task"]:
            route, scene, revision = f"tasks/{task['id']}", task["scene"], task["revision"]
            offers = self.call("GET", f"{route}/components", params={"category": CATEGORIES, "count": 1})
            for place, offer in enumerate(offers):
                scale = 200 / max(offer["drawing"]["width"], offer["drawing"]["height"])
                item = {"id": place + 1, "category": offer["category"], "drawing": place, "line_width": 2}
                item |= {"transform": [scale, 0, 0, scale, 100 + 130 * place, 300], "provenance": offer["provenance"]}
                scene |= {"items": [*scene["items"], item], "drawings": [*scene["drawings"], offer["drawing"]]}
                revision = self.call("PUT", route, json={"revision": revision, "scene": scene})["revision"]
                self.outcome.saves.append(route)
                if self.call("POST", "next")["task"]["scene"]["items"] != scene["items"]:
                    self.outcome.lost.append(route)
            self.call("POST", f"{route}/variations", json={"revision": revision})
            self.call("POST", f"{route}/submit", json={"revision": revision, "picks": [0, 1, 2, 3]})
            self.outcome.handed_in.append((task["id"], self.worker.name, scene))


def simulate(folder, *, workers, tasks):
    """The server is killed twice: among the first saves, and when half the tasks are handed in."""
    campaign, outcome = new_campaign(folder, tasks), Outcome()
    server = Server(folder / "data", "--campaign", campaign.database.path)
    unlimited = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
    with server, httpx2.Client(base_url=server.url, limits=unlimited, timeout=60) as client:
        crowd = [_Worker(campaign.invite(f"worker {number}"), client, outcome) for number in range(workers)]
        with ThreadPoolExecutor(workers) as pool:
            jobs = [pool.submit(worker.work) for worker in crowd]
            for progress, enough in ((outcome.saves, workers), (outcome.handed_in, tasks // 2)):
                while len(progress) < enough and not all(job.done() for job in jobs):
                    time.sleep(0.005)
                server.kill()
                server.start()
            for job in jobs:
                job.result()
    owners = {one.task: one.worker for one in review.submissions(campaign)}
    for task, worker, scene in outcome.handed_in:
        stored = review.work_of(campaign, task).scenes if owners.get(task) == worker else []
        if len(stored) != 5 or document(stored[0])["items"] != scene["items"]:
            outcome.lost.append(task)
    return outcome
