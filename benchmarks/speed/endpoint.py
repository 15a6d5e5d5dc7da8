"""The endpoint beside Oxigraph's own server, and the browser's pages beside the demo's."""

import socket
import subprocess
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from http.client import HTTPConnection
from urllib.parse import urlencode

import psutil

from benchmarks.measure import RDFKBC
from benchmarks.speed.inputs import Input, triples_of
from benchmarks.speed.timing import Timing, in_turns

_ROUNDS = 200


@dataclass(frozen=True)
class Server:
    process: psutil.Process
    connection: HTTPConnection

    def get(self, path: str) -> None:
        self.connection.request("GET", path, headers={"Accept": "application/sparql-results+json, text/html"})
        with closing(self.connection.getresponse()) as response:
            body = response.read()
        assert response.status == 200, body

    @property
    def megabytes(self) -> float:
        return float(max(each.memory_info().rss for each in (self.process, *self.process.children(True))) / 2**20)


def requests(given: Input) -> Iterator[Timing]:
    serve = RDFKBC, "serve", "--port", "PORT", "--store"
    bare = RDFKBC.with_name("oxigraph"), "serve-read-only", "--location", given.database, "--bind", "127.0.0.1:PORT"
    with _running(*serve, given.store) as ours, _running(*bare) as oxigraph, _running(*serve, given.demo.store) as demo:

        def timed(what: str, peer: str, theirs: Server, paths: Iterable[tuple[str, str]]) -> Timing:
            seconds, peer_seconds = in_turns((partial(ours.get, a), partial(theirs.get, b)) for a, b in paths)
            return Timing(what, seconds, ours.megabytes, peer, peer_seconds)

        for server in (ours, demo):
            server.get("/sparql?query=ASK%7B%7D")  # until it has started
        for (what, paths), demos in zip(_pages(given).items(), _pages(given.demo).values(), strict=True):
            yield timed(what, "The demo's", demo, zip(paths, demos, strict=True))
        for what, queries in {
            "SPARQL, one entity": list(map(triples_of, given.facts(_ROUNDS))),
            "SPARQL, 1,000 rows": ["SELECT * { ?s ?p ?o } LIMIT 1000"] * 30,
            "SPARQL, the world": ["SELECT * { ?s ?p ?o }"] * 3,
        }.items():
            encoded = (urlencode({"query": query}) for query in queries)
            yield timed(what, "Oxigraph's server", oxigraph, ((f"/sparql?{q}", f"/query?{q}") for q in encoded))


def _pages(given: Input) -> dict[str, list[str]]:
    facts = given.facts(_ROUNDS)
    ((popular, _),) = Counter(fact["object"] for fact in facts if "datatype" not in fact).most_common(1)
    return {
        "The first search": ["/search?q=an"],
        "Search, a whole name": [f"/search?{urlencode({'q': fact['subject_label']})}" for fact in facts],
        "Search, two letters": [f"/search?{urlencode({'q': fact['subject_label'][:2]})}" for fact in facts],
        "An entity's page": [f"/entity?{urlencode({'iri': fact['subject']})}" for fact in facts],
        "A popular entity's page": [f"/entity?{urlencode({'iri': popular})}"] * 9,
    }


@contextmanager
def _running(*command: object) -> Iterator[Server]:
    """On a free loopback port, which takes the place of PORT in the command."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(
        [str(each).replace("PORT", str(port)) for each in command], stderr=subprocess.DEVNULL
    ) as server:
        try:
            while server.poll() is None:
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield Server(psutil.Process(server.pid), HTTPConnection("127.0.0.1", port))
        finally:
            server.terminate()
