"""Opening a dataset, whatever its layout."""

import hashlib
import json
import re
from contextlib import suppress
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import RootModel

from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import SPLITS, Split
from sketchyscene.datasets import authors, coco, shards, stroke_files, usketch
from sketchyscene.datasets.archives import Member, is_archive, list_members
from sketchyscene.datasets.parts import MANIFEST, VERSION, Listing, Manifest, Members, read_scene, split_in
from sketchyscene.datasets.sample import Dataset, Entry, Sample, checked_split
from sketchyscene.formats import scene as scene_format
from sketchyscene.formats.records import parse_record

_MANIFEST_MARK = b'"shard_size"'
"""Other programs name files dataset.json too."""
_LABELS = (".json", ".mat", ".tar")
_COMPONENT_SPLIT = re.compile(r'"split":\s*"(train|val|test)"')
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
    saved scenes.

    Args:
        split: "train", "val" or "test"; by default all.
        size: Fit each scene into a square of this side, so that scenes of different sizes can share a batch.
        pictures: The folder of component pictures that USketch records name, if it is not among them.
    """
    wanted = None if split is None else checked_split(split)
    listing, members = list_dataset(Path(path), wanted, pictures)
    if faults := [fault for where, fault in listing.faults if wanted in (None, where)]:
        more = f" (and {len(faults) - 1:,} more; run `sketchyscene dataset check`)" * (len(faults) > 1)
        raise InputError(faults[0] + more)
    entries = [entry for entry in listing.entries if wanted in (None, entry.split)]
    if not entries:
        raise InputError(f"{path}: has no {split + ' ' if split else ''}scenes")
    return Dataset(entries, partial(_origin, members, split, size), size)


def list_dataset(
    path: Path, wanted: Split | None = None, pictures: str | PathLike[str] | None = None
) -> tuple[Listing, Members]:
    if (members := coco.with_its_pictures(path)) and (listing := coco.list_scenes(members, None, wanted)):
        return listing, members
    members, manifest = _one_dataset(path, list_members(path))
    readers = {"sketchyscene": authors, "webdataset": shards, "coco": coco}
    for layout in [readers[manifest.format]] if manifest else readers.values():
        if listing := layout.list_scenes(members, manifest, wanted):
            return listing, members
    lone_file = path.is_file() and not is_archive(path)
    listing = _single_files(members, Path(pictures) if pictures else path.parent if lone_file else path)
    if listing.entries or listing.faults:
        return listing, members
    raise InputError(
        f"{path}: holds no dataset; the known layouts are the authors' (DRAWING_GT, CLASS_GT, INSTANCE_GT), COCO, "
        "WebDataset shards, FrISS or CBSC strokes, USketch records and saved scenes"
    )


def _one_dataset(path: Path, members: Members) -> tuple[Members, Manifest | None]:
    """The files without those of other datasets that lie inside this one, and its manifest if it has one."""
    if path.name in SPLITS and (path.parent / MANIFEST).is_file():  # a split of an unfinished dataset is unfinished
        _manifest(Member(MANIFEST, path.parent, path.parent))
    files = {name.removesuffix(MANIFEST): file for name, file in members.items() if f"/{name}".endswith(f"/{MANIFEST}")}
    homes = sorted((home for home, file in files.items() if _MANIFEST_MARK in file.read()), key=len)
    if not homes:
        return members, None
    home, *inner = homes
    if other := next((name for name in members if not name.startswith(home) and name.endswith(_LABELS)), None):
        raise InputError(f"{path}: holds a dataset in {home}, and also {other}; name the folder of just one dataset")
    own = {name: file for name, file in members.items() if not name.startswith(tuple(inner))}
    return own, _manifest(files[home])


def _manifest(file: Member) -> Manifest | None:
    if _MANIFEST_MARK not in (text := file.read()):
        return None
    manifest = parse_record(Manifest, text, str(file), version=VERSION)
    if not manifest.complete:
        raise InputError(f"{file}: the dataset is unfinished; repeat the command that made it, to resume")
    return manifest


def _single_files(members: Members, pictures: Path) -> Listing:
    """Formats that have one JSON file for each scene."""
    listing, components = Listing(), cache(partial(usketch.Pictures, pictures))
    for member in (member for name, member in members.items() if name.lower().endswith(".json")):
        split = split_in(member, folders_first=True)
        try:
            data = member.read()
            text = data.decode(json.detect_encoding(data), errors="replace")
            if f'"{scene_format.FORMAT}"' in text:
                own = _COMPONENT_SPLIT.search(text)
                split = split_in(member, checked_split(own[1]) if own else "train", folders_first=True)
                listing.entries.append(Entry(split, partial(_load_scene, member, split)))
            elif f'"{stroke_files.MARK}"' in text:
                listing.entries.append(stroke_files.entry(member, split))
            elif f'"{usketch.MARK}"' in text:
                listing.entries.append(usketch.entry(member, split, components()))
            else:  # it may be a scene cut short before its mark, and must not go missing in silence
                parse_record(RootModel[Any], data, str(member))
        except InputError as error:
            listing.faults.append((split, str(error)))
    return listing


def _load_scene(member: Member, split: Split) -> Sample:
    return Sample.of_scene(read_scene(member), member.stem, split)


def _origin(members: Members, split: str | None, size: int | None) -> dict[str, object]:
    """Changes when the files do, so that a conversion is not resumed from other input."""
    digest = hashlib.blake2b(digest_size=8)
    for name, member in members.items():
        with suppress(FileNotFoundError):  # a link that leads nowhere
            status = (member.shown if member.shown.is_file() else member.shown / member.name).stat()
            digest.update(f"{name} {status.st_size} {status.st_mtime_ns}\n".encode(errors="replace"))
    return {"files": digest.hexdigest(), "split": split, "size": size}
