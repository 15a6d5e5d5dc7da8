"""A document and its labels. Offsets count code points, end excluded."""

import re
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from rdfkbc.rdf.terms import Term
from rdfkbc.rdf.vocabulary import Namespace

Span = tuple[int, int]

PAGE_END = "\f"
"""Ends each page in the text of a document that has pages. After a space, the sentence runs on."""

LIST_ITEM = re.compile(r"[-*•#|]+ |\d{1,2}[.)] ")

TAG = Namespace("urn:rdfkbc:tag:")
"""Bare tags such as PER. Which class each means depends on the ontology, which may be loaded later."""


def tag_term(tag: str) -> Term:
    return TAG[quote(tag, safe="")]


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


class FoundMention(NamedTuple):
    """An extractor's word that a span names something."""

    span: Span
    probability: float = 1.0
    class_: str | None = None
    """An IRI, a prefixed name or a label."""
    extractor: str = ""
    """Whom it is attributed to, if not to the extractor that yields it."""


class FoundClaim(NamedTuple):
    """An extractor's word that a document states a fact. Each side is a span, a name, a value or an IRI."""

    subject: Span | str
    predicate: str
    """An IRI, a prefixed name, a label or a local name."""
    object: Span | str
    confidence: float | None = None
    quote: str | None = None
    """Where the sides are named more than once, it tells which mentions are meant."""
    extractor: str = ""


Finding = FoundMention | FoundClaim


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
    findings: tuple[Finding, ...] = ()
    """What plug-ins found, as they spelled it, so that it can be linked again without running them."""

    @property
    def is_labelled(self) -> bool:
        return bool(self.mentions or self.facts or self.complete)
