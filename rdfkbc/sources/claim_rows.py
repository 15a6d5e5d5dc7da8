"""Rows that carry a confidence, a document, a quote or an extractor, as triples. `claims.py` reads them back."""

from collections.abc import Mapping

from rdfkbc.documents.findings import CONFIDENCE_FIELDS
from rdfkbc.rdf.placeholders import is_placeholder
from rdfkbc.rdf.terms import Term, Triple, digest, iri, literal
from rdfkbc.rdf.vocabulary import KBC, PROV, RDF, TRIPLE_ROLES, XSD

SOURCE_COLUMNS = {"document": KBC.inDocument, "quote": KBC.quote, "extractor": PROV.wasAttributedTo}
CLAIM_COLUMNS = frozenset({*CONFIDENCE_FIELDS, *SOURCE_COLUMNS})


def reified_row(kind: Term, triple: Triple, row: Mapping[str, str], file: str = "") -> list[Triple]:
    """A claim about a text that names no extractor is attributed to its file."""
    details = {link: literal(row[column]) for column, link in SOURCE_COLUMNS.items() if row.get(column)}
    confidence = next((row[column] for column in CONFIDENCE_FIELDS if not is_placeholder(row.get(column, ""))), "")
    if confidence or SOURCE_COLUMNS.keys().isdisjoint(row):
        details[KBC.confidence] = _probability(confidence)
    node = iri(f"urn:rdfkbc:row:{digest(*triple, *map(' '.join, details.items()))}")
    if file and (KBC.inDocument in details or KBC.quote in details):
        details.setdefault(PROV.wasAttributedTo, literal(file))
    return [(node, *part) for part in ((RDF.type, kind), *zip(TRIPLE_ROLES, triple, strict=True), *details.items())]


def _probability(cell: str) -> Term:
    if not cell:
        raise ValueError("the confidence is missing. Write a number from 0 to 1, or delete the row")
    try:
        probability = float(cell.removesuffix("%").replace(",", ".")) / (100 if cell.endswith("%") else 1)
    except ValueError:
        probability = -1
    if not 0 <= probability <= 1:
        raise ValueError(f"the confidence {cell!r:.40} is not a probability. Write a number from 0 to 1")
    return literal(f"{probability:.12f}", XSD.decimal)
