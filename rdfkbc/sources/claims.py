"""Claims in loaded files: rows that carry a confidence, a document, a quote or an extractor, and quoted statements.

Their cells are kept as they were written. What they mean depends on the other files and on the documents.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rdfkbc.documents.findings import extractor_name
from rdfkbc.rdf.terms import Term, is_literal, value_of
from rdfkbc.rdf.vocabulary import KBC, OA, PROV, TRIPLE_ROLES
from rdfkbc.sources.cells import name_in
from rdfkbc.sources.claim_rows import SOURCE_COLUMNS
from rdfkbc.sources.table_files import CELL
from rdfkbc.tables import Tables, one_of, quote

_ROWS = f"SELECT s FROM sources WHERE o = {quote(KBC.ClaimRow)}"


def _linked(link: Term, name: str, to: str) -> str:
    return f"(SELECT g, s AS {name}, o AS {to} FROM sources WHERE p = {quote(link)})"


_QUOTED = f"""
    FROM reified JOIN {_linked(KBC.evidence, "s", "evidence")} USING (g, s)
    JOIN {_linked(OA.hasSelector, "evidence", "selector")} USING (g, evidence)
    JOIN {_linked(OA.exact, "selector", "exact")} USING (g, selector)"""
"""The reified candidates that quote their evidence, as rdfkbc's own exports do."""

CLAIM_NODES = f"{_ROWS} UNION SELECT unnest([s, evidence, selector]) {_QUOTED}"
"""A query for the nodes that spell claims out, and so are neither seed nor candidates. It needs `reified`."""


class LoadedClaim(NamedTuple):
    node: Term
    """Its row or its reified statement, which may have several quotes."""
    subject: Term
    predicate: Term
    object: Term
    confidence: float | None
    document: str | None
    quote: str | None
    extractor: str | None

    @property
    def cells(self) -> tuple[str, str, str]:
        """Its three parts as they were written, an IRI as its term."""
        return _cell(self.subject), _cell(self.predicate), _cell(self.object)

    @property
    def has_source(self) -> bool:
        return bool(self.document or self.quote or self.extractor)


@lru_cache(maxsize=2**16)
def _cell(term: Term) -> str:
    if term in CELL:
        return name_in(term)
    return value_of(term) if is_literal(term) else term


def loaded_claims(tables: Tables, *, about_texts: bool) -> Iterator[LoadedClaim]:
    """Those with a document or a quote, or else the others. What two files repeat comes once. It needs `reified`."""
    links = (*TRIPLE_ROLES, KBC.confidence, *SOURCE_COLUMNS.values())
    placed = f"SELECT s FROM sources WHERE p IN {one_of([KBC.inDocument, KBC.quote])}"
    for node, subject, predicate, value, confidence, *details in tables.stream(
        f"""SELECT s, {", ".join(f"min(o) FILTER (p = {quote(link)})" for link in links)} FROM sources
            WHERE s IN ({_ROWS} {"INTERSECT" if about_texts else "EXCEPT"} {placed}) GROUP BY s
            HAVING count(DISTINCT p) FILTER (p IN {one_of(TRIPLE_ROLES)}) = 3 ORDER BY s"""
    ):
        chance = confidence and float(value_of(confidence))
        yield LoadedClaim(node, subject, predicate, value, chance, *(each and value_of(each) for each in details))
    if about_texts:
        yield from _quoted_statements(tables)


def _quoted_statements(tables: Tables) -> Iterator[LoadedClaim]:
    for *parts, document, words, extractor in tables.stream(
        f"""SELECT DISTINCT s, subject, predicate, object, 1 / (1 + exp(-weight)),
                   coalesce(id, named, source), exact, coalesce(agent, author)
            {_QUOTED} LEFT JOIN {_linked(OA.hasSource, "evidence", "source")} USING (g, evidence)
            LEFT JOIN {_linked(KBC.inDocument, "evidence", "named")} USING (g, evidence)
            LEFT JOIN {_linked(KBC.id, "source", "id")} USING (g, source)
            LEFT JOIN {_linked(PROV.wasAttributedTo, "evidence", "agent")} USING (g, evidence)
            LEFT JOIN {_linked(PROV.wasAttributedTo, "s", "author")} USING (g, s) ORDER BY ALL"""
    ):
        details = (
            *(each and value_of(each) for each in (document, words)),
            extractor and extractor_name(value_of(extractor)),
        )
        yield LoadedClaim._make((*parts, *details))
