"""Records saved by USketch, the authors' composing tool. The pictures that they name are looked for locally."""

import base64
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Annotated
from urllib.parse import unquote

from pydantic import BaseModel, BeforeValidator, Field, RootModel

from sketchyscene.core.categories import PEN_CATEGORIES, canonical
from sketchyscene.core.drawing import Bitmap
from sketchyscene.core.errors import InputError
from sketchyscene.core.scene import MAX_ITEMS, Item, Provenance, Scene, Split
from sketchyscene.core.transform import Affine
from sketchyscene.datasets.archives import Member, list_members
from sketchyscene.datasets.sample import Entry, Sample
from sketchyscene.formats.pictures import PICTURE_SUFFIXES
from sketchyscene.formats.read import read_sketch
from sketchyscene.formats.records import mentions, parse_record
from sketchyscene.rendering.trace import filled

MARK = "zIndex"
"""What tells a record from other JSON."""

_CANVAS = 750
_FLIPPED = re.compile(r"_flip(?=\.\w+$)")


def _without_unit(value: object) -> object:
    return value.strip().removesuffix("px") if isinstance(value, str) else value


def _matrix(value: object) -> object:
    if value in ("none", "", None):
        return Affine()
    return value.strip().removeprefix("matrix(").removesuffix(")").split(",") if isinstance(value, str) else value


_Length = Annotated[float, BeforeValidator(_without_unit), Field(allow_inf_nan=False)]


class _Placement(BaseModel):
    category: str
    src: str
    z_index: Annotated[int, BeforeValidator(lambda value: 0 if value == "auto" else value), Field(alias="zIndex")]
    top: _Length
    left: _Length
    width: _Length
    height: _Length
    transform: Annotated[Affine, BeforeValidator(_matrix)] = Affine()
    checked: Annotated[bool, BeforeValidator(lambda value: value == "checked" or value or False)] = False


_Record = RootModel[Annotated[list[_Placement], Field(max_length=MAX_ITEMS, fail_fast=True)]]


class Pictures:
    """The component pictures of a folder or archive, found by the end of their address."""

    def __init__(self, folder: Path) -> None:
        self._by_name: dict[str, list[Member]] = defaultdict(list)
        for name, member in list_members(folder).items():
            if PurePosixPath(name).suffix.lower() in PICTURE_SUFFIXES:
                self._by_name[PurePosixPath(name).name].append(member)

    def find(self, address: str) -> Member | None:
        """The file whose folders agree with the address's the furthest back, if only one does."""
        parts = PurePosixPath(unquote(re.split(r"[?#]", address, maxsplit=1)[0])).parts
        candidates = self._by_name.get(parts[-1], []) if parts else []
        for length in range(1, len(parts) + 1):
            matching = [
                member for member in candidates if PurePosixPath(member.name).parts[-length:] == parts[-length:]
            ]
            if len(matching) == 1 and (length > 1 or len(parts) == 1 or "/" not in matching[0].name):
                return matching[0]
        return None

    def named_by(self, record: list[_Placement]) -> dict[str, Member]:
        addresses = {address for each in record for address in (each.src, _FLIPPED.sub("", each.src))}
        return {
            address: found for address in addresses if not address.startswith("data:") and (found := self.find(address))
        }


def is_record(path: Path) -> bool:
    return path.is_file() and mentions(path, MARK)


def read_usketch(path: str | PathLike[str], pictures: str | PathLike[str] | Pictures | None = None) -> Scene:
    """A record as a Scene. `pictures` is the folder or archive of components; by default the record's own folder."""
    path = Path(path)
    member = Member(path.name, path.absolute().parent, path.parent)
    record = _parse(member)
    if not isinstance(pictures, Pictures):
        pictures = Pictures(Path(pictures or path.parent))
    return _scene(member, record, pictures.named_by(record))


def entry(member: Member, split: Split, pictures: Pictures) -> Entry:
    record = _parse(member)
    return Entry(split, partial(_load, member, split, record, pictures.named_by(record)))


def _parse(member: Member) -> list[_Placement]:
    return parse_record(_Record, member.read(), str(member)).root


def _load(member: Member, split: Split, record: list[_Placement], files: Mapping[str, Member]) -> Sample:
    scene = _scene(member, record, files)
    try:
        return Sample.of_scene(scene, member.stem, split)
    except InputError as error:
        raise type(error)(f"{member}: {error}") from None


def _scene(member: Member, record: list[_Placement], files: Mapping[str, Member]) -> Scene:
    try:
        ordered = sorted(record, key=lambda placement: placement.z_index)
        return Scene(_CANVAS, _CANVAS, tuple(_item(id, placement, files) for id, placement in enumerate(ordered, 1)))
    except InputError as error:
        raise type(error)(f"{member}: {error}") from None


def _item(id: int, placement: _Placement, files: Mapping[str, Member]) -> Item:
    address, unflipped = placement.src, _FLIPPED.sub("", placement.src)
    provenance = None
    if address.startswith("data:"):
        try:
            drawing = _drawing(base64.b64decode(address.partition(",")[2]))
        except ValueError:
            raise InputError(f"the picture inside item {id} is damaged") from None
    elif file := files.get(unflipped) or files.get(address):
        picture = file.read()
        try:
            drawing = _drawing(picture)
        except InputError as error:
            raise type(error)(f"its component {file}: {error}") from None
        provenance = Provenance(f"usketch/{_FLIPPED.sub('', file.name)}", "USketch components", "unknown")
    else:
        raise InputError(f"its component {address} is not among the pictures; name their folder with --pictures")
    mirror = -1 if address != unflipped and unflipped in files else 1
    # CSS transforms an element about its centre.
    centred = Affine().moved(-drawing.width / 2, -drawing.height / 2)
    sized = centred.scaled(mirror * placement.width / drawing.width, placement.height / drawing.height)
    category = canonical(placement.category)
    return Item(
        id=id,
        category=category,
        drawing=drawing,
        transform=sized.then(placement.transform).moved(
            placement.left + placement.width / 2, placement.top + placement.height / 2
        ),
        opaque=category not in PEN_CATEGORIES,
        aligned=placement.checked,
        provenance=provenance,
    )


@lru_cache(maxsize=64)
def _drawing(picture: bytes) -> Bitmap:
    return filled(read_sketch(picture).ink)
