"""The layout in which the paper's authors publish their dataset, with two more folders that their code ignores."""

import colorsys
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.errors import InputError
from sketchyscene.core.geometry import Indices, Mask
from sketchyscene.core.scene import SPLITS, Split
from sketchyscene.core.segmentation import MAX_OBJECTS, Naming, Segmentation
from sketchyscene.core.sketch import Sketch
from sketchyscene.datasets.archives import Member
from sketchyscene.datasets.matlab import mat_bytes, read_matrix
from sketchyscene.datasets.parts import (
    Details,
    Layout,
    Listing,
    Manifest,
    Members,
    Shard,
    ink_png,
    read_ink,
    read_optional,
    split_in,
    with_classes,
)
from sketchyscene.datasets.sample import Address, Entry, Sample
from sketchyscene.formats.atomic import write_bytes
from sketchyscene.formats.scene import scene_to_json

FILES = {
    "drawing": "DRAWING_GT/L0_sample{}.png",
    "classes": "CLASS_GT/sample_{}_class.mat",
    "instances": "INSTANCE_GT/sample_{}_instance.mat",
    "reference": "reference_image/{}.jpg",
    "details": "OBJECTS/sample_{}_objects.json",
    "scene": "SCENES/sample_{}_scene.json",
}
_REQUIRED = ("drawing", "classes", "instances")
_NAME = re.compile(
    r"(?P<folder>.*/|)(?:{})".format(
        "|".join(re.escape(name).replace(r"\{\}", rf"(?P<{part}>[0-9]{{1,9}})") for part, name in FILES.items())
    )
)
_LEAST_LABELLED = 0.5
"""Labels that cover less of the ink than this belong to another drawing."""
_GOLDEN_TURN = 0.381966


def _write_shard(folder: Path, shard: Shard, samples: Iterable[tuple[int, Sample]]) -> list[str]:
    for number, sample in samples:
        contents = {
            "drawing": ink_png(sample.truth.sketch.ink),
            "classes": mat_bytes("CLASS_GT", sample.classes),
            "instances": mat_bytes("INSTANCE_GT", sample.truth.instances),
            "reference": sample.reference,
            "details": Details.of(sample).json_bytes(),
            "scene": None if sample.scene is None else scene_to_json(sample.scene).encode(),
        }
        for part, data in contents.items():
            if data is not None:
                write_bytes(folder / shard.split / FILES[part].format(number), data)
    return []


def _write_colour_maps(folder: Path, lines: Mapping[Split, Iterable[str]], credits: Sequence[str]) -> None:
    """The authors' code takes the class names from these. The colours are this package's, and all differ."""
    table = np.empty((len(PAPER_CATEGORIES), 2), object)
    text = ""
    for index, name in enumerate(PAPER_CATEGORIES):
        colour = [round(255 * value) for value in colorsys.hsv_to_rgb(index * _GOLDEN_TURN, 0.9, 1 - index % 3 / 5)]
        table[index] = name, np.array([colour], np.uint8)
        text += f"{name} \t[{','.join(map(str, colour))}]\n"
    write_bytes(folder / "colorMap_46.txt", text.encode())
    write_bytes(folder / "colorMapC46.mat", mat_bytes("colorMap", table))


LAYOUT = Layout(_write_shard, _write_colour_maps, shard_size=50, claims=(*SPLITS, "colorMap_46.txt", "colorMapC46.mat"))


def list_scenes(members: Members, manifest: Manifest | None, wanted: Split | None) -> Listing | None:
    found: dict[Split, dict[int, dict[str, Member]]] = defaultdict(lambda: defaultdict(dict))
    homes: dict[Split, Path] = {}
    splits: dict[str, Split] = {}
    for name, member in members.items():
        if not ((match := _NAME.fullmatch(name)) and (part := match.lastgroup)):
            continue
        if (folder := match["folder"]) not in splits:
            splits[folder] = split = split_in(member)
            if split in homes:
                raise InputError(f"{homes[split]} and {member.shown / folder} both hold a {split} split; name just one")
            homes[split] = member.shown / folder
        found[splits[folder]][int(match[part])][part] = member
    if not found and not (manifest and manifest.format == "sketchyscene"):
        return None

    listing = Listing()
    required = _REQUIRED + ("details",) * bool(manifest)
    for split in [wanted] if wanted else SPLITS:
        scenes = found[split]
        home = homes.get(split) or next(iter(members.values())).shown / split
        numbers = {number for number, parts in scenes.items() if parts.keys() != {"reference"}}
        expected = manifest.counts.get(split, 0) if manifest else max(numbers, default=0)
        if absent := expected - sum(0 < number <= expected for number in numbers):
            first = home / FILES["drawing"].format(next(number for number in count(1) if number not in numbers))
            gaps = f"{first} is missing, with all of its scene" + f" ({absent:,} such scenes in all)" * (absent > 1)
            if manifest:
                listing.faults.append((split, gaps))
            else:
                listing.remarks.append(gaps)
        for number in sorted(numbers):
            missing = [home / FILES[part].format(number) for part in required if part not in scenes[number]]
            listing.faults += [(split, f"{path} is missing") for path in missing]
            if not missing:
                listing.entries.append(Entry(split, partial(_load, split, number, scenes[number])))
    return listing


def _load(split: Split, number: int, files: Mapping[str, Member]) -> Sample:
    ink = read_ink(files["drawing"])
    classes = _read_mat(files["classes"], "CLASS_GT", ink.shape, len(PAPER_CATEGORIES)).astype(np.uint8)
    instances = _read_mat(files["instances"], "INSTANCE_GT", ink.shape, MAX_OBJECTS - len(PAPER_CATEGORIES))
    reference = files.get("reference")
    if "details" in files:
        details = Details.read(files["details"])
        for part, expected in (("reference", details.has_reference), ("scene", details.has_scene)):
            if expected and part not in files:
                raise InputError(f"{Path(str(files['details'])).parents[1] / FILES[part].format(number)} is missing")
        sample = details.sample(split, details.truth(ink, instances, files["instances"]), reference, files.get("scene"))
    else:
        truth, repairs = _reconciled(ink, classes, instances, files)
        sample = Sample(str(number), split, truth, reference=read_optional(reference), repairs=repairs)
        classes *= truth.sketch.ink
    address = Address(files["drawing"].stem, number)
    return with_classes(replace(sample, address=address), classes, files["classes"])


def _read_mat(member: Member, key: str, shape: tuple[int, ...], highest: int) -> NDArray[np.uint16]:
    data = member.read()
    try:
        array = read_matrix(data, key, shape)
    except InputError as error:
        raise InputError(f"{member}: {error}") from None
    if not 0 <= array.min() <= array.max() <= highest or (array.dtype.kind == "f" and (array % 1).any()):
        raise InputError(f"{member}: {key} must hold whole numbers from 0 to {highest:,}")
    return np.ascontiguousarray(array, np.uint16)


def _reconciled(
    ink: Mask, classes: NDArray[np.uint8], instances: Indices, files: Mapping[str, Member]
) -> tuple[Segmentation, tuple[str, ...]]:
    """Objects from the two masks alone, which need not agree with the drawing pixel for pixel."""
    labelled = ink & (classes > 0)
    where = np.flatnonzero(labelled)
    owners, kinds = instances.ravel()[where].astype(np.intp), classes.ravel()[where]
    total, ownerless = int(np.count_nonzero(ink)), owners == 0
    if len(where) < _LEAST_LABELLED * total:
        raise InputError(f"{files['classes']}: labels under half the ink of {files['drawing']}, so is not its mask")
    mismatches = (
        (files["classes"], total - len(where), "ink pixels have no class, and are left out"),
        (files["classes"], np.count_nonzero(classes) - len(where), "labelled pixels are not ink"),
        (files["instances"], ownerless.sum(), "ink pixels have no instance, and get one for each class"),
    )
    owners[ownerless] = owners.max(initial=0) + kinds[ownerless].astype(np.intp)
    votes = np.zeros((owners.max(initial=0) + 1, len(PAPER_CATEGORIES) + 1), np.int32)
    np.add.at(votes, (owners, kinds), 1)
    namings = {int(id): Naming(PAPER_CATEGORIES[votes[id].argmax() - 1]) for id in np.flatnonzero(votes.any(axis=1))}
    whole = np.zeros(ink.shape, np.uint16)
    whole.ravel()[where] = owners
    repairs = tuple(f"{file}: {pixels:,} {what}" for file, pixels, what in mismatches if pixels)
    return Segmentation(Sketch(labelled), whole, namings), repairs
