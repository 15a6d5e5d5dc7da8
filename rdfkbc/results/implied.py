"""Descriptions for the entailed facts that are stored without one (see `logic/implied.py`).

All that the provenance graph has of such a fact is its confidence, if that is below 1.
"""

from collections.abc import Callable, Iterable
from heapq import heappop, heappush

from rdfkbc.rdf.terms import Term, Triple, literal
from rdfkbc.rdf.vocabulary import KBC, OWL, RDF, TRIPLE_ROLES, XSD
from rdfkbc.store.layout import ResultGraph, ResultNames

_COMMON = {RDF.type: RDF.Statement, KBC.status: KBC.Entailed}
_SURE = literal("1", XSD.decimal)


def with_implied(results: str, names: ResultNames) -> str:
    """A query for the results' quads, and for those descriptions without their reasons."""
    from rdfkbc.tables import quote  # DuckDB is slow to import, and `explain` does without

    provenance = quote(names.graph(ResultGraph.PROVENANCE))

    def without(link: Term) -> str:
        having = f"SELECT s AS name FROM ({results}) WHERE g = {provenance} AND p = {quote(link)}"
        return f"""FROM (SELECT {names.statement_in_sql} AS name, s, p, o FROM ({results})
                         WHERE g = {quote(names.graph(ResultGraph.ENTAILED))}) ANTI JOIN ({having}) USING (name)"""

    links, values = ", ".join(map(quote, (*TRIPLE_ROLES, *_COMMON))), ", ".join(map(quote, _COMMON.values()))
    return f"""FROM ({results})
        UNION ALL SELECT {provenance}, name, unnest([{links}]), unnest([s, p, o, {values}]) {without(RDF.subject)}
        UNION ALL SELECT {provenance}, name, {quote(KBC.confidence)}, {quote(_SURE)} {without(KBC.confidence)}"""


def implied_record(
    triple: Triple, names: ResultNames, facts_of: Callable[[Term], Iterable[Triple]] | None
) -> dict[Term, list[Term]]:
    """With its reasons, if `facts_of` gives the described facts that hold of a subject."""
    record = {link: [value] for link, value in (*zip(TRIPLE_ROLES, triple, strict=True), *_COMMON.items())}
    record[KBC.confidence] = [_SURE]
    if facts_of and (path := _shortest_path(triple, facts_of)):
        is_chain = sum(predicate != OWL.sameAs for _, predicate, _ in path) > 1
        record[KBC.rule] = [KBC.transitive if is_chain else KBC.sameSubject]
        record[KBC.premise] = list(map(names.statement, path))
    return record


def _shortest_path(triple: Triple, facts_of: Callable[[Term], Iterable[Triple]]) -> list[Triple]:
    """Along the triple's property, as seldom as possible but at least once, and along `owl:sameAs`."""
    start, wanted, end = triple
    waiting: list[tuple[int, int, Term, tuple[Triple, ...]]] = [(0, 0, start, ())]
    seen = set()
    while waiting:
        uses, length, node, path = heappop(waiting)
        if uses and node == end:
            return list(path)
        if (node, uses > 0) not in seen:
            seen.add((node, uses > 0))
            for step in facts_of(node):
                if step[1] in (wanted, OWL.sameAs):
                    heappush(waiting, (uses + (step[1] == wanted), length + 1, step[2], (*path, step)))
    return []
