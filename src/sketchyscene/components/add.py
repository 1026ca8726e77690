"""Adding drawings to a library folder: pictures, Quick, Draw! files and words, and packs."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np

from sketchyscene.components.component import Source, category_named, split_of
from sketchyscene.components.cutting import cut_objects, look_of
from sketchyscene.components.openmoji import OPENMOJI
from sketchyscene.components.pack import QUICK_DRAW, Pack, Packed, packed_ink, save_pack, unpacked_ink
from sketchyscene.components.quickdraw import QUICK_DRAW_URL, download, read_rows
from sketchyscene.core.errors import InputError, SketchySceneError, reason_of
from sketchyscene.core.scene import SPLITS
from sketchyscene.formats.pictures import PICTURE_SUFFIXES
from sketchyscene.formats.read import read_sketch
from sketchyscene.jobs.inputs import find_inputs
from sketchyscene.jobs.workers import parallel_map, usable_cores

DOWNLOADS_PER_WORD = 1_000

_SUFFIXES = PICTURE_SUFFIXES | {".svg", ".ndjson", ".npz"}
_SAME_LOOK = 0.985
"""Pictures whose blurred thumbnails correlate this well are copies of one another."""
_PICTURES_PER_WORKER = 40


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
    sources: str | PathLike[str] | Sequence[str | PathLike[str]] = (),
    *,
    words: str | Sequence[str] = (),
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
        credit: Whom to credit; by default the folder's name, or Quick, Draw! for rows. With `licence`, it travels with
            scenes. Packs and downloads keep their own.
        limit: The most drawings to take from each Quick, Draw! file or word; by default all, or 1,000 of a word.
        cut: Cut a picture of several separate objects into one component for each.
    """
    library = Path(library)
    if library.is_file():
        raise InputError(f"{library}: is a file, and a library is a folder")
    if not sources and not words:
        raise InputError("name some files or folders, or Quick, Draw! words to download")
    paths = [Path(sources)] if isinstance(sources, str | PathLike) else list(map(Path, sources))
    listed = {source: _files(source, library) for source in paths}  # a mistyped name is refused before any work
    row_source = Source("strokes", credit, licence, QUICK_DRAW.style) if credit else QUICK_DRAW
    report, seen, new = Added(), _Seen(), []
    for file in sorted(library.glob("[!.]*.npz")):
        for drawing in Pack.load(file):
            seen.add(drawing)

    def drawings() -> Iterator[Packed]:
        for source, files in listed.items():
            name = source.resolve().name if source.is_dir() else source.resolve().parent.name
            pictures = [file for file in files if file.suffix.lower() not in (".ndjson", ".npz")]
            terms = Source("pictures", credit or name, licence, "clip art")
            yield from _from_pictures(pictures, partial(_read_picture, terms, source, category, cut), workers, report)
            for file in files:
                yield from _reported(_from_file(file, row_source, limit, report), report)
        for word in [words] if isinstance(words, str) else words:
            yield from _reported(download(word, url, limit or DOWNLOADS_PER_WORD, report.errors), report)

    for drawing in drawings():
        # The built-in library has OpenMoji in splits of its own, so another copy would leak between splits.
        if drawing.source.credit != OPENMOJI.credit and seen.add(drawing):
            new.append(drawing)
            report.counts[drawing.category] += 1
        else:
            report.duplicates += 1
    for draft in library.glob(".*.part.npz"):  # of a run that was killed
        draft.unlink(missing_ok=True)
    if new:
        digest = hashlib.blake2b("".join(drawing.key for drawing in new).encode(), digest_size=8).hexdigest()
        save_pack(library / f"{digest}.npz", new)
    return report


class _Seen:
    """Strokes are copies when they are equal. Pictures are also when they look alike in a category, or mirrored."""

    def __init__(self) -> None:
        self._keys: set[str] = set()
        self._looks: dict[str, bytearray] = defaultdict(bytearray)  # grows in place, and is read as a matrix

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
        raise InputError(f"{source}: no such file or folder")
    if source.is_file():
        return [source]
    files = [found.path for found in find_inputs([source], _SUFFIXES, library)]
    if not files:
        raise InputError(f"{source}: holds no pictures, .ndjson files or packs")
    return files


def _reported(drawings: Iterator[Packed], report: Added) -> Iterator[Packed]:
    try:
        yield from drawings
    except InputError as error:
        report.errors.append(str(error))
    except OSError as error:
        report.errors.append(f"{error.filename}: {reason_of(error)}")


def _from_pictures(
    files: list[Path], read: Callable[[Path], list[Packed] | str], workers: int | None, report: Added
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
    folders = file.absolute().parts[len(root.absolute().parts) - 1 - root.is_file() : -1]
    if not (name := category or next((name for name in reversed(folders) if name not in (*SPLITS, "..")), "")):
        return f"{file}: no folder names its category; give it with --category"
    try:
        name = category_named(name)
    except InputError as error:
        return f"{file}: {error}"
    try:
        ink = read_sketch(file).ink
    except SketchySceneError as error:
        return str(error)
    if not (pieces := [packed_ink(piece) for piece in cut_objects(ink, cut)]):
        return f"{file}: the picture is blank"
    # Objects from one picture are by one hand, and so share a split.
    split = next((split for split in SPLITS if split in folders), None) or split_of(pieces[0])
    return [Packed(name, source, split, piece) for piece in pieces]


def _from_file(file: Path, row_source: Source, limit: int | None, report: Added) -> Iterator[Packed]:
    if file.suffix.lower() == ".npz":
        yield from Pack.load(file)
    elif file.suffix.lower() == ".ndjson":
        with file.open("rb") as rows:
            yield from read_rows(rows, str(file), file.stem, row_source, limit, report.errors)
