"""WebDataset shards: plain tar files named SPLIT-000000.tar, in which a scene's files share a key."""

import re
import tarfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial
from io import BytesIO
from pathlib import Path

from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import SPLITS, Split
from sketchyscene.datasets.archives import Member, list_members
from sketchyscene.datasets.parts import (
    Details,
    Layout,
    Listing,
    Manifest,
    Members,
    Shard,
    ink_png,
    labels_png,
    read_ink,
    read_labels,
    shards_of,
    split_in,
    with_classes,
)
from sketchyscene.datasets.sample import Entry, Sample, checked_split
from sketchyscene.formats.atomic import replacing
from sketchyscene.formats.scene import scene_to_json

_SHARD_NAME = re.compile(rf"(.*/|)({'|'.join(SPLITS)})-[0-9]+\.tar")
_REQUIRED = ("png", "instances.png", "classes.png", "json")


def _name(shard: Shard) -> str:
    return f"{shard.split}-{shard.position:06}.tar"


def _write_shard(folder: Path, shard: Shard, samples: Iterable[tuple[int, Sample]]) -> list[str]:
    with replacing(folder / _name(shard)) as draft, tarfile.open(draft, "w") as tar:
        for number, sample in samples:
            contents = {
                "png": ink_png(sample.truth.sketch.ink),
                "instances.png": labels_png(sample.truth.instances),
                "classes.png": labels_png(sample.classes),
                "json": Details.of(sample).json_bytes(),
                "reference.jpg": sample.reference,
                "scene.json": None if sample.scene is None else scene_to_json(sample.scene).encode(),
            }
            for ending, data in contents.items():
                if data is not None:
                    entry = tarfile.TarInfo(f"{shard.split}-{number:08}.{ending}")
                    entry.size = len(data)
                    tar.addfile(entry, BytesIO(data))
    return []


LAYOUT = Layout(_write_shard, lambda *_: None, shard_size=250, claims=[f"{split}-*.tar" for split in SPLITS])


def list_scenes(members: Members, manifest: Manifest | None, wanted: Split | None) -> Listing | None:
    listing = Listing()
    if any(name.endswith(".instances.png") and name.replace(".instances.", ".classes.") in members for name in members):
        _list_shard(members, listing)
        return listing
    files = {Path(name).name: member for name, member in members.items() if _SHARD_NAME.fullmatch(name)}
    expected = (
        {_name(shard): shard for shard in shards_of(manifest)} if manifest and manifest.format == "webdataset" else {}
    )
    if not files and not expected:
        return None
    for name in sorted(files.keys() | expected.keys(), key=lambda name: (SPLITS.index(_split(name)), name)):
        split = _split(name)
        if wanted not in (None, split):
            continue
        before = len(listing.entries)
        try:
            if name not in files:
                raise InputError(f"{next(iter(members.values())).shown / name} is missing")
            if files[name].size is not None:
                raise InputError(f"{files[name]} is a shard inside an archive: unpack the archive first")
            _list_shard(list_members(files[name].holder / files[name].name), listing)
            if name in expected and (count := len(listing.entries) - before) != len(expected[name].numbers):
                raise InputError(f"{files[name]} has {count} whole scenes of {len(expected[name].numbers)}")
        except InputError as error:
            listing.faults.append((split, str(error)))
    return listing


def _split(shard_name: str) -> Split:
    return checked_split(shard_name.partition("-")[0])


def _list_shard(members: Members, listing: Listing) -> None:
    scenes: dict[str, dict[str, Member]] = defaultdict(dict)
    for name, member in members.items():
        key, _, ending = name.partition(".")
        scenes[key][ending] = member
    for key, files in scenes.items():
        some = next(iter(files.values()))
        split = split_in(some)
        missing = [some.shown / f"{key}.{ending}" for ending in _REQUIRED if ending not in files]
        listing.faults += [(split, f"{path} is missing") for path in missing]
        if not missing:
            listing.entries.append(Entry(split, partial(_load, split, files)))


def _load(split: Split, files: Mapping[str, Member]) -> Sample:
    details, ink = Details.read(files["json"]), read_ink(files["png"])
    truth = details.truth(ink, read_labels(files["instances.png"]), files["instances.png"])
    sample = details.sample(split, truth, files.get("reference.jpg"), files.get("scene.json"))
    return with_classes(sample, read_labels(files["classes.png"]), files["classes.png"])
