"""Reading a request's parameters, strictly and up to a size."""

from http import HTTPStatus
from urllib.parse import parse_qs

from starlette.requests import ClientDisconnect, Request

from rdfkbc.server.refusal import Refusal

MAX_BODY_BYTES = 1_000_000

Parameters = dict[str, list[str]]


async def parameters(request: Request) -> Parameters:
    """Those of the address and of a posted form. A posted query counts as the parameter `query`."""
    encoded, direct = request.scope["query_string"], None
    if request.method == "POST":
        media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        if media_type == "application/x-www-form-urlencoded":
            encoded += b"&" + await _body(request)
        elif media_type in ("application/sparql-query", "application/sparql-update"):
            direct = media_type.removeprefix("application/sparql-"), await _body(request)
        else:
            message = "Send application/sparql-query or application/x-www-form-urlencoded."
            raise Refusal(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, message)
    try:
        found = parse_qs(encoded.decode(), keep_blank_values=True, errors="strict")
        if direct:
            found.setdefault(direct[0], []).append(direct[1].decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Refusal(HTTPStatus.BAD_REQUEST, "The request is not in UTF-8.") from None
    return found


def one(found: Parameters, name: str) -> str:
    if len(found.get(name, ())) != 1:
        raise Refusal(HTTPStatus.BAD_REQUEST, f"Give the parameter `{name}` exactly once.")
    return found[name][0]


async def _body(request: Request) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"A request may have {MAX_BODY_BYTES:,} bytes.")
    except ClientDisconnect:
        raise Refusal(HTTPStatus.BAD_REQUEST, "The request broke off.") from None
    return bytes(body)
