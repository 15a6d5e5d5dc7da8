"""The facts that only join others, by transitivity or sameness. They are asserted, and described on demand.

A chain of n links entails n² of them, and a stored description would make each ten times as large.
"""

import numpy as np

from rdfkbc.logic.clauses import Mask, mask_of
from rdfkbc.logic.selection import World
from rdfkbc.logic.verdicts import Pairs
from rdfkbc.rdf.vocabulary import KBC

_RENAMING = (KBC.sameSubject, KBC.sameObject)
_MIRRORING = (KBC.inverse, KBC.inverseBack, KBC.symmetric, KBC.equivalentProperty, KBC.equivalentPropertyBack)


def implied_atoms(world: World, entailed: Mask) -> tuple[Mask, Mask]:
    """Those among the entailed facts, and the atoms that must be described for them to be explained."""
    grounding = world.problem.grounding
    size, predicates = len(entailed), grounding.atoms.predicates
    derived = np.flatnonzero(entailed & (world.supports[:size] >= 0))
    rules = grounding.clauses.rules[world.supports[derived]]

    def concluded_by(*names: str) -> Mask:
        return mask_of(derived[np.array([rule.name in names for rule in grounding.rules], bool)[rules]], size)

    def premises(atoms: Mask, among: Mask) -> Pairs:
        padded = np.pad(among, (0, grounding.size - size))
        clauses, found = grounding.clauses.premises(world.supports[:size][atoms], padded)
        return grounding.clauses.heads[clauses], found

    renamed, mirrored = concluded_by(*_RENAMING), concluded_by(*_MIRRORING)
    implied = renamed | concluded_by(KBC.transitive)
    while len(more := premises(mirrored & ~implied, implied)[0]):
        implied[more] = True
    links = world.true[:size] & np.isin(predicates, np.unique(predicates[implied & ~renamed]))
    return implied, (links | mask_of(premises(implied, ~implied)[1], size)) & ~implied
