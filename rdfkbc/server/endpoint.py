"""The query operation of the SPARQL 1.1 Protocol."""

from http import HTTPStatus

import pyoxigraph as ox
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from rdfkbc.errors import KbcError
from rdfkbc.server import answers
from rdfkbc.server.forms import one, parameters
from rdfkbc.server.negotiation import GRAPH_SYNTAXES, TABLE_SYNTAXES, negotiate
from rdfkbc.server.pool import Pool
from rdfkbc.server.published import Published
from rdfkbc.server.refusal import Refusal
from rdfkbc.store.layout import ResultGraph

_METHODS = "GET", "HEAD", "POST", "OPTIONS"
_ALLOW = {"allow": ", ".join(_METHODS)}
_VARY = {"vary": "Accept, Origin"}


class Endpoint:
    """An ASGI application of its own, which spares small queries the time of the pages' routing."""

    def __init__(self, published: Published, pool: Pool) -> None:
        self._published, self._pool = published, pool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._respond(Request(scope, receive))
        except (Refusal, KbcError) as error:
            refusal = Refusal.of(error)
            response = PlainTextResponse(f"{refusal.message}\n", refusal.status, _ALLOW)
        await response(scope, receive, send)

    async def _respond(self, request: Request) -> Response:
        if request.method == "OPTIONS":
            return Response(status_code=HTTPStatus.NO_CONTENT, headers=_ALLOW)
        if request.method not in _METHODS:
            raise Refusal(HTTPStatus.METHOD_NOT_ALLOWED, "Send a query by GET or POST.")
        found, accept = await parameters(request), ",".join(request.headers.getlist("accept"))
        if "update" in found:
            raise Refusal(HTTPStatus.FORBIDDEN, "This endpoint is read-only. Add facts with `rdfkbc load`.")
        if not found and request.method != "POST":
            media_type, syntax = negotiate(accept, GRAPH_SYNTAXES)
            body = ox.serialize(ox.parse(self._description(request), ox.RdfFormat.TURTLE), format=syntax)
        else:
            dataset = found.get("default-graph-uri", []), found.get("named-graph-uri", [])
            media_type, body = await self._pool.run(
                request.is_disconnected, answers.serialised, one(found, "query"), accept, *dataset
            )
        return Response(body, media_type=media_type, headers=_VARY)

    def _description(self, request: Request) -> str:
        """It names the result graphs only, since each document has a graph too."""
        names = self._published.current().names
        formats = {each.iri for syntaxes in (TABLE_SYNTAXES.values(), GRAPH_SYNTAXES.values()) for each in syntaxes}
        return f"""
            PREFIX sd: <http://www.w3.org/ns/sparql-service-description#>
            [] a sd:Service ;
               sd:endpoint <{request.url.replace(query="")}> ;
               sd:supportedLanguage sd:SPARQL11Query ;
               sd:resultFormat {", ".join(f"<{each}>" for each in sorted(formats))} ;
               sd:defaultDataset [
                   a sd:Dataset ;
                   sd:defaultGraph [ a sd:Graph ] ;
                   sd:namedGraph {", ".join(f"[ sd:name {names.graph(name)} ]" for name in ResultGraph)}
               ] .
        """
