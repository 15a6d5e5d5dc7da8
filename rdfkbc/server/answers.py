"""What a worker does with a query. Each answer is whole before any of it is sent."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from http import HTTPStatus
from typing import Any

import pyoxigraph as ox

from rdfkbc.progress import silent
from rdfkbc.rdf.sparql_errors import syntax_error
from rdfkbc.results.query import Results
from rdfkbc.server import guard
from rdfkbc.server.messages import unlimited
from rdfkbc.server.negotiation import GRAPH_SYNTAXES, TABLE_SYNTAXES, negotiate
from rdfkbc.server.refusal import Refusal
from rdfkbc.store.on_demand import database_with
from rdfkbc.store.reach import tier_of
from rdfkbc.store.snapshot import Snapshot


def serialised(
    snapshot: Snapshot, query: str, accept: str, default_graphs: Sequence[str], named_graphs: Sequence[str]
) -> tuple[str, bytes | None]:
    """The media type and the body. If any graph is given, the given graphs are the whole dataset."""
    dataset = {}
    if default_graphs or named_graphs:
        dataset = {"default_graph": _graphs(default_graphs), "named_graphs": _graphs(named_graphs)}
    with guarded(snapshot, query, **dataset) as results:
        if isinstance(results, ox.QueryTriples):
            media_type, graph_syntax = negotiate(accept, GRAPH_SYNTAXES)
            return media_type, results.serialize(format=graph_syntax)
        media_type, table_syntax = negotiate(accept, TABLE_SYNTAXES)
        return media_type, results.serialize(format=table_syntax)


@contextmanager
def guarded(snapshot: Snapshot, query: str, **dataset: Any) -> Iterator[Results]:
    guard.check(query, snapshot.manifest.prefixes)
    tier = tier_of(query, snapshot.manifest.prefixes, map(str, dataset.get("default_graph", ())))
    with unlimited() if tier else nullcontext():
        database = database_with(tier, snapshot, silent)
    try:
        yield database.query(query, prefixes=snapshot.manifest.prefixes, **dataset)
    except SyntaxError:
        raise Refusal(HTTPStatus.BAD_REQUEST, syntax_error(query, snapshot.manifest.prefixes)) from None
    except (OSError, RuntimeError, ValueError) as error:
        raise Refusal(HTTPStatus.INTERNAL_SERVER_ERROR, f"The query failed: {error}") from None


def _graphs(addresses: Sequence[str]) -> list[ox.NamedNode]:
    try:
        return [ox.NamedNode(address) for address in dict.fromkeys(addresses)]
    except ValueError as error:
        raise Refusal(HTTPStatus.BAD_REQUEST, f"A graph of the dataset is not an IRI: {error}") from None
