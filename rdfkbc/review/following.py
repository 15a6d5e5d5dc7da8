"""A decision follows its evidence: it is about whatever the mentions that the curator judged mean now."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rdfkbc.evidence.reading import OCCURRENCE_AT, Occurrence, Reading, Referent, document_key
from rdfkbc.link.names import parse_name, plain_words
from rdfkbc.link.resolution import Pin
from rdfkbc.rdf.terms import Term, Triple, is_literal, short_name
from rdfkbc.review.decision import Decision
from rdfkbc.review.identities import Identities


class Located(NamedTuple):
    occurrence: Term
    """As it is named now."""
    left: Referent
    right: Referent
    subject: Referent | None
    """The one of the two that stands for the fact's subject, if either does."""
    object: Referent | None

    def without(self, fact: Triple, corrected: Sequence[Triple]) -> "Located":
        """Less the sides in which the fact corrects others: those are not what the text was taken to mean."""
        subject, object_ = (all(fact[side] == old[side] for old in corrected) for side in (0, 2))
        return self._replace(subject=self.subject if subject else None, object=self.object if object_ else None)


class Follower:
    def __init__(self, readings: Iterable[Reading], identities: Identities, pins: Mapping[Term, Pin]) -> None:
        self._readings = {document_key(reading.document.id): reading for reading in readings}
        self._identities, self._pins = identities, pins

    def locate(self, fact: Triple, occurrences: Iterable[Term]) -> Iterator[Located]:
        """By where its mentions end, which stays the same if a title is no longer read as part of a name."""
        for found in filter(None, map(OCCURRENCE_AT.fullmatch, occurrences)):
            reading = self._readings.get(found[1])
            if not reading:
                continue
            lefts, rights = (
                [row for row, mention in enumerate(reading.mentions) if mention.span[1] == int(end)]
                for end in (found[2], found[3])
            )
            choices = [self._located(reading, fact, left, right) for left in lefts for right in rights]
            best = max(choices, key=lambda each: (_sides_found(each), each.occurrence == found[0]), default=None)
            if best and _sides_found(best):
                yield best

    def witnesses(self, decision: Decision) -> Iterator[tuple[Term, Referent]]:
        """The sides that a mention vouches for, unless a split has moved it."""
        for term, occurrence in zip(decision.triple[::2], decision.witnesses, strict=True):
            for each in self.locate((term, decision.triple[1], term), filter(None, [occurrence])):
                if each.subject and each.object:  # namesakes side by side
                    continue
                if (referent := each.subject or each.object) and referent.term not in self._pins:
                    yield term, referent

    def carried(
        self, fact: Triple, located: Iterable[Located], resolved: Callable[[Referent], Referent]
    ) -> list[Triple]:
        """The fact as each piece of its evidence states it now, or just under its present names."""
        current = self._identities.current

        def meant(term: Term, referent: Referent | None) -> Term:
            meanings = [meaning.term for meaning in resolved(referent).meanings] if referent else [current(term)]
            stays = (each for each in (term, current(term)) if each in meanings)
            return next(stays, meanings[0])

        triples = {(meant(fact[0], each.subject), fact[1], meant(fact[2], each.object)) for each in located}
        return sorted(triples) or [(current(fact[0]), fact[1], current(fact[2]))]

    def _located(self, reading: Reading, fact: Triple, left: int, right: int) -> Located:
        """A symmetric fact's passages may run either way."""
        term, sides = (
            reading.occurrence_term(Occurrence(left, right, "")),
            (reading.referent_of(left), reading.referent_of(right)),
        )
        ways = (
            Located(
                term,
                *sides,
                one if self._descends(one, fact[0]) else None,
                other if self._descends(other, fact[2]) else None,
            )
            for one, other in (sides, sides[::-1])
        )
        return max(ways, key=_sides_found)

    def _descends(self, referent: Referent, term: Term) -> bool:
        """Whether the referent may have meant the term. An edited document may name something else in its place."""
        current, pin = self._identities.current, self._pins.get(referent.term)
        if current(term) in (current(meaning.term) for meaning in (*referent.meanings, *([pin.origin] if pin else []))):
            return True
        if is_literal(term) or is_literal(referent.meanings[0].term) or term in self._identities.loaded:
            return False
        return set(parse_name(referent.name, True).stem) <= set(plain_words(short_name(term)))


def with_namesakes(decision: Decision, witnesses: Mapping[Term, Referent], aliases: Mapping[Term, Term]) -> Decision:
    """A side whose IRI has passed to a namesake becomes what its witness means now."""

    def meant(term: Term) -> Term:
        meanings = [meaning.term for meaning in witnesses[term].meanings] if term in witnesses else [term]
        return term if aliases.get(term, term) in meanings else meanings[0]

    subject, predicate, value = decision.triple
    return replace(decision, triple=(meant(subject), predicate, meant(value)))


def _sides_found(located: Located) -> int:
    return bool(located.subject) + bool(located.object)
