"""The files of a folder, zip, tar or 7z, read alike. A zip or a plain tar is read in place."""

import errno
import gzip
import lzma
import os
import shutil
import struct
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path, PurePosixPath, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Self
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from sketchyscene.core.errors import InputError, LimitError, SketchySceneError, reason_of, require
from sketchyscene.formats.atomic import replacing

MAX_FILES = 5_000_000
MAX_FILE_BYTES = 256 << 20
MAX_UNPACKED_BYTES = 200 << 30
ARCHIVE_ENDINGS = (".zip", ".7z", ".tar", ".tar.gz", ".tgz")

DAMAGE = (BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error, EOFError, RuntimeError, ValueError)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@dataclass(frozen=True, slots=True)
class Member:
    """One file of a dataset. It pickles small, and any process can read it.

    Attributes:
        name: Its path below the folder or in the archive, with forward slashes.
        holder: The folder or the archive that is read.
        shown: What messages call the holder.
        offset: Where it starts, in a plain tar.
        size: Its length in an archive; None in a folder.
    """

    name: str
    holder: Path
    shown: Path
    offset: int | None = None
    size: int | None = None

    def __str__(self) -> str:
        return str(self.shown / self.name)

    @property
    def stem(self) -> str:
        """Its name without folders or suffix, as valid text."""
        return os.fsencode(PurePosixPath(self.name).stem).decode(errors="replace")

    def read(self, limit: int = MAX_FILE_BYTES) -> bytes:
        with _damage_to(self):
            if ((self.holder / self.name).stat().st_size if self.size is None else self.size) > limit:
                raise LimitError(f"{self}: is over the limit of {limit >> 20} MB")
            if self.size is None:
                return (self.holder / self.name).read_bytes()
            if self.offset is None:
                with _open_zip(self.holder, self.holder.stat().st_mtime_ns, os.getpid()).open(self.name) as entry:
                    return entry.read(self.size + 1)  # whatever it really unpacks to
            with self.holder.open("rb") as file:
                file.seek(self.offset)
                data = file.read(self.size)
            if len(data) < self.size:
                raise EOFError("it is cut short")
            return data


@contextmanager
def _damage_to(file: object, *more: type[Exception]) -> Iterator[None]:
    failures: tuple[type[Exception], ...] = (*DAMAGE, OSError, *more)
    try:
        yield
    except SketchySceneError:
        raise
    except failures as error:
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            remedy = "unpack it yourself, or set TMPDIR to a larger disk"
            raise SketchySceneError(f"{file}: cannot be unpacked ({reason_of(error)}); {remedy}") from None
        raise InputError(f"{file}: is damaged or cannot be read ({error})") from None


@lru_cache(maxsize=4)
def _open_zip(path: Path, modified: int, process: int) -> ZipFile:
    """One for each process, since a forked one would share the file's position with its parent."""
    return ZipFile(path)


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(ARCHIVE_ENDINGS) and not path.is_dir()


def list_members(path: Path) -> dict[str, Member]:
    """Every file by name, without hidden ones. A single file that is no archive lists itself."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path.is_dir():
        members = _in_folder(path.absolute(), path)
    elif is_archive(path):
        members = _in_archive(path)
    else:
        return {path.name: Member(path.name, path.absolute().parent, path.parent)}
    found = {}
    with _damage_to(path):
        for count, member in enumerate(members):
            if count >= MAX_FILES:
                raise LimitError(f"{path}: is over the limit of {MAX_FILES:,} files")
            name = member.name.replace("\\", "/").removeprefix("./")
            if "/." not in f"/{name}" and "__MACOSX" not in name:
                found[name] = member
    return found


def _in_folder(root: Path, shown: Path, below: str = "", above: tuple[Path, ...] = ()) -> Iterator[Member]:
    """Follows links, except back to a folder that it is in."""
    if (real := (root / below).resolve()) in above:
        return
    entries = sorted((entry for entry in os.scandir(real) if entry.name[0] != "."), key=lambda entry: entry.name)
    for entry in entries:
        if entry.is_file() or (entry.is_symlink() and not Path(entry).exists()):  # a lost target is named when read
            yield Member(below + entry.name, root, shown)
    for entry in entries:
        if entry.is_dir():
            yield from _in_folder(root, shown, f"{below}{entry.name}/", (*above, real))


def _in_archive(path: Path) -> Iterator[Member]:
    holder = path.absolute()
    if path.suffix.lower() == ".zip":
        with ZipFile(path) as archive:
            for info in archive.infolist():
                if not info.is_dir():
                    yield Member(_safe_name(info.filename, path), holder, path, size=info.file_size)
    elif path.suffix.lower() == ".tar":
        with tarfile.open(path, "r:", tarinfo=_StrictHeader) as tar:
            for entry in _tar_files(tar, path):
                yield Member(entry.name, holder, path, entry.offset_data, entry.size)
    else:
        yield from _in_folder(Path(_unpacked(path, holder, path.stat().st_mtime_ns).name), path)


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a damaged or missing header for the archive's end, and the files after it go unnoticed."""

    @classmethod
    def fromtarfile(cls, tar: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(tar)
        except tarfile.EOFHeaderError:  # type: ignore[attr-defined]
            raise
        except tarfile.HeaderError as error:
            raise tarfile.ReadError(error) from None


def _tar_files(tar: tarfile.TarFile, path: Path) -> Iterator[tarfile.TarInfo]:
    for entry in tar:
        _safe_name(entry.name, path, is_plain=entry.isfile() or entry.isdir())
        if entry.size < 0 or entry.issparse():
            raise tarfile.ReadError(f"{entry.name!r} has no plain size")
        if entry.isfile():
            yield entry


def _safe_name(name: str, archive: Path, *, is_plain: bool = True) -> str:
    windows = PureWindowsPath(name)
    if not is_plain or windows.anchor or ".." in windows.parts:
        raise InputError(f"{archive}: is refused, since {name!r} in it is a link, or leads out of its folder")
    return name


@cache
def _unpacked(path: Path, absolute: Path, modified: int) -> TemporaryDirectory[str]:
    """An archive that can only be read from its start, in a folder that lasts until this process ends."""
    folder = TemporaryDirectory(prefix="sketchyscene-")
    room = min(MAX_UNPACKED_BYTES, shutil.disk_usage(folder.name).free)

    def check_room(size: int, files: int) -> None:
        if size > room or files > MAX_FILES:
            raise LimitError(f"{path}: unpacks to more than {room >> 20:,} MB or {MAX_FILES:,} files")

    if path.suffix.lower() == ".7z":
        py7zr = require("py7zr", extra="archives", purpose="Reading .7z")
        failures = py7zr.exceptions.ArchiveError, py7zr.exceptions.PasswordRequired, LookupError, TypeError
        with _damage_to(path, *failures), py7zr.SevenZipFile(path) as archive:
            entries = archive.list()
            for info in entries:
                _safe_name(info.filename, path, is_plain=not info.is_symlink)
            check_room(sum(info.uncompressed for info in entries), len(entries))
            archive.extractall(folder.name)
        return folder
    size = 0
    with gzip.open(path) as stream, tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictHeader) as tar:
        for files, entry in enumerate(_tar_files(tar, path), 1):
            size += entry.size
            check_room(size, files)
            target = Path(folder.name, PurePosixPath(entry.name))
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as file:
                shutil.copyfileobj(tar.extractfile(entry) or BytesIO(), file)
        stream.read(MAX_FILE_BYTES)  # the checksum comes after the padding
    return folder


def require_archiver(path: Path) -> None:
    """Fail now, rather than after all the work."""
    if path.suffix.lower() == ".7z":
        require("py7zr", extra="archives", purpose="Writing .7z")


def pack_folder(folder: Path, path: Path) -> None:
    """Put a folder's files into the kind of archive that `path` names."""
    names, suffix = list_members(folder), path.suffix.lower()
    with replacing(path) as draft:
        if suffix in (".zip", ".7z"):
            seven = suffix == ".7z" and require("py7zr", extra="archives", purpose="Writing .7z")
            with seven.SevenZipFile(draft, "w") if seven else ZipFile(draft, "w", ZIP_DEFLATED) as archive:
                for name in names:
                    archive.write(folder / name, name)
        else:
            with tarfile.open(draft, "w") if suffix == ".tar" else tarfile.open(draft, "w:gz") as tar:
                for name in names:
                    tar.add(folder / name, name)
