"""A document and its labels. Offsets count code points, end excluded."""

from dataclasses import dataclass

from rdfkbc.rdf.terms import Term

Span = tuple[int, int]

PAGE_END = "\f"
"""Ends each page in the text of a document that has pages."""


@dataclass(frozen=True, slots=True)
class LabelledMention:
    span: Span
    class_: Term | None
    entity: Term | None


@dataclass(frozen=True, slots=True)
class LabelledFact:
    """Each argument is a span of the text, or an entity or value that the text names somewhere."""

    subject: Span | Term
    predicate: Term
    object: Span | Term


@dataclass(frozen=True, slots=True)
class CompleteRegion:
    """Within the span, the labels for these properties and classes are exhaustive."""

    span: Span
    terms: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    title: str | None = None
    url: str | None = None
    date: str | None = None
    mentions: tuple[LabelledMention, ...] = ()
    facts: tuple[LabelledFact, ...] = ()
    complete: tuple[CompleteRegion, ...] = ()

    @property
    def is_labelled(self) -> bool:
        return bool(self.mentions or self.facts or self.complete)
