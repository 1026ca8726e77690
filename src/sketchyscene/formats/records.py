"""JSON documents checked against a schema, with errors that name the file and the field."""

import json
from pathlib import Path
from typing import Annotated, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sketchyscene.core.errors import InputError, LimitError, check_version

Model = TypeVar("Model", bound=BaseModel)
_Entry = TypeVar("_Entry")

Listed: TypeAlias = Annotated[list[_Entry], Field(fail_fast=True)]
"""A list that is checked only up to its first error. Noting them all can take a hundred times the file's size."""
Tupled: TypeAlias = Annotated[tuple[_Entry, ...], Field(fail_fast=True)]

_SEARCHED_BYTES = 128 << 20


class Record(BaseModel):
    """Part of one of this package's own formats."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)


class _Versioned(BaseModel):
    version: int


def parse_record(model: type[Model], text: str | bytes, name: str, *, version: int | None = None) -> Model:
    """Read JSON as `model`. With `version`, a document that states a higher one is refused as too new."""
    if isinstance(text, bytes) and (encoding := json.detect_encoding(text)) != "utf-8":
        text = text.decode(encoding, errors="replace")
    try:
        record = model.model_validate_json(text)
    except ValidationError as error:
        _refuse_newer(text, name, version)
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        kind = LimitError if first["type"] == "too_long" else InputError
        raise kind(f"{name}: {field}{': ' * bool(field)}{first['msg']}") from None
    if getattr(record, "version", version) != version:
        _refuse_newer(text, name, version)
    return record


def _refuse_newer(text: str | bytes, name: str, version: int | None) -> None:
    try:
        stated = _Versioned.model_validate_json(text).version
    except ValidationError:
        return
    if version is not None:
        check_version(name, stated, version)


def mentions(path: Path, word: str) -> bool:
    """Whether a JSON file has this string, which tells its kind at far less cost than parsing it."""
    with path.open("rb") as file:
        data = file.read(min(path.stat().st_size, _SEARCHED_BYTES))
    encoding = json.detect_encoding(data)
    return f'"{word}"'.encode() in data if encoding == "utf-8" else f'"{word}"' in data.decode(encoding, "replace")


def read_limited(path: Path, limit: int) -> bytes:
    if path.stat().st_size > limit:
        raise LimitError(f"{path}: is over the limit of {limit >> 20} MB")
    return path.read_bytes()
