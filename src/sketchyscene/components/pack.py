"""Many drawings in one `.npz` file. A library folder is a set of these. docs/components.md lists the arrays."""

import hashlib
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property, partial
from io import BytesIO
from itertools import accumulate, pairwise
from pathlib import Path
from tokenize import TokenError
from typing import Any, NamedTuple, get_args
from zipfile import BadZipFile, ZipFile

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sketchyscene.components.component import Facing, Shelf, Source, Style
from sketchyscene.core.drawing import Drawing, Strokes
from sketchyscene.core.errors import InputError, LimitError, check_version
from sketchyscene.core.geometry import Mask
from sketchyscene.core.scene import SPLITS, Split
from sketchyscene.formats.atomic import replacing
from sketchyscene.formats.pictures import decoding
from sketchyscene.rendering.trace import enclosed, filled, outlines

VERSION = 1
MAX_BYTES = 4 << 30
MAX_BITMAP_SIDE = 4_096

QUICK_DRAW = Source("quickdraw", "Quick, Draw! (Google and its players)", "CC BY 4.0", "doodle")
_TU_BERLIN = Source("tuberlin", "TU-Berlin sketches (Eitz, Hays and Alexa)", "CC BY 4.0", "sketch")
_CLIP_ART_TERMS = {
    "emojione-v1": ("EmojiOne 1", "CC BY-SA 4.0"),
    "emojione": ("EmojiOne 2", "CC BY 4.0"),
    "fa6": ("Font Awesome", "CC BY 4.0"),
    "fluent": ("Microsoft Fluent Emoji", "MIT"),
    "fxemoji": ("Mozilla FxEmoji", "Apache-2.0"),
    "game-icons": ("Game-icons.net", "CC BY 3.0"),
    "hugeicons": ("Hugeicons", "MIT"),
    "icon-park": ("IconPark", "Apache-2.0"),
    "lucide": ("Lucide", "ISC"),
    "mdi": ("Material Design Icons", "Apache-2.0"),
    "meteocons": ("Meteocons", "MIT"),
    "mingcute": ("MingCute", "Apache-2.0"),
    "mulberry": ("Mulberry Symbols", "CC BY-SA 4.0"),
    "noto": ("Noto Emoji", "Apache-2.0, OFL 1.1"),
    "open-peeps": ("Open Peeps", "CC0"),
    "openclipart": ("Open Clip Art Library", "public domain"),
    "openmoji": ("OpenMoji (openmoji.org)", "CC BY-SA 4.0"),
    "ph": ("Phosphor", "MIT"),
    "streamline": ("Streamline", "CC BY 4.0"),
    "symbola": ("Symbola", "free for any use"),
    "tabler": ("Tabler", "MIT"),
    "twemoji": ("Twemoji", "CC BY 4.0"),
}
"""For packs that name their sources but state no terms, by how the name goes on after `clipart-`."""

_DAMAGE = (BadZipFile, zlib.error, TokenError, SyntaxError, EOFError, LookupError, RuntimeError, TypeError, ValueError)
_PEN, _EDGE_REACH = 3, 3
_SILHOUETTE_SHRINK = 2
_SILHOUETTE_GAP = 9

Lines = Sequence[NDArray[np.uint8]]
"""Strokes of (x, y) points from 0 to 255."""


class Packed(NamedTuple):
    """One drawing as a pack stores it: strokes, or a PNG in which ink is white."""

    category: str
    source: Source
    split: Split
    content: Lines | bytes

    @property
    def key(self) -> str:
        """Names the content, whichever pack it is in."""
        content = self.content
        data = content if isinstance(content, bytes) else b"".join(line.tobytes() for line in content)
        return hashlib.blake2b(data, digest_size=8).hexdigest()


@dataclass(frozen=True, eq=False)
class Pack:
    path: Path
    arrays: dict[str, NDArray[Any]]

    @classmethod
    def load(cls, path: Path) -> "Pack":
        with path.open("rb") as file:
            try:
                if sum(member.file_size for member in ZipFile(file).infolist()) > MAX_BYTES:
                    raise LimitError(f"{path}: unpacks to more than the limit of {MAX_BYTES >> 30} GB")
                file.seek(0)
                pack = cls(path, dict(np.load(file)))
                check_version(path, int(pack.arrays.get("version", VERSION)), VERSION)
                pack._check()
            except InputError:
                raise
            except (*_DAMAGE, OSError, MemoryError) as error:  # a damaged header can ask for any amount of memory
                raise InputError(f"{path}: is damaged, or is no pack of components ({error})") from None
        return pack

    def _check(self) -> None:
        arrays = self.arrays
        counts = {
            "vector": _piece_count(arrays["drawing_ends"], _piece_count(arrays["stroke_ends"], len(arrays["points"]))),
            "raster": _piece_count(arrays["png_ends"], len(arrays["png"])),
        }
        if arrays["points"].dtype != np.uint8 or arrays["points"].shape[1:] != (2,):
            raise ValueError("its points are not pairs of bytes")
        if not any(counts.values()):
            raise ValueError("it has no drawings")
        if any(source.style not in get_args(Style) for source in self.sources):
            raise ValueError("a source has an unknown style")
        if arrays["names"].ndim != 1 or arrays["names"].dtype.kind != "U":
            raise ValueError("its categories are not names")
        for kind, count in counts.items():
            for column, values in (("category", arrays["names"]), ("source", self.sources), ("split", SPLITS)):
                indices = arrays[f"{kind}_{column}"]
                whole = indices.dtype.kind in "iu" or not count
                if not whole or indices.shape != (count,) or ((indices < 0) | (indices >= len(values))).any():
                    raise ValueError(f"{kind}_{column} does not fit its drawings")

    @cached_property
    def sources(self) -> list[Source]:
        rows = self.arrays["terms" if "terms" in self.arrays else "sources"]
        if rows.dtype.kind != "U" or rows.ndim != 1 + ("terms" in self.arrays):
            raise ValueError("its sources are not text")
        return [Source(*row) if "terms" in self.arrays else _known_source(row) for row in rows.tolist()]

    @property
    def digest(self) -> list[int]:
        return [zlib.crc32(self.arrays[name].tobytes()) for name in ("points", "png")]

    def __iter__(self) -> Iterator[Packed]:
        """Every drawing. One that is damaged raises, so that it is never copied on."""
        for kind in ("raster", "vector"):
            for packed in map(partial(self._packed, kind), range(len(self.arrays[f"{kind}_split"]))):
                if isinstance(packed.content, bytes):
                    self._ink(packed.content, packed.category)
                yield packed

    def shelves(self) -> Iterator[Shelf]:
        for kind in ("raster", "vector"):
            columns = [self.arrays[f"{kind}_{column}"] for column in ("category", "source", "split")]
            order = np.lexsort(columns)
            changes = np.flatnonzero(np.diff(np.stack(columns)[:, order]).any(axis=0)) + 1
            for rows in np.split(order, changes) if len(order) else ():
                category, source, split, _ = self._packed(kind, rows[0])
                yield Shelf(
                    source, category, split, len(rows), partial(self._load, kind, rows), bitmaps=kind == "raster"
                )

    def _packed(self, kind: str, row: int) -> Packed:
        arrays = self.arrays
        content: Lines | bytes
        if kind == "raster":
            content = arrays["png"][arrays["png_ends"][row] : arrays["png_ends"][row + 1]].tobytes()
        else:
            ends = arrays["stroke_ends"][arrays["drawing_ends"][row] : arrays["drawing_ends"][row + 1] + 1]
            content = [arrays["points"][start:stop] for start, stop in pairwise(ends.tolist())]
        category, source = str(arrays["names"][arrays[f"{kind}_category"][row]]), arrays[f"{kind}_source"][row]
        return Packed(category, self.sources[source], SPLITS[arrays[f"{kind}_split"][row]], content)

    def _load(self, kind: str, rows: NDArray[np.intp], position: int) -> tuple[str, Drawing, Facing | None]:
        packed = self._packed(kind, rows[position])
        if not isinstance(packed.content, bytes):
            lines = packed.content
            if packed.source == _TU_BERLIN:
                lines = [line for line in lines if not _is_picture_edge(line)] or lines
            return packed.key, _strokes(lines), None
        return packed.key, filled(self._ink(packed.content, packed.category)), None

    def _ink(self, png: bytes, category: str) -> Mask:
        try:
            return unpacked_ink(png)
        except InputError as error:
            raise InputError(f"{self.path}: a drawing of {category!r} cannot be used: {error}") from None


def _piece_count(ends: NDArray[np.integer], length: int) -> int:
    if (
        ends.ndim != 1
        or ends.dtype.kind not in "iu"
        or ends[0] != 0
        or ends[-1] != length
        or (ends[1:] <= ends[:-1]).any()
    ):
        raise ValueError("its offsets do not fit its data")
    return len(ends) - 1


def _known_source(name: str) -> Source:
    for source in (QUICK_DRAW, _TU_BERLIN):
        if name == source.name:
            return source
    collection = name.partition("-")[2]
    terms = (terms for start, terms in _CLIP_ART_TERMS.items() if collection.startswith(start))
    return Source(name, *next(terms, (name, "unknown")), "clip art")


def _is_picture_edge(line: NDArray[np.uint8]) -> bool:
    """Some traced sketches have their picture's border as a stroke."""
    return len(line) == 4 and np.minimum(line, 255 - line).max() <= _EDGE_REACH


def _strokes(lines: Lines) -> Strokes:
    small = [line.astype(np.int32) // _SILHOUETTE_SHRINK for line in lines]
    ink = np.zeros((256 // _SILHOUETTE_SHRINK,) * 2, np.uint8)
    cv2.polylines(ink, small, False, 1)
    silhouette = [polygon * _SILHOUETTE_SHRINK - 0.5 for polygon in outlines(enclosed(ink > 0, _SILHOUETTE_GAP))]
    return Strokes.framed(lines, silhouette, pen=_PEN)[0]


def packed_ink(ink: Mask) -> bytes:
    buffer = BytesIO()
    Image.fromarray(ink).save(buffer, "PNG")
    return buffer.getvalue()


def unpacked_ink(png: bytes) -> Mask:
    with decoding():
        picture = Image.open(BytesIO(png), formats=["PNG"])
        if max(picture.size) > MAX_BITMAP_SIDE:
            raise LimitError(f"the picture is over the limit of {MAX_BITMAP_SIDE:,} pixels a side")
        return np.asarray(picture.convert("L")) >= 128


def pack_files(path: Path) -> list[Path]:
    """The packs of a library folder, or the one pack named."""
    files = sorted(path.glob("[!.]*.npz")) if path.is_dir() else [path] * path.exists()
    if not files:
        problem = "holds no components" if path.exists() else "no such file or folder"
        raise InputError(f"{path}: {problem}; make a library with `sketchyscene components add`")
    return files


def save_pack(path: Path, drawings: Sequence[Packed]) -> None:
    names = {name: index for index, name in enumerate(dict.fromkeys(drawing.category for drawing in drawings))}
    sources = {source: index for index, source in enumerate(dict.fromkeys(drawing.source for drawing in drawings))}
    pngs = [drawing.content for drawing in drawings if isinstance(drawing.content, bytes)]
    vectors = [drawing.content for drawing in drawings if not isinstance(drawing.content, bytes)]
    lines = [line for vector in vectors for line in vector]
    arrays: dict[str, Any] = {
        "version": VERSION,
        "names": list(names),
        "terms": [astuple(source) for source in sources],
        "png": np.frombuffer(b"".join(pngs), np.uint8),
        "points": np.concatenate([np.zeros((0, 2), np.uint8), *lines]),
    }
    for name, pieces in (("png_ends", pngs), ("stroke_ends", lines), ("drawing_ends", vectors)):
        arrays[name] = list(accumulate(map(len, pieces), initial=0))
    for kind in ("raster", "vector"):
        rows = [drawing for drawing in drawings if isinstance(drawing.content, bytes) == (kind == "raster")]
        arrays[f"{kind}_category"] = np.array([names[row.category] for row in rows], np.int32)
        arrays[f"{kind}_source"] = np.array([sources[row.source] for row in rows], np.int32)
        arrays[f"{kind}_split"] = np.array([SPLITS.index(row.split) for row in rows], np.int32)
    with replacing(path) as draft:
        np.savez(draft, **arrays)
        if draft.stat().st_size > MAX_BYTES:
            raise LimitError(f"the drawings are over a pack's limit of {MAX_BYTES >> 30} GB; add them in several runs")
