"""What the knowledge base says about each referent, without giving away the facts that its document states.

A seed often comes from the very documents that it is aligned with. Then "this is a known entity" would predict the
training examples perfectly and say nothing about new text. So a document's own facts are left out of every count,
and where the names came with the facts, an entity passes for new unless other documents hold facts of it. Facts that no
document holds would give it away too: in an extract of Wikidata, every entity has some.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from rdfkbc.evidence.reading import Source
from rdfkbc.knowledge import Knowledge, Property
from rdfkbc.knowledge.properties import mention_kind
from rdfkbc.rdf.terms import Term, is_literal
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.score.arrays import Bools, Floats, Ints, code, ints, ranges
from rdfkbc.score.corpus import Corpus
from rdfkbc.score.statements import Statements

SUBJECT, OBJECT = 0, 1
_LEAST_FIT = 0.03
_NO_TYPES: frozenset[Term] = frozenset()


class Traits(NamedTuple):
    """Codes for each referent's identity, declared types and roles in the seed."""

    codes: Ints
    offsets: Ints

    def of(self, referents: Ints) -> tuple[Ints, Ints]:
        """As (index into `referents`, code) pairs."""
        owners, places = ranges(self.offsets[referents], self.offsets[referents + 1])
        return owners, self.codes[places]

    def among(self, referents: slice) -> "Traits":
        offsets = self.offsets[referents.start : referents.stop + 1]
        return Traits(self.codes[offsets[0] : offsets[-1]], offsets - offsets[0])


class Entities:
    def __init__(self, knowledge: Knowledge, corpus: Corpus) -> None:
        self._fits: dict[tuple[bytes, bool], Floats] = {}
        self._knowledge, self._corpus = knowledge, corpus
        self._properties = list(knowledge.properties.values())
        referents = corpus.referents.items
        numbers = {iri: number for number, iri in enumerate(knowledge.properties)}
        roles: dict[Term, Counter[int]] = defaultdict(Counter)
        for subject, predicate, object_ in knowledge.facts:
            if object_.endswith(KBC.period):  # it aligns with no date, and so must not speak against one
                continue
            roles[subject][2 * numbers[predicate] + SUBJECT] += 1
            if not is_literal(object_):
                roles[object_][2 * numbers[predicate] + OBJECT] += 1
        own, in_text = self._own_roles(roles, numbers)

        names_follow_facts = bool(own) and 3 * len(roles.keys() & knowledge.names.keys()) > 2 * len(knowledge.names)
        rows: list[tuple[int, int, int, int]] = []
        traits: list[tuple[int, int]] = []
        self.is_known = np.zeros(len(referents), bool)
        for index, referent in enumerate(referents):
            term, _, is_new = referent.meanings[0]
            if is_new or is_literal(term):
                continue
            held, here = roles.get(term, Counter()), own.get((int(corpus.referents.document[index]), term))
            telling = in_text.get(term, Counter()) if names_follow_facts else held
            elsewhere = telling - here if here else telling
            rows += [(index, role, count, elsewhere[role]) for role, count in held.items()]
            if elsewhere or not names_follow_facts:
                self.is_known[index] = True
                traits += [(index, code(trait)) for trait in (term, *knowledge.declared_types.get(term, ()))]
        self._holder, self._role, self._count, self._elsewhere = np.array(rows, np.int64).reshape(-1, 4).T
        played = self._elsewhere > 0
        table = np.concatenate(
            [
                np.array(traits, np.int64).reshape(-1, 2),
                np.column_stack([self._holder[played], self._role[played]]),
                np.column_stack([self._holder, -1 - self._role])[self._elsewhere > 3],
            ]
        )
        table = table[np.lexsort(table.T[::-1])]
        self.traits = Traits(table[:, 1], np.searchsorted(table[:, 0], np.arange(len(referents) + 1)))

        by_name = (Source.NAME | Source.VARIANT).value
        is_known, source = self.is_known[corpus.mentions.referent], corpus.mentions.source
        self.source: Ints = np.where(is_known, source, source & ~by_name)
        """Each mention's sources, less those that only its document's own facts explain."""

        profiles: dict[tuple[str, frozenset[Term]], int] = {}
        self._profile = ints(
            profiles.setdefault((mention_kind(term), knowledge.types.get(term, _NO_TYPES)), len(profiles))
            for referent in referents
            for term, _, _ in referent.meanings
        )
        self._untyped = profiles.setdefault(("entity", _NO_TYPES), len(profiles))
        self._profiles = list(profiles)
        self._owner = np.repeat(np.arange(len(referents)), ints(len(referent.meanings) for referent in referents))
        is_entity = np.array([kind == "entity" for kind, _ in self._profiles], bool)[self._profile]
        self._blind_profile = np.where(is_entity & ~self.is_known[self._owner], self._untyped, self._profile)
        self._prior = np.array([meaning.prior for referent in referents for meaning in referent.meanings])

    def _own_roles(
        self, roles: dict[Term, Counter[int]], numbers: dict[Term, int]
    ) -> tuple[dict[tuple[int, Term], Counter[int]], dict[Term, Counter[int]]]:
        """The roles in seed facts whose two sides a document names: by document and entity, and by entity."""
        facts_of: dict[Term, dict[Term, list[int]]] = defaultdict(lambda: defaultdict(list))
        values_of: dict[Term, Counter[int]] = defaultdict(Counter)
        for subject, predicate, object_ in self._knowledge.facts:
            if is_literal(object_):
                values_of[subject][2 * numbers[predicate] + SUBJECT] += 1
            else:
                facts_of[subject][object_].append(numbers[predicate])
        own: dict[tuple[int, Term], Counter[int]] = defaultdict(Counter)
        pairs = set()
        for document, reading in enumerate(self._corpus.readings):
            named = {term for referent in reading.referents for term, _, _ in referent.meanings if term in roles}
            for subject in named:
                if subject in values_of:
                    own[document, subject].update(values_of[subject])
                for object_ in facts_of.get(subject, {}).keys() & named:
                    pairs.add((subject, object_))
                    own[document, subject].update(2 * number + SUBJECT for number in facts_of[subject][object_])
                    own[document, object_].update(2 * number + OBJECT for number in facts_of[subject][object_])
        in_text: dict[Term, Counter[int]] = defaultdict(Counter)
        for pair in sorted(pairs):
            for side, entity in enumerate(pair):
                in_text[entity].update(2 * number + side for number in facts_of[pair[0]][pair[1]])
        return own, in_text

    def seed_count(self, property_: int, side: int, *, elsewhere: bool) -> Ints:
        """By referent, its seed facts of this property: all, or only those that its document does not hold."""
        counts = np.zeros(len(self.is_known), np.int64)
        rows = self._role == 2 * property_ + side
        counts[self._holder[rows]] = (self._elsewhere if elsewhere else self._count)[rows]
        return counts

    def fit(self, property_: int, side: int, *, blind: bool = False) -> Floats:
        """By referent, the prior of the meanings that the ontology allows on this side of the property.

        `blind` ignores the types of entities that pass for new.
        """
        allowed = np.array([self._allows(self._properties[property_], side, *each) for each in self._profiles], bool)
        # Many properties allow the same, and each is asked about again and again.
        if (key := (allowed.tobytes(), blind)) not in self._fits:
            priors = self._prior * allowed[self._blind_profile if blind else self._profile]
            self._fits[key] = np.bincount(self._owner, priors, len(self.is_known)).astype(float)
            self._fits[key].flags.writeable = False
        return self._fits[key]

    def admits(self, property_: int, occurrences: Ints, *, blind: bool = False) -> Bools:
        subject, object_ = self._corpus.occurrences.subject[occurrences], self._corpus.occurrences.object[occurrences]
        meaning = self._corpus.referents.meaning
        return np.asarray(
            (self.fit(property_, SUBJECT, blind=blind)[subject] >= _LEAST_FIT)
            & (self.fit(property_, OBJECT, blind=blind)[object_] >= _LEAST_FIT)
            & (meaning[subject] != meaning[object_])
        )

    def admitted(self, statements: Statements, *, blind: bool) -> Statements:
        is_admitted = np.zeros(len(statements), bool)
        for number, rows in statements.by_property():
            is_admitted[rows] = self.admits(number, statements.occurrence[rows], blind=blind)
        return statements[is_admitted]

    def _allows(self, property_: Property, side: int, kind: str, types: frozenset[Term]) -> bool:
        if side == SUBJECT:
            return kind == "entity" and self._knowledge.classes.compatible(types, property_.domains)
        if property_.is_enumerated and not property_.ranges <= types:
            return False
        return property_.takes(kind) and self._knowledge.classes.compatible(types, property_.ranges)
