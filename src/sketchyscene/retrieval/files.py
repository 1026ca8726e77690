"""The files of a collection: finding them, and telling whether they have changed, moved or gone."""

import hashlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sketchyscene.core.errors import InputError, LimitError, SketchySceneError, reason_of
from sketchyscene.formats.read import MAX_FILE_BYTES, SKETCH_SUFFIXES, read_sketches
from sketchyscene.jobs.inputs import RESULT_ENDINGS

_DIGEST_BYTES = 16


class Stamp(NamedTuple):
    """What tells, without reading a file, that it has not changed."""

    size: int
    modified: int


class Content(NamedTuple):
    stamp: Stamp
    digest: bytes
    data: bytes


def located(path: Path) -> Path:
    """One spelling for each place. A link to a file keeps its own name."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def files_in(root: Path, skipped: dict[Path, str]) -> Iterator[Path]:
    """A folder that cannot be listed is noted in `skipped`."""

    def note(error: OSError) -> None:
        skipped[Path(error.filename)] = reason_for(error)

    if not root.is_dir():
        yield root
        return
    for parent, subfolders, names in os.walk(root, onerror=note):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        folder = Path(parent)
        visible = (folder / name for name in sorted(names) if not name.startswith("."))
        drawn = (file for file in visible if not file.name.endswith(RESULT_ENDINGS))
        yield from (file for file in drawn if file.suffix.lower() in SKETCH_SUFFIXES)


def content_of(file: Path) -> Content:
    stamp = _stamp(file)  # before reading, in case the file changes during it
    if stamp.size > MAX_FILE_BYTES:
        raise LimitError(f"over the limit of {MAX_FILE_BYTES // 10**6:,} MB")
    data = file.read_bytes()
    return Content(stamp, hashlib.sha256(data).digest()[:_DIGEST_BYTES], data)


def _stamp(file: Path) -> Stamp:
    status = file.stat()
    if not stat.S_ISREG(status.st_mode):
        raise InputError("not a regular file")
    return Stamp(status.st_size, status.st_mtime_ns)


def is_unchanged(file: Path, known: Stamp | None) -> bool:
    try:
        return known is not None and _stamp(file) == known
    except (OSError, InputError):
        return False


def is_gone(path: str) -> bool:
    """A file that merely cannot be reached, for want of permission say, is not gone."""
    try:
        Path(path).stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def is_other_data(file: Path) -> bool:
    """Whether it is sound JSON that holds no drawing, such as a result or settings."""
    try:
        return read_sketches(file).is_other_data
    except InputError:
        return False


def reason_for(error: Exception) -> str:
    if isinstance(error, SketchySceneError):
        return str(error)
    if isinstance(error, OSError | MemoryError):
        return reason_of(error)
    return f"unexpected {type(error).__name__}: {error}"
