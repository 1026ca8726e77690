"""Damaged documents give a result or a clear error, and what is accepted can be used by every verb."""

import json
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest

from sketchyscene.apps.animate import animate
from sketchyscene.apps.caption import caption
from sketchyscene.apps.colorize import colorize
from sketchyscene.apps.edit import edit, line_drawing
from sketchyscene.apps.to_scene import to_scene
from sketchyscene.core.errors import InputError
from sketchyscene.formats import svg
from sketchyscene.formats.read import read_sketches
from sketchyscene.formats.result import load_result
from sketchyscene.formats.scene import scene_from_json, scene_to_json

STORED = Path(__file__).parents[1] / "stored" / "v1"
ROUNDS = int(os.environ.get("SKETCHYSCENE_FUZZ_ROUNDS", 60))
NUMBERS = [0, 1, -1, 2, 0.5, -0.5, 7, 200, 1e-9, 1e-300, 1e5, -1e5, 1e18, 1e308, 10**400, float("nan")]
NAMES = [
    "road",
    "ocean",
    "mountain",
    "tree",
    "people",
    "rain",
    "car",
    "bird",
    "sun",
    "fence",
    "",
    " ",
    "_",
    "\0",
    "a of",
]
OTHERS = [None, True, "1", [], {}, [[]], [[1]], [1, 2, 3], "\ud800"]

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def damaged(document, seed):
    """A copy with a few values changed, dropped or doubled. Most changes keep the type, to get past the schema."""
    random, root = Random(seed), [json.loads(json.dumps(document))]
    for _ in range(random.randint(1, 3)):
        holder, key = random.choice(list(places(root)))
        kind, value = random.random(), holder[key]
        if kind < 0.08 and holder is not root:
            del holder[key]
        elif kind < 0.16 and isinstance(holder, list):
            holder.append(value)
        else:
            alike = NAMES if isinstance(value, str) else NUMBERS
            holder[key] = json.loads(json.dumps(random.choice(OTHERS if kind > 0.9 else alike)))
        if random.random() < 0.5 and (named := [place for place, name in places(root) if name == "category"]):
            random.choice(named)["category"] = random.choice(NAMES)
    return json.dumps(root[0])


def places(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, dict | list):
            yield from places(value)


def use(scene):
    assert scene_from_json(scene_to_json(scene)) == scene
    assert caption(scene).endswith(".")
    for make in (
        lambda: colorize(scene),
        lambda: animate(scene, frames=2),
        lambda: line_drawing(edit(scene, "add a cat. flip everything")),
    ):
        with suppress(InputError):
            make()


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_scenes(seed):
    document = json.loads((STORED / "scene.json").read_text("utf-8"))
    if seed % 2:
        del document["page"]
    with suppress(InputError):
        use(scene_from_json(damaged(document, seed)))


@pytest.mark.parametrize("seed", range(ROUNDS // 3))
def test_results(tmp_path, seed):
    shutil.copy(STORED / "result/drawing.instances.png", tmp_path)
    document = json.loads((STORED / "result/drawing.json").read_text())
    document["page"] = {"flatten": [[1, 0.1, 0], [0, 1, 5], [0, 0, 1]], "width": 400, "height": 300}
    (tmp_path / "drawing.json").write_text(damaged(document, seed))
    try:
        scene = to_scene(load_result(tmp_path / "drawing.json"))
    except InputError:
        return
    use(scene)


@pytest.mark.parametrize(
    "document",
    [
        {"drawing": [[[0, 90, 200], [5, 150, 20]], [[30, 40], [60, 60]]]},
        [{"drawing": [[[0, 90], [5, 150], [0, 10]]]}, {"drawing": [[[7], [7]]]}],
        {"scene_strokes": [[5, 5, 0], [80, 9, 1], [3, 70, 0], [-9, 4, 1]], "img_w": 200, "img_h": 100},
        {"strokes": [[[10, 10], [90, 20], [50, 90]], [[5, 5]]], "width": 100, "height": 100},
        [[0.5, 0.5, 0], [0.1, -0.3, 1]],
    ],
)
def test_strokes(document):
    read = 0
    for seed in range(ROUNDS):
        with suppress(InputError):
            read += all(sketch.ink.size <= 8193**2 for sketch in read_sketches(damaged(document, seed).encode()))
    assert read > ROUNDS / 10


def test_no_link_to_a_file_outlasts_svg_cleaning():
    names = ["href", "xlink:href", "l:href", "HREF", "xml:base", "src"]
    values = [
        "a.png",
        " a.png",
        "#a",
        "file:a.png",
        "&#97;.png",
        "&link;",
        "data:image/svg+xml,x",
        "data:image/png;base64,",
    ]
    head = '<!DOCTYPE svg [<!ENTITY link "a.png"><!ATTLIST feImage href CDATA "a.png">]>'
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:l="urn:l"'
    cleaned = 0
    for random in map(Random, range(5 * ROUNDS)):
        tags = random.choices(["image", "feImage", "use", "l:image"], k=3)
        body = "".join(f'<{tag} {random.choice(names)}="{random.choice(values)}"/>' for tag in tags)
        data = bytearray(f"{head}<svg {spaces}>{body}</svg>".encode())
        if random.random() < 0.5:
            data[random.randrange(len(data))] = random.randrange(256)
        with suppress(InputError):
            elements = ElementTree.fromstring(svg.without_links(bytes(data))).iter()
            links = [value for element in elements for name, value in element.items() if name.endswith("href")]
            assert all(re.match("#|data:image/png", link) for link in links)
            cleaned += 1
    assert cleaned > ROUNDS
