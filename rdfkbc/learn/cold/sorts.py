"""How well a mention suits a side of a property, where only the ontology and the entity recogniser can tell."""

from collections.abc import Iterator

import numpy as np

from rdfkbc.extract.countries import COUNTRIES
from rdfkbc.extract.english import FEMININE, MASCULINE, SORT_NOUNS
from rdfkbc.extract.names import name_key
from rdfkbc.extract.reading import Source
from rdfkbc.extract.schema import LABEL_SORTS, Schema
from rdfkbc.knowledge import Knowledge
from rdfkbc.learn.arrays import Floats, Ints, code, ints, ranges
from rdfkbc.learn.cold.cues import Vocabulary
from rdfkbc.learn.cold.encoder import Encode
from rdfkbc.learn.corpus import Corpus
from rdfkbc.learn.entities import OBJECT, SUBJECT, Entities
from rdfkbc.rdf.terms import Term, is_literal

_NAMES = Source.NAME | Source.VARIANT | Source.ENTITY | Source.TITLE | Source.ABBREVIATION | Source.EXPRESSION

# The log-odds that each sort of mention loses on a side that is for another of the three sorts (people,
# organisations, places), and on a side for anything else: films, drugs, languages.
_LOSSES = {
    "value": (0.0, 0.0),
    "listed": (1.0, 0.0),
    "name": (1.0, 0.5),
    "thing": (2.5, 0.0),
    "person": (2.5, 1.2),
    "organisation": (2.5, 0.7),
    "place": (2.5, 1.2),
    "phrase": (4.0, 2.0),
}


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
        sorts = _sorts_of_referents(corpus, vocabulary, encode)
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

    def misfit(self, number: int, rows: Ints) -> Floats:
        """The log-odds that each occurrence loses for a property. Infinite where the ontology rules it out."""
        property_ = self._properties[number]
        total = self._base[rows]
        for side, classes, referents in (
            (SUBJECT, property_.domains, self._table.subject[rows]),
            (OBJECT, property_.ranges, self._table.object[rows]),
        ):
            wanted = self._sorts_in(classes)
            losses = np.array(
                [
                    0 if sort in wanted or (classes and classes <= types) else _LOSSES[sort][not wanted]
                    for sort, types in self._profiles
                ]
            )
            with np.errstate(divide="ignore"):
                total += losses[self._profile[referents]] - np.log(self._entities.fit(number, side)[referents])
        return total

    def is_reversible(self, number: int) -> bool:
        """Whether its subjects could as well be its objects, so that only the wording tells the direction."""
        property_ = self._properties[number]
        first, second = self._sorts_in(property_.domains), self._sorts_in(property_.ranges)
        is_apart = first and second and first.isdisjoint(second)
        is_compatible = self._knowledge.classes.compatible(property_.domains, property_.ranges)
        return property_.kind in ("entity", "any") and is_compatible and not is_apart

    def _sorts_in(self, classes: frozenset[Term]) -> set[str]:
        """The classes' own sort, or else those of their subclasses."""
        if sort := self._schema.sort_of(classes):
            return {sort}
        return {sort for sort, above in self._sorted_classes if classes and classes <= above}


def _sorts_of_referents(corpus: Corpus, vocabulary: Vocabulary, encode: Encode) -> Iterator[str]:
    """A key of `_LOSSES` for each. Whoever is called "he" or "she" is a person, whatever the recogniser says."""
    referents, mentions = corpus.referents.items, corpus.mentions
    sources = np.zeros(len(referents), np.int64)
    np.bitwise_or.at(sources, mentions.referent, mentions.source)
    is_personal = np.isin(corpus.tokens.word[mentions.head], [code(word) for word in MASCULINE | FEMININE])
    people = set(mentions.referent[is_personal].tolist())
    nouns = [
        vocabulary.noun_in(each.name) if " " in each.name and not each.name.islower() else "" for each in referents
    ]
    by_noun = _sorts_of_nouns(sorted(set(nouns) - {""}), encode)
    for index, (referent, source) in enumerate(zip(referents, map(Source, sources.tolist()), strict=True)):
        if is_literal(referent.meanings[0].term):
            yield "value"
        elif index in people:
            yield "person"
        elif referent.label == "NORP" and name_key(referent.name) not in COUNTRIES:
            yield "thing"
        elif referent.label in LABEL_SORTS:
            yield LABEL_SORTS[referent.label]
        elif not source & _NAMES:
            yield "phrase"
        elif referent.label in ("", "FAC") and nouns[index] in by_noun:
            yield by_noun[nouns[index]]
        else:
            yield "thing" if referent.label else "listed" if Source.NAME in source else "name"


def _sorts_of_nouns(nouns: list[str], encode: Encode) -> dict[str, str]:
    """Of those that clearly resemble the nouns for one sort: a "Road" is a place, a "Laboratory" an organisation."""
    if not nouns:
        return {}
    sorts, vectors = ("organisation", "place"), encode(nouns)
    first, second = ((vectors @ encode(sorted(SORT_NOUNS[sort])).T).max(axis=1).round(4) for sort in sorts)
    is_clear = (np.maximum(first, second) > 0.45) & (abs(first - second) > 0.04)
    return {noun: sorts[int(second[index] > first[index])] for index, noun in enumerate(nouns) if is_clear[index]}


def _partial_names(corpus: Corpus) -> Floats:
    """By mention, what it loses by being only a part of a longer name: "Ohio" in "Ohio State University"."""
    mentions = corpus.mentions
    size = mentions.stop - mentions.first
    is_name = (mentions.source & (Source.ENTITY | Source.NAME | Source.VALUE).value) > 0
    owners, tokens = ranges(mentions.first, mentions.stop)
    longest = np.zeros(len(corpus.tokens.word), np.int64)
    np.maximum.at(longest, tokens, (size * is_name)[owners])
    return np.asarray(1.5 * (longest[mentions.head] > size) + 0.05 / size)
