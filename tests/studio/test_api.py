import base64
import json
import zipfile
from dataclasses import replace
from io import BytesIO
from typing import get_args
from xml.etree import ElementTree

import numpy as np
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from PIL import Image

import sketchyscene
from sketchyscene.apps.caption import caption
from sketchyscene.apps.colorize import colorize
from sketchyscene.apps.edit import edit, line_drawing
from sketchyscene.core.scene import Scene
from sketchyscene.core.transform import Affine, Warp
from sketchyscene.datasets.read import open_dataset
from sketchyscene.datasets.survey import check_dataset
from sketchyscene.formats.pdf import count_pages
from sketchyscene.formats.result import to_json
from sketchyscene.rendering.render import render
from sketchyscene.retrieval.index import index
from sketchyscene.studio.exports import Export
from sketchyscene.studio.routes.drawings import EDITING_SIDE, Segmented
from tests.crowd.examples import new_campaign
from tests.scene_examples import put, square_strokes
from tests.studio.examples import document, png, save, scene_in, upload, yard


def picture_in(reply):
    assert reply.is_success, reply.text
    return Image.open(BytesIO(reply.content))


def test_the_verbs_give_what_python_gives(client):
    scene, drawing = yard(), png(yard())
    assert upload(client, "segment", drawing).json() == to_json(sketchyscene.segment(drawing))
    assert upload(client, "caption", drawing).json() == {"caption": caption(drawing)}
    coloured = upload(client, "colorize", scene, instructions="it is night", style="flat")
    assert np.array_equal(picture_in(coloured), colorize(scene, "it is night", style="flat"))
    edited = upload(client, "edit", scene, instructions="remove the tree")
    assert np.array_equal(picture_in(edited), line_drawing(edit(scene, "remove the tree")))
    assert picture_in(upload(client, "animate", scene, frames=4, size=100)).n_frames == 4


def test_segment_gives_masks_and_what_its_schema_says(client):
    reply = upload(client, "segment", png(yard()), instances=True).json()
    assert Segmented.model_validate(reply).model_dump(mode="json", exclude_unset=True) == reply
    instances = Image.open(BytesIO(base64.b64decode(reply["instances"].removeprefix("data:image/png;base64,"))))
    assert np.array_equal(instances, sketchyscene.segment(png(yard())).instances)


def test_a_misspelt_field_is_refused_by_name(client):
    reply = upload(client, "colorize", yard(), instruction="it is night")
    assert reply.status_code == 422 and reply.json()["detail"].startswith("instruction: ")
    assert upload(client, "colorize", yard(), instructions="x" * 2_001).status_code == 413


def test_the_api_can_be_mounted_in_another_application(client_of, tmp_path):
    campaign, own = new_campaign(tmp_path, 1), FastAPI()
    own.mount("/sketch", client_of(campaign=campaign.database.path).app)
    client, worker = TestClient(own, "http://127.0.0.1"), {"Authorization": f"Bearer {campaign.invite('w').token}"}
    assert client.post("/sketch/api/segment", files={"file": png(yard())}).is_success
    assert client.post("/sketch/api/work/next").status_code == 401
    assert client.post("/sketch/api/work/next", headers=worker).is_success
    assert client.get("/sketch/api/scenes", headers=worker).status_code == 403


@pytest.mark.parametrize("kind", ["lines.png", "overlay.png", "layers.svg", "layers.psd", "coco.json"])
def test_exports_credit_the_library_once(client, kind):
    assert upload(client, "export", yard(), format=kind).content.count(yard().credit.encode()) == 1


@pytest.mark.parametrize("kind", get_args(Export))
def test_every_export_is_the_file_that_its_name_says(client, kind):
    reply = upload(client, "export", yard(), format=kind)
    starts = {"png": b"\x89PNG", "pdf": b"%PDF", "svg": b"<?xml", "psd": b"8BPS", "zip": b"PK", "json": b"{"}
    assert reply.content.startswith(starts.get(kind.split(".")[1], caption(yard()).encode()))
    assert kind in reply.headers["content-disposition"]


def test_exports_keep_names_as_text_and_carry_the_credit(client):
    scene = yard().added(put(9, square_strokes(), category="../<script>&"))
    root = ElementTree.fromstring(upload(client, "export", scene, format="layers.svg").content)
    assert "../<script>&" in root.itertext() and "Contains drawings from" in root.find("{*}desc").text
    names = zipfile.ZipFile(BytesIO(upload(client, "export", scene, format="cutouts.zip").content)).namelist()
    assert len(names) == 4 and not any(".." in name for name in names)


def test_a_large_drawing_is_scaled_for_the_editor_and_pages_are_counted(client):
    page, buffer = line_drawing(yard()).resize((3200, 2400)), BytesIO()
    page.save(buffer, "TIFF", save_all=True, append_images=[page], compression="tiff_lzw")
    assert "choose a page" in upload(client, "to-scene", buffer.getvalue()).json()["detail"]
    reply = upload(client, "to-scene", buffer.getvalue(), page=2)
    assert reply.headers["pages"] == "2" and scene_in(reply).width == EDITING_SIDE and len(scene_in(reply)) >= 2


@pytest.mark.parametrize(
    "content", [b"", b"/etc/hostname", b"\x89PNG\r\n\x1a\n cut", b'{"format": "sketchyscene.scene"}']
)
@pytest.mark.parametrize("route", ["segment", "to-scene", "colorize"])
def test_what_is_no_drawing_gets_a_reason(client, route, content):
    reply = upload(client, route, content)
    assert reply.status_code == 422 and isinstance(reply.json()["detail"], str)


def test_an_error_names_no_path_on_the_server(client):
    reply = upload(client, "colorize", yard(), background="none", format="jpg")
    assert reply.json()["detail"].startswith("coloured.jpg: ")


def test_scenes_have_limits(client):
    item = put(1, square_strokes())
    zigzag = replace(item.drawing, lines=(np.tile([[0.0, 0], [20, 20]], (20_000, 1)),))
    too_much = [
        Scene(5000, 10),
        Scene(50, 50, tuple(replace(item, id=id) for id in range(1, 2002))),
        Scene(50, 50, (replace(item, transform=Affine().scaled(5000)),)),
        Scene(50, 50, (replace(item, transform=Affine().moved(500_000, 0)),)),
        Scene(50, 50, (replace(item, drawing=zigzag, warp=Warp.of(np.zeros((2, 2, 2)))),)),
    ]
    assert [save(client, "a", scene).status_code for scene in too_much] == [413] * len(too_much)
    newer = client.put("/api/scenes/a", json={"revision": 0, "scene": document(yard()) | {"version": 2}})
    assert "version 2" in newer.json()["detail"]


def test_a_stale_tab_cannot_overwrite_but_a_repeat_is_harmless(client):
    assert save(client, "a", yard()).json()["revision"] == 1
    assert save(client, "a", yard().removed(1), 1).json()["revision"] == 2
    assert save(client, "a", yard().removed(1), 1).json()["revision"] == 2
    assert save(client, "a", yard().removed(2), 1).status_code == 409
    assert scene_in(client.get("/api/scenes/a")) == yard().removed(1)
    assert client.delete("/api/scenes/a").status_code == 204
    assert "deleted" in save(client, "a", yard(), 2).json()["detail"]
    assert client.get("/api/scenes").json() == []


def test_labelled_data_is_a_checked_copy_that_later_edits_leave_alone(client, tmp_path):
    scene = yard()
    save(client, "a", scene.updated(replace(scene.item(1), unsure=True, score=0.3)))
    assert "question mark" in client.put("/api/labelled/a").json()["detail"]
    scene = scene.with_items(replace(item, provenance=None, score=0.9) for item in scene)
    save(client, "a", scene, 1)
    client.put("/api/scenes/a/reference", files={"file": png(scene)})
    assert client.put("/api/labelled/a").status_code == 204
    save(client, "a", scene.removed(1), 2)

    (tmp_path / "set.zip").write_bytes(client.get("/api/labelled?split=val").content)
    assert check_dataset(tmp_path / "set.zip") == []
    (sample,) = open_dataset(tmp_path / "set.zip")
    assert np.array_equal(sample.truth.instances, render(scene).instances)
    assert sample.split == "val" and sample.reference


def test_a_booklet_has_a_page_for_each_drawing_and_names_what_it_left_out(client):
    files = [("files", ("Zoë_2B.png", png(yard()))), ("files", ("notes.txt", b"?")), ("files", ("b.png", png(yard())))]
    reply = client.post("/api/booklet", files=files)
    assert count_pages(reply.content) == 3 and reply.headers["left-out"] == "1"
    assert "notes.txt" in client.post("/api/booklet", files=files[1:2]).json()["detail"]


def test_search_gives_thumbnails_and_no_paths(client_of, tmp_path):
    (folder := tmp_path / "pictures").mkdir()
    for name, scene in {"house": yard().removed(2), "tree": yard().removed(1)}.items():
        (folder / f"{name}.png").write_bytes(png(scene))
    assert "--index" in upload(client_of(), "search", yard()).json()["detail"]
    hits = upload(client_of(index=index(folder, tmp_path / "index")), "search", yard().removed(1)).json()
    assert [hit["name"] for hit in hits] == ["tree.png", "house.png"]
    assert hits[0]["thumbnail"].startswith("data:image/jpeg") and str(tmp_path) not in json.dumps(hits)
