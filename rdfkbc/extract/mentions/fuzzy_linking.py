"""Links a model's mention that is no known name, such as "cardiac damage", to the things whose names are nearest.

Proper names are left alone: "John Smithson" is near to "John Smith", and is someone else.
"""

import math
from collections.abc import Mapping
from collections.abc import Set as AbstractSet
from itertools import islice

from rdfkbc.extract.mentions.nearest import NearestNames, words_of
from rdfkbc.knowledge import Knowledge
from rdfkbc.rdf.terms import Term

# The log-odds of a known entity against a new one, fitted on labelled mentions that have no exact name.
_BASE, _SIMILARITY, _FAME, _PRESENCE, _TIES = -10.2, 11.0, 0.5, 0.7, 0.8

_MOST_MATCHES = 3
_MOST_NAMES = 200_000
_OFTEN_COMMON = 0.2


class FuzzyLinker:
    def __init__(self, knowledge: Knowledge, neighbours: Mapping[Term, AbstractSet[Term]]) -> None:
        self._knowledge, self._neighbours = knowledge, neighbours
        self._indices: dict[Term, NearestNames] = {}

    def link(self, name: str, class_: Term, present: AbstractSet[Term]) -> dict[Term, float]:
        """The probabilities of the likeliest entities, given those that the document names exactly."""
        if class_ not in self._indices:
            self._indices[class_] = NearestNames((entity, words_of(text)) for entity, text in self._names(class_))
        odds = {}
        for entity, similarity in self._indices[class_].nearest(words_of(name)).items():
            neighbours = self._neighbours.get(entity, frozenset())
            context = _PRESENCE * (entity in present) + _TIES * math.log1p(len(present & neighbours))
            odds[entity] = math.exp(_BASE + _SIMILARITY * similarity + _FAME * math.log1p(len(neighbours)) + context)
        best = sorted(odds, key=lambda entity: (-odds[entity], entity))[:_MOST_MATCHES]
        total = 1 + sum(odds[entity] for entity in best)
        return {entity: odds[entity] / total for entity in best}

    def _names(self, class_: Term) -> list[tuple[Term, str]]:
        """None if the class has proper names. Of a huge class, those of the entities with the most facts."""
        knowledge = self._knowledge
        members = [entity for entity, types in knowledge.types.items() if class_ in types]
        members.sort(key=lambda entity: -len(self._neighbours.get(entity, ())))
        named = ((entity, name) for entity in members for name in knowledge.names.get(entity, ()))
        listed = list(islice(named, _MOST_NAMES))
        taught = [each for each in knowledge.taught if each.class_ == class_]
        # A list may capitalise every name, so the spellings in labelled text know better.
        if not _are_common([each.text for each in taught] or [name for _, name in listed]):
            return []
        return [*listed, *((each.entity, each.text) for each in taught if each.entity)]


def _are_common(names: list[str]) -> bool:
    return sum(name[:1].islower() for name in names) > _OFTEN_COMMON * len(names)
