"""What extraction finds in one document, as plain data that needs no spaCy."""

import math
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Flag, StrEnum, auto
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from rdfkbc.documents.document import Document, Span
from rdfkbc.documents.pipe_tables import row_at
from rdfkbc.evidence.periods import PERIOD_LINKS
from rdfkbc.rdf.terms import Term, Triple, digest
from rdfkbc.rdf.vocabulary import KBC, Namespace

MEANING_BASE = 10.0
"""What every rival meaning weighs on top of its log prior, so that the best world always chooses one."""

PATTERN = Namespace("urn:rdfkbc:pattern:")
QUALIFIERS = (*PERIOD_LINKS, KBC.speaker)


class Sentence(NamedTuple):
    """A parsed sentence, as parallel columns with one entry per token. No token is white space."""

    words: tuple[str, ...]
    starts: tuple[int, ...]
    """Offsets in the document's text."""
    ends: tuple[int, ...]
    lemmas: tuple[str, ...]
    """In lower case."""
    pos: tuple[str, ...]
    """Universal parts of speech."""
    tags: tuple[str, ...]
    heads: tuple[int, ...]
    """Token indices within the sentence. The root is its own head."""
    deps: tuple[str, ...]
    entities: tuple[tuple[int, int, str], ...]
    """The pipeline's named entities: first token, token after the last, label."""

    @property
    def span(self) -> Span:
        return self.starts[0], self.ends[-1]


OCCURRENCE_AT = re.compile(r"<urn:rdfkbc:occurrence:(\w+):\d+-(\d+):\d+-(\d+)>")
"""Gives the document's key, and where each mention ends."""


def occurrence_at(document: str, left: Span, right: Span) -> Term:
    """Named by its place, so that a curator's decision finds it again however the text is linked."""
    return f"<urn:rdfkbc:occurrence:{document_key(document)}:{left[0]}-{left[1]}:{right[0]}-{right[1]}>"


def mention_at(document: str, span: Span) -> Term:
    return f"<urn:rdfkbc:mention:{document_key(document)}:{span[0]}-{span[1]}>"


def tokens_of(sentence: Sentence, span: Span) -> tuple[int, int]:
    """The first token that the span touches, and the one after the last."""
    return bisect_right(sentence.ends, span[0]), bisect_right(sentence.starts, span[1] - 1)


def head_of(sentence: Sentence, first: int, stop: int) -> int:
    """The last word of the stretch that depends on none within it."""
    if stop - first == 1:
        return first
    heads = sentence.heads
    tops = [index for index in range(first, stop) if heads[index] == index or not first <= heads[index] < stop]
    return next((index for index in reversed(tops) if sentence.pos[index] != "PUNCT"), tops[-1])


def name_of(text: str, span: Span) -> str:
    return " ".join(text[span[0] : span[1]].split())


class Source(Flag):
    """Why a span was taken for a mention. Several reasons often agree."""

    NAME = auto()
    """It is a name in the knowledge base."""
    VARIANT = auto()
    """It is close to one: an inflection, a demonym, a misspelling."""
    ENTITY = auto()
    """The pipeline's entity recogniser found it."""
    TITLE = auto()
    """Capitals or quotation marks set it apart."""
    PHRASE = auto()
    """It is a common noun phrase."""
    ABBREVIATION = auto()
    """The document defines it."""
    ANAPHOR = auto()
    """It points back: a pronoun, or a description such as "the company"."""
    EXPRESSION = auto()
    """It matches a user's regular expression."""
    VALUE = auto()
    """It spells a date or a number."""
    MODEL = auto()
    """A trained model or a plug-in found it."""
    ARGUMENT = auto()
    """It was found only as one side of a claim."""


class Mention(NamedTuple):
    """Words that may name something. Mentions may overlap, as rival ways to read the same words."""

    span: Span
    sentence: int
    first: int
    stop: int
    """Its tokens are `first` to `stop - 1` of the sentence."""
    head: int
    """The token that ties it to the rest of the sentence."""
    label: str
    """The entity recogniser's label (`PERSON`, `ORG`, ...), `DATE` or `NUMBER` for a value, or empty."""
    source: Source
    referent: int
    belief: float = 1.0
    """Below 1 where a trained model gives reason to doubt it. It scales the probability of its statements."""


class Meaning(NamedTuple):
    term: Term
    """A known entity, a new entity, or a literal."""
    prior: float
    """Its probability before reasoning. The priors of a referent sum to one."""
    is_new: bool = False


class Referent(NamedTuple):
    """SOFIE's word in context: all the mentions of one name in one document, which share one meaning."""

    term: Term
    name: str
    """Its fullest spelling in the document, which also names its new entity."""
    label: str
    """The commonest label of its mentions."""
    meanings: tuple[Meaning, ...]
    """Likeliest first, and never empty."""


class Modality(StrEnum):
    """How a sentence puts a relation forward. Only what is asserted can give a fact."""

    ASSERTED = "Asserted"
    NEGATED = "Negated"
    POSSIBLE = "Possible"
    PLANNED = "Planned"
    CONDITIONAL = "Conditional"
    QUESTIONED = "Questioned"
    ALLEGED = "Alleged"


class Occurrence(NamedTuple):
    """An ordered pair of mentions, by index: the would-be subject and the would-be object."""

    left: int
    right: int
    pattern: str
    """The dependency path from `X`, the left mention, to `Y`, the right one, as steps parted by spaces."""
    modality: Modality = Modality.ASSERTED
    claimed_only: bool = False
    """Whether it exists only because an extractor made a claim about it: the rules would not have paired them."""
    qualifiers: tuple[tuple[Term, Term], ...] = ()
    """Its period and its speaker, as sorted pairs of one of `QUALIFIERS` and a value."""


class Claim(NamedTuple):
    """An extractor's word that an occurrence, by index, states a property."""

    occurrence: int
    property: Term
    extractor: Term
    confidence: float | None = None


class Tag(NamedTuple):
    """An extractor's word that a span names something, of a class if it gives one."""

    span: Span
    class_: Term | None
    extractor: Term
    confidence: float


@dataclass(frozen=True, slots=True)
class Reading:
    """One document's mentions, what they may mean, and the patterns between them.

    Its sequences may be those of `columns.py`, on which a loop over a whole corpus is slow.
    """

    document: Document
    sentences: Sequence[Sentence]
    mentions: Sequence[Mention]
    """In the order of the text."""
    referents: tuple[Referent, ...]
    occurrences: Sequence[Occurrence]
    claims: tuple[Claim, ...] = ()
    tags: tuple[Tag, ...] = ()
    unlocated: tuple[Term, ...] = ()
    """The claims about this document of which it does not name both sides."""

    def referent_of(self, mention: int) -> Referent:
        return self.referents[self.mentions[mention].referent]

    def quote(self, occurrence: Occurrence) -> Span:
        """The sentence that holds both mentions, or the sentences from one to the other. Of a table, it is a row."""
        sides = self.mentions[occurrence.left], self.mentions[occurrence.right]
        is_apart = sides[0].sentence != sides[1].sentence
        if is_apart and (row := row_at(self.document.text, max(side.span[0] for side in sides))):
            return row
        places = [place for side in sides for place in (*side.span, *self.sentences[side.sentence].span)]
        return min(places), max(places)

    def occurrence_term(self, occurrence: Occurrence) -> Term:
        mentions = self.mentions
        return occurrence_at(self.document.id, mentions[occurrence.left].span, mentions[occurrence.right].span)

    def occurrence_triples(self, occurrence: Occurrence) -> list[Triple]:
        """What rules read about an occurrence. Its sides are referents, which have one meaning for all mentions."""
        left, right, pattern, modality, _, qualifiers = occurrence
        term, mentions, referents = self.occurrence_term(occurrence), self.mentions, self.referents
        triples = [
            (pattern_term(pattern), _OCCURS, term),
            (term, _LEFT, referents[mentions[left].referent].term),
            (term, _RIGHT, referents[mentions[right].referent].term),
            *((term, *qualifier) for qualifier in qualifiers),
        ]
        return triples if modality is _ASSERTED else [*triples, (term, KBC.modality, KBC[modality])]


document_key = lru_cache(maxsize=1)(digest)
# Looked up once, for millions of occurrences.
_OCCURS, _LEFT, _RIGHT, _ASSERTED = KBC.occurs, KBC.left, KBC.right, Modality.ASSERTED


@lru_cache(maxsize=1 << 16)
def pattern_term(pattern: str) -> Term:
    return PATTERN["%20".join(map(_quoted, pattern.split(" ")))]


def pattern_of(term: Term) -> str:
    """The way back. What is no path between `X` and `Y`, such as another tool's pattern, gives the empty string."""
    steps = list(map(_unquoted, term[len(PATTERN.opening) : -1].split("%20"))) if term in PATTERN else []
    return " ".join(steps) if "X" in steps and "Y" in steps else ""


_unquoted = lru_cache(maxsize=1 << 16)(unquote)


@lru_cache(maxsize=1 << 16)
def _quoted(step: str) -> str:
    return quote(step, safe=":")


def meaning_weights(referent: Referent) -> dict[Triple, float]:
    """The weight of each `kbc:means` triple. A lone meaning is certain, and has none."""
    if len(referent.meanings) == 1:
        return {}
    return {
        (referent.term, KBC.means, meaning.term): round(MEANING_BASE + math.log(meaning.prior), 2)
        for meaning in referent.meanings
    }
