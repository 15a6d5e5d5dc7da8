"""Keeping every true atom founded: derived, without a cycle, from atoms that were given.

Clauses alone let the solver make an atom true for nothing, where that escapes a `kbc:ifNot` or earns a
negative weight. Such atoms get clauses that demand a reason (Clark's completion), and atoms that then only
support each other get a loop formula (Lin and Zhao, 2004).
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.clauses import Clauses, Mask, mask_of
from rdfkbc.logic.problem import Problem
from rdfkbc.solve import Formula


def derivations(problem: Problem, true: Mask) -> NDArray[np.int32]:
    """The clause that founds each true atom, as `Chase.derive` gives it."""
    grounding = problem.grounding
    usable = problem.deriving & grounding.clauses.firing(true) & true[grounding.clauses.heads]
    given = true & (grounding.origins != Origin.DERIVED)
    # A candidate that its own weight speaks against is better explained by a rule, if one concludes it.
    doubtful = (grounding.origins == Origin.CANDIDATE) & (grounding.candidate_weights <= 0)
    return grounding.chase.derive(usable, given & ~doubtful, given & doubtful)


class Support:
    """The demands for reasons that a problem has needed so far."""

    def __init__(self, problem: Problem) -> None:
        grounding, clauses = problem.grounding, problem.grounding.clauses
        rewarded = clauses.per_literal(problem.clause_weights < 0)
        tempting = mask_of(clauses.atoms[np.where(rewarded, clauses.literals < 0, clauses.negated)], grounding.size)
        derived = grounding.origins == Origin.DERIVED
        self.watched = grounding.ancestors(tempting & derived, problem.deriving & derived[clauses.heads]) & derived
        """Only these atoms can change the cost by being true without a reason."""
        self._reasons: dict[int, list[list[int]]] = defaultdict(list)
        for clause in np.flatnonzero(problem.deriving & self.watched[clauses.heads]).tolist():
            head, *rest = clauses[clause]
            self._reasons[head].append([-literal for literal in rest])
        self._variables = grounding.size
        self._demands: list[list[int]] = []
        for variable in (np.flatnonzero(self.watched) + 1).tolist():
            self._demand_outside_reason({variable})

    def added_to(self, formula: Formula) -> Formula:
        demands = Clauses.from_lists(self._demands, -1)
        return replace(
            formula,
            variables=self._variables,
            offsets=np.concatenate([formula.offsets, formula.offsets[-1] + demands.offsets[1:]]),
            literals=np.concatenate([formula.literals, demands.literals]),
            weights=np.pad(formula.weights, (0, len(demands))),
            hard=np.pad(formula.hard, (0, len(demands)), constant_values=True),
        )

    def rule_out(self, unfounded: Mask) -> None:
        """Demand an outside reason for each connected set of these watched atoms."""
        left = set((np.flatnonzero(unfounded) + 1).tolist())
        neighbours = defaultdict(set)
        for head in left:
            for premise in left.intersection(literal for body in self._reasons[head] for literal in body):
                neighbours[head].add(premise)
                neighbours[premise].add(head)
        for start in sorted(left):
            loop = frontier = {start} & left
            while frontier:
                frontier = set().union(*(neighbours[variable] for variable in frontier)) - loop
                loop = loop | frontier
            if loop:
                left -= loop
                self._demand_outside_reason(loop)

    def _demand_outside_reason(self, loop: set[int]) -> None:
        outside = [body for head in sorted(loop) for body in self._reasons[head] if loop.isdisjoint(body)]
        reasons = [self._implying([literal] for literal in body) for body in outside]
        some_reason = self._implying([reasons])
        self._demands += [[-variable, some_reason] for variable in sorted(loop)]

    def _implying(self, clauses: Iterable[list[int]]) -> int:
        """A new variable that can be true only where the clauses hold."""
        self._variables += 1
        self._demands += [[-self._variables, *clause] for clause in clauses]
        return self._variables
