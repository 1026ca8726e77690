"""WebDataset shards: plain tar files named SPLIT-000000.tar, in which a scene's files share a key."""

import re
import tarfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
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
from sketchyscene.datasets.sample import Address, Entry, Sample, checked_split
from sketchyscene.formats.atomic import replacing
from sketchyscene.formats.scene import scene_to_json

_SHARD_NAME = re.compile(rf"(.*/|)({'|'.join(SPLITS)})-[0-9]+\.tar")
_NUMBERED = re.compile(r"[a-z]+-([0-9]{1,9})")
_REQUIRED = ("png", "instances.png", "classes.png", "json")
_MOST_LOST = 1_000
"""Missing shards are named up to this many."""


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
    masks = (name for name in members if name.endswith(".instances.png"))
    if not manifest and any(name.replace(".instances.", ".classes.") in members for name in masks):
        _list_shard(members, listing)
        return listing
    files: dict[str, Member] = {}
    for name in filter(_SHARD_NAME.fullmatch, members):
        if (other := files.setdefault(Path(name).name, members[name])) is not members[name]:
            raise InputError(f"{other} and {members[name]} belong to different datasets; name just one")
    if not files and not (manifest and manifest.format == "webdataset"):
        return None
    sizes = {}
    for shard in shards_of(manifest) if manifest else ():
        if _name(shard) in files:
            sizes[_name(shard)] = len(shard.numbers)
            continue
        listing.faults.append((shard.split, f"{next(iter(members.values())).shown / _name(shard)} is missing"))
        if len(listing.faults) >= _MOST_LOST:
            listing.faults += [(split, f"more {split} shards may be missing") for split in SPLITS]
            break
    for name in sorted(files, key=lambda name: (SPLITS.index(_split(name)), name)):
        split, file, before = _split(name), files[name], len(listing.entries)
        if wanted not in (None, split):
            continue
        try:
            if file.size is not None:
                raise InputError(f"{file}: is a shard inside an archive; unpack the archive first")
            _list_shard(list_members(file.shown / file.name), listing)
            if name in sizes and (count := len(listing.entries) - before) != sizes[name]:
                raise InputError(f"{file}: has {count} whole scenes of {sizes[name]}")
        except InputError as error:
            listing.faults.append((split, str(error)))
    return listing


def _split(shard_name: str) -> Split:
    return checked_split(shard_name.partition("-")[0])


def _list_shard(members: Members, listing: Listing) -> None:
    scenes: dict[str, dict[str, Member]] = defaultdict(dict)
    for name, member in members.items():
        ending = name.rpartition("/")[2].partition(".")[2]
        scenes[name.removesuffix(f".{ending}")][ending] = member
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
    stem = files["png"].stem
    number = _NUMBERED.fullmatch(stem)
    sample = replace(sample, address=Address(stem, int(number[1]) if number else None))
    return with_classes(sample, read_labels(files["classes.png"]), files["classes.png"])
