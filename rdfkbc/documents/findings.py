"""Extractors' findings as JSON objects, in the shape of labels: how they are checked, and kept with a document."""

from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any
from urllib.parse import quote, unquote

from rdfkbc.documents.document import Finding, FoundClaim, FoundMention, Span
from rdfkbc.rdf.terms import Term, iri

CONFIDENCE_FIELDS = ("confidence", "score", "probability")

_NAMED = "urn:rdfkbc:extractor:"


def extractor_term(name: str) -> Term:
    return iri(_NAMED + quote(name, safe=":/"))


TABLES, PROPOSER = extractor_term("tables"), extractor_term("answerer")


def extractor_name(address: str) -> str:
    """The name that it was given; of a trained model, its IRI."""
    return unquote(address.removeprefix(_NAMED)) if address.startswith(_NAMED) else address


def is_finding(label: Mapping[str, Any]) -> bool:
    """A label that names an extractor, or is in doubt, is that extractor's word and no ground truth."""
    return bool(label.get("extractor")) or any(label.get(field) not in (None, 1) for field in CONFIDENCE_FIELDS)


def record_of(finding: Finding) -> dict[str, Any]:
    if isinstance(finding, FoundClaim):
        return finding._asdict()
    span, probability, class_, extractor = finding
    return {"span": span, "probability": probability, "class": class_, "extractor": extractor}


def finding_of(record: Mapping[str, Any], text: str, extractor: str) -> Finding:
    """`extractor` stands in if the record names none. Raises `ValueError` with the cause and the remedy."""
    confidence = _probability(next((record[field] for field in CONFIDENCE_FIELDS if field in record), None))
    extractor = _text(record.get("extractor") or extractor, "extractor")
    if "span" in record:
        class_ = _text(record["class"], "class") if record.get("class") else None
        return FoundMention(span_of(record["span"], text), 1.0 if confidence is None else confidence, class_, extractor)
    subject, object_ = (_side(record.get(role), role, text) for role in ("subject", "object"))
    words = _text(record["quote"], "quote") if record.get("quote") else None
    return FoundClaim(subject, _text(record.get("predicate"), "predicate"), object_, confidence, words, extractor)


def span_of(value: object, text: str) -> Span:
    match value:
        case [Integral() as start, Integral() as end] if 0 <= int(start) < int(end) <= len(text):
            return int(start), int(end)
    raise ValueError(f"the span {value!r:.60} must be [start, end] within the text's {len(text)} characters")


def _side(value: object, role: str, text: str) -> Span | str:
    if isinstance(value, Sequence) and not isinstance(value, str):
        return span_of(value, text)
    value = value.get("value") if isinstance(value, Mapping) else value
    return _text(str(value) if isinstance(value, Real) else value, role)


def _text(value: object, field: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"the {field} is {value!r:.60}. It must be a string that is not empty")
    return value.strip().encode(errors="replace").decode()


def _probability(value: object) -> float | None:
    if value is not None and not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise ValueError(f"the confidence {value!r:.40} is not a probability. Give a number from 0 to 1")
    return None if value is None else round(float(value), 6)
