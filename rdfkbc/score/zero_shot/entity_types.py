"""The type penalty: how ill a mention suits a side of a property, by the ontology and the entity recogniser."""

import re
from functools import cache

import numpy as np

from rdfkbc.evidence.reading import Source
from rdfkbc.extract.language.schema import Schema
from rdfkbc.extract.language.templates import names_of
from rdfkbc.knowledge import Knowledge, Property
from rdfkbc.pretrained.encoder import Encode, indexed
from rdfkbc.rdf.terms import Term, split_camel_case
from rdfkbc.score.arrays import Bools, Floats, Ints, ranges
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.entities import OBJECT, SUBJECT, Entities
from rdfkbc.score.statements import Statements
from rdfkbc.score.zero_shot.cues import Vocabulary
from rdfkbc.score.zero_shot.descriptions import matchable
from rdfkbc.score.zero_shot.nouns import sort_named
from rdfkbc.score.zero_shot.referents import coarse_types, defining_nouns

# The log-odds that each sort of mention loses on a side that is for another of the three sorts (people,
# organisations, places), on one for other things (films, drugs, languages), and on one of which nothing is known.
_LOSSES = {
    "listed": (1.0, 0.0, 0.0),
    "name": (1.2, 0.3, 0.3),
    "noun": (1.2, 0.3, 0.3),
    "thing": (2.5, 0.0, 0.0),
    "person": (2.5, 1.5, 0.7),
    "organisation": (2.5, 1.0, 0.3),
    "place": (2.5, 1.5, 0.7),
    "phrase": (4.0, 4.0, 3.0),
}
_VALUES, _THINGS = frozenset({"date", "number"}), frozenset({"thing"})
_AGENTS = {"person", "organisation"}
_SORTS = _AGENTS | {"place"}
_ASIDE = 1.0
"""What a subject of unknown sort loses if its sentence is about something else."""
_STRANGER = 2.0
"""What a thing loses if it neither opens its document nor is said to be of the domain. Example phrases halve it."""
_PARTIAL = 1.5
_COUNTRY = re.compile(r"(an? |the )?country( of | to | that | in | where |$)", re.IGNORECASE)
_YEAR = 1.0
"""What four digits lose as a number, since most are years."""

WORST_PENALTY = 3.0
"""No wording makes up for this much."""


class EntityTypes:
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
        sorts = coarse_types(corpus, defined, vocabulary, encode)
        self._encode, self._below = encode, cache(self._find_below)
        self._noun, self._noun_vectors = indexed(defined, encode)
        mentions, self._referent = corpus.mentions, corpus.mentions.referent
        self._is_topic = corpus.is_subject | (mentions.first == corpus.sentences.first[mentions.sentence])
        self._is_opening = _opening_referents(corpus)
        numbers: dict[tuple[str, frozenset[Term]], int] = {}
        self._profile, self._blind_profile = (
            np.array(
                [
                    [
                        numbers.setdefault((schema.sort_of(each) or sort, each), len(numbers))
                        for each in (types, types if is_known else frozenset())
                    ]
                    for referent, sort, is_known in zip(corpus.referents.items, sorts, entities.is_known, strict=True)
                    for types in [knowledge.types.get(referent.meanings[0].term, frozenset())]
                ],
                int,
            )
            .reshape(-1, 2)
            .T
        )
        self._profiles = list(numbers)
        table, meaning, partial = self._table, corpus.referents.meaning, _partial_names(corpus)
        self._base = np.where(meaning[table.subject] == meaning[table.object], np.inf, 0)
        self._base += partial[table.left] + partial[table.right]
        self.wanted = dict(enumerate(map(self._wanted, self._properties)))
        """By property, the sorts of its subjects and of its objects."""
        self.is_vague = np.array(
            [self.is_about_things(each) and not self._properties[each].phrases for each in self.wanted]
        )
        """By property, whether neither example phrases nor the sorts of both sides pin it down."""
        self.is_possible = np.zeros(len(table), bool)
        """By occurrence, whether it suits any property."""
        for number in matchable(knowledge):
            self.is_possible |= self.penalty(number, np.arange(len(table))) < WORST_PENALTY

    def penalty(self, number: int, rows: Ints, *, blind: bool = False) -> Floats:
        """The log-odds that each occurrence loses for a property. Infinite where the ontology rules it out."""
        property_, table = self._properties[number], self._table
        total = self._base[rows]
        for side, classes, referents in (
            (SUBJECT, property_.domains, table.subject[rows]),
            (OBJECT, property_.ranges, table.object[rows]),
        ):
            wanted, profile = self.wanted[number][side], (self._blind_profile if blind else self._profile)[referents]
            loss = np.array([_loss(sort, wanted) for sort, _ in self._profiles], float)[profile]
            if wanted <= _THINGS:
                dissimilarity = self._dissimilarity(classes)[self._noun[referents]]
                loss = loss + dissimilarity
                if side == SUBJECT:
                    loss += _ASIDE * ~self._is_topic[table.left[rows]]
                    is_stranger = bool(wanted) & ~self._is_opening[referents] & (dissimilarity >= 0)
                    loss += _STRANGER / (2 if property_.phrases else 1) * is_stranger
            is_typed = np.array([bool(classes) and classes <= types for _, types in self._profiles], bool)[profile]
            with np.errstate(divide="ignore"):
                total += np.where(is_typed, 0, loss) - np.log(self._entities.fit(number, side, blind=blind)[referents])
        return total

    def penalties(self, statements: Statements, *, blind: bool) -> Floats:
        found = np.zeros(len(statements))
        for number, rows in statements.by_property():
            found[rows] = self.penalty(number, statements.occurrence[rows], blind=blind)
        return found.clip(max=2 * WORST_PENALTY)

    def _dissimilarity(self, classes: frozenset[Term]) -> Floats:
        """By defining noun, what "is a river" loses for the class "book". What "is a novel" gains a little."""
        named = [*self._knowledge.classes.named(classes), *self._below(classes)]
        labels = sorted({split_camel_case(label) for each in named for label in self._knowledge.labels.get(each, ())})
        dissimilarity = np.zeros(len(self._noun_vectors))
        if labels:
            similarity = (self._noun_vectors[1:] @ self._encode(labels).T).max(axis=1).round(4)
            dissimilarity[1:] = np.clip((0.4 - similarity) / 0.2, -0.3, 1)
        return dissimilarity

    def sorts_to_check(self, number: int, side: int, mention: int) -> set[str]:
        """Those that a recogniser should find on a side of a property, unless the mention's class is known."""
        property_, wanted = self._properties[number], self.wanted[number][side]
        _, types = self._profiles[self._blind_profile[self._referent[mention]]]
        classes = property_.ranges if side == OBJECT else property_.domains
        if wanted & _VALUES or (classes and classes <= types):
            return set()
        return {"none", "other", "organisation", "place"} if wanted & _THINGS else wanted  # it takes brands for those

    def wants_country(self, number: int) -> bool:
        """By its label, its range, or a comment such as "The country that ..."."""
        property_ = self._properties[number]
        terms = property_.iri, *self._knowledge.classes.named(property_.ranges)
        texts = [property_.comment or "", *(name for term in terms for name in names_of(term, self._knowledge))]
        return self.wanted[number][OBJECT] == {"place"} and any(map(_COUNTRY.match, texts))

    def is_about_things(self, number: int) -> bool:
        """Whether a side takes what the entity recogniser cannot tell apart."""
        return any(wanted <= _THINGS for wanted in self.wanted[number])

    def is_reversible(self, number: int) -> bool:
        """Whether its subjects could as well be its objects, so that only the wording tells the direction."""
        property_, (first, second) = self._properties[number], self.wanted[number]
        is_apart = first and second and first.isdisjoint(second)
        is_compatible = self._knowledge.classes.compatible(property_.domains, property_.ranges)
        return property_.kind in ("entity", "any") and is_compatible and not is_apart

    def _wanted(self, property_: Property) -> tuple[set[str], set[str]]:
        """Without a range, the property's own label may tell: "release date", "record label"."""
        if property_.kind not in _VALUES and not property_.ranges:
            objects = {sort_named(names_of(property_.iri, self._knowledge), self._encode)} - {"", "thing"}
        else:
            objects = {str(property_.kind)} if property_.kind in _VALUES else self._sorts_in(property_.ranges)
        if property_.kind == "number":  # "founding year" may be declared an integer
            objects |= {sort_named(names_of(property_.iri, self._knowledge), self._encode)} & _VALUES
        return self._sorts_in(property_.domains), objects

    def _sorts_in(self, classes: frozenset[Term]) -> set[str]:
        """The classes' own sort, or else those of their subclasses, or else what their labels suggest."""
        if sort := self._schema.sort_of(classes):
            return {sort}
        hierarchy = self._knowledge.classes
        if members := hierarchy.named(classes.intersection(hierarchy.unions)):
            sorts = [self._sorts_in(hierarchy.required([each])) for each in members]
            return set().union(*sorts) if all(sorts) else set()
        named = {sort_named(names_of(each, self._knowledge), self._encode) for each in hierarchy.named(classes)}
        if below := {sort for sort, above in self._sorted_classes if classes and classes <= above}:
            # An agent may be a person, though only organisations are declared to be agents.
            return _AGENTS if below < _AGENTS and not any(named) else below
        if named & _SORTS:  # a "music artist" may have the subclass "music group"
            named |= {sort_named(names_of(each, self._knowledge), self._encode) for each in self._below(classes)}
        return named & _SORTS or named & _THINGS

    def _find_below(self, classes: frozenset[Term]) -> list[Term]:
        superclasses = self._knowledge.classes.superclasses
        return self._knowledge.classes.named(
            frozenset(each for each in superclasses if classes and classes < superclasses[each])
        )


def _loss(sort: str, wanted: set[str]) -> float:
    if sort == "noun" and wanted == {"person"}:  # "Clerk" or "Second Deputy Speaker" names nobody
        sort = "phrase"
    if sort in wanted or sort == "text" or (sort in _VALUES and not wanted):
        return 0
    if sort == "date" and "number" in wanted:
        return _YEAR
    if sort in _VALUES or wanted & _VALUES:  # a value where a name belongs, or the other way round
        return np.inf
    return _LOSSES[sort][2 if not wanted else 1 if wanted >= _THINGS else 0]


def _opening_referents(corpus: Corpus) -> Bools:
    """By referent, whether it means what its document names first."""
    mentions, things = corpus.mentions, corpus.things.number
    opening = things[mentions.first == mentions.first[mentions.offsets[mentions.document]]]
    return np.bincount(mentions.referent, np.isin(things, opening), len(corpus.referents.items)) > 0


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
