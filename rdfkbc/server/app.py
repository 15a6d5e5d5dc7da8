"""The routes, and the server that listens for them."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from rdfkbc.errors import KbcError
from rdfkbc.server.access import ENDPOINT, USER, Access
from rdfkbc.server.browser.pages import Pages
from rdfkbc.server.browser.review import ReviewPages
from rdfkbc.server.browser.site import Served, Site
from rdfkbc.server.endpoint import Endpoint
from rdfkbc.server.forms import MAX_BODY_BYTES
from rdfkbc.server.peers import Permissions, user_at
from rdfkbc.server.pool import Pool
from rdfkbc.server.refusal import Refusal
from rdfkbc.server.settings import ServerSettings

_HOST = "127.0.0.1"
_TICKS_TO_FOLLOW = 5  # uvicorn ticks ten times a second


def serve(kb: Served, settings: ServerSettings, ready: Callable[[str], object]) -> None:
    site, pool = Site(kb, settings), Pool(kb.store, settings)
    site.published.current()  # A missing store is reported at once.
    try:
        listener = socket.create_server((_HOST, settings.port))
    except OSError as error:
        raise KbcError(f"Port {settings.port} cannot be used: {error.strerror}. Choose another with --port.") from error
    with listener, suppress(KeyboardInterrupt):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        ready(f"http://{_HOST}:{listener.getsockname()[1]}/")
        _Server(site, pool, Permissions(kb.store)).run([listener])


class _Connection(HttpToolsProtocol):
    """Knows who opened it, and bounds the headers, which uvicorn's fast parser would collect without end."""

    _header_bytes: int | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        client, server = map(transport.get_extra_info, ("peername", "sockname"))
        self.app_state = {USER: user_at(client, server) if client else None}

    def on_message_begin(self) -> None:
        self._header_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._header_bytes = None
        super().on_headers_complete()

    def data_received(self, data: bytes | memoryview) -> None:
        super().data_received(data)
        if self._header_bytes is not None:
            self._header_bytes += len(data)
            if self._header_bytes > MAX_BODY_BYTES:
                self.transport.close()


class _Server(uvicorn.Server):
    def __init__(self, site: Site, pool: Pool, permissions: Permissions) -> None:
        config = uvicorn.Config(
            Access(_application(site, pool), site.settings.origins, permissions),
            http=_Connection,
            ws="none",
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            access_log=False,
            log_level="warning",
            timeout_graceful_shutdown=5,
        )
        super().__init__(config)
        self._site, self._pool = site, pool

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await self._pool.start()
        await super().startup(sockets)

    async def on_tick(self, counter: int) -> bool:
        if counter % _TICKS_TO_FOLLOW == 0:
            self._site.follow()
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._pool.close()  # first, or uvicorn would wait for the running queries
        await super().shutdown(sockets)


def _application(site: Site, pool: Pool) -> ASGIApp:
    def refuse(_: Request, error: Exception) -> Response:
        refusal = Refusal(HTTPStatus(error.status_code), "") if isinstance(error, HTTPException) else Refusal.of(error)
        return site.render("refusal", None, refusal.status, refusal=refusal)

    pages = Pages(site, pool)
    routes = [
        *pages.routes(),
        *(ReviewPages(site, pages).routes() if site.settings.review else ()),
        Mount("/static", StaticFiles(packages=[("rdfkbc.server.browser", "static")])),
    ]
    browser = Starlette(routes=routes, exception_handlers=dict.fromkeys((Refusal, KbcError, HTTPException), refuse))
    endpoint = Endpoint(site.published, pool)
    return lambda scope, receive, send: (endpoint if scope["path"] == ENDPOINT else browser)(scope, receive, send)
