"""How well a mention suits a side of a property, where only the ontology and the entity recogniser can tell."""

import numpy as np

from rdfkbc.extract.reading import Source
from rdfkbc.extract.schema import Schema
from rdfkbc.knowledge import Knowledge, Property
from rdfkbc.learn.arrays import Floats, Ints, code, ints, ranges
from rdfkbc.learn.cold.cues import Vocabulary
from rdfkbc.learn.cold.descriptions import readable
from rdfkbc.learn.cold.encoder import Encode, indexed
from rdfkbc.learn.cold.referents import defining_nouns, sorts_of
from rdfkbc.learn.corpus import Corpus
from rdfkbc.learn.entities import OBJECT, SUBJECT, Entities
from rdfkbc.rdf.terms import Term

# The log-odds that each sort of mention loses on a side that is for another of the three sorts (people,
# organisations, places), and on a side for anything else: films, drugs, languages.
_LOSSES = {
    "value": (0.0, 0.0),
    "listed": (1.0, 0.0),
    "name": (1.2, 0.3),
    "noun": (1.2, 0.3),
    "thing": (2.5, 0.0),
    "person": (2.5, 0.7),
    "organisation": (2.5, 0.3),
    "place": (2.5, 0.7),
    "phrase": (4.0, 3.0),
}
_ASIDE = 1.0
"""What a subject of unknown sort loses if its sentence is about something else."""
_PARTIAL = 1.5

WORST_MISFIT = 3.0
"""No wording makes up for this much."""


class Sorts:
    def __init__(
        self, knowledge: Knowledge, corpus: Corpus, entities: Entities, vocabulary: Vocabulary, encode: Encode
    ) -> None:
        self._knowledge, self._table, self._entities = knowledge, corpus.occurrences, entities
        self._properties = list(knowledge.properties.values())
        self._schema = schema = Schema(knowledge)
        self._sorted_classes = [
            (sort, above) for above in knowledge.classes.superclasses.values() if (sort := schema.sort_of(above))
        ]
        defined = defining_nouns(corpus, vocabulary)
        sorts = sorts_of(corpus, defined, vocabulary, encode)
        self._encode = encode
        self._noun, self._noun_vectors = indexed(defined, encode)
        mentions = corpus.mentions
        is_subject = np.isin(corpus.tokens.dep[mentions.head], [code("nsubj"), code("nsubjpass")])
        self._is_topic = is_subject | (mentions.first == corpus.sentences.first[mentions.sentence])
        numbers: dict[tuple[str, frozenset[Term]], int] = {}
        self._profile = ints(
            numbers.setdefault((schema.sort_of(types) or sort, types), len(numbers))
            for referent, sort in zip(corpus.referents.items, sorts, strict=True)
            for types in [knowledge.types.get(referent.meanings[0].term, frozenset())]
        )
        self._profiles = list(numbers)
        table, meaning, partial = self._table, corpus.referents.meaning, _partial_names(corpus)
        self._base = np.where(meaning[table.subject] == meaning[table.object], np.inf, 0)
        self._base += partial[table.left] + partial[table.right]
        self.is_possible = np.zeros(len(table), bool)
        """By occurrence, whether it suits any property."""
        for number in readable(knowledge):
            self.is_possible |= self.misfit(number, np.arange(len(table))) < WORST_MISFIT

    def misfit(self, number: int, rows: Ints) -> Floats:
        """The log-odds that each occurrence loses for a property. Infinite where the ontology rules it out."""
        property_, table = self._properties[number], self._table
        total = self._base[rows]
        for side, classes, referents in (
            (SUBJECT, property_.domains, table.subject[rows]),
            (OBJECT, property_.ranges, table.object[rows]),
        ):
            wanted, profile = self.sorts_in(classes), self._profile[referents]
            loss = np.array([_loss(sort, wanted) for sort, _ in self._profiles], float)[profile]
            if not wanted:
                loss = loss + self._unlikeness(classes)[self._noun[referents]]
                loss += _ASIDE * (side == SUBJECT) * ~self._is_topic[table.left[rows]]
            is_typed = np.array([bool(classes) and classes <= types for _, types in self._profiles], bool)[profile]
            with np.errstate(divide="ignore"):
                total += np.where(is_typed, 0, loss) - np.log(self._entities.fit(number, side)[referents])
        return total

    def _unlikeness(self, classes: frozenset[Term]) -> Floats:
        """By defining noun, from -1 to 1: what "is a novel" gains for the class "book", and what "is a river" loses."""
        labels = [label for each in sorted(classes) for label in self._knowledge.labels.get(each, ())]
        unlikeness = np.zeros(len(self._noun_vectors))
        if labels:
            likeness = (self._noun_vectors[1:] @ self._encode(labels).T).max(axis=1).round(4)
            unlikeness[1:] = np.clip((0.4 - likeness) / 0.2, -1, 1)
        return unlikeness

    def is_reversible(self, property_: Property) -> bool:
        """Whether its subjects could as well be its objects, so that only the wording tells the direction."""
        first, second = self.sorts_in(property_.domains), self.sorts_in(property_.ranges)
        is_apart = first and second and first.isdisjoint(second)
        is_compatible = self._knowledge.classes.compatible(property_.domains, property_.ranges)
        return property_.kind in ("entity", "any") and is_compatible and not is_apart

    def sorts_in(self, classes: frozenset[Term]) -> set[str]:
        """The classes' own sort, or else those of their subclasses."""
        if sort := self._schema.sort_of(classes):
            return {sort}
        return {sort for sort, above in self._sorted_classes if classes and classes <= above}


def _loss(sort: str, wanted: set[str]) -> float:
    if sort == "noun" and wanted == {"person"}:  # "Clerk" or "Second Deputy Speaker" names nobody
        sort = "phrase"
    return 0 if sort in wanted else _LOSSES[sort][not wanted]


def _partial_names(corpus: Corpus) -> Floats:
    """By mention, what it loses by being only a part of a longer name: "Ohio" in "Ohio State University".

    Between rivals that are otherwise equal, the longer wins by a hair.
    """
    mentions = corpus.mentions
    size = mentions.stop - mentions.first
    is_name = (mentions.source & (Source.ENTITY | Source.NAME | Source.VALUE).value) > 0
    owners, tokens = ranges(mentions.first, mentions.stop)
    longest = np.zeros(len(corpus.tokens.word), np.int64)
    np.maximum.at(longest, tokens, (size * is_name)[owners])
    return np.asarray(_PARTIAL * (longest[mentions.head] > size) + 0.05 / size)
