"""Finding the files of a batch, and giving each a name for its outputs."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

_PAGE_ENDING = re.compile(r"-p\d+$")
RESULT_ENDINGS = (".instances.png", ".overlay.png", ".semantic.png", ".classes.png", ".layers.svg")
"""Of the masks and views that `segment` and `render` write. In a folder, these are not taken for drawings."""


class Input(NamedTuple):
    path: Path
    name: str
    """Where its outputs go below the output folder, without a suffix."""
    listed: bool
    """It was named itself, rather than found in a folder."""


class _Found(NamedTuple):
    path: Path
    relative: PurePosixPath
    listed: bool


def page_name(name: str, index: int, count: int) -> str:
    return name if count == 1 else f"{name}-p{index + 1}"


def as_on_disk(path: Path) -> Path:
    """A typed path, with each accent stored as the existing file has it: Macs write "é" as two characters."""
    if path.as_posix().isascii() or os.path.lexists(path) or path.parent == path:
        return path
    folder, typed = as_on_disk(path.parent), unicodedata.normalize("NFC", path.name)
    names = (entry.name for entry in folder.iterdir()) if folder.is_dir() else ()
    return folder / next((name for name in names if unicodedata.normalize("NFC", name) == typed), path.name)


def find_inputs(
    paths: Sequence[Path],
    suffixes: Collection[str],
    out: Path | None = None,
    *,
    endings: Collection[str] | None = None,
    ignore: Collection[Path] = (),
    paged: Collection[str] = (),
) -> list[Input]:
    """The given files, and those below the given folders, with names that differ even where case is ignored.

    A name is the file's stem, below its subfolder. Stems that clash keep their suffix; if they still clash, they go
    below the names of their parent folders. No name lets an output replace an input.

    Args:
        suffixes: What to take from folders, in lower case. Hidden files, earlier results and `out` are passed over.
        endings: What the job adds to a name, such as ".json"; by default, any one suffix.
        ignore: Resolved paths to pass over in folders, such as earlier outputs.
        paged: Suffixes of files whose outputs may be named `NAME-p2`.
    """
    out = out and out.resolve()
    found: dict[Path, _Found] = {}
    for path in map(as_on_disk, paths):
        for file in _below(path, suffixes, out) if path.is_dir() else [_Found(path, PurePosixPath(path.name), True)]:
            place = file.path.parent.resolve() / file.path.name
            if file.listed or place not in ignore:
                found.setdefault(place, file)

    among_outputs = [place.relative_to(out) for place in found if out and place.is_relative_to(out)]
    reserved = {
        _key(place.as_posix()).removesuffix(ending)
        for place in among_outputs
        for ending in endings or [_key(place.suffix)]
        if _key(place.name).endswith(ending)
    }
    attempts = dict.fromkeys(found, 0)
    while True:
        names = {place: _name(place, file.relative, attempts[place]) for place, file in found.items()}
        uses = Counter(map(_key, names.values()))
        with_pages = {_key(name) for place, name in names.items() if place.suffix.lower() in paged}
        clashing = [
            place
            for place, name in names.items()
            if uses[key := _key(name)] > 1
            or key in reserved
            or (_PAGE_ENDING.search(key) and _PAGE_ENDING.sub("", key) in with_pages)
        ]
        if not clashing:
            return [Input(file.path, names[place], file.listed) for place, file in found.items()]
        for order, place in enumerate(clashing):
            # Names that differ only in case never part by their folders, so they are numbered in the end.
            attempts[place] += 1 if attempts[place] < len(place.parts) else order + 1


def _below(folder: Path, suffixes: Collection[str], out: Path | None) -> Iterator[_Found]:
    for parent, subfolders, files in os.walk(folder, onerror=_raise):
        subfolders[:] = sorted(
            name for name in subfolders if not name.startswith(".") and Path(parent, name).resolve() != out
        )
        for name in sorted(files):
            path = Path(parent, name)
            if not name.startswith(".") and not name.endswith(RESULT_ENDINGS) and path.suffix.lower() in suffixes:
                yield _Found(path, PurePosixPath(path.relative_to(folder).as_posix()), False)


def _raise(error: OSError) -> None:
    raise error


def _name(place: Path, relative: PurePosixPath, attempt: int) -> str:
    if attempt == 0:
        return str(relative.with_suffix(""))
    depth = len(relative.parts) + attempt - 1
    if depth < len(place.parts):
        return "/".join(place.parts[-depth:])
    return f"{relative}-{depth - len(place.parts) + 1}"


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
