"""Requests made from the API's own schema. None may cause a server error."""

import httpx2
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from sketchyscene.crowd.work import Desk
from sketchyscene.formats.scene import scene_to_json
from tests.crowd.examples import hand_in, new_campaign
from tests.scene_examples import scenes
from tests.studio.examples import EXAMPLES, document, save, yard
from tests.studio.running import Server

schemathesis = pytest.importorskip("schemathesis", reason="fuzzing the API needs schemathesis")


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    campaign = new_campaign(folder, 2)
    desk = Desk(campaign, campaign.invite("w"))
    hand_in(desk), desk.take()
    with Server(folder, "--campaign", campaign.database.path) as server, httpx2.Client(base_url=server.url) as client:
        save(client, "0", yard())
        yield schemathesis.openapi.from_url(f"{server.url}/openapi.json"), desk.worker.token


def test_no_request_causes_a_server_error(api):
    schema, token = api
    succeeded = set()
    for operation in (result.ok() for result in schema.get_all_operations()):
        requests = st.one_of(operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)

        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        @given(requests, st.none() | scenes() | scenes())
        def send(case, scene):
            # A random document is never a scene, so most requests get a real one, which takes them further.
            if scene is not None and isinstance(case.body, dict):
                real = {"scene": document(scene), "file": scene_to_json(scene).encode()}
                case.body |= {name: real[name] for name in real.keys() & case.body.keys()}
            reply = case.call(headers={"Authorization": f"Bearer {token}"} if "/work/" in case.path else None)
            case.validate_response(reply, checks=[schemathesis.checks.not_a_server_error])
            if reply.status_code < 300:
                succeeded.add(case.path)

        send()
    assert {"/api/colorize", "/api/shapes", "/api/work/next"} <= succeeded
