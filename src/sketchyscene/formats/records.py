"""JSON documents checked against a schema, with errors that name the file and the field."""

from codecs import BOM_UTF8
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from sketchyscene.core.errors import InputError, LimitError

Model = TypeVar("Model", bound=BaseModel)


class Record(BaseModel):
    """Part of one of this package's own formats."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)


class _Versioned(BaseModel):
    version: int


def parse_record(model: type[Model], text: str | bytes, name: str, *, version: int | None = None) -> Model:
    """Read JSON as `model`. With `version`, a document that states a higher one is refused as too new."""
    text = text.removeprefix(BOM_UTF8) if isinstance(text, bytes) else text
    try:
        record = model.model_validate_json(text)
    except ValidationError as error:
        _refuse_newer(text, name, version)
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        kind = LimitError if first["type"] == "too_long" else InputError
        raise kind(f"{name} cannot be read: {field}{': ' * bool(field)}{first['msg']}") from None
    if getattr(record, "version", version) != version:
        _refuse_newer(text, name, version)
    return record


def _refuse_newer(text: str | bytes, name: str, version: int | None) -> None:
    try:
        stated = _Versioned.model_validate_json(text).version
    except ValidationError:
        return
    if version is not None and stated > version:
        raise InputError(f"{name} has format version {stated}, and this release reads up to {version}: upgrade it")


def read_limited(path: Path, limit: int) -> bytes:
    if path.stat().st_size > limit:
        raise LimitError(f"{path} is larger than the limit of {limit >> 20} MB")
    return path.read_bytes()
