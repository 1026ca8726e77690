"""Errors that a user can act on. The command line prints them without a traceback."""

import errno
from importlib import import_module
from types import ModuleType


class SketchySceneError(Exception):
    """The base of every error raised on purpose. Its message names the cause and, where there is one, the remedy."""


class InputError(SketchySceneError, ValueError):
    """A file, value or instruction cannot be used."""


class LimitError(InputError):
    """An input is beyond a stated limit."""


class MissingExtraError(SketchySceneError, ImportError):
    """A feature needs an optional part of the install."""


def check_version(name: object, stated: int, readable: int) -> None:
    """Refuse a stored file that a later release wrote."""
    if stated > readable:
        raise InputError(
            f"{name}: has format version {stated}, and this release reads up to {readable}; upgrade sketchyscene"
        )


def reason_of(error: OSError | MemoryError) -> str:
    """The system's complaint in plain words, without its number or path."""
    if isinstance(error, MemoryError):
        return "out of memory"
    if error.errno == errno.ENOENT:
        return "no such file or folder"
    return error.strerror[0].lower() + error.strerror[1:] if error.strerror else str(error)


def require(module: str, *, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs the '{extra}' extra: run pip install \".[{extra}]\" in the project's folder"
        ) from error
