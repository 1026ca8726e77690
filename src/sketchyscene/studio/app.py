"""The ASGI application: the pages and the API."""

import mimetypes
from functools import partial
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI, Request
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from sketchyscene.jobs.workers import usable_cores
from sketchyscene.studio.errors import handle_errors
from sketchyscene.studio.guard import PAGES, STATIC, Guard
from sketchyscene.studio.limits import Lane
from sketchyscene.studio.routes import campaign, drawings, editing, scenes, work
from sketchyscene.studio.routes.common import Problem
from sketchyscene.studio.services import Studio

STATIC_FOLDER = Path(__file__).with_name("static")

_SLOW_JOBS = 2
_MOST_QUICK_JOBS = 16


def create_app(studio: Studio) -> FastAPI:
    """The studio's pages and HTTP API, to serve with any ASGI server or to mount in another application."""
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
    handle_errors(app)
    app.add_middleware(Guard, studio=studio)
    return app


async def _page(name: str, request: Request) -> FileResponse:
    return FileResponse(STATIC_FOLDER / name)
