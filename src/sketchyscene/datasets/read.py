"""Opening a dataset, whatever its layout."""

import hashlib
import re
from functools import partial
from os import PathLike
from pathlib import Path

from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import Split
from sketchyscene.datasets import authors, coco, shards, stroke_files, usketch
from sketchyscene.datasets.archives import Member, is_archive, list_members
from sketchyscene.datasets.parts import MANIFEST, VERSION, Listing, Manifest, Members, read_template, split_in
from sketchyscene.datasets.sample import Dataset, Entry, Sample, checked_split
from sketchyscene.formats import scene as scene_format
from sketchyscene.formats.records import parse_record
from sketchyscene.formats.strokes import parse_json

_COMPONENT_SPLIT = re.compile(rb'"split":\s*"(train|val|test)"')
"""A saved scene that lies in no split's folder belongs where its components do."""


def open_dataset(
    path: str | PathLike[str],
    split: str | None = None,
    *,
    size: int | None = None,
    pictures: str | PathLike[str] | None = None,
) -> Dataset:
    """Open a folder, archive or file of labelled scenes. A missing file is an error now; a damaged one, when read.

    The layout is recognised: the authors', COCO, WebDataset shards, FrISS or CBSC strokes, USketch records, or
    saved Scenes.

    Args:
        split: "train", "val" or "test"; by default all.
        size: Fit each scene into a square of this side, so that scenes of different sizes can share a batch.
        pictures: The folder of component pictures that USketch records name, if it is not among them.
    """
    wanted = None if split is None else checked_split(split)
    listing, members = list_dataset(Path(path), wanted, pictures)
    if faults := [fault for where, fault in listing.faults if wanted in (None, where)]:
        more = f" (and {len(faults) - 1:,} more: run `sketchyscene dataset check`)" * (len(faults) > 1)
        raise InputError(faults[0] + more)
    entries = [entry for entry in listing.entries if wanted in (None, entry.split)]
    if not entries:
        raise InputError(f"{path} has no {split + ' ' if split else ''}scenes")
    return Dataset(entries, partial(_origin, members, split, size), size)


def list_dataset(
    path: Path, wanted: Split | None = None, pictures: str | PathLike[str] | None = None
) -> tuple[Listing, Members]:
    if (members := coco.with_its_pictures(path)) and (listing := coco.list_scenes(members, None, wanted)):
        return listing, members
    members = list_members(path)
    manifest = _manifest(members)
    for layout in (authors, shards, coco):
        if listing := layout.list_scenes(members, manifest, wanted):
            return listing, members
    lone_file = path.is_file() and not is_archive(path)
    if (listing := _single_files(members, Path(pictures) if pictures else path.parent if lone_file else path)).entries:
        return listing, members
    raise InputError(
        f"{path} holds no dataset in a known layout: the authors' (DRAWING_GT, CLASS_GT, INSTANCE_GT), COCO, "
        "WebDataset shards, FrISS or CBSC strokes, USketch records or saved scenes"
    )


def _manifest(members: Members) -> Manifest | None:
    found = [member for name, member in members.items() if name.rpartition("/")[2] == MANIFEST]
    if len(found) != 1 or b'"shard_size"' not in (text := found[0].read()):
        return None
    manifest = parse_record(Manifest, text, str(found[0]), version=VERSION)
    if not manifest.complete:
        raise InputError(f"{found[0]} says that the dataset is unfinished: repeat the command that made it, to resume")
    return manifest


def _single_files(members: Members, pictures: Path) -> Listing:
    """Formats that have one JSON file for each scene."""
    listing, components = Listing(), None
    for name, member in members.items():
        text = member.read() if name.lower().endswith(".json") else b""
        if f'"{scene_format.FORMAT}"'.encode() in text:
            own = _COMPONENT_SPLIT.search(text)
            split = split_in(member, checked_split(own[1].decode()) if own else "train")
            listing.entries.append(Entry(split, partial(_load_scene, member, split)))
        elif stroke_files.MARK in text:
            listing.entries.append(stroke_files.entry(member))
        elif usketch.MARK in text:
            components = components or usketch.Pictures(pictures)
            listing.entries.append(usketch.entry(member, components))
        elif name.lower().endswith(".json"):
            # It may be a scene cut short before its mark, and must not go missing in silence.
            try:
                parse_json(text)
            except InputError as error:
                listing.faults.append((split_in(member), f"{member} is {error}"))
    return listing


def _load_scene(member: Member, split: Split) -> Sample:
    scene = read_template(member)
    assert scene is not None
    return Sample.of_scene(scene, Path(member.name).stem, split)


def _origin(members: Members, split: str | None, size: int | None) -> dict[str, object]:
    """Changes when the files do, so that a conversion is not resumed from other input."""
    digest = hashlib.blake2b(digest_size=8)
    for name, member in members.items():
        status = (member.shown if member.shown.is_file() else member.shown / member.name).stat()
        digest.update(f"{name} {status.st_size} {status.st_mtime_ns}\n".encode(errors="replace"))
    return {"files": digest.hexdigest(), "split": split, "size": size}
