"""Who may ask, and how much they may send. This runs before any body is read."""

import secrets
from urllib.parse import urlsplit

from fastapi import HTTPException
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sketchyscene.studio import limits
from sketchyscene.studio.errors import FAILURES, problem
from sketchyscene.studio.services import Studio

PAGES = {"/": "studio.html", "/work": "work.html", "/review": "review.html", "/docs": "docs.html"}
STATIC = "/static"
WORK = "/api/work"

_LOOPBACK_NAMES = {"127.0.0.1", "localhost", "::1"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guard:
    """Only the pages and their static files are open. Any other path is the owner's, unless it is below `WORK`."""

    def __init__(self, app: ASGIApp, studio: Studio) -> None:
        self._app, self._studio = app, studio

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        path, headers = _own_path(scope), Headers(scope=scope)
        is_open = path in PAGES or path.startswith(f"{STATIC}/")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = {"Cache-Control": "no-cache" if is_open else "no-store"}
                MutableHeaders(scope=message).update(_HEADERS | caching)
            await send(message)

        try:
            self._check_host(headers)
            if not is_open:
                _check_origin(headers)
                await self._identify(scope, path, headers)
            receive = _limited(receive, headers, _body_limit(path))
        except FAILURES as refusal:
            await problem(refusal)(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_with_headers)

    def _check_host(self, headers: Headers) -> None:
        """A site can point its own name at 127.0.0.1, and its pages would then count as the studio's own."""
        is_local = _host_name(headers.get("host", "")) in _LOOPBACK_NAMES
        is_relayed = "forwarded" in headers or "x-forwarded-for" in headers
        if self._studio.token is None and (is_relayed or not is_local):
            raise HTTPException(403, "this studio answers only to localhost; start it with --share for other names")

    async def _identify(self, scope: Scope, path: str, headers: Headers) -> None:
        campaign, owner_token = self._studio.campaign, self._studio.token
        scheme, _, token = headers.get("authorization", "").partition(" ")
        token = token.strip() if scheme.lower() == "bearer" else ""
        worker = await run_in_threadpool(campaign.worker_with, token) if campaign and token else None
        if path.startswith(f"{WORK}/"):
            if worker is None:
                raise _unknown("this is not a worker's link, or it was replaced: ask the campaign's owner for yours")
            scope.setdefault("state", {})["worker"] = worker
        elif worker:
            raise HTTPException(403, "a worker's link reaches only that worker's tasks")
        elif owner_token and not secrets.compare_digest(token.encode(), owner_token.encode()):
            raise _unknown("this studio is shared: open the owner's link, which it printed when it started")


def _own_path(scope: Scope) -> str:
    """The path that the routes see: without the prefix at which another application has mounted this one."""
    path, prefix = str(scope["path"]), scope.get("root_path", "")
    return path.removeprefix(prefix) if path.startswith(f"{prefix}/") else path


def _unknown(detail: str) -> HTTPException:
    return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _check_origin(headers: Headers) -> None:
    own = (f"{scheme}://{headers.get('host')}" for scheme in ("http", "https"))
    if headers.get("origin") not in (None, *own) or headers.get("sec-fetch-site") in ("cross-site", "same-site"):
        raise HTTPException(403, "requests from other sites' pages are refused")


def _body_limit(path: str) -> int:
    if path.startswith(f"{WORK}/"):
        return limits.MAX_WORKER_BODY_BYTES
    return limits.MAX_BOOKLET_BYTES if path == "/api/booklet" else limits.MAX_BODY_BYTES


def _limited(receive: Receive, headers: Headers, limit: int) -> Receive:
    """Refuses a stated length at once, and counts the bytes too, since a body in chunks states none."""
    too_large = HTTPException(413, f"the request is over the limit of {limit >> 20:,} MB")
    if (length := headers.get("content-length", "")).isdecimal() and int(length) > limit:
        raise too_large
    received, parts = 0, 0.0
    is_form = headers.get("content-type", "").lower().startswith("multipart/")

    async def counted() -> Message:
        nonlocal received, parts
        message = await receive()
        body = message.get("body", b"")
        received, parts = received + len(body), parts + (0 if is_form else limits.json_parts(body))
        if received > limit:
            raise too_large
        if parts > limits.MAX_JSON_PARTS:
            raise HTTPException(413, limits.TOO_MANY_PARTS)
        return message

    return counted
