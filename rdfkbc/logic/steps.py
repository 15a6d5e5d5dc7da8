"""Which atoms are single steps, so that transitivity and sameness ground in proportion to what they entail.

An atom is a path if it only joins steps: transitivity or sameness concluded it, or a rule copied it from such an atom.
Any other is a step. Every path is a step followed by a shorter path, so these rules need match only steps in one
place. A chain of n links then has n² groundings, and not n³, whichever of its links turn out to be true.
"""

import numpy as np

from rdfkbc.logic.joins import AtomIndex, Column, Matches
from rdfkbc.logic.rules import Rule
from rdfkbc.rdf.terms import Term, Triple
from rdfkbc.rdf.vocabulary import KBC, OWL, RDF, VAR

_SAME = (VAR.x, OWL.sameAs, VAR.y)
_STEP_OF: dict[Term, Triple] = {
    KBC.transitive: (VAR.x, VAR.p, VAR.y),
    **dict.fromkeys((KBC.sameSymmetric, KBC.sameSubject, KBC.sameObject), _SAME),
    KBC.sameProperty: (VAR.p, OWL.sameAs, VAR.q),
}
# What these rules make of a path, the copies of its steps give as well.
_COPYING = {KBC.subProperty, KBC.equivalentProperty, KBC.equivalentPropertyBack, KBC.inverse, KBC.inverseBack}
_COPYING |= {KBC.symmetric, KBC.sameSubject, KBC.sameObject, KBC.sameProperty}


def step_place(rule: Rule) -> int | None:
    """The body atom that need match only steps."""
    return rule.body.index(_STEP_OF[rule.name]) if rule.axiomatic and rule.name in _STEP_OF else None


class Steps:
    def __init__(self, index: AtomIndex) -> None:
        """The atoms that the index has now are given, and so are steps."""
        self._index = index
        self._is_step = np.ones(len(index.numbering), bool)
        self._known = len(index.numbering)
        """The atoms from this number on were first concluded in the present round."""
        self._fresh: list[Column] = []
        self._copies: list[tuple[Column, Column]] = []
        """Paths beside their copies, which become steps if the paths do."""
        self._has_promoted = False
        self.old = self.new = self.both = self._predicates = np.zeros(0, np.int32)
        """The steps of sameness and of the transitive properties: no rule asks for others."""

    def note(self, rule: Rule, matches: Matches, heads: Column) -> None:
        if len(self._is_step) < len(self._index.numbering):
            self._is_step = np.pad(self._is_step, (0, len(self._index.numbering)))
        if not rule.axiomatic or rule.name not in (*_COPYING, KBC.transitive):
            self._mark(heads)
        elif rule.name != KBC.transitive:
            [place] = (place for place, pattern in enumerate(rule.body) if pattern[1] in VAR)
            originals = matches.atoms[place]
            if rule.name == KBC.sameSubject:  # on sameness itself, this is transitivity
                is_copy = self._index.terms(heads, 1) != self._index.constants[OWL.sameAs]
                originals, heads = originals[is_copy], heads[is_copy]
            is_step = self._is_step[originals]
            self._mark(heads[is_step])
            self._copies.append((originals[~is_step], heads[~is_step]))

    def new_era(self) -> bool:
        """Sort the steps into `old` and `new`, and say whether there are new ones. The index goes first."""
        while self._has_promoted:
            self._has_promoted = False
            for originals, heads in self._copies:
                self._mark(heads[self._is_step[originals]])
        index, known = self._index, len(self._index.numbering)
        fresh = np.concatenate([self.new[:0], *self._fresh])
        found = [fresh[np.isin(index.terms(fresh, 1), self._predicates)]]
        declared = index.with_predicate(
            index.constants[RDF.type], index.constants[OWL.TransitiveProperty], range(known)
        )
        predicates = np.union1d(index.terms(declared, 0), [index.constants[OWL.sameAs]])
        for predicate in np.setdiff1d(predicates, self._predicates).tolist():
            atoms = index.with_predicate(predicate, -1, range(known))
            found.append(atoms[self._is_step[atoms]])
        self.old, self.new, self.both = self.both, np.concatenate(found), np.concatenate([self.both, *found])
        self._fresh, self._known, self._predicates = [], known, predicates
        return bool(len(self.new))

    def _mark(self, atoms: Column) -> None:
        if len(atoms := np.unique(atoms[~self._is_step[atoms]])):
            self._is_step[atoms] = True
            self._fresh.append(atoms)
            self._has_promoted |= bool(atoms[0] < self._known)
