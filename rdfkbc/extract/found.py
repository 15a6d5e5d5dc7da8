"""Adds to a document's spots the mentions that trained models found, and weighs the other spots against them."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from rdfkbc.extract.english import ARTICLES, FEMININE, FUNCTION_WORDS, MASCULINE, NEUTER
from rdfkbc.extract.guessing import Guesser, present_in
from rdfkbc.extract.lexicon import Lexicon, Matches
from rdfkbc.extract.predictions import FoundMention
from rdfkbc.extract.reading import Sentence, Source
from rdfkbc.extract.schema import Schema
from rdfkbc.extract.spots import Spot, head_of, tokens_of
from rdfkbc.extract.text import unwrap
from rdfkbc.knowledge import Knowledge

_PRONOUNS = FUNCTION_WORDS | MASCULINE | FEMININE | NEUTER
_SORT_LABELS = {"person": "PERSON", "organisation": "ORG", "place": "GPE"}

_PASSED_OVER, _OUTBOUNDED = 0.4, 0.3
"""The belief in a known name where a model finds nothing, and where it finds a longer name of something else."""


class Finder:
    def __init__(self, knowledge: Knowledge, schema: Schema, lexicon: Lexicon, guesser: Guesser) -> None:
        self._knowledge, self._schema, self._lexicon, self._guesser = knowledge, schema, lexicon, guesser

    def add(
        self, text: str, sentences: Sequence[Sentence], spots: list[list[Spot]], found: Iterable[FoundMention]
    ) -> None:
        starts, present = [sentence.span[0] for sentence in sentences], present_in(spots)
        # Of two models that find one span, the surer has the last word.
        for mention in sorted(found, key=lambda each: (each.span, each.probability, each.class_ or "")):
            number = max(bisect_right(starts, mention.span[0]) - 1, 0)
            if (spot := self._spot(text, sentences[number], number, spots[number], mention)) and mention.class_:
                spot.source = spot.source & ~Source.ARGUMENT | Source.MODEL
                self._classify(spot, mention, present)
        self._doubt_the_rest(spots)

    def _spot(
        self, text: str, sentence: Sentence, number: int, spots: list[Spot], mention: FoundMention
    ) -> Spot | None:
        """The spot with just these bounds, made if need be. Values and anaphors are left to the rules for them."""
        if spot := next((spot for spot in spots if spot.span == mention.span), None):
            return spot
        first, stop = tokens_of(sentence, mention.span)
        name = unwrap(text[slice(*mention.span)])
        opening, _, rest = name.partition(" ")
        is_description = opening.lower() in (*ARTICLES, "this") and rest.isalpha() and rest.islower()
        if first >= stop or is_description or (name.lower() in _PRONOUNS and (len(name) == 1 or not name.isupper())):
            return None
        if any(
            each.value and each.first < stop and first < each.stop and stop - first <= each.stop - each.first
            for each in spots
        ):
            return None
        spot = Spot(mention.span, number, first, stop, head_of(sentence, first, stop), name, Source.MODEL)
        if matches := self._lexicon.look_up(name):
            spot.matches, spot.source = matches, Source.NAME
        elif matches := self._lexicon.look_up_variants(name):
            spot.matches, spot.source = matches, Source.VARIANT
        spot.source = spot.source if mention.class_ else Source.ARGUMENT
        spots.append(spot)
        return spot

    def _classify(self, spot: Spot, mention: FoundMention, present: set[str]) -> None:
        """A known name is trusted over the model, which only chooses among its bearers."""
        assert mention.class_
        if spot.value:
            return
        classes = self._knowledge.classes
        spot.class_ = mention.class_
        if any(spot.matches):
            fitting: Matches = {
                entity: quality
                for entity, quality in spot.matches.items()
                if entity and classes.compatible(self._knowledge.types.get(entity, ()), [mention.class_])
            }
            spot.matches = fitting or spot.matches
        elif sort := self._schema.sort_of(classes.closure([mention.class_])):
            spot.label = spot.label if spot.label == "NORP" else _SORT_LABELS[sort]
        else:
            spot.matches, spot.guesses = {}, self._guesser.guess(spot.name, mention.class_, present)
            spot.source = Source.VARIANT if spot.guesses else spot.source
            spot.source |= Source.MODEL
            spot.belief = mention.probability

    def _doubt_the_rest(self, spots: Sequence[list[Spot]]) -> None:
        """Only names of a class that the models look for, and of entities that they find nowhere in the document."""
        marked = [spot for each in spots for spot in each if spot.class_]
        classes, confirmed = {spot.class_ for spot in marked}, {spot.entity for spot in marked}
        for each in spots:
            own = [spot for spot in each if spot.class_]
            for spot in each:
                if spot.class_ or not spot.entity or classes.isdisjoint(self._knowledge.types.get(spot.entity, ())):
                    continue
                if any(other.contains(spot) and _is_linked(other) and other.entity != spot.entity for other in own):
                    spot.belief = _OUTBOUNDED
                elif spot.entity not in confirmed and not any(map(spot.overlaps, own)):
                    spot.belief = _PASSED_OVER


def _is_linked(spot: Spot) -> bool:
    return any(spot.matches) or sum(spot.guesses.values()) > 0.5
