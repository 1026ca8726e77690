"""Adding drawings to a library folder: pictures, Quick, Draw! files and words, and packs."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from http.client import HTTPException
from os import PathLike
from pathlib import Path
from typing import IO
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

import numpy as np

from sketchyscene.components.component import Source, split_of
from sketchyscene.components.cutting import cut_objects, look_of
from sketchyscene.components.openmoji import OPENMOJI
from sketchyscene.components.pack import QUICK_DRAW, Lines, Pack, Packed, packed_ink, save_pack, unpacked_ink
from sketchyscene.core.categories import PAPER_CATEGORIES, canonical
from sketchyscene.core.errors import InputError, LimitError, SketchySceneError
from sketchyscene.core.geometry import Points
from sketchyscene.core.scene import MAX_NAME_LENGTH, SPLITS
from sketchyscene.formats.pictures import PICTURE_SUFFIXES
from sketchyscene.formats.read import read_sketch
from sketchyscene.formats.strokes import parse_json, parse_strokes
from sketchyscene.jobs.inputs import find_inputs
from sketchyscene.jobs.workers import parallel_map, usable_cores

QUICK_DRAW_URL = "https://storage.googleapis.com/quickdraw_dataset/full/simplified"
DOWNLOADS_PER_WORD = 1_000
MAX_ROW_BYTES = 4 << 20

_SUFFIXES = PICTURE_SUFFIXES | {".svg", ".ndjson", ".npz"}
_SAME_LOOK = 0.985
"""Pictures whose blurred thumbnails correlate this well are copies of one another."""
_PICTURES_PER_WORKER = 40
_TIMEOUT = 30


@dataclass
class Added:
    """What `add_components` did.

    Attributes:
        counts: New components, by category.
        cut: Pictures that held several separate objects.
        errors: For each file or row that could not be used, why.
    """

    counts: Counter[str] = field(default_factory=Counter)
    duplicates: int = 0
    cut: int = 0
    errors: list[str] = field(default_factory=list)


def add_components(
    library: str | PathLike[str],
    sources: Sequence[str | PathLike[str]] = (),
    *,
    words: Sequence[str] = (),
    category: str | None = None,
    credit: str | None = None,
    licence: str = "unknown",
    limit: int | None = None,
    cut: bool = True,
    url: str = QUICK_DRAW_URL,
    workers: int | None = None,
) -> Added:
    """Add drawings to a library folder, as one new pack. Copies of what it has are dropped.

    Args:
        sources: Pictures, Quick, Draw! `.ndjson` files, `.npz` packs, and folders of these.
        words: Quick, Draw! words to download from `url`. Nothing else uses the network.
        category: For every picture. By default a picture's category is the name of its folder.
        credit: Whom to credit for the pictures; by default the folder's name. With `licence`, it travels with scenes.
        limit: The most drawings to take from each Quick, Draw! file or word; by default all, or 1,000 of a word.
        cut: Cut a picture of several separate objects into one component for each.
    """
    library = Path(library)
    if library.is_file():
        raise InputError(f"{library} is a file, and a library is a folder")
    if not sources and not words:
        raise InputError("name some files or folders, or Quick, Draw! words to download")
    report, new = Added(), []
    seen = _Seen(drawing for file in sorted(library.glob("[!.]*.npz")) for drawing in Pack.load(file))

    def drawings() -> Iterator[Packed]:
        for source in map(Path, sources):
            files = _files(source, library)
            name = source.resolve().name if source.is_dir() else source.resolve().parent.name
            pictures = [file for file in files if file.suffix.lower() not in (".ndjson", ".npz")]
            terms = Source("pictures", credit or name, licence, "clip art")
            yield from _from_pictures(pictures, partial(_read_picture, terms, source, category, cut), workers, report)
            for file in files:
                yield from _reported(_from_file(file, limit, report), report)
        for word in words:
            yield from _reported(_download(word, url, limit or DOWNLOADS_PER_WORD, report), report)

    for drawing in drawings():
        # The built-in library has OpenMoji in splits of its own, so another copy would leak between splits.
        if drawing.source.credit != OPENMOJI.credit and seen.add(drawing):
            new.append(drawing)
            report.counts[drawing.category] += 1
        else:
            report.duplicates += 1
    if new:
        digest = hashlib.blake2b("".join(drawing.key for drawing in new).encode(), digest_size=8).hexdigest()
        save_pack(library / f"{digest}.npz", new)
    return report


class _Seen:
    """Strokes are copies when they are equal. Pictures are also when they look alike in a category, or mirrored."""

    def __init__(self, drawings: Iterable[Packed]) -> None:
        self._keys: set[str] = set()
        self._looks: dict[str, bytearray] = defaultdict(bytearray)  # grows in place, and is read as a matrix
        for drawing in drawings:
            self.add(drawing)

    def add(self, drawing: Packed) -> bool:
        """Gives whether it is new."""
        if (key := drawing.key) in self._keys:
            return False
        self._keys.add(key)
        if not isinstance(drawing.content, bytes):
            return True
        look, looks = look_of(unpacked_ink(drawing.content)), self._looks[drawing.category]
        both_ways = np.stack([look.ravel(), look[:, ::-1].ravel()], axis=1)
        if (np.frombuffer(looks, look.dtype).reshape(-1, look.size) @ both_ways).max(initial=0) > _SAME_LOOK:
            return False
        looks.extend(look.tobytes())
        return True


def _files(source: Path, library: Path) -> list[Path]:
    if not source.exists():
        raise InputError(f"{source} does not exist")
    if source.is_file():
        return [source]
    files = [found.path for found in find_inputs([source], _SUFFIXES, library)]
    if not files:
        raise InputError(f"{source} holds no pictures, .ndjson files or packs")
    return files


def _reported(drawings: Iterator[Packed], report: Added) -> Iterator[Packed]:
    try:
        yield from drawings
    except (InputError, OSError) as error:
        report.errors.append(str(error))


def _from_pictures(
    files: list[Path], read: "partial[list[Packed] | str]", workers: int | None, report: Added
) -> Iterator[Packed]:
    workers = workers or max(min(usable_cores(), len(files) // _PICTURES_PER_WORKER), 1)
    for result in parallel_map(read, files, workers=workers):
        if isinstance(result, str):
            report.errors.append(result)
        else:
            report.cut += len(result) > 1
            yield from result


def _read_picture(source: Source, root: Path, category: str | None, cut: bool, file: Path) -> list[Packed] | str:
    """Its components, or what is wrong with it."""
    try:
        ink = read_sketch(file).ink
        folders = file.absolute().parts[len(root.absolute().parts) - 1 - root.is_file() : -1]
        name = _category(category or next((name for name in reversed(folders) if name not in SPLITS), ""), file)
    except SketchySceneError as error:
        return str(error)
    if not (pieces := [packed_ink(piece) for piece in cut_objects(ink, cut)]):
        return f"{file}: the picture is blank"
    # Objects from one picture are by one hand, and so share a split.
    split = next((split for split in SPLITS if split in folders), None) or split_of(pieces[0])
    return [Packed(name, source, split, piece) for piece in pieces]


def _category(name: object, where: object) -> str:
    if not isinstance(name, str) or not 0 < len(name.strip()) <= MAX_NAME_LENGTH:
        raise InputError(f"{where}: its category is not a name of 1 to {MAX_NAME_LENGTH} characters")
    # A folder named Cats or CAT is `cat` if the paper has such a category.
    folded = canonical(name.lower())
    return next(
        (known for known in (folded, canonical(folded.removesuffix("s"))) if known in PAPER_CATEGORIES), canonical(name)
    )


def _from_file(file: Path, limit: int | None, report: Added) -> Iterator[Packed]:
    if file.suffix.lower() == ".npz":
        yield from Pack.load(file)
    elif file.suffix.lower() == ".ndjson":
        with file.open("rb") as rows:
            yield from _from_rows(rows, str(file), file.stem, limit, report)


def _download(word: str, url: str, limit: int, report: Added) -> Iterator[Packed]:
    """Reads only as far as it needs, since a word's file can be hundreds of megabytes."""
    if not url.startswith(("http://", "https://")):
        raise InputError(f"{url} is not a web address")
    address = f"{url.rstrip('/')}/{quote(word, safe='')}.ndjson"
    try:
        with urlopen(address, timeout=_TIMEOUT) as rows:
            yield from _from_rows(rows, address, word, limit, report)
    except HTTPError as error:
        hint = f": Quick, Draw! has no word {word!r}" * (error.code == 404)
        raise InputError(f"{address} answered {error.code}{hint}") from None
    except (OSError, HTTPException) as error:
        raise InputError(f"{address} could not be downloaded ({error})") from None


def _from_rows(rows: IO[bytes], where: str, word: str, limit: int | None, report: Added) -> Iterator[Packed]:
    taken = 0
    for number, line in enumerate(iter(partial(rows.readline, MAX_ROW_BYTES + 1), b""), 1):
        if len(line) > MAX_ROW_BYTES:
            raise LimitError(f"{where}: line {number} is longer than {MAX_ROW_BYTES >> 20} MB")
        if not line.strip():
            continue
        try:
            row = parse_json(line)
            lines = _in_a_byte_square(parse_strokes(row))
            details = row if isinstance(row, dict) else {}
            name = _category(details.get("word", word), "the row")
        except InputError as error:
            report.errors.append(f"{where}, line {number}: {error}")
            continue
        if details.get("recognized") is not False:
            drawing = Packed(name, QUICK_DRAW, "train", lines)
            yield drawing._replace(split=split_of(drawing.key.encode()))
            taken += 1
        if taken == limit:
            return


def _in_a_byte_square(strokes: Sequence[Points]) -> Lines:
    """Simplified Quick, Draw! rows are like this already, and stay as they are."""
    if not (strokes := [stroke for stroke in strokes if len(stroke)]):
        raise InputError("the drawing is empty")
    points = np.concatenate(strokes)
    corner, extent = points.min(axis=0), np.ptp(points, axis=0).max()
    if corner.min() >= 0 and 128 <= points.max() <= 255:
        corner, extent = np.zeros(2), 255
    return [((stroke - corner) * (255 / (extent or 1))).round().astype(np.uint8) for stroke in strokes]
