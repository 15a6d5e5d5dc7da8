"""SPARQL Update requests that turn earlier results into the present ones.

The graphs of facts become equal. In the provenance, only the statements whose status has changed are described anew.
Each request may be repeated, and a statement gets its status last, so a comparison after a failure finds the rest.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter
from typing import IO

from rdfkbc.rdf.terms import Term, literal
from rdfkbc.rdf.vocabulary import KBC, RDF, XSD
from rdfkbc.results.changes import ERASED, HOLDING, IS_FACT, IS_PROVENANCE, VALUE
from rdfkbc.results.selection import DETAIL_LINKS
from rdfkbc.tables import Tables, one_of, quote, within

_TRIPLES = 250
"""To a request. Virtuoso cannot compile many more."""
_FLOATS = (XSD.float, XSD.double)
_IS_FLOAT = f"split_part(o, '^^', -1) IN {one_of(_FLOATS)}"
_ESCAPE = re.compile(r"\\(?:u([0-9A-F]{4})|\\([uU])|.)")


class Update:
    def __init__(self, tables: Tables, earlier: str, later: str) -> None:
        """Takes two queries for quads. Those without a graph are of the default graph."""
        self._tables = tables
        facts = {
            name: f"(SELECT *, {VALUE} AS value FROM ({quads}) WHERE g = '' OR {IS_FACT})"
            for name, quads in (("earlier", earlier), ("later", later))
        }
        self.deleted, self.inserted = (
            tables.create(name, f"SELECT g, s, p, o FROM {facts[one]} ANTI JOIN {facts[other]} USING (g, s, p, value)")
            for name, one, other in (("deleted", "earlier", "later"), ("inserted", "later", "earlier"))
        )
        is_erased = {place: within(place, ERASED) for place in "so"}
        tables.create(
            "hashes",
            f"""SELECT DISTINCT g, if({is_erased["s"]}, s, o)[-33:-2] FROM deleted
                WHERE {" OR ".join(is_erased.values())}""",
        )
        tables.run(f"DELETE FROM deleted WHERE {' OR '.join(is_erased.values())}")
        # Virtuoso answers with rounded floats, which delete nothing. So all of a property's floats are replaced.
        tables.create("rounded", f"SELECT DISTINCT g, s, p FROM deleted WHERE g <> '' AND {_IS_FLOAT}")
        tables.run(f"DELETE FROM deleted WHERE g <> '' AND {_IS_FLOAT}")
        floats = f"SELECT g, s, p, o FROM ({later}) SEMI JOIN rounded USING (g, s, p) WHERE {_IS_FLOAT}"
        tables.create("inserted", f"FROM inserted UNION {floats}")
        before, after = map(_statuses, (earlier, later))
        tables.create("stale", f"SELECT DISTINCT g, s FROM (({before} EXCEPT {after}) UNION ({after} EXCEPT {before}))")
        wanted = "FROM stale"
        for depth, links in enumerate((*DETAIL_LINKS, ())):
            tables.create(
                f"described{depth}", f"FROM ({later}) SEMI JOIN ({wanted}) USING (g, s) WHERE {IS_PROVENANCE}"
            )
            wanted = f"SELECT g, o AS s FROM described{depth} WHERE p IN {one_of(links)}"

    def write(self, output: IO[bytes]) -> None:
        """As one request, which is empty if nothing changed."""
        for number, request in enumerate(self.requests()):
            output.write(f"{'; ' * bool(number)}{request}\n".encode())

    def requests(self) -> Iterator[str]:
        stream = self._tables.stream
        for graph, rows in _batches(stream("FROM stale ANTI JOIN described0 USING (g, s) ORDER BY ALL")):
            yield _cleared(graph, [node for (node,) in rows])
        last = None
        for graph, rows in _batches(
            stream(
                f"""FROM (FROM described0 UNION FROM described1 UNION FROM described2)
                    ORDER BY g, s IN (SELECT s FROM stale), s, p = {quote(KBC.status)}, p, o"""
            )
        ):
            nodes, last = sorted({row[0] for row in rows} - {last}), rows[-1][0]
            yield " ;\n".join([_cleared(graph, nodes)] * bool(nodes) + [_data("INSERT", graph, rows)])
        for graph, rows in _batches(stream("FROM hashes ORDER BY ALL")):
            hashes = ", ".join(literal(each) for (each,) in rows)
            yield _deleted(graph, f"?s ?p ?o FILTER (MD5(STR(?s)) IN ({hashes}) || MD5(STR(?o)) IN ({hashes}))")
        for graph, rows in _batches(stream("FROM rounded ORDER BY ALL")):
            pairs, is_float = " ".join(f"({s} {p})" for s, p in rows), f"datatype(?o) IN ({', '.join(_FLOATS)})"
            yield _deleted(graph, f"VALUES (?s ?p) {{ {pairs} }} ?s ?p ?o FILTER ({is_float})")
        for verb, table in (("DELETE", "deleted"), ("INSERT", "inserted")):
            yield from (_data(verb, graph, rows) for graph, rows in _batches(stream(f"FROM {table} ORDER BY ALL")))
        for (graph,) in self._tables.rows("SELECT DISTINCT g FROM stale ORDER BY g"):
            # First the evidence and names that no statement refers to any more, then that evidence's quotes.
            unused = f"FILTER NOT EXISTS {{ ?x ?y ?s }} FILTER NOT EXISTS {{ ?s {RDF.subject} ?z }}"
            yield from [_deleted(graph, f"?s ?p ?o {unused}")] * 2


def _statuses(quads: str) -> str:
    """Of the facts that hold, without the steps of their derivations."""
    provenance = f"FROM ({quads}) WHERE {IS_PROVENANCE}"
    steps = f"SELECT s {provenance} AND p = {quote(RDF.type)} AND o = {quote(KBC.Step)}"
    return f"SELECT g, s, o {provenance} AND p = {quote(KBC.status)} AND o IN {HOLDING} AND s NOT IN ({steps})"


def _batches(rows: Iterable[Sequence[Term]]) -> Iterator[tuple[Term, list[Sequence[Term]]]]:
    for graph, group in groupby(rows, itemgetter(0)):
        while batch := [row[1:] for row in islice(group, _TRIPLES)]:
            yield graph, batch


def _cleared(graph: Term, nodes: Sequence[Term]) -> str:
    return _deleted(graph, f"VALUES ?s {{ {' '.join(nodes)} }} ?s ?p ?o")


def _deleted(graph: Term, pattern: str) -> str:
    return f"DELETE {_within(graph, '?s ?p ?o')} WHERE {_within(graph, pattern)}"


def _data(verb: str, graph: Term, triples: Iterable[Sequence[Term]]) -> str:
    lines = "".join(f"\n  {s} {p} {_ESCAPE.sub(_unmistakable, o)} ." for s, p, o in triples)
    return f"{verb} DATA {_within(graph, lines)}"


def _within(graph: Term, pattern: str) -> str:
    return f"{{ GRAPH {graph} {{ {pattern} }} }}" if graph else f"{{ {pattern} }}"


def _unmistakable(escape: re.Match[str]) -> str:
    r"""SPARQL resolves \u before it parses, even after a backslash, so a text that spells \u0022 could end its string.

    Such a `u` is escaped itself. All get eight digits, since rdflib reads on after four.
    """
    if escape[2]:
        return f"\\\\\\U{ord(escape[2]):08X}"
    return f"\\U0000{escape[1]}" if escape[1] else escape[0]
