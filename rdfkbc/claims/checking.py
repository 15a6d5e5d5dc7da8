"""Holds a claim against a document's evidence as it stands, where extraction has made no occurrence of it."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from rdfkbc.claims.terms import ClaimTerms
from rdfkbc.documents.document import FoundClaim, Span
from rdfkbc.evidence.reading import Mention, Modality, Occurrence, Reading, name_of
from rdfkbc.extract.language.lexicon import EXACT
from rdfkbc.extract.language.schema import Profile
from rdfkbc.extract.locating import Locator, PairChooser
from rdfkbc.extract.mentions.spots import Spot
from rdfkbc.extract.patterns.pairing import Pairing, Reaches
from rdfkbc.extract.text import blank_out
from rdfkbc.rdf.terms import Term, is_literal


class Check(NamedTuple):
    subject: Term | None = None
    """What the document means by this side, if it has a mention of it."""
    object: Term | None = None
    lacks_side: bool = False
    is_occurrence: bool = False
    """Whether the evidence already holds the claim."""
    quote: str | None = None
    modality: Modality = Modality.ASSERTED


class ClaimChecker:
    def __init__(self, terms: ClaimTerms, reading: Reading) -> None:
        self._terms, self._reading = terms, reading
        self._rows = {mention.span: row for row, mention in enumerate(reading.mentions)}
        spots: list[list[Spot]] = [[] for _ in reading.sentences]
        for mention in reading.mentions:
            spots[mention.sentence] += self._spots(mention)
        text = blank_out(reading.document.text)
        self._locator = Locator(terms.knowledge, terms.lexicon, text, reading.sentences, spots)
        self._chooser = PairChooser(terms.knowledge, reading.sentences, reading.mentions)

    def check(self, claim: FoundClaim) -> Check:
        reading, places = self._reading, self._locator.place(claim)
        if not (pair := self._chooser.choose(claim, places)):
            lacks_side = not (places.subjects and places.objects)
            return Check(self._meaning(places.subjects), self._meaning(places.objects), lacks_side)
        left, right = (self._rows[span] for span in pair)
        found = Check(self._meaning(pair[:1]), self._meaning(pair[1:]))
        if (claim.extractor, claim.predicate, *self._referents(left, right)) in self._claimed:
            return found._replace(is_occurrence=True)
        occurrence = self._occurrences.get((left, right)) or next(iter(self._pairing.claimed({pair})), None)
        if not occurrence:
            return found
        return found._replace(
            quote=reading.document.text[slice(*reading.quote(occurrence))], modality=occurrence.modality
        )

    def _meaning(self, spans: Iterable[Span]) -> Term | None:
        rows = (self._rows[span] for span in spans if span in self._rows)
        for referent in map(self._reading.referent_of, rows):
            term, _, is_new = referent.meanings[0]
            if is_new:
                self._terms.name_new(term, referent.name)
            return term
        return None

    def _referents(self, *rows: int) -> list[int]:
        return [self._reading.mentions[row].referent for row in rows]

    def _spots(self, mention: Mention) -> list[Spot]:
        """Under its own words, and under its referent's name."""
        referent = self._reading.referents[mention.referent]
        span, sentence, first, stop, head, *_ = mention
        best = referent.meanings[0].term
        names = {referent.name, name_of(self._reading.document.text, mention.span)}
        known: dict[Term | None, float] = {each.term: EXACT for each in referent.meanings if not each.is_new}
        matches, value = ({}, best) if is_literal(best) else (known, None)
        return [
            Spot(span, sentence, first, stop, head, name, mention.source, mention.label, matches, value)
            for name in sorted(names)
        ]

    @cached_property
    def _claimed(self) -> set[tuple[Term | int, ...]]:
        occurrences = self._reading.occurrences
        return {
            (each.extractor, each.property, *self._referents(*occurrences[each.occurrence][:2]))
            for each in self._reading.claims
        }

    @cached_property
    def _occurrences(self) -> dict[tuple[int, int], Occurrence]:
        return {(each.left, each.right): each for each in self._reading.occurrences}

    @cached_property
    def _pairing(self) -> Pairing:
        reading = self._reading
        profiles = [Profile("name")] * len(reading.referents)
        return Pairing(Reaches(self._terms.schema), reading.sentences, reading.mentions, profiles)
