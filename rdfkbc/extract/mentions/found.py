"""Adds to a document's spots the mentions that models and plug-ins found, and weighs the other spots against them."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from rdfkbc.documents.document import FoundMention, Span
from rdfkbc.evidence.reading import Sentence, Source, head_of, tokens_of
from rdfkbc.extract.language.english import ARTICLES, FEMININE, FUNCTION_WORDS, MASCULINE, NEUTER
from rdfkbc.extract.language.lexicon import Lexicon
from rdfkbc.extract.language.schema import SORT_LABELS, Schema
from rdfkbc.extract.mentions.events import is_trigger
from rdfkbc.extract.mentions.fuzzy_linking import FuzzyLinker
from rdfkbc.extract.mentions.spots import Spot
from rdfkbc.extract.text import unwrap
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import Term

_SMALL_WORDS = FUNCTION_WORDS | MASCULINE | FEMININE | NEUTER

_NAMED_PHRASE = Source.PHRASE | Source.MODEL
"""A common noun phrase that an extractor takes for a name."""

_OVERRULED = 0.4
"""The belief in a known name where a model finds nothing, or a longer name of something else."""


class Finder:
    def __init__(self, knowledge: Knowledge, schema: Schema, lexicon: Lexicon, fuzzy_linker: FuzzyLinker) -> None:
        self._knowledge, self._schema, self._lexicon, self._fuzzy_linker = knowledge, schema, lexicon, fuzzy_linker

    def add(
        self,
        text: str,
        sentences: Sequence[Sentence],
        spots: list[list[Spot]],
        found: Iterable[FoundMention],
        classless: Source = Source.ARGUMENT,
    ) -> None:
        """`classless` is the source of a new mention without a class. The reader's are only the sides of its pairs."""
        if not sentences:
            return
        starts = [sentence.span[0] for sentence in sentences]
        present = {entity for each in spots for spot in each for entity in spot.matches if entity}
        # Of two models that find one span, the surer has the last word.
        for mention in sorted(found, key=lambda each: (each.span, each.probability, each.class_ or "")):
            number = max(bisect_right(starts, mention.span[0]) - 1, 0)
            if is_trigger(mention, sentences[number], self._knowledge):
                continue
            spot = next((spot for spot in spots[number] if spot.span == mention.span), None)
            if not spot and (
                spot := new_spot(self._lexicon, text, sentences[number], number, spots[number], mention.span)
            ):
                spot.source = spot.source if mention.class_ else classless
                spots[number].append(spot)
            if spot and not mention.class_ and classless is Source.MODEL and spot.source == Source.PHRASE:
                spot.source = _NAMED_PHRASE
            if spot and mention.class_ and not spot.value:
                self._classify(spot, mention.class_, mention.probability, present)

    def _classify(self, spot: Spot, class_: Term, probability: float, present: set[Term]) -> None:
        """A known name is trusted over the model, which only chooses among its bearers."""
        classes, types = self._knowledge.classes, self._knowledge.types
        spot.class_, spot.source = class_, spot.source & ~Source.ARGUMENT | Source.MODEL
        if any(spot.matches):
            fitting = [entity for entity in spot.matches if classes.compatible(types.get(entity or "", ()), [class_])]
            spot.matches = {entity: spot.matches[entity] for entity in fitting} or spot.matches
        elif sort := self._schema.sort_of(classes.closure([class_])):
            spot.label = spot.label if spot.label == "NORP" else SORT_LABELS[sort]
        elif fuzzy_matches := self._fuzzy_linker.link(spot.name, class_, present):
            spot.matches, spot.fuzzy_matches, spot.source = {}, fuzzy_matches, Source.VARIANT | Source.MODEL
            # Learning cannot find out what such a link is worth, since in labelled documents the labels do the linking.
            spot.belief = round((probability * max(*fuzzy_matches.values(), 1 - sum(fuzzy_matches.values()))) ** 0.5, 3)

    def doubt_the_rest(self, spots: Sequence[list[Spot]]) -> None:
        """Only names of a class that the models look for. One found mention vouches for all others of its entity."""
        marked = [spot for each in spots for spot in each if spot.class_]
        classes, confirmed = {spot.class_ for spot in marked}, {spot.entity for spot in marked}
        for each in spots if marked else ():
            found = [spot for spot in each if spot.class_]
            for spot in each:
                entity = spot.entity
                if not entity or entity in confirmed or classes.isdisjoint(self._knowledge.types.get(entity, ())):
                    continue
                rivals = [other for other in found if other.overlaps(spot)]
                if not rivals or any(other.contains(spot) and other.entity for other in rivals):
                    spot.belief = _OVERRULED


def new_spot(
    lexicon: Lexicon, text: str, sentence: Sentence, number: int, others: list[Spot], span: Span
) -> Spot | None:
    """Values, pronouns and descriptions such as "the company" are left to the rules for them."""
    first, stop = tokens_of(sentence, span)
    name = unwrap(text[slice(*span)])
    opening, _, rest = name.partition(" ")
    is_description = opening.lower() in (*ARTICLES, "this") and rest.isalpha() and rest.islower()
    is_small = name.lower() in _SMALL_WORDS and (len(name) == 1 or not name.isupper())
    values = (each for each in others if each.value and each.first < stop and first < each.stop)
    if first >= stop or is_description or is_small or any(stop - first <= v.stop - v.first for v in values):
        return None
    spot = Spot(span, number, first, stop, head_of(sentence, first, stop), name, Source(0))
    if matches := lexicon.look_up(name):
        spot.matches, spot.source = matches, Source.NAME
    elif matches := lexicon.look_up_variants(name):
        spot.matches, spot.source = matches, Source.VARIANT
    return spot
