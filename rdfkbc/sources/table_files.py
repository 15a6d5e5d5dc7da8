"""CSV and TSV files of facts as triples. What is not a full IRI stays a cell, which `cells.py` reads later."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import NamedNode

from rdfkbc.files import split_table
from rdfkbc.rdf.literals import read_literal
from rdfkbc.rdf.spellings import parse_date
from rdfkbc.rdf.terms import Term, Triple, digest, iri, literal
from rdfkbc.rdf.vocabulary import KBC, RDF, XSD, Namespace
from rdfkbc.sources.log import ReadLog
from rdfkbc.sources.placeholders import require_value

CELL = Namespace("urn:rdfkbc:cell:")

_ROLES = {"subject": RDF.subject, "predicate": RDF.predicate, "object": RDF.object}
_FULL_IRI = re.compile(r"<(.*)>|((?:[a-z][a-z0-9+.-]*://|urn:|mailto:|tag:)\S*)", re.IGNORECASE)
_TAGGED = re.compile(r'".*"(@[a-zA-Z-]+|\^\^\S+)')
_NUMERIC_DATE = re.compile(r"\d\d?([-/.])\d\d?\1(\d\d|\d{4})")


def is_facts_header(cells: Iterable[str]) -> bool:
    return _ROLES.keys() <= {cell.lower() for cell in cells}


def read_facts(path: Path, text: str, log: ReadLog) -> Iterator[Triple]:
    return log.convert_rows(path, split_table(path, text, tuple(_ROLES), log.skip), _fact)


def _fact(row: Mapping[str, str]) -> list[Triple]:
    subject, predicate, value = (require_value(row[column], column) for column in _ROLES)
    return stated((_thing(subject), _thing(predicate), _value(value, row.get("datatype", ""))), row)


def stated(triple: Triple, row: Mapping[str, str]) -> list[Triple]:
    """As seed, or as a candidate if the row has a confidence."""
    if "confidence" not in row:
        return [triple]
    confidence = _probability(row["confidence"])
    statement = iri(f"urn:rdfkbc:row:{digest(*triple, confidence)}")
    parts = [(RDF.type, KBC.TableRow), (KBC.confidence, confidence), *zip(_ROLES.values(), triple, strict=True)]
    return [(statement, role, term) for role, term in parts]


@lru_cache(maxsize=2**16)
def full_iri(cell: str) -> Term | None:
    match = _FULL_IRI.fullmatch(cell)
    try:
        return str(NamedNode(match[1] or match[2] or "")) if match else None
    except ValueError as error:
        raise ValueError(f"{cell!r:.80} is not a valid IRI: {error}. Percent-encode that character") from error


def _composed(cell: str) -> str:
    """Some systems save an accent apart from its letter."""
    return unicodedata.normalize("NFC", cell)


def _thing(cell: str) -> Term:
    return full_iri(cell) or CELL[quote(_composed(" ".join(cell.split())), safe=":")]


def _value(cell: str, datatype: str) -> Term:
    if datatype:
        declared = XSD[datatype[4:]] if re.fullmatch(r"xsd:\w+", datatype) else full_iri(datatype)
        if declared is None:
            raise ValueError(f"the datatype {datatype!r:.60} is neither a full IRI nor xsd:NAME")
        return literal(cell, declared)
    if _TAGGED.fullmatch(cell):
        if tagged := read_literal(cell, {"xsd": XSD.address}):
            return tagged
        raise ValueError(f'{cell!r:.80} is not a valid literal. Write "text"@en, "text"^^xsd:NAME or "text"^^<IRI>')
    if _NUMERIC_DATE.fullmatch(cell) and not parse_date(cell):
        raise ValueError(f"the date {cell} can be read in more than one way, or in none. Write it as YYYY-MM-DD")
    return full_iri(cell) or literal(_composed(cell), KBC.cell)


def _probability(cell: str) -> Term:
    try:
        probability = float(cell.removesuffix("%").replace(",", ".")) / (100 if cell.endswith("%") else 1)
    except ValueError:
        probability = -1
    if not 0 <= probability <= 1:
        raise ValueError(f"the confidence {cell!r:.40} is not a probability. Write a number from 0 to 1")
    return literal(f"{probability:.12f}", XSD.decimal)
