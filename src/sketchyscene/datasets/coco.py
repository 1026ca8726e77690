"""COCO's layout: `annotations/instances_SPLIT.json`, and the drawings in a folder for each split."""

import json
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.scene import SPLITS, Split
from sketchyscene.core.segmentation import MAX_OBJECTS, Naming, Segmentation
from sketchyscene.core.sketch import Sketch
from sketchyscene.datasets.archives import Member, list_members
from sketchyscene.datasets.coco_records import MAX_ANNOTATION_BYTES, Annotation, mask_places, parse_coco
from sketchyscene.datasets.parts import (
    MANIFEST,
    Layout,
    Listing,
    Manifest,
    Members,
    Shard,
    ink_png,
    read_ink,
    read_optional,
    split_in,
    template_in,
)
from sketchyscene.datasets.sample import Address, Entry, Notes, Sample
from sketchyscene.formats.atomic import replacing, write_bytes
from sketchyscene.formats.coco import coco_annotations
from sketchyscene.formats.scene import scene_to_json

_ANNOTATION_FILE = re.compile(r"(.*/|)(instances[^/]*|[^/]*annotations[^/]*|([^/]*\.)?coco)\.json")


def _own_file(split: Split) -> str:
    return f"annotations/instances_{split}.json"


def _write_shard(folder: Path, shard: Shard, samples: Iterable[tuple[int, Sample]]) -> list[str]:
    lines = []
    for number, sample in samples:
        truth = sample.truth
        image = {"id": number, "file_name": f"{number}.png", "width": truth.width, "height": truth.height}
        write_bytes(folder / shard.split / f"{number}.png", ink_png(truth.sketch.ink))
        if sample.reference is not None:
            image["reference_file"] = name = f"references/{shard.split}/{number}.jpg"
            write_bytes(folder / name, sample.reference)
        if sample.scene is not None:
            image["scene_file"] = name = f"scenes/{shard.split}/{number}.json"
            write_bytes(folder / name, scene_to_json(sample.scene).encode())
        # Category ids are given out at the end, when all the names are known.
        annotations = coco_annotations(truth, number, defaultdict(int))
        for annotation, found in zip(annotations, truth, strict=True):
            notes = sample.notes.get(found.id, Notes()).model_dump(exclude_defaults=True)
            annotation.update(category_id=found.category, instance_id=found.id, notes=notes)
        names = [found.category for found in truth]
        lines += [json.dumps([image | {"name": sample.name}, names]), json.dumps(annotations)]
    return lines


def _write_annotations(folder: Path, lines: Mapping[Split, Iterable[str]], credits: Sequence[str]) -> None:
    """One annotation at a time, so that memory does not grow with the dataset. `lines` can be read twice."""
    names = {name for split in lines for line in islice(lines[split], 0, None, 2) for name in json.loads(line)[1]}
    ids = {name: id for id, name in enumerate((*PAPER_CATEGORIES, *sorted(names - set(PAPER_CATEGORIES))), 1)}
    head = {
        "info": {"description": "Scene sketches with exact masks. All the licences listed here apply."},
        "licenses": [{"id": id, "name": credit, "url": ""} for id, credit in enumerate(credits, 1)],
        "categories": [{"id": id, "name": name} for name, id in ids.items()],
    }
    for split in lines:
        images = (json.loads(line)[0] for line in islice(lines[split], 0, None, 2))
        found = (annotation for line in islice(lines[split], 1, None, 2) for annotation in json.loads(line))
        annotations = (each | {"id": id, "category_id": ids[each["category_id"]]} for id, each in enumerate(found, 1))
        with replacing(folder / _own_file(split)) as draft, draft.open("w") as file:
            file.write(json.dumps(head).removesuffix("}"))
            for key, records in (("images", images), ("annotations", annotations)):
                file.write(f', "{key}": [')
                file.writelines(f"{',' * bool(index)}\n{json.dumps(record)}" for index, record in enumerate(records))
                file.write("]")
            file.write("}\n")


LAYOUT = Layout(
    _write_shard, _write_annotations, shard_size=50, claims=(*SPLITS, "annotations", "references", "scenes")
)


def with_its_pictures(file: Path) -> Members | None:
    """For an annotation file that is named alone: it, and all but the other annotation files of its dataset."""
    if not (file.is_file() and _ANNOTATION_FILE.fullmatch(file.name)):
        return None
    folder = file.absolute().parent
    root = folder.parent if folder.name == "annotations" else folder
    own = file.absolute().relative_to(root).as_posix()
    shown = Path(os.path.relpath(root)) if not file.is_absolute() else root
    return {
        name: member
        for name, member in list_members(shown).items()
        if name == own or not (_ANNOTATION_FILE.fullmatch(name) or name == MANIFEST)
    }


def list_scenes(members: Members, manifest: Manifest | None, wanted: Split | None) -> Listing | None:
    files = {name: member for name, member in members.items() if _ANNOTATION_FILE.fullmatch(name)}
    if not files and not (manifest and manifest.format == "coco"):
        return None
    listing = Listing()
    if manifest:  # whatever else was put in the folder, such as predictions, is no part of it
        files = {name: member for name, member in files.items() if name.endswith(tuple(map(_own_file, SPLITS)))}
        for split in manifest.counts.keys() - set(map(split_in, files.values())):
            listing.faults.append((split, f"{next(iter(members.values())).shown / _own_file(split)} is missing"))
    for name, member in sorted(files.items(), key=lambda file: SPLITS.index(split_in(file[1]))):
        split = split_in(member)
        try:
            if wanted in (None, split):
                count = _list_file(name, member, members, listing)
                if manifest and count != (expected := manifest.counts.get(split, 0)):
                    listing.remarks.append(f"{member}: lists {count:,} scenes, and {MANIFEST} says {expected:,}")
        except InputError as error:
            listing.faults.append((split, str(error)))
    return listing


def _list_file(name: str, file: Member, members: Members, listing: Listing) -> int:
    """Gives the number of scenes that it names."""
    pictures, categories = parse_coco(file.read(MAX_ANNOTATION_BYTES), str(file))
    split = split_in(file)
    beside = posixpath.dirname(name)
    root = posixpath.dirname(beside) if posixpath.basename(beside) == "annotations" else beside
    suffix = Path(name).stem.removeprefix("instances_")
    folders = [posixpath.join(root, folder) for folder in (suffix, split, f"images/{suffix}", "images", "")]

    def find(relative: str | None, *folders: str) -> Member | None:
        """Only among the dataset's own files, whatever the name says."""
        paths = [posixpath.normpath(posixpath.join(folder, relative)) for folder in folders if relative]
        member = next((members[path] for path in paths if path in members), None)
        if paths and not member:
            listing.faults.append((split, f"{file.shown / paths[0]} is missing"))
        return member

    for picture, annotations in pictures:
        extras = find(picture.reference_file, root), find(picture.scene_file, root)
        if drawing := find(picture.file_name or ".", *folders):
            address = Address(drawing.stem, picture.id, categories)
            load = partial(_load, picture.name or drawing.stem, address, file, annotations, drawing, *extras)
            listing.entries.append(Entry(split, load))
    return len(pictures)


def _load(
    name: str,
    address: Address,
    file: Member,
    annotations: list[Annotation],
    drawing: Member,
    reference: Member | None,
    scene: Member | None,
) -> Sample:
    assert address.categories is not None
    if len(annotations) > MAX_OBJECTS:
        raise LimitError(f"{file}: has more than {MAX_OBJECTS:,} objects in {drawing.name}")
    ink = read_ink(drawing)
    ids = [annotation.instance_id or 0 for annotation in annotations]
    exact = all(ids) and len(set(ids)) == len(ids)
    by_column = np.zeros(ink.shape[::-1], np.uint16)
    namings, notes = {}, {}
    for id, annotation in zip(ids if exact else range(1, len(ids) + 1), annotations, strict=True):
        try:
            if not annotation.segmentation:
                raise InputError("it has a box but no mask")
            by_column.ravel()[mask_places(annotation.segmentation, *ink.shape)] = id
        except InputError as error:
            raise InputError(f"{file}: an object of {drawing.name} cannot be read: {error}") from None
        namings[id], notes[id] = Naming(address.categories[annotation.category_id]), annotation.notes or Notes()
    owners = np.ascontiguousarray(by_column.T)
    if exact and annotations and not np.array_equal(owners > 0, ink):
        raise InputError(f"{file}: does not label exactly the ink of {drawing}")
    owners *= ink
    unlabelled = np.count_nonzero(ink) - np.count_nonzero(owners)
    repairs = (f"{drawing}: {unlabelled:,} ink pixels are in no mask, and are left out",) if unlabelled else ()
    truth = Segmentation(Sketch(owners > 0), owners, namings)
    extras = read_optional(reference), template_in(scene)
    return Sample(name, split_in(file), truth, notes, *extras, repairs=repairs, address=address)
