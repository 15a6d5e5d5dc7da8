"""What its document says about each referent, as a record."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from rdfkbc.documents.document import Document
from rdfkbc.evidence.columns import Mentions, Sentences
from rdfkbc.evidence.reading import Mention, Reading, Referent
from rdfkbc.knowledge import Knowledge
from rdfkbc.link.context import Contexts
from rdfkbc.link.lives import Dates, bracketed_dates, event_of, gender_of
from rdfkbc.link.minting import Minter
from rdfkbc.link.names import parse_name
from rdfkbc.link.records import Record, Vector
from rdfkbc.link.sorts import LABEL_SORTS, Sorts
from rdfkbc.rdf.terms import Term, is_literal, value_of


class Statement(NamedTuple):
    """That a document likely asserts a fact between two of its referents."""

    subject: Term
    property: Term
    object: Term
    log_odds: float


class Use(NamedTuple):
    """A referent in its place."""

    referent: Referent
    number: int
    """Among its reading's referents."""
    reading: Reading
    document: int


class Referents:
    def __init__(
        self, knowledge: Knowledge, minter: Minter, readings: Sequence[Reading], statements: Iterable[Statement]
    ) -> None:
        self.uses = {
            referent.term: Use(referent, number, reading, document)
            for document, reading in enumerate(readings)
            for number, referent in enumerate(reading.referents)
        }
        self.sorts = Sorts(knowledge)
        self.events = {term: event_of(each) for term, each in knowledge.properties.items()}
        self._properties, self._minter, self._readings = knowledge.properties, minter, readings
        self._contexts, self._by_referent = Contexts(readings), cache(self._group_mentions)
        # Each is asked for a few times in a row. Those of a whole corpus would take more memory than all else.
        self.mentions, self._context_of = lru_cache(16)(self._find_mentions), lru_cache(1024)(self._context)
        self._seniorities = [_seniority(reading.document) for reading in readings]
        self._stated: dict[Term, list[Statement]] = defaultdict(list)
        for statement in sorted(statements, key=lambda each: (-each.log_odds, each)):
            sides = statement.subject, statement.object
            if statement.property in self._properties and all(side in self.uses for side in sides):
                for side in sides:
                    self._stated[side].append(statement)

    def record(self, use: Use, provisional: Term) -> Record:
        """`provisional` is the IRI that its document gives it as a new entity."""
        referent, name = use.referent, parse_name(use.referent.name)
        votes, dates, facts, related = Counter[str](), dict[str, str](), set[tuple[Term, bool, Term]](), set[Term]()
        for statement in self._stated.get(referent.term, ()):
            described, is_subject = self._properties[statement.property], statement.subject == referent.term
            other = self.uses[statement.object if is_subject else statement.subject].referent
            value = other.meanings[0].term
            votes[self.sorts.of(described.domains if is_subject else described.ranges)] += 1
            related.add(other.term)
            if is_literal(value) and (event := self.events[statement.property]):
                dates.setdefault(event, value_of(value))
            else:
                facts.add((statement.property, is_subject, value))
        del votes[""]
        bracketed, labelled = self._bracketed_dates(use), LABEL_SORTS.get(referent.label, "")
        stated = max(votes, key=votes.__getitem__, default="person" if bracketed else "")
        # Companies choose names that differ, so two dates of founding are a conflict.
        is_person = (stated or labelled) == "person" and not name.legal_form
        is_local = provisional.startswith(f"{self._minter.provisional(referent.name)[:-1]}_")
        return Record(
            referent.term,
            referent.name,
            name,
            self._minter.entity(referent.name, provisional),
            self._seniorities[use.document],
            is_local=is_local and stated in ("", "person") and not name.legal_form,
            sorts=frozenset({"organisation"} if name.legal_form else {stated, labelled} - {""}),
            is_typed=bool(stated or name.legal_form),
            dates={**dates, **bracketed} if is_person else bracketed,
            gender=gender_of(Sentences.of(use.reading.sentences), self.mentions(use.document, use.number)),
            facts=frozenset(facts),
            related=frozenset(related),
            context=partial(self._context_of, use.document, use.number),
        )

    def is_dated(self, use: Use) -> bool:
        is_stated = any(self.events[each.property] for each in self._stated.get(use.referent.term, ()))
        return is_stated or bool(self._bracketed_dates(use))

    def _find_mentions(self, document: int, referent: int) -> list[Mention]:
        order, bounds = self._by_referent(document)
        return [self._readings[document].mentions[row] for row in order[bounds[referent] : bounds[referent + 1]]]

    def _group_mentions(self, document: int) -> tuple[Sequence[int], Sequence[int]]:
        """In the order of their referents, with where each referent's start."""
        referents = Mentions.of(self._readings[document].mentions).array["referent"]
        order = np.argsort(referents, kind="stable")
        bounds = np.searchsorted(referents[order], np.arange(len(self._readings[document].referents) + 1))
        return array("i", order.tolist()), array("i", bounds.tolist())

    def _context(self, document: int, referent: int) -> Vector:
        return self._contexts.of(document, self.mentions(document, referent))

    def _bracketed_dates(self, use: Use) -> Dates:
        spans = (mention.span for mention in self.mentions(use.document, use.number))
        return bracketed_dates(use.reading.document.text, spans, LABEL_SORTS.get(use.referent.label) == "person")


def _seniority(document: Document) -> tuple[str, ...]:
    """Documents mostly arrive in the order of their dates, or of their numbers."""
    return document.date or "", re.sub(r"\d+", lambda number: number[0].zfill(20), document.id), document.id
