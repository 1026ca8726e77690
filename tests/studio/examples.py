"""Scenes and requests that the studio's tests share."""

import json
import os
from io import BytesIO

import numpy as np

from sketchyscene.apps.edit import line_drawing
from sketchyscene.components.library import default_library
from sketchyscene.core.drawing import Strokes
from sketchyscene.core.scene import Item, Scene
from sketchyscene.core.transform import Affine
from sketchyscene.formats.scene import scene_from_json, scene_to_json

EXAMPLES = int(os.environ.get("SKETCHYSCENE_FUZZ_EXAMPLES", "8"))
"""Random requests for each route or change."""

HOUSE = [
    [(120, 330), (120, 560), (380, 560), (380, 330)],
    [(90, 335), (250, 170), (410, 335), (90, 335)],
    [(220, 560), (220, 440), (280, 440), (280, 560)],
    [(145, 370), (200, 370), (200, 420), (145, 420), (145, 370)],
]
SUN = [
    [(760 + 50 * np.cos(turn), 160 + 50 * np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, 20)],
    *([(760 + far * np.cos(turn), 160 + far * np.sin(turn)) for far in (62, 105)] for turn in np.arange(7) * 0.9),
]


def yard():
    boxes = {"house": (20, 60, 220, 280), "tree": (240, 60, 380, 280)}
    picks = (default_library().pick(name, 1).item(id, boxes[name], line_width=2) for id, name in enumerate(boxes, 1))
    return Scene(400, 300, tuple(picks))


def unnamed_strokes(lines):
    """As the pen leaves them: an item for each stroke."""
    items = []
    for id, line in enumerate(lines, 1):
        strokes, (x, y) = Strokes.framed([np.array(line, float)], pen=3)
        nameless = {"category": "others", "score": 0, "unsure": True, "opaque": False}
        items.append(Item(id=id, drawing=strokes, transform=Affine(e=x, f=y), line_width=3, **nameless))
    return Scene(1000, 750, tuple(items))


def png(scene):
    buffer = BytesIO()
    line_drawing(scene).save(buffer, "PNG")
    return buffer.getvalue()


def document(scene):
    return json.loads(scene_to_json(scene))


def scene_in(reply):
    assert reply.is_success, reply.text
    return scene_from_json(json.dumps(reply.json().get("scene", reply.json())))


def upload(client, route, content, **fields):
    content = scene_to_json(content).encode() if isinstance(content, Scene) else content
    return client.post(f"/api/{route}", files={"file": ("any name", content)}, data=fields)


def save(client, id, scene, revision=0, title=""):
    return client.put(f"/api/scenes/{id}", json={"title": title, "revision": revision, "scene": document(scene)})
