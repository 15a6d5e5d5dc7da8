"""A piece of evidence as triples, with PROV-O for its source and Web Annotation selectors for its words."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache

from rdfkbc.documents.document import PAGE_END, Span
from rdfkbc.rdf.terms import Term, Triple, iri, literal
from rdfkbc.rdf.vocabulary import KBC, OA, PROV, RDF, XSD
from rdfkbc.score.proposals import Passage
from rdfkbc.store.layout import ResultNames, document_graph
from rdfkbc.tables import quote


def decimal(number: float) -> Term:
    """Rounded, and spelled as Oxigraph spells it."""
    return literal(f"{round(number, 4) + 0.0:.4f}".rstrip("0").rstrip("."), XSD.decimal)


def decimal_in_sql(column: str) -> str:
    digits = f"rtrim(rtrim(({column})::DECIMAL(18, 4)::VARCHAR, '0'), '.')"
    return f"""'"' || {digits} || {quote(f'"^^{XSD.decimal}')}"""


def evidence_column(link: Term, column: str, value: str = "o") -> str:
    """A query for each `node` of the table `evidence` that has this link, with its value."""
    return f"(SELECT s AS node, {value} AS {column} FROM evidence WHERE p = {quote(link)})"


def evidence_triples(
    evidence: Term, statement: Term, occurrence: Term, pattern: Term | None, chance: float
) -> Iterator[Triple]:
    yield statement, KBC.evidence, evidence
    yield evidence, KBC.occurrence, occurrence
    yield evidence, KBC.confidence, decimal(chance)
    if pattern:
        yield evidence, KBC.pattern, pattern


def attribution_triples(node: Term, model: Term) -> Iterator[Triple]:
    yield node, PROV.wasAttributedTo, model
    yield model, RDF.type, PROV.SoftwareAgent


def quote_triples(names: ResultNames, evidence: Term, words: str) -> Iterator[Triple]:
    excerpt = names.node("quote", words)
    yield evidence, OA.hasSelector, excerpt
    yield excerpt, RDF.type, OA.TextQuoteSelector
    yield excerpt, OA.exact, literal(words)


def passage_triples(
    names: ResultNames, evidence: Term, statement: Term, passage: Passage, text: str
) -> Iterator[Triple]:
    document = document_graph(passage.document)
    yield statement, PROV.wasDerivedFrom, document
    yield document, RDF.type, PROV.Entity
    yield evidence, RDF.type, OA.SpecificResource
    yield evidence, OA.hasSource, document
    yield from quote_triples(names, evidence, text[slice(*passage.quote)])
    if page_ends := _page_ends(text):
        yield evidence, KBC.page, literal(str(bisect(page_ends, passage.quote[0]) + 1), XSD.integer)
    for role, span in (
        (OA.hasSelector, passage.quote),
        (KBC.subjectSpan, passage.subject),
        (KBC.objectSpan, passage.object),
    ):
        yield from _position(names, evidence, role, span)


@lru_cache(maxsize=4096)
def _page_ends(text: str) -> list[int]:
    return [end.start() for end in re.finditer(PAGE_END, text)]


def _position(names: ResultNames, evidence: Term, role: Term, span: Span) -> Iterator[Triple]:
    selector = iri(f"{names.base}span/{span[0]}-{span[1]}")
    yield evidence, role, selector
    yield selector, RDF.type, OA.TextPositionSelector
    yield selector, OA.start, literal(str(span[0]), XSD.integer)
    yield selector, OA.end, literal(str(span[1]), XSD.integer)
