"""Sending only what differs, by SPARQL Update.

The target is asked what it holds. So it does not matter how it was filled, nor how often `reason` has run since.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rdfkbc.errors import KbcError
from rdfkbc.progress import Progress
from rdfkbc.rdf.terms import Term, value_of
from rdfkbc.rdf.vocabulary import KBC, RDF
from rdfkbc.remote.access import Access, shown
from rdfkbc.remote.graph_store import GraphStore, RequestFailed, connect
from rdfkbc.remote.ownership import claim
from rdfkbc.results.changes import FACT_GRAPHS
from rdfkbc.results.selection import Selection
from rdfkbc.results.update import Update
from rdfkbc.store.layout import ResultGraph
from rdfkbc.tables import QUAD_COLUMNS, quote

_PAGE = 10_000
_IN_PART = "The target may have some of the changes. Export again to finish; that is safe at any point."


@dataclass(frozen=True)
class Synchronised:
    target: str
    inserted: int
    deleted: int
    """Triples in the graphs of facts. In a dry run, those that would be."""


def synchronise(
    selection: Selection, url: str, sparql: str | None, root: Path, *, dry_run: bool, replace: bool, progress: Progress
) -> Synchronised:
    """`url` takes updates, and also queries unless `sparql` does."""
    access, tables, state = Access(url), selection.tables, "The target is unchanged."
    tables.create("outgoing", selection.quads())
    graphs, provenance = list(map(selection.graph, FACT_GRAPHS)), selection.graph(ResultGraph.PROVENANCE)
    with connect(access, sparql or str(access.url), protocol="SPARQL Update") as store:
        try:
            progress("Reading the target's facts")
            tables.create_from_rows("earlier", QUAD_COLUMNS, _held(store, graphs, provenance))
            described = (s for (s,) in tables.stream(f"SELECT s FROM earlier WHERE g = {quote(provenance)}"))
            claim(described, selection, root, dry_run=dry_run, replace=replace)
            update = Update(tables, "FROM earlier", "FROM outgoing")
            for number, request in enumerate(() if dry_run else update.requests()):
                progress("Sending changes", number)
                try:
                    store.update(request)
                except RequestFailed as failure:
                    state = state if failure.harmless else _IN_PART
                    raise
                state = _IN_PART
            for graph in () if dry_run else graphs:
                size = tables.count(f"SELECT count(*) FROM outgoing WHERE g = {quote(graph)}")
                if (found := store.count(value_of(graph))) != size:
                    raise RequestFailed(f"It took every request, but {graph} has {found:,} triples and not {size:,}.")
        except RequestFailed as failure:
            raise KbcError(f"{shown(access.url)}: {failure}\n{state}") from None
        except KeyboardInterrupt:
            raise KbcError(f"{shown(access.url)}: the export was interrupted.\n{_IN_PART}") from None
    return Synchronised(shown(access.url), update.inserted, update.deleted)


def _held(store: GraphStore, graphs: list[Term], provenance: Term) -> Iterator[tuple[Term, ...]]:
    patterns = dict.fromkeys(graphs, "?s ?p ?o")
    patterns[provenance] = f"?s ?p ?o FILTER (?p = {KBC.status} || (?p = {RDF.type} && ?o = {KBC.Step}))"
    for graph, pattern in patterns.items():
        # Virtuoso cuts answers short, and pages far through sorted rows only if a subquery sorts them.
        rows, offset = f"SELECT ?s ?p ?o {{ GRAPH {graph} {{ {pattern} }} }} ORDER BY ?s ?p ?o", 0
        while page := store.select(f"SELECT ?s ?p ?o {{ {{ {rows} }} }} OFFSET {offset} LIMIT {_PAGE}", "s", "p", "o"):
            offset += len(page)
            yield from ((graph, *row) for row in page)
