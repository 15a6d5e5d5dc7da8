"""Documents as JSON objects: the rows of a JSON Lines file, and the form in which the store keeps labels."""

from collections.abc import Iterator
from typing import Any

from pyoxigraph import NamedNode

from rdfkbc.documents.document import CompleteRegion, Document, LabelledFact, LabelledMention, Span
from rdfkbc.documents.findings import finding_of, is_finding, span_of
from rdfkbc.errors import KbcError, Skip
from rdfkbc.rdf.terms import Term, datatype_of, iri, is_literal, literal, value_of
from rdfkbc.rdf.vocabulary import XSD

Record = dict[str, Any]

LABEL_FIELDS = ("mentions", "facts", "complete")


def from_record(record: object) -> Document:
    """Raises `ValueError` with the cause and the remedy."""
    if not isinstance(record, dict):
        raise ValueError('a row must be a JSON object, such as {"id": "d1", "text": "..."}')
    fields = {key.strip().lower(): value for key, value in record.items()}
    name, text = fields.get("id"), fields.get("text")
    if type(name) not in (str, int) or name == "":
        raise ValueError('the row needs an "id": a string or a whole number')
    if not isinstance(text, str):
        raise ValueError('the row needs a "text": a string. Name another field with --text-column')
    title, url, date = (None if fields.get(key) in (None, "") else str(fields[key]) for key in ("title", "url", "date"))
    try:
        f"{name}{text}{title}{url}{date}".encode()
    except UnicodeEncodeError:
        raise ValueError("the row holds half of a surrogate pair; remove that \\u escape") from None
    doubted = [label for key in ("mentions", "facts") for label in _labels(fields, key) if is_finding(label)]
    mentions = tuple(
        LabelledMention(span_of(label.get("span"), text), _optional(label.get("class")), _optional(label.get("entity")))
        for label in _labels(fields, "mentions")
        if not is_finding(label)
    )
    facts = tuple(
        LabelledFact(
            _argument(label.get("subject"), text), _iri(label.get("predicate")), _argument(label.get("object"), text)
        )
        for label in _labels(fields, "facts")
        if not is_finding(label)
    )
    findings = tuple(finding_of(label, text, "labels") for label in doubted)
    # A list that holds doubtful entries does not show what is false.
    open_terms = {f"<{label.get('predicate') or label.get('class')}>" for label in doubted}
    complete = tuple(
        CompleteRegion(
            span_of(label.get("span"), text), tuple(t for t in _iris(label.get("for")) if t not in open_terms)
        )
        for label in _labels(fields, "complete")
    )
    return Document(str(name), text, title, url, date, mentions, facts, complete, findings)


def checked_document(record: object, place: str, skip: Skip) -> Iterator[Document]:
    """Nothing for a broken record, which is named by its place."""
    try:
        yield from_record(record)
    except (ValueError, RecursionError) as error:
        skip(KbcError(f"{place}: {error}."))


def labels_of(document: Document) -> Record:
    """The label fields that `from_record` reads."""
    return {
        "mentions": [
            {"span": label.span, "class": _plain(label.class_), "entity": _plain(label.entity)}
            for label in document.mentions
        ],
        "facts": [
            {"subject": _plain(label.subject), "predicate": _plain(label.predicate), "object": _plain(label.object)}
            for label in document.facts
        ],
        "complete": [{"span": label.span, "for": list(map(_plain, label.terms))} for label in document.complete],
    }


def _plain(argument: Span | Term | None) -> object:
    if not isinstance(argument, str):
        return argument
    if is_literal(argument):
        return {"value": value_of(argument), "datatype": value_of(datatype_of(argument))}
    return value_of(argument)


def _labels(fields: Record, key: str) -> list[Record]:
    labels = fields.get(key) or []
    if not isinstance(labels, list) or not all(isinstance(label, dict) for label in labels):
        raise ValueError(f'"{key}" must be a list of objects')
    return labels


def _iri(value: object) -> Term:
    try:
        return iri(NamedNode(value).value)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise ValueError(f"the label {value!r:.60} must be a full IRI, such as https://example.org/Person") from None


def _optional(value: object) -> Term | None:
    return None if value is None else _iri(value)


def _iris(value: object) -> tuple[Term, ...]:
    if not isinstance(value, list):
        raise ValueError('"for" must be a list of the IRIs of properties or classes')
    return tuple(map(_iri, value))


def _argument(value: object, text: str) -> Span | Term:
    match value:
        case list():
            return span_of(value, text)
        case {"value": str() | int() | float() as lexical, **rest}:
            return literal(str(lexical), _optional(rest.get("datatype")) or XSD.string)
    return _iri(value)
