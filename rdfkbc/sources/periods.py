"""The periods that loaded files give to facts, on reified statements or in Wikidata's qualifiers."""

from collections import defaultdict
from collections.abc import Iterator

from rdfkbc.evidence.periods import DATE, PERIOD_LINKS, Period
from rdfkbc.rdf.terms import Term, Triple, digest, iri
from rdfkbc.rdf.vocabulary import KBC, RDF, TRIPLE_ROLES
from rdfkbc.tables import Tables, one_of, quote

MALFORMED = f"""if(p = {quote(KBC.ended)}, NOT regexp_matches(o, '^"(true|false)"'),
                   p IN {one_of([KBC.since, KBC.until])} AND NOT regexp_matches(o, '^"{DATE}.*>$'))"""
"""SQL for whether a triple gives a period wrongly."""


def period_triples(fact: Triple, period: Period) -> Iterator[Triple]:
    """As a user would write them."""
    if qualifiers := period.qualifiers():
        node = iri(f"urn:rdfkbc:period:{digest(*fact, repr(period))}")
        yield from ((node, link, value) for link, value in (*zip(TRIPLE_ROLES, fact, strict=True), *qualifiers))


def set_periods_aside(tables: Tables) -> None:
    """Move their descriptions from `loaded` to `loaded_periods`. A candidate's description is only in `sources`."""
    both = "(SELECT s, p, o FROM sources UNION ALL SELECT s, p, o FROM loaded)"
    nodes = f"SELECT s FROM {both} WHERE p IN {one_of(PERIOD_LINKS)}"
    nodes = f"SELECT s FROM {both} WHERE p = {quote(RDF.predicate)} AND s IN ({nodes})"
    if tables.create("loaded_periods", f"SELECT DISTINCT * FROM {both} WHERE s IN ({nodes})"):
        tables.run("DELETE FROM loaded WHERE s IN (SELECT s FROM loaded_periods)")


def loaded_periods(tables: Tables) -> Iterator[tuple[Triple, Period]]:
    nodes: dict[Term, dict[Term, Term]] = defaultdict(dict)
    for node, link, value in tables.stream("FROM loaded_periods ORDER BY ALL"):
        nodes[node][link] = value
    for node in nodes.values():
        if all(role in node for role in TRIPLE_ROLES):
            period = Period.of(node)
            # A file gives both ends where it knows of two.
            ended = bool(period.until) if period.ended is None else period.ended
            yield (node[RDF.subject], node[RDF.predicate], node[RDF.object]), period._replace(ended=ended)
