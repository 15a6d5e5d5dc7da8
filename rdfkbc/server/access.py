"""Who may ask. Any web page can make its reader's browser call a loopback port, so listening there is not enough."""

import re
from collections.abc import Iterable
from http import HTTPStatus

from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rdfkbc.server.peers import Permissions

ENDPOINT = "/sparql"
QUERY_PAGE = "/query"
MAX_ADDRESS_BYTES = 60_000
USER = "user"
"""In a connection's state: the local user who opened it, if known."""

_LOOPBACK = re.compile(rb"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
_POLICY = (
    b"default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
    b"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
]
_PREFLIGHT = [
    (b"access-control-allow-methods", b"GET, POST"),
    (b"access-control-allow-headers", b"Accept, Content-Type"),
    (b"access-control-allow-private-network", b"true"),
]


class Access:
    """Turns away other sites and other users, and gives each response the headers that confine it."""

    def __init__(self, app: ASGIApp, origins: Iterable[str], permissions: Permissions) -> None:
        self._app, self._permissions = app, permissions
        self._origins = {origin.rstrip("/").lower().encode() for origin in origins}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        is_guest = scope["path"] == ENDPOINT and headers.get(b"origin") in self._origins
        added = _HEADERS
        if is_guest:
            added = [*added, (b"access-control-allow-origin", headers[b"origin"]), *_PREFLIGHT]

        async def send_confined(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *added]
            await send(message)

        await (_objection(scope, headers, is_guest) or self._denial(scope) or self._app)(scope, receive, send_confined)

    def _denial(self, scope: Scope) -> PlainTextResponse | None:
        writing = scope["method"] not in ("GET", "HEAD", "OPTIONS") and scope["path"] not in (ENDPOINT, QUERY_PAGE)
        if self._permissions.allow(scope["state"][USER], writing=writing):
            return None
        message = (
            f"The permissions of the store's folder do not let your account {'change' if writing else 'read'} it.\n"
        )
        return PlainTextResponse(message, HTTPStatus.FORBIDDEN)


def _objection(scope: Scope, headers: dict[bytes, bytes], is_guest: bool) -> PlainTextResponse | None:
    # A site whose name is made to resolve to 127.0.0.1 still sends that name.
    if not _LOOPBACK.fullmatch(headers.get(b"host", b"")):
        return PlainTextResponse("This server answers only as localhost or 127.0.0.1.\n", HTTPStatus.FORBIDDEN)
    if not is_guest and _is_from_another_site(scope, headers):
        message = "Other sites' pages get no answers. `serve --allow-origin` opens the endpoint to one.\n"
        return PlainTextResponse(message, HTTPStatus.FORBIDDEN)
    if len(scope["query_string"]) > MAX_ADDRESS_BYTES:
        return PlainTextResponse("The address is too long. Send the query by POST.\n", HTTPStatus.REQUEST_URI_TOO_LONG)
    return None


def _is_from_another_site(scope: Scope, headers: dict[bytes, bytes]) -> bool:
    if b"origin" in headers:
        return headers[b"origin"] != b"http://" + headers[b"host"]
    if headers.get(b"sec-fetch-site", b"none") in (b"none", b"same-origin"):
        return False
    # Other sites may link to a page, but not make it run a query and time that.
    is_link = scope["method"] == "GET" and headers.get(b"sec-fetch-dest") == b"document"
    return not is_link or scope["path"] in (ENDPOINT, QUERY_PAGE)
