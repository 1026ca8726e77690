"""The record of an output folder: which input each file came from, so that a rerun skips work and loses none."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from sketchyscene.core.errors import check_version
from sketchyscene.jobs.inputs import Input

LEDGER_NAME = ".sketchyscene-done"
VERSION = 1
_DIGITS = 32

Stamp = tuple[str, str, int, int]
"""What must be unchanged for finished work to stand: the settings, and the input's name, size and time."""


class Entry(BaseModel):
    """One input's work. The fields with defaults are missing from the records of release 0.1.0."""

    version: int = VERSION
    name: str
    stamp: Stamp
    written: list[str]
    digests: dict[str, str] = {}
    verb: str | None = None
    place_digest: str | None = None
    source_digest: str | None = None
    finished: bool = True


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:_DIGITS]


def folder_stamp(folder: Path) -> str:
    """For settings that name a folder: it changes when any file below does."""
    files = ((path, path.stat()) for path in sorted(folder.rglob("*")) if path.is_file())
    listing = ascii([(path.relative_to(folder), status.st_size, status.st_mtime_ns) for path, status in files])
    return hashlib.sha256(listing.encode()).hexdigest()[:_DIGITS]


class Ledger:
    """A line of JSON for each input, appended once its outputs are in place. A line that a kill cut is passed over.

    Args:
        verb: The kind of work. One verb does not replace another's outputs.
        settings: All that the outputs depend on besides the input.
    """

    def __init__(self, out: Path, verb: str, settings: str) -> None:
        self.out, self.verb, self.settings, self._path = out, verb, settings, out / LEDGER_NAME
        self._by_stamp: dict[tuple[str, Stamp | None], Entry] = {}
        self._by_file: dict[str, Entry] = {}
        for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
            with suppress(json.JSONDecodeError, UnicodeError, RecursionError, KeyError, TypeError, ValidationError):
                fields = json.loads(line)  # pydantic's own parser refuses names that are not valid Unicode
                check_version(self._path, fields["version"], VERSION)
                self._note(Entry.model_validate(fields))

    def outputs(self) -> set[Path]:
        out = self.out.resolve()
        return {out / name for name in self._by_file}

    def stamp(self, source: Input) -> Stamp | None:
        """None for an input that is not there."""
        try:
            status = source.path.stat()
        except OSError:
            return None
        return self.settings, source.path.name, status.st_size, status.st_mtime_ns

    def has(self, source: Input) -> bool:
        """Whether the input is done under these settings, and its outputs are still there."""
        entry = self._by_stamp.get((source.name, self.stamp(source)))
        if entry is None or not entry.finished or not self._is_of(entry, source):
            return False
        return all(self._by_file[name] is entry and (self.out / name).exists() for name in entry.written)

    def why_keep(self, name: str, source: Input) -> str | None:
        """Why an existing file must stay. None if it is this verb's output for this input, as it was written."""
        entry = self._by_file.get(name)
        if entry is None:
            return "is there already"
        if not self._is_of(entry, source):
            return f"was made from another input, named {entry.stamp[1]}"
        if entry.verb not in (None, self.verb):
            return f"was made by `{entry.verb}`"
        if name in entry.digests and digest_of(self.out / name) != entry.digests[name]:
            return "has been changed since it was written"
        return None

    def add(self, source: Input, stamp: Stamp, source_digest: str, digests: dict[str, str], *, finished: bool) -> None:
        entry = Entry(
            name=source.name,
            stamp=stamp,
            written=list(digests),
            digests=digests,
            verb=self.verb,
            place_digest=_place_digest(source),
            source_digest=source_digest,
            finished=finished,
        )
        with self._path.open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps(entry.model_dump()))
        self._note(entry)

    def _note(self, entry: Entry) -> None:
        self._by_stamp[entry.name, entry.stamp] = entry
        self._by_file.update(dict.fromkeys(entry.written, entry))

    @staticmethod
    def _is_of(entry: Entry, source: Input) -> bool:
        """An input stays the same one when it is changed in place, or is moved unchanged."""
        if entry.place_digest is None:
            return entry.stamp[1:3] == (source.path.name, source.path.stat().st_size)
        return entry.place_digest == _place_digest(source) or entry.source_digest == digest_of(source.path)


def _place_digest(source: Input) -> str:
    """Not the path itself, which would travel with a folder that is passed on."""
    return hashlib.sha256(os.fsencode(source.path.parent.resolve() / source.path.name)).hexdigest()[:_DIGITS]
