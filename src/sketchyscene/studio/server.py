"""Listening, and saying where."""

import os
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from sketchyscene.core.errors import InputError
from sketchyscene.studio.app import create_app
from sketchyscene.studio.services import Studio

LOOPBACK = "127.0.0.1"
_EVERY_ADDRESS = "0.0.0.0"
_SHUTDOWN_SECONDS = 5


def serve(
    studio: Studio, *, port: int, host: str | None = None, browser: bool = False, say: Callable[[str], None] = print
) -> None:
    """Run until interrupted. Only a shared studio listens beyond loopback: on `host`, or else on every address."""
    if studio.token is None and host not in (None, LOOPBACK):
        raise InputError("--host needs --share, which makes every request show a token")
    host = host or (_EVERY_ADDRESS if studio.token else LOOPBACK)
    config = uvicorn.Config(
        create_app(studio),
        log_level="warning",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    with _listening(host, port) as listener:
        port = listener.getsockname()[1]
        name = socket.gethostname() if host == _EVERY_ADDRESS else host
        page = ("review" if studio.campaign else "") + (f"#token={studio.token}" if studio.token else "")
        say(f"The studio is at http://{name}:{port}/{page}")
        if studio.token:
            say("That link is the owner's: keep it private. Traffic is not encrypted, so use a network that you trust.")
        say(f"Scenes are saved in {studio.store.folder}. Press Ctrl+C to stop.")
        if browser:
            threading.Thread(target=webbrowser.open, args=[f"http://{name}:{port}/{page}"], daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        why = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise InputError(f"cannot listen on {host}:{port} ({why}); try another --port") from None
    # Connections inherit this. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
