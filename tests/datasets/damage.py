"""Seeded damage to files, and a small example of each thing that the dataset readers take."""

import base64
import gzip
import json
import shutil
import struct
import tarfile
import zlib
from io import BytesIO
from pathlib import Path

import numpy as np

from sketchyscene.datasets.archives import pack_folder

STORED = Path(__file__).parents[1] / "stored" / "v1"
ODD_VALUES = [
    *(None, True, 0, -1, 1, 47, 0.5, 1e-300, 65_536, 9_999_999, 2**32, 2**63, -(2**70), 1e308, float("nan")),
    *("", " ", "x" * 300, "../..", "\0", "é", "o" * 9, "P", "nanpx", "1e9px", "0px", "http://[", "data:,", "data:,é"),
    *("matrix(0,0,0,0,0,0)", "matrix(1e9,0,0,1,0,0)", [], [[]], [0], [-1, 5], [[1] * 7], [[1e9] * 6], {}),
]


def damaged_bytes(data, random):
    data, at = bytearray(data), random.randrange(len(data))
    match random.randrange(5):
        case 0:
            del data[at:]
        case 1:
            del data[at : at + random.randint(1, 8)]
        case 2:
            data[at : at + 4] = random.choice([b"\xff" * 4, b"\0" * 4, b"\xff\xff\xff\x7f"])
        case _:
            data[at] = random.choice([data[at] ^ 1 << random.randrange(8), random.randrange(256)])
    return bytes(data)


def damaged_json(data, random):
    """One value, at any depth, is removed or made odd."""
    root = [json.loads(data)]
    parent, key = root, 0
    while isinstance(value := parent[key], list | dict) and value and random.random() < 0.93:
        parent, key = value, random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if parent is not root and random.random() < 0.15:
        del parent[key]
    elif isinstance(value, str) and value and random.random() < 0.3:
        parent[key] = damaged_bytes(value.encode(), random).decode(errors="replace")
    else:
        parent[key] = random.choice(ODD_VALUES)
    return json.dumps(root[0]).encode()


def damaged_mat(data, random):
    """Inside the compression, which would otherwise hide the damage from the parser."""
    plain = zlib.decompress(data[136:])
    element = zlib.compress(damaged_bytes(plain[:80], random) + plain[80:])
    return data[:128] + struct.pack("<II", 15, len(element)) + element


def damaged_arrays(data, random):
    arrays = dict(np.load(BytesIO(data)))
    name = random.choice(sorted(arrays))
    array = arrays.pop(name)
    raw = damaged_bytes(array.tobytes(), random).ljust(array.nbytes, b"\0")[: array.nbytes]
    others = [array[None], array.ravel()[:0], array.ravel()[::-1], array.astype(str), np.zeros(array.shape), None]
    others += [np.frombuffer(raw, array.dtype).reshape(array.shape)] * 4 + [np.zeros_like(array)]
    changed = others[random.randrange(len(others))]
    buffer = BytesIO()
    np.savez(buffer, **arrays, **({} if changed is None else {name: changed}))
    return buffer.getvalue()


def damaged_shard(data, random):
    buffer = BytesIO()
    with tarfile.open(fileobj=BytesIO(data)) as whole, tarfile.open(fileobj=buffer, mode="w") as tar:
        victim = random.choice(whole.getnames())
        for entry in whole:
            content = whole.extractfile(entry).read()
            content = damaged(entry.name, content, random) if entry.name == victim else content
            entry.size = len(content)
            tar.addfile(entry, BytesIO(content))
    return buffer.getvalue()


def damaged_gzip(data, random):
    return gzip.compress(damaged_bytes(gzip.decompress(data), random), 1)


_BY_STRUCTURE = {
    ".json": damaged_json,
    ".ndjson": damaged_json,
    ".mat": damaged_mat,
    ".npz": damaged_arrays,
    ".tar": damaged_shard,
    ".gz": damaged_gzip,
}


def damaged(name, data, random):
    by_structure = _BY_STRUCTURE.get(Path(name).suffix) if random.random() < 0.7 else None
    return (by_structure or damaged_bytes)(data, random)


def damaged_copies(path, random, rounds):
    """Damage one file at or below `path` in each round, and put it back afterwards."""
    files = sorted(file for file in [path, *path.rglob("*")] if file.is_file() and "colorMap" not in file.name)
    for _ in range(rounds):
        file = random.choice(files)
        whole = file.read_bytes()
        file.write_bytes(damaged(file.name, whole, random))
        yield file
        file.write_bytes(whole)


def example(kind, folder):
    """The path of a whole dataset of this kind."""
    path = folder / kind
    if kind in ("sketchyscene", "coco", "webdataset"):
        return Path(shutil.copytree(STORED / f"dataset-{kind}", path))
    if "." in kind:
        pack_folder(STORED / "dataset-coco", path)
        return path
    path.mkdir()
    picture = (STORED / "dataset-coco/test/1.png").read_bytes()
    if kind == "authors":
        for part in ("DRAWING_GT", "CLASS_GT", "INSTANCE_GT"):
            shutil.copytree(STORED / "dataset-sketchyscene/test" / part, path / "test" / part)
        return path
    if kind == "strokes":
        strokes = [[10, 10, 0], [50, 0, 1], [0, 20, 0], [-50, 0, 1]]
        document = {"img_w": 80, "img_h": 40, "scene_strokes": strokes, "object_divisions": [0, 1, 2]}
        document["gt_class_names"] = ["yoga", "tree"]
    elif kind == "usketch":
        item = {"category": "house", "zIndex": "1", "top": "9px", "left": "9px", "width": "48px", "height": "40px"}
        inline = f"data:image/png;base64,{base64.b64encode(picture).decode()}"
        document = [item | {"src": "a_flip.png", "transform": "matrix(0, 1, -1, 0, 0, 0)"}, item | {"src": inline}]
    else:
        assert kind == "polygons"
        shapes = [[0, 0, 25, 0, 25, 40, 0, 40]], {"size": [40, 48], "counts": [1000, 920]}
        document = {
            "images": [{"id": 7, "file_name": "a.png"}],
            "categories": [{"id": 3, "name": "house"}],
            "annotations": [{"image_id": 7, "category_id": 3, "segmentation": shape} for shape in shapes],
        }
    if kind != "strokes":
        (path / "a.png").write_bytes(picture)
    (path / ("instances.json" if kind == "polygons" else "a.json")).write_text(json.dumps(document))
    return path
