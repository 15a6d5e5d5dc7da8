"""The routes, and the server that listens for them."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from rdfkbc.errors import KbcError
from rdfkbc.server.access import ENDPOINT, Access
from rdfkbc.server.browser.pages import Pages
from rdfkbc.server.browser.site import Served, Site
from rdfkbc.server.endpoint import Endpoint
from rdfkbc.server.pool import Pool
from rdfkbc.server.refusal import Refusal
from rdfkbc.server.settings import ServerSettings

_HOST = "127.0.0.1"
_FOLLOW_SECONDS = 0.5


def serve(kb: Served, settings: ServerSettings, ready: Callable[[str], object]) -> None:
    app = _application(kb, settings)
    try:
        listener = socket.create_server((_HOST, settings.port))
    except OSError as error:
        raise KbcError(f"Port {settings.port} cannot be used: {error.strerror}. Choose another with --port.") from error
    config = uvicorn.Config(
        app, ws="none", log_level="warning", access_log=False, proxy_headers=False, timeout_graceful_shutdown=1
    )
    with listener, suppress(KeyboardInterrupt):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        ready(f"http://{_HOST}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])


def _application(kb: Served, settings: ServerSettings) -> ASGIApp:
    site, pool = Site(kb, settings), Pool(kb.store, settings)
    site.published.current()  # A missing store is reported at once.
    routes = [
        Route(ENDPOINT, Endpoint(site.published, pool).respond, methods=["GET", "POST", "OPTIONS"]),
        *Pages(site, pool).routes(),
        Mount("/static", StaticFiles(packages=[("rdfkbc.server.browser", "static")])),
    ]

    def refuse(request: Request, error: Exception) -> Response:
        refusal = _as_refusal(error)
        headers = error.headers if isinstance(error, HTTPException) else None
        if request.scope["path"] == ENDPOINT:
            return PlainTextResponse(f"{refusal.message}\n", refusal.status, headers)
        return site.render("refusal", None, refusal.status, refusal=refusal)

    async def follow() -> None:
        while True:
            site.follow()
            await asyncio.sleep(_FOLLOW_SECONDS)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        await pool.start()
        following = asyncio.create_task(follow())
        yield
        following.cancel()
        await pool.close()

    handlers = dict.fromkeys((Refusal, KbcError, HTTPException, ClientDisconnect), refuse)
    return Access(Starlette(routes=routes, exception_handlers=handlers, lifespan=lifespan), settings.origins)


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, HTTPException):
        return Refusal(HTTPStatus(error.status_code), error.detail)
    return error if isinstance(error, Refusal) else Refusal(HTTPStatus.SERVICE_UNAVAILABLE, str(error))
