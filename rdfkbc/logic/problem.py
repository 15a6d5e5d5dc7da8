"""A grounding with weights, as the solver's formula."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rdfkbc.errors import KbcError
from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.clauses import Clauses, Mask, mask_of
from rdfkbc.logic.grounding import Grounding
from rdfkbc.solve.formula import MAX_TOTAL_WEIGHT, Formula

SCALE = 10_000
"""The solver's whole units in one unit of log-odds."""


@dataclass(frozen=True)
class Problem:
    grounding: Grounding
    rule_weights: Sequence[float]
    """1 where the body binds the weight, and for hard rules."""
    fixed: Mask
    """The atoms that must be true."""
    contested: Mask
    """The seed facts that may have to give way. Each outweighs all soft rules and candidates together."""
    atom_weights: NDArray[np.float64]
    """In log-odds; 0 for an atom that is no candidate."""
    muted: Mask
    """The soft clauses that weigh nothing. They can still be the reason for an atom."""

    @cached_property
    def clause_weights(self) -> NDArray[np.float64]:
        """In log-odds; infinite for a hard clause."""
        soft = self.grounding.per_clause(self.rule_weights, float) * self.grounding.clauses.factors
        return np.where(self.grounding.hard, np.inf, soft)

    @cached_property
    def deriving(self) -> Mask:
        """The clauses that can be a reason for their head."""
        return self.grounding.clauses.concludes & (self.clause_weights > 0)

    @cached_property
    def entailed(self) -> Mask:
        """The atoms that are no free choice: neither given, nor concluded by a soft rule."""
        grounding = self.grounding
        chosen = mask_of(grounding.clauses.heads[self.deriving & ~grounding.hard], grounding.size)
        derived: Mask = grounding.origins == Origin.DERIVED
        return derived & ~chosen

    @cached_property
    def equivalence_classes(self) -> NDArray[np.int32]:
        """A number for each atom, shared by those that entail each other, as a fact and its inverse do."""
        from scipy.sparse import coo_array, csgraph  # slow to import, and most problems do without

        grounding, clauses = self.grounding, self.grounding.clauses
        is_open = (clauses.literals < 0) & ~self.fixed[clauses.atoms]
        implications = grounding.definite & clauses.concludes & (clauses.count(is_open) == 1)
        edges = clauses.atoms[is_open & clauses.per_literal(implications)], clauses.heads[implications]
        graph = coo_array((np.ones(len(edges[0]), bool), edges), (grounding.size, grounding.size))
        return np.asarray(csgraph.connected_components(graph, connection="strong")[1])

    def formula(self) -> Formula:
        """The ground clauses keep their numbers, and unit clauses follow."""
        grounding, groups = self.grounding, self.grounding.groups
        weighted = np.flatnonzero((self.atom_weights != 0) & ~self.fixed)
        units = np.concatenate([weighted, np.flatnonzero(self.contested), np.flatnonzero(self.fixed)]) + 1
        # A candidate of negative weight is a cost for being true, so that no cost is below zero.
        units[: len(weighted)] *= np.where(self.atom_weights[weighted] < 0, -1, 1)
        soft = np.append(
            np.where(grounding.hard | self.muted, 0, self.clause_weights), abs(self.atom_weights[weighted])
        )
        soft = np.rint(soft * SCALE)
        seed_weight, contested = int(np.abs(soft).sum()) + 100 * SCALE, int(self.contested.sum())
        if seed_weight * (contested + 1) > MAX_TOTAL_WEIGHT:
            raise KbcError("The weights add up to more than the solver can count. Make the largest rules hard instead.")
        clauses = Clauses.concatenate([grounding.clauses, Clauses.from_matrix(units[:, None], -1)])
        weights = np.zeros(len(clauses), np.int64)
        weights[: len(soft)], weights[len(soft) : len(soft) + contested] = soft, seed_weight
        hard = np.arange(len(clauses)) >= len(soft) + contested
        hard[: len(grounding.clauses)] = grounding.hard
        return Formula(
            grounding.size,
            clauses.offsets,
            clauses.literals,
            weights,
            hard,
            groups.offsets,
            groups.members + 1,
            groups.bounds,
        )


def pose(grounding: Grounding) -> Problem:
    """Fix every seed fact that leads to no conflict, so that the solver weighs only the few that do."""
    clauses, groups = grounding.clauses, grounding.groups
    loaded = grounding.origins >= Origin.SEED
    implied = grounding.entailed_by(loaded, grounding.definite)
    firing = grounding.definite & clauses.firing(implied)
    crowded = groups.members[groups.per_member(groups.room(implied) < 0) & implied[groups.members]]
    conflicting = mask_of(np.concatenate([clauses.body_atoms(firing & ~clauses.concludes), crowded]), grounding.size)
    contested = grounding.ancestors(conflicting, firing) & (grounding.origins == Origin.SEED)
    weights = [rule.weight if isinstance(rule.weight, float) else 1.0 for rule in grounding.rules]
    return Problem(
        grounding, weights, loaded & ~contested, contested, grounding.candidate_weights, np.zeros(len(clauses), bool)
    )
