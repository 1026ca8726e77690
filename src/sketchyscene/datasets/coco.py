"""COCO's layout: `annotations/instances_SPLIT.json`, and the drawings in a folder for each split."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from pycocotools import mask as coco_mask
from pydantic import BaseModel, Field

from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.errors import InputError, LimitError
from sketchyscene.core.geometry import Mask
from sketchyscene.core.scene import SPLITS, Split
from sketchyscene.core.segmentation import MAX_OBJECTS, Naming, Segmentation
from sketchyscene.core.sketch import Sketch
from sketchyscene.datasets.archives import Member, list_members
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
    read_template,
    split_in,
)
from sketchyscene.datasets.sample import Entry, Notes, Sample
from sketchyscene.formats.atomic import replacing, write_bytes
from sketchyscene.formats.coco import coco_annotations
from sketchyscene.formats.records import parse_record
from sketchyscene.formats.scene import scene_to_json

MAX_ANNOTATION_BYTES = 4 << 30
_ANNOTATION_FILE = re.compile(r"(.*/|)(instances[^/]*|[^/]*annotations[^/]*|([^/]*\.)?coco)\.json")


class _Image(BaseModel):
    id: int
    file_name: str
    name: str | None = None
    reference_file: str | None = None
    scene_file: str | None = None


class _RunLengths(BaseModel):
    size: tuple[int, int]
    counts: str | list[int]


class _Annotation(BaseModel):
    image_id: int
    category_id: int
    segmentation: _RunLengths | list[list[float]]
    instance_id: int | None = Field(default=None, ge=1, le=MAX_OBJECTS)
    notes: Notes | None = None


class _Category(BaseModel):
    id: int
    name: str


class _Document(BaseModel):
    images: list[_Image]
    annotations: list[_Annotation]
    categories: list[_Category]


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


def _write_annotations(folder: Path, lines: Mapping[Split, Iterable[str]]) -> None:
    """One annotation at a time, so that memory does not grow with the dataset. `lines` can be read twice."""
    names = {name for split in lines for line in islice(lines[split], 0, None, 2) for name in json.loads(line)[1]}
    ids = {name: id for id, name in enumerate((*PAPER_CATEGORIES, *sorted(names - set(PAPER_CATEGORIES))), 1)}
    head = {
        "info": {"description": "Scene sketches with exact masks. CREDITS.txt names the sources of the drawings."},
        "licenses": [],
        "categories": [{"id": id, "name": name} for name, id in ids.items()],
    }
    for split in lines:
        images = (json.loads(line)[0] for line in islice(lines[split], 0, None, 2))
        found = (annotation for line in islice(lines[split], 1, None, 2) for annotation in json.loads(line))
        annotations = (each | {"id": id, "category_id": ids[each["category_id"]]} for id, each in enumerate(found, 1))
        with replacing(folder / "annotations" / f"instances_{split}.json") as draft, draft.open("w") as file:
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
    return {
        name: member
        for name, member in list_members(root).items()
        if name == own or not (_ANNOTATION_FILE.fullmatch(name) or name == MANIFEST)
    }


def list_scenes(members: Members, manifest: Manifest | None, wanted: Split | None) -> Listing | None:
    files = {name: member for name, member in members.items() if _ANNOTATION_FILE.fullmatch(name)}
    if not files and not (manifest and manifest.format == "coco"):
        return None
    listing = Listing()
    for split in set(manifest.counts if manifest else ()) - set(map(split_in, files.values())):
        root = next(iter(members.values())).shown
        listing.faults.append((split, f"{root / 'annotations' / f'instances_{split}.json'} is missing"))
    for name, member in sorted(files.items(), key=lambda file: SPLITS.index(split_in(file[1]))):
        try:
            if wanted in (None, split_in(member)):
                _list_file(name, member, members, listing)
        except InputError as error:
            listing.faults.append((split_in(member), str(error)))
    return listing


def _list_file(name: str, file: Member, members: Members, listing: Listing) -> None:
    document = parse_record(_Document, file.read(MAX_ANNOTATION_BYTES), str(file))
    split, names = split_in(file), {category.id: category.name for category in document.categories}
    objects = defaultdict(list)
    for annotation in document.annotations:
        if annotation.category_id not in names:
            raise InputError(f"{file} uses category {annotation.category_id}, which it does not list")
        objects[annotation.image_id].append((names[annotation.category_id], annotation))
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

    for image in document.images:
        extras = find(image.reference_file, root), find(image.scene_file, root)
        if drawing := find(image.file_name, *folders):
            title = image.name or Path(image.file_name).stem
            listing.entries.append(
                Entry(split, partial(_load, title, split, file, objects[image.id], drawing, *extras))
            )


def _load(
    name: str,
    split: Split,
    file: Member,
    objects: list[tuple[str, _Annotation]],
    drawing: Member,
    reference: Member | None,
    scene: Member | None,
) -> Sample:
    if len(objects) > MAX_OBJECTS:
        raise LimitError(f"{file} has more than {MAX_OBJECTS:,} objects in {drawing.name}")
    ink = read_ink(drawing)
    ids = [annotation.instance_id or 0 for _, annotation in objects]
    exact = all(ids) and len(set(ids)) == len(ids)
    instances = np.zeros(ink.shape[::-1], np.uint16)  # COCO's masks run down the columns
    namings, notes = {}, {}
    for id, (category, annotation) in zip(ids if exact else range(1, len(ids) + 1), objects, strict=True):
        try:
            instances[_decoded(annotation.segmentation, *ink.shape).T] = id
        except (ValueError, TypeError, OverflowError) as error:
            raise InputError(f"{file} has a mask that does not fit {drawing}: {error}") from None
        namings[id], notes[id] = Naming(category), annotation.notes or Notes()
    owners = np.ascontiguousarray(instances.T)
    if exact and objects and not np.array_equal(owners > 0, ink):
        raise InputError(f"{file} does not label exactly the ink of {drawing}")
    owners *= ink
    unlabelled = np.count_nonzero(ink) - np.count_nonzero(owners)
    repairs = (f"{drawing}: {unlabelled:,} ink pixels are in no mask, and are left out",) if unlabelled else ()
    truth = Segmentation(Sketch(owners > 0), owners, namings)
    return Sample(name, split, truth, notes, read_optional(reference), read_template(scene), repairs=repairs)


def _decoded(shape: _RunLengths | list[list[float]], height: int, width: int) -> Mask:
    encoded: Any
    if isinstance(shape, list):
        if not shape or any(len(ring) < 6 or not max(map(abs, ring)) < 2 * (height + width) for ring in shape):
            raise ValueError("a polygon has under three points, or lies far outside")
        encoded = coco_mask.merge(coco_mask.frPyObjects(shape, height, width))
    elif shape.size != (height, width):
        raise ValueError(f"its size is {shape.size}")
    elif isinstance(shape.counts, str):
        encoded = {"size": [height, width], "counts": shape.counts}
    else:
        encoded = coco_mask.frPyObjects({"size": [height, width], "counts": shape.counts}, height, width)
    mask: Mask = coco_mask.decode(encoded) > 0
    if np.count_nonzero(mask) != coco_mask.area(encoded):
        raise ValueError("its runs do not add up to the picture")
    return mask
