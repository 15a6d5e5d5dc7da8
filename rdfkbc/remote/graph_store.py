"""The requests of the Graph Store and SPARQL protocols. Results hold no blank nodes, so each is safe to repeat."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryFile
from typing import IO, Any

import httpx
import pyoxigraph as ox

from rdfkbc.errors import KbcError
from rdfkbc.rdf.terms import Term, literal, value_of
from rdfkbc.rdf.vocabulary import XSD
from rdfkbc.remote.access import PASSWORD, TOKEN, USER, Access, shown

PAUSES = (0.5, 2.0, 8.0)
"""The seconds before each retry."""

_PASSING = (408, 429, 500, 502, 503, 504)
_TIMEOUT = httpx.Timeout(300, connect=10)
_LONGEST_PAUSE = 60
_EXCERPT = 200
_TRUTHS = {literal(digit, XSD.boolean): literal(word, XSD.boolean) for digit, word in (("0", "false"), ("1", "true"))}
"""Virtuoso answers with digits."""
# Virtuoso takes a text for Turtle only if it looks the part.
_TURTLE_OPENING = b"@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .\n"


class RequestFailed(KbcError):
    def __init__(self, message: str, *, harmless: bool = False) -> None:
        super().__init__(message)
        self.harmless = harmless
        """Whether the store certainly did not act on the request."""


class GraphStore:
    def __init__(self, client: httpx.Client, access: Access, sparql: str | None, protocol: str) -> None:
        self._client, self._access, self._protocol = client, access, protocol
        self._sparql = _on_same_server(access.url, sparql) if sparql else None

    def write(self, graph: str, triples: bytes, *, replace: bool) -> None:
        method, headers = "PUT" if replace else "POST", {"Content-Type": "text/turtle"}
        with self._request(method, self._url_of(graph), content=_TURTLE_OPENING + triples, headers=headers):
            pass

    def delete(self, graph: str) -> None:
        with self._request("DELETE", self._url_of(graph), may_be_absent=True):
            pass

    def count(self, graph: str) -> int:
        """By a query if there is a SPARQL endpoint, since some stores cut a download short."""
        if self._sparql is None:
            return self.count_download(graph)
        match self.select(f"SELECT (COUNT(*) AS ?count) {{ GRAPH <{graph}> {{ ?s ?p ?o }} }}", "count"):
            case [(count,)] if value_of(count).isdecimal():
                return int(value_of(count))
        raise self._no_endpoint()

    def select(self, query: str, *variables: str) -> list[tuple[Term, ...]]:
        assert self._sparql
        headers = {"Accept": "application/sparql-results+json"}
        try:
            with self._request("POST", self._sparql, data={"query": query}, headers=headers) as (_, body):
                rows = ox.parse_query_results(body, ox.QueryResultsFormat.JSON)
                return [tuple(_spelled(row[name]) for name in variables) for row in rows]  # type: ignore[union-attr]
        except (SyntaxError, ValueError, TypeError):
            raise self._no_endpoint() from None
        except RequestFailed as failure:
            hint = " If queries go to another path, give it with --sparql, such as `--sparql /query`."
            raise RequestFailed(f"{failure}{hint * (self._sparql == self._access.url)}") from None

    def update(self, request: str) -> None:
        with self._request("POST", self._access.url, data={"update": request}):
            pass

    def _no_endpoint(self) -> RequestFailed:
        return RequestFailed(f"{shown(self._sparql or self._access.url)} does not answer as a SPARQL endpoint does.")

    def count_download(self, graph: str) -> int:
        return sum(1 for _ in self.download(graph))

    def download(self, graph: str) -> Iterator[ox.Quad]:
        headers = {"Accept": "application/n-triples, text/turtle;q=0.9"}
        with self._request("GET", self._url_of(graph), may_be_absent=True, headers=headers) as (response, body):
            if response.status_code in (204, 404):
                return
            try:
                if syntax := ox.RdfFormat.from_media_type(response.headers.get("Content-Type", "")):
                    yield from ox.parse(body, syntax, lenient=True)
                    return
            except SyntaxError:
                pass
        raise RequestFailed("It answers a request for a graph with something other than RDF. Check the URL.")

    def check_presence(self) -> None:
        """An empty store and a wrong URL both answer 404 for a named graph, but a store has a default graph."""
        for url in (self._access.url.copy_add_param("default", ""), self._access.url):
            with suppress(httpx.HTTPError), self._client.stream("GET", url) as response:  # the body stays unread
                if response.status_code != 404:
                    return
        raise RequestFailed("It answers 404 to everything. Check that the URL is a Graph Store Protocol endpoint.")

    def _url_of(self, graph: str) -> httpx.URL:
        return self._access.url.copy_add_param("graph", graph)

    @contextmanager
    def _request(
        self, method: str, url: httpx.URL, *, may_be_absent: bool = False, **parts: Any
    ) -> Iterator[tuple[httpx.Response, IO[bytes]]]:
        """The successful response, with its whole body in a file."""
        harmless = True
        for pause in (*PAUSES, None):
            with TemporaryFile() as body:
                try:
                    response = self._send(self._client.build_request(method, url, **parts), body)
                except httpx.HTTPError as error:
                    harmless &= isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
                    problem, asked = f"It cannot be reached: {self._access.without_secrets(repr(error))}.", ""
                else:
                    if response.is_success or (may_be_absent and response.status_code == 404):
                        yield response, body
                        return
                    harmless &= response.is_redirect or response.status_code in (401, 403, 404, 405, 413, 415, 429)
                    problem, asked = self._complaint(method, response, body), response.headers.get("Retry-After", "")
                    if response.status_code not in _PASSING:
                        break
            if pause is not None:
                time.sleep(min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else pause)
        raise RequestFailed(problem, harmless=harmless)

    def _send(self, request: httpx.Request, body: IO[bytes]) -> httpx.Response:
        response = self._client.send(request, stream=True)
        challenges = response.headers.get("WWW-Authenticate", "")
        is_refused = response.status_code in (401, 403)  # some stores never ask who it is
        if is_refused and self._client.auth is None and (auth := self._access.answer(challenges)):
            response.close()
            self._client.auth = auth
            return self._send(request, body)
        try:
            body.writelines(response.iter_bytes())
        finally:
            response.close()
        body.seek(0)
        return response

    def _complaint(self, method: str, response: httpx.Response, body: IO[bytes]) -> str:
        status = response.status_code
        answer = f"It answers {method} with {status} {httpx.codes.get_reason_phrase(status)}"
        if response.next_request:
            place = self._access.without_secrets(shown(response.next_request.url))
            return f"{answer}, pointing to {place}. Redirects are not followed: if that is your store, give that URL."
        if status in (401, 403):
            return f"{answer}. Set {USER} and {PASSWORD}, or {TOKEN}, to an account that may write."
        if status in (404, 405):
            return f"{answer}. Check that the URL is the store's {self._protocol} endpoint, and that it can write."
        said = " ".join(self._access.without_secrets(body.read(2**16).decode(errors="replace")).split())
        return f"{answer}: “{said[:_EXCERPT]}”." if said else f"{answer}."


@contextmanager
def connect(access: Access, sparql: str | None, protocol: str = "Graph Store Protocol") -> Iterator[GraphStore]:
    with httpx.Client(headers=access.headers, timeout=_TIMEOUT, follow_redirects=False) as client:
        yield GraphStore(client, access, sparql, protocol)


def _spelled(node: object) -> Term:
    if not isinstance(node, ox.NamedNode | ox.Literal):
        raise ValueError("results hold neither blank nodes nor unbound variables")
    return _TRUTHS.get(str(node), str(node))


def _on_same_server(store: httpx.URL, address: str) -> httpx.URL:
    """The credentials go there too."""
    try:
        url = store.join(address).copy_with(userinfo=b"")
        if (url.scheme, url.netloc) == (store.scheme, store.netloc):
            return url
    except httpx.InvalidURL:
        pass
    raise KbcError("The SPARQL endpoint must be on the target's server. Give its path, such as /sparql.")
