"""Every refusal as JSON whose `detail` names the cause, and names no path on the server."""

import errno
import logging

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from sketchyscene.core.errors import LimitError, SketchySceneError, reason_of
from sketchyscene.formats.database import ConflictError, NotFoundError, StorageError

FAILURES = HTTPException, RequestValidationError, SketchySceneError, OSError, MemoryError

_STATUSES: dict[type[BaseException], int] = {NotFoundError: 404, ConflictError: 409, LimitError: 413}
_UNUSABLE, _NO_MEMORY, _NO_STORAGE = 422, 503, 507
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
_TOO_LONG = ("too_long", "string_too_long")
_LONGEST_DETAIL = 2_000
"""A message may quote the request."""


def handle_errors(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> JSONResponse:
        return problem(error)

    for kind in FAILURES:
        app.add_exception_handler(kind, handle)


def problem(error: BaseException) -> JSONResponse:
    """The reply for one of `FAILURES`."""
    # The writers word a full disk for the command line, and FastAPI takes it for a malformed upload.
    cause = error.__cause__ if _is_shortage(error.__cause__) else error
    if isinstance(cause, StorageError | OSError | MemoryError):
        logging.getLogger(__name__).error("error: %s", str(cause) or "out of memory")
        if isinstance(cause, MemoryError):
            return _reply(_NO_MEMORY, "the studio ran out of memory")
        reason = reason_of(cause) if isinstance(cause, OSError) else cause.__cause__
        return _reply(_NO_STORAGE, f"the studio cannot use its disk: {reason}")
    if isinstance(error, HTTPException):
        return JSONResponse({"detail": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):  # FastAPI's own reply repeats the input, which may be megabytes
        first = error.errors()[0]
        place, *field = map(str, first["loc"])
        status = _STATUSES[LimitError] if first["type"] in _TOO_LONG else _UNUSABLE
        return _reply(status, f"{'.'.join(field) or place}: {first['msg']}")
    return _reply(_STATUSES.get(type(error), _UNUSABLE), str(error))


def _is_shortage(error: BaseException | None) -> bool:
    return isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno in _NO_ROOM)


def _reply(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": detail[:_LONGEST_DETAIL].encode(errors="replace").decode()}, status)
