"""Time the endpoint beside Oxigraph's own server and rdflib, and the browser's pages on a large store and the demo.

usage: python -m benchmarks.endpoint FOLDER [--candidates N]

The stores are built in FOLDER unless they are there. The contenders take turns, so other load hits them alike.
"""

import argparse
import random
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import pyoxigraph as ox
import rdflib

from benchmarks.measure import RDFKBC
from benchmarks.reasoning.scale import ONTOLOGY, noisy_graph
from rdfkbc import KnowledgeBase
from rdfkbc.store import snapshot

EX = "http://example.org/"
LABEL = f"<{rdflib.RDFS.label}>"
QUERIES = {  # each with its number of rounds
    "one entity's triples": ("SELECT ?p ?o { <PERSON> ?p ?o }", 1000),
    "friends' birthplaces": (f"SELECT ?n {{ <PERSON> <{EX}knows> ?f . ?f <{EX}birthPlace> ?b . ?b {LABEL} ?n }}", 1000),
    "1,000 rows": (f"SELECT * {{ ?s <{EX}knows> ?o }} LIMIT 1000", 50),
    "the whole world": ("SELECT * { ?s ?p ?o }", 3),
}

Contender = Callable[[str], object]


def build(store: Path, candidates: int) -> None:
    rng = random.Random(0)

    def word() -> str:
        return "".join(rng.choice("bdklmnrst") + rng.choice("aeiou") for _ in range(3)).title()

    triples = list(noisy_graph(candidates, rng))
    things = sorted({name for subject, _, value in triples for name in (subject, value)})
    seed, table = store.with_suffix(".ttl"), store.with_suffix(".csv")
    seed.write_text(ONTOLOGY + "".join(f':{thing} rdfs:label "{word()} {word()}" .\n' for thing in things))
    rows = (f"{EX}{s},{EX}{p},{EX}{o},{rng.uniform(0.3, 0.99):.2f}\n" for s, p, o in triples)
    table.write_text("subject,predicate,object,confidence\n" + "".join(rows))
    KnowledgeBase(store).build(load=[seed, table])


@contextmanager
def running(*command: object) -> Iterator[int]:
    """Start a server on a free loopback port, which takes the place of PORT in the command."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([str(each).replace("PORT", str(port)) for each in command]) as server:
        try:
            while server.poll() is None:
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield port
        finally:
            server.terminate()


def client(port: int, *, keep_alive: bool) -> Contender:
    connection = HTTPConnection("127.0.0.1", port)

    def get(path: str) -> None:
        connection.request("GET", path, headers={"Accept": "application/sparql-results+json"})
        with closing(connection.getresponse()) as response:
            body = response.read()
        assert response.status == 200, body
        if not keep_alive:
            connection.close()

    return get


def milliseconds(turns: Mapping[str, tuple[Contender, Sequence[str]]]) -> str:
    times: dict[str, list[float]] = {name: [] for name in turns}
    for round_ in range(max(len(inputs) for _, inputs in turns.values())):
        for name, (contender, inputs) in turns.items():
            if round_ < len(inputs):
                started = time.perf_counter()
                contender(inputs[round_])
                times[name].append(1000 * (time.perf_counter() - started))
    return ", ".join(f"{name} {median(each):,.2f} ms" for name, each in times.items())


def time_queries(ours: int, theirs: int, graph: rdflib.Graph, people: Sequence[str]) -> None:
    for title, (template, rounds) in QUERIES.items():
        queries = [template.replace("PERSON", person) for person in random.Random(0).choices(people, k=rounds)]
        for connection, keep_alive in (("new connections", False), ("one connection", True)):
            turns = {
                name: (client(port, keep_alive=keep_alive), [f"{path}?{urlencode({'query': q})}" for q in queries])
                for name, port, path in (("rdfkbc", ours, "/sparql"), ("Oxigraph", theirs, "/query"))
            }
            print(f"{title}, {connection}: {milliseconds(turns)}", flush=True)
        in_memory = lambda query: graph.query(query).serialize(format="json"), queries[: max(1, rounds // 10)]
        print(f"{title}, without HTTP: {milliseconds({'rdflib': in_memory})}", flush=True)


def time_pages(stores: Mapping[Path, int]) -> None:
    named = {}
    for store, port in stores.items():
        rows = KnowledgeBase(store).query("SELECT * { ?thing rdfs:label ?name ; a ?class . ?thing ?p [ a [] ] }")
        assert isinstance(rows, list)
        pairs = {(row["thing"].value, row["name"].value) for row in rows if isinstance(row, dict)}
        named[store] = random.Random(0).choices(sorted(pairs), k=200)
        print(f"first search: {milliseconds({store.name: (client(port, keep_alive=False), ['/search?q=a'])})}")
    pages: dict[str, Callable[[str, str], str]] = {
        "entity page": lambda thing, _: f"/entity?{urlencode({'iri': thing})}",
        "search, whole name": lambda _, name: f"/search?{urlencode({'q': name})}",
        "search, two letters": lambda _, name: f"/search?{urlencode({'q': name[:2]})}",
    }
    for title, page in pages.items():
        turns = {
            store.name: (client(port, keep_alive=True), [page(*pair) for pair in named[store]])
            for store, port in stores.items()
        }
        print(f"{title}: {milliseconds(turns)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--candidates", type=int, default=100_000)
    arguments = parser.parse_args()
    large, demo = arguments.folder / f"large-{arguments.candidates}", arguments.folder / "demo"
    arguments.folder.mkdir(parents=True, exist_ok=True)
    if not large.exists():
        build(large, arguments.candidates)
    if not demo.exists():
        KnowledgeBase(demo).demo()
    with snapshot.read(large) as current, TemporaryDirectory() as scratch:
        copy = shutil.copytree(current.generation / snapshot.DATABASE, Path(scratch, "database"))
        world = current.database.dump(format=ox.RdfFormat.N_TRIPLES, from_graph=ox.DefaultGraph())
        graph = rdflib.Graph().parse(data=world, format="nt")
        print(f"{len(current.database):,} quads, {len(graph):,} of them in the selected world")
        people = sorted(map(str, graph.subjects(rdflib.RDF.type, rdflib.URIRef(f"{EX}Person"))))
        oxigraph = RDFKBC.with_name("oxigraph"), "serve-read-only", "--location", copy, "--bind", "127.0.0.1:PORT"
        serve = RDFKBC, "serve", "--port", "PORT", "--store"
        with running(*serve, large) as ours, running(*oxigraph) as theirs, running(*serve, demo) as small:
            time_queries(ours, theirs, graph, people)
            time_pages({large: ours, demo: small})


if __name__ == "__main__":
    main()
