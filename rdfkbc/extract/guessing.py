"""Links paraphrases, such as "cardiac damage", to the things whose names are nearest.

Proper names are left alone: "John Smithson" is near to "John Smith", and is someone else.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from functools import cached_property, lru_cache
from itertools import islice

from rdfkbc.documents.document import Document
from rdfkbc.extract.lexicon import Lexicon
from rdfkbc.extract.nearest import NearestNames, Words, words_of
from rdfkbc.extract.reading import Sentence, Source
from rdfkbc.extract.schema import Schema
from rdfkbc.extract.spots import Spot, head_of
from rdfkbc.extract.text import unwrap
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import Term

# The log-odds of a known entity against a new one, fitted on labelled mentions that have no exact name.
_SIMILARITY, _FAME, _PRESENCE, _TIES, _BASE = 11.0, 0.5, 0.7, 0.8, -10.2
_UNMARKED = -1.5
"""More log-odds for a phrase that no model has marked as a mention."""

_LEAST_SIMILARITY, _LEAST_UNMARKED = 0.45, 0.62
_MOST_GUESSES = 3
_MOST_NAMES = 300_000
_OFTEN_COMMON = 0.2
_LONGEST_PHRASE, _SHORTEST_LONE_WORD = 4, 8
_JOINTS = ("of", "in", "the", "-")


class Guesser:
    def __init__(
        self, knowledge: Knowledge, schema: Schema, lexicon: Lexicon, neighbours: Mapping[Term, AbstractSet[Term]]
    ) -> None:
        self._knowledge, self._schema, self._lexicon, self._neighbours = knowledge, schema, lexicon, neighbours
        self._nearest = lru_cache(maxsize=1 << 16)(self._find_nearest)

    @cached_property
    def _common_classes(self) -> set[Term]:
        """Those of a property's sides whose members often have common nouns for names."""
        knowledge, sides = self._knowledge, self._schema.topics
        named = Counter(
            (knowledge.types.get(entity), names[0][0].islower()) for entity, names in knowledge.names.items()
        )
        taught = Counter((knowledge.types.get(each.entity or ""), each.text[:1].islower()) for each in knowledge.taught)

        def is_common(class_: Term, counts: Counter[tuple[frozenset[Term] | None, bool]]) -> bool:
            own = [(is_lower, count) for (types, is_lower), count in counts.items() if class_ in (types or ())]
            return sum(count * (is_lower - _OFTEN_COMMON) for is_lower, count in own) > 0

        return {class_ for class_ in sides if is_common(class_, named) or is_common(class_, taught)}

    @cached_property
    def _index(self) -> NearestNames:
        """Of a huge vocabulary it holds the entities with the most facts, the only ones that a guess could favour."""
        knowledge = self._knowledge
        things = {entity for entity, types in knowledge.types.items() if not self._common_classes.isdisjoint(types)}
        ranked = sorted(things, key=lambda entity: (-len(self._neighbours.get(entity, ())), entity))
        names = [
            *((each.entity, each.text) for each in knowledge.taught if each.entity and each.entity in things),
            *islice(((entity, name) for entity in ranked for name in knowledge.names.get(entity, ())), _MOST_NAMES),
        ]
        return NearestNames((entity, words_of(name)) for entity, name in names)

    def guess(self, name: str, class_: Term | None, present: AbstractSet[Term]) -> dict[Term, float]:
        """The probabilities of the likeliest entities. Without a class, the name may well be no mention at all."""
        if not self._common_classes:
            return {}
        odds = {}
        for entity, similarity in self._nearest(words_of(name), class_).items():
            neighbours = self._neighbours.get(entity, frozenset())
            context = _PRESENCE * (entity in present) + _TIES * math.log1p(len(present & neighbours))
            base = _BASE if class_ else _BASE + _UNMARKED
            odds[entity] = math.exp(base + _SIMILARITY * similarity + _FAME * math.log1p(len(neighbours)) + context)
        best = sorted(odds, key=lambda entity: (-odds[entity], entity))[:_MOST_GUESSES]
        total = 1 + sum(odds[entity] for entity in best)
        return {entity: odds[entity] / total for entity in best}

    def add_paraphrases(
        self, document: Document, text: str, sentences: Sequence[Sentence], spots: list[list[Spot]]
    ) -> None:
        """Adds the phrases that probably mean a known thing, except where exhaustive labels have named them all."""
        if not self._common_classes:
            return
        present = present_in(spots)
        labelled = [each.span for each in document.complete if not self._common_classes.isdisjoint(each.terms)]
        for number, sentence in enumerate(sentences):
            if any(start <= sentence.span[0] and sentence.span[1] <= end for start, end in labelled):
                continue
            linked, guessed = [spot for spot in spots[number] if spot.entity or spot.value], []
            for first, stop in _phrases(sentence):
                span = sentence.starts[first], sentence.ends[stop - 1]
                spot = Spot(span, number, first, stop, first, unwrap(text[slice(*span)]), Source.VARIANT)
                inner = [other for other in linked if spot.overlaps(other)]
                if all(map(spot.contains, inner)) and not self._lexicon.spellings(spot.name):
                    spot.guesses = self.guess(spot.name, None, present)
                    if (
                        spot.entity
                        and spot.guesses[spot.entity] > 0.5
                        and spot.entity not in (each.entity for each in inner)
                    ):
                        guessed.append(spot)
            kept: list[Spot] = []
            for spot in sorted(guessed, key=lambda spot: -max(spot.guesses.values())):
                if not any(map(spot.overlaps, kept)):
                    spot.head = head_of(sentence, spot.first, spot.stop)
                    kept.append(spot)
            spots[number] = [
                *(old for old in spots[number] if not any(old.span == new.span for new in kept)),
                *kept,
            ]

    def _find_nearest(self, words: Words, class_: Term | None) -> dict[Term, float]:
        nearest: dict[Term, float] = {}
        for entity, _, similarity in self._index.nearest(words, _LEAST_SIMILARITY if class_ else _LEAST_UNMARKED):
            if not class_ or class_ in self._knowledge.types[entity]:
                nearest.setdefault(entity, similarity)
        return nearest


def present_in(spots: Sequence[Sequence[Spot]]) -> set[Term]:
    return {entity for each in spots for spot in each for entity in spot.matches if entity}


def _phrases(sentence: Sentence) -> Iterator[tuple[int, int]]:
    """Runs of common nouns and adjectives, which "of" and "in" may join, and long words alone."""
    words, pos = sentence.words, sentence.pos
    is_content = [
        tag in ("NOUN", "ADJ", "PROPN") and word[0].isalpha() and (word.islower() or word.isupper() or index == 0)
        for index, (word, tag) in enumerate(zip(words, pos, strict=True))
    ]
    for first in range(len(words)):
        if is_content[first] and len(words[first]) >= _SHORTEST_LONE_WORD and words[first][1:].islower():
            yield first, first + 1
        for last in range(first + 1, min(len(words), first + _LONGEST_PHRASE + 1)) if is_content[first] else ():
            if not is_content[last] and words[last] not in _JOINTS:
                break
            if is_content[last] and pos[last] != "ADJ" and sentence.deps[last] != "compound":
                yield first, last + 1
