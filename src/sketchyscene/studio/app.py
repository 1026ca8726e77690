"""The ASGI application: the pages, the API, and errors as JSON."""

import mimetypes
from functools import partial
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from sketchyscene.core.errors import LimitError, SketchySceneError
from sketchyscene.formats.database import ConflictError, NotFoundError
from sketchyscene.jobs.workers import usable_cores
from sketchyscene.studio.guard import PAGES, STATIC, Guard
from sketchyscene.studio.limits import Lane
from sketchyscene.studio.routes import campaign, drawings, editing, scenes, work
from sketchyscene.studio.routes.common import Problem
from sketchyscene.studio.services import Studio

STATIC_FOLDER = Path(__file__).with_name("static")

_STATUSES: dict[type[Exception], int] = {NotFoundError: 404, ConflictError: 409, LimitError: 413}
_SLOW_JOBS = 2
_MOST_QUICK_JOBS = 16


def create_app(studio: Studio) -> FastAPI:
    bearer = HTTPBearer(auto_error=False, description="Needed when the studio is shared, and always by workers.")
    app = FastAPI(
        title="sketchyscene",
        version=version("sketchyscene"),
        description="Find and name the objects of a drawing; then caption, edit, colour, animate and search with it.",
        docs_url=None,  # FastAPI's own pages load scripts from the internet
        redoc_url=None,
        dependencies=[Depends(bearer)],  # for the schema alone: the guard does the checking
        responses={"4XX": {"model": Problem, "description": "`detail` names the cause."}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.studio = studio
    app.state.quick, app.state.slow = Lane(min(usable_cores(), _MOST_QUICK_JOBS)), Lane(_SLOW_JOBS)
    for routes in (drawings, scenes, editing, campaign, work):
        app.include_router(routes.router)
    for path, name in PAGES.items():
        app.add_route(path, partial(_page, name), include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and browsers then refuse modules
    app.mount(STATIC, StaticFiles(directory=STATIC_FOLDER))
    app.add_exception_handler(SketchySceneError, _refused)
    app.exception_handler(RequestValidationError)(_malformed)
    app.add_middleware(Guard, studio=studio)
    return app


async def _page(name: str, request: Request) -> FileResponse:
    return FileResponse(STATIC_FOLDER / name)


async def _refused(request: Request, error: Exception) -> JSONResponse:
    return _problem(str(error), _STATUSES.get(type(error), 422))


async def _malformed(request: Request, error: RequestValidationError) -> JSONResponse:
    """FastAPI's own reply repeats the input, which may be megabytes."""
    first = error.errors()[0]
    return _problem(f"{'.'.join(map(str, first['loc']))}: {first['msg']}", 422)


def _problem(detail: str, status: int) -> JSONResponse:
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status)
