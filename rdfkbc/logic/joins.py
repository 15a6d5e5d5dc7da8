"""Matching a rule's atoms against all atoms, one hash join at a time.

A sample of the matches so far tells which join will give the fewest rows, and each join's exact size
is known before it is made, so one that would explode is never begun.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rdfkbc.errors import KbcError
from rdfkbc.logic._keys import Buckets, Numbering
from rdfkbc.logic.rules import Rule, variables_of
from rdfkbc.logic.values import Values
from rdfkbc.rdf.terms import Term, Triple
from rdfkbc.rdf.vocabulary import RDF, VAR

MAX_GROUNDINGS = 50_000_000

Column = NDArray[np.int32]
Era = range | Column
"""The atoms that a pattern is matched with."""

_SAMPLE = 200
_NONE = np.zeros(0, np.int32)


def too_many_groundings(rule: Rule) -> KbcError:
    return KbcError(
        f"Grounding stopped at the limit of {MAX_GROUNDINGS:,} matches, in the rule {rule.name}"
        f"{f' ({rule.label})' if rule.label else ''}. Narrow the rule with more kbc:if atoms that share variables,"
        " or leave out the axiom or the facts that it multiplies."
    )


class AtomIndex:
    """Atoms by their three terms, by their predicate, and by their class."""

    def __init__(self, constants: dict[Term, int]) -> None:
        self.constants = constants
        self.numbering = Numbering()
        self._lists: dict[tuple[int, int], Column] = defaultdict(lambda: _NONE)
        self._listed = 0

    def new_era(self) -> range:
        """List the atoms that were added since the last call, and return their numbers."""
        era, self._listed = range(self._listed, len(self.numbering)), len(self.numbering)
        _, predicates, objects = self.numbering.keys()[era.start :].T
        atoms, typing = np.arange(era.start, era.stop, dtype=np.int32), predicates == self.constants[RDF.type]
        for listed, keys in (
            (atoms, (predicates, np.full(len(era), -1, np.int32))),
            (atoms[typing], (predicates[typing], objects[typing])),
        ):
            buckets = Buckets(keys)
            for bucket, (predicate, class_, _) in enumerate(buckets.numbering.keys().tolist()):
                self._lists[predicate, class_] = np.append(self._lists[predicate, class_], listed[buckets[bucket]])
        return era

    def with_predicate(self, predicate: int, class_: int, era: Era) -> Column:
        if not isinstance(era, range):
            return np.asarray(era[self.terms(era, 1) == predicate])
        if (atoms := self._lists.get((predicate, class_))) is None:
            return _NONE
        return atoms[slice(*atoms.searchsorted(np.array([era.start, era.stop], np.int32)))]

    def terms(self, atoms: Column, place: int) -> Column:
        return self.numbering.keys()[:, place][atoms]


@dataclass(frozen=True)
class Matches:
    """Rows of atoms that fit some of a rule's patterns."""

    index: AtomIndex
    size: int
    atoms: dict[int, Column]
    """By the pattern's position in the rule."""
    places: dict[Term, tuple[int, int]]
    """The pattern that binds each variable, and its place in it."""

    def __getitem__(self, term: Term) -> Column:
        if term not in VAR:
            return np.full(self.size, self.index.constants[term], np.int32)
        position, place = self.places[term]
        return self.index.terms(self.atoms[position], place)

    def find(self, pattern: Triple) -> Column:
        """The atom that the pattern stands for in each row, or -1."""
        return self.index.numbering.find([self[term] for term in pattern])

    def rows(self, chosen: NDArray[Any]) -> "Matches":
        """By their numbers, or by a mask."""
        chosen = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return replace(self, size=len(chosen), atoms={at: atoms.take(chosen) for at, atoms in self.atoms.items()})

    def extended(self, position: int, pattern: Triple, atoms: Column) -> "Matches":
        places = {term: (position, place) for place, term in enumerate(pattern) if term in VAR}
        return replace(self, atoms=self.atoms | {position: atoms}, places=places | self.places)

    def binds(self, pattern: Triple) -> bool:
        return all(term in self.places for term in variables_of([pattern]))


class Matcher:
    def __init__(self, index: AtomIndex, values: Values) -> None:
        self._index, self._values = index, values

    def match(
        self, rule: Rule, patterns: Sequence[Triple], eras: Sequence[Era], comparisons: Sequence[Triple]
    ) -> Matches | None:
        """Each pattern is matched with the atoms of its era. `None` if nothing fits."""
        matches = Matches(self._index, 1, {}, {})
        left = dict(enumerate(zip(patterns, eras, strict=True)))
        if not all(self._upper_bound(*step) for step in left.values()):
            return None
        waiting = set(comparisons)
        while True:
            for one, comparator, other in (ready := set(filter(matches.binds, waiting))):
                matches = matches.rows(self._values.compare(comparator, matches[one], matches[other]))
            waiting -= ready
            if not matches.size or not left:
                return matches if matches.size else None
            position = self._cheapest(matches, left)
            matches = self._join(rule, matches, position, *left.pop(position))

    def _cheapest(self, matches: Matches, steps: dict[int, tuple[Triple, Era]]) -> int:
        if checks := [position for position, (pattern, _) in steps.items() if matches.binds(pattern)]:
            return checks[0]
        joined = [position for position, (pattern, _) in steps.items() if any(t in matches.places for t in pattern)]
        if not joined:
            return min(steps, key=lambda position: self._upper_bound(*steps[position]))
        if len(joined) == 1:
            return joined[0]
        sample = matches.rows(np.arange(0, matches.size, matches.size // _SAMPLE + 1))

        def sampled_size(position: int) -> int:
            own, other = self._keys(sample, steps[position][0], self._scan(sample, *steps[position]))
            buckets = Buckets(own)
            return buckets.count(buckets.numbering.find(other))

        return min(joined, key=sampled_size)

    def _join(self, rule: Rule, matches: Matches, position: int, pattern: Triple, era: Era) -> Matches:
        if matches.binds(pattern):
            atoms = matches.find(pattern)
            is_due = (atoms >= era.start) & (atoms < era.stop) if isinstance(era, range) else np.isin(atoms, era)
            return matches.extended(position, pattern, atoms).rows(is_due)
        atoms = self._scan(matches, pattern, era)
        own, other = self._keys(matches, pattern, atoms)
        hash_matches = matches.size <= len(atoms)
        buckets = Buckets(own if hash_matches else other)
        found = buckets.numbering.find(other if hash_matches else own)
        if buckets.count(found) > MAX_GROUNDINGS:
            raise too_many_groundings(rule)
        rows, chosen = buckets.pairs(found)[:: 1 if hash_matches else -1]
        return matches.rows(rows).extended(position, pattern, atoms.take(chosen))

    def _keys(self, matches: Matches, pattern: Triple, atoms: Column) -> tuple[list[Column], list[Column]]:
        """What the matches and the atoms must agree on. If that is nothing, all have one key."""
        shared = [(place, term) for place, term in enumerate(pattern) if term in matches.places]
        own = [matches[term] for _, term in shared] or [np.zeros(matches.size, np.int32)]
        return own, [self._index.terms(atoms, place) for place, _ in shared] or [np.zeros_like(atoms)]

    def _upper_bound(self, pattern: Triple, era: Era) -> int:
        return len(era) if pattern[1] in VAR else len(self._listed(pattern, era))

    def _listed(self, pattern: Triple, era: Era) -> Column:
        _, predicate, value = pattern
        class_ = self._index.constants[value] if predicate == RDF.type and value not in VAR else -1
        return self._index.with_predicate(self._index.constants[predicate], class_, era)

    def _scan(self, matches: Matches, pattern: Triple, era: Era) -> Column:
        """The era's atoms that fit the pattern's constants and repeated variables."""
        index, predicate = self._index, pattern[1]
        if predicate not in VAR:
            atoms = self._listed(pattern, era)
        elif predicate in matches.places:
            predicates = np.unique(matches[predicate]).tolist()
            atoms = np.concatenate([index.with_predicate(each, -1, era) for each in predicates])
        else:
            atoms = np.arange(era.start, era.stop, dtype=np.int32) if isinstance(era, range) else era
        for place, term in enumerate(pattern):
            if term in VAR and pattern.index(term) < place:
                atoms = atoms[index.terms(atoms, place) == index.terms(atoms, pattern.index(term))]
            elif term not in VAR and place != 1:
                atoms = atoms[index.terms(atoms, place) == index.constants[term]]
        return atoms
