"""Calls of the Python API in a running program. Prints each timing as a line of JSON."""

import json
import resource
import sys
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import pyoxigraph as ox

from benchmarks.speed.inputs import Input, labels, triples_of
from benchmarks.speed.timing import Timing, in_turns
from rdfkbc import KnowledgeBase
from rdfkbc.store.layout import ResultGraph

_ROUNDS = 200
_RUN = 20
"""Calls in a row on one store, since the API keeps only one open."""
_WORLD = "SELECT * { ?s ?p ?o }"


def report(what: str, peer: str, rounds: Iterable[Sequence[Callable[[], object]]]) -> None:
    ours, theirs = in_turns(rounds, _RUN)
    print(json.dumps(Timing(what, ours, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, peer, theirs)))


def main(given: Input) -> None:
    kb, demo, database = KnowledgeBase(given.store), KnowledgeBase(given.demo.store), str(given.database)
    opened = ox.Store.read_only(database)

    def bare(query: str) -> None:
        rows = opened.query(query)
        assert isinstance(rows, ox.QuerySolutions)
        deque(map(tuple, rows), maxlen=0)

    report("`kb.status()`", "The demo's", [(kb.status, demo.status)] * _ROUNDS)
    queries = map(triples_of, facts := given.facts(_ROUNDS))
    report("`kb.query()`, one entity", "Oxigraph", ((partial(kb.query, each), partial(bare, each)) for each in queries))
    pairs = zip(map(labels, facts), map(labels, given.demo.facts(_ROUNDS)), strict=True)
    report("`kb.explain()`", "The demo's", ((partial(kb.explain, *a), partial(demo.explain, *b)) for a, b in pairs))
    report("`kb.query()`, the world", "Oxigraph", [(partial(kb.query, _WORLD), partial(bare, _WORLD))] * 3)
    provenance = f"SELECT * {{ GRAPH <{given.graph(ResultGraph.PROVENANCE)}> {{ ?s ?p ?o }} }}"
    report("`kb.facts()`", "Scanning the provenance", [(lambda: list(kb.facts()), partial(bare, provenance))])


if __name__ == "__main__":
    main(Input(Path(sys.argv[1])))
