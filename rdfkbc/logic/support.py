"""Keeping every true atom founded: derived, without a cycle, from atoms that were given.

Clauses alone let the solver make an atom true for nothing, where that escapes a `kbc:ifNot` or earns a
negative weight. Such atoms get clauses that demand a reason (Clark's completion), and atoms that then only
support each other get a loop formula (Lin and Zhao, 2004).
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.clauses import Clauses, Mask, mask_of
from rdfkbc.logic.problem import SCALE, Problem
from rdfkbc.solve import Formula


def derivations(problem: Problem, true: Mask) -> NDArray[np.int32]:
    """The clause that founds each true atom, as `Chase.derive` gives it."""
    grounding = problem.grounding
    usable = problem.deriving & grounding.clauses.firing(true) & true[grounding.clauses.heads]
    given = true & (grounding.origins != Origin.DERIVED)
    # A candidate that its own weight speaks against is better explained by a rule, if one concludes it.
    doubtful = (grounding.origins == Origin.CANDIDATE) & (grounding.candidate_weights <= 0)
    return grounding.chase.derive(usable, given & ~doubtful, given & doubtful)


def only_founded(problem: Problem, formula: Formula, true: Mask) -> tuple[Formula, Mask, Mask]:
    """For marginals over the worlds in which a soft rule's conclusion has a reason: a formula, a start, the entailed.

    Left a free choice, a conclusion would be at even odds whenever its premises fail. Instead it is entailed by two
    new variables: `chosen`, which is free, and `supported`, which follows from it or from `argued`, that a soft
    rule's body holds. An unsupported atom is false under both choices, so `supported` earns a factor of two, and
    every world counts once. `argued` pays for the second world that it opens, or a premise would gain by the number
    of its conclusions.
    """
    grounding, clauses = problem.grounding, problem.grounding.clauses
    soft = problem.deriving & ~grounding.hard & (grounding.origins == Origin.DERIVED)[clauses.heads]
    if not soft.any():
        return formula, true, problem.entailed
    sure = grounding.entailed_by(problem.fixed, grounding.definite)
    always = mask_of(clauses.heads[soft & clauses.firing(sure) & ~clauses.with_any(clauses.negated)], grounding.size)
    free = (grounding.origins != Origin.DERIVED) | always
    soft &= ~(free | sure)[clauses.heads]
    if not soft.any():
        return formula, true, ~free

    # Equivalent atoms share one choice, or the sampler could change none of them alone.
    classes = problem.equivalence_classes
    soft &= ~np.isin(classes, classes[free])[clauses.heads]
    _, first, choice = np.unique(classes[clauses.heads[soft]], return_index=True, return_inverse=True)
    heads = clauses.heads[soft][first]
    argued, supported, chosen = formula.variables + 1 + np.arange(3 * len(heads)).reshape(3, -1)
    strongest = np.zeros(len(heads))
    np.maximum.at(strongest, choice, problem.clause_weights[soft])
    reasons = formula.select(np.flatnonzero(soft))
    reasons.literals[reasons.offsets[:-1]] = argued[choice]
    formula = (
        _with_hard(formula, reasons.offsets, reasons.literals)
        .with_clauses([heads + 1, -supported, -chosen])
        .with_clauses([np.concatenate([supported, supported, chosen]), -np.concatenate([argued, heads + 1, heads + 1])])
        .with_clauses([supported], round(SCALE * math.log(2)))
        .with_clauses([-argued], np.rint(SCALE * np.log1p(np.exp(-strongest))))
    )
    is_argued = mask_of(choice[clauses.firing(true)[soft]], len(heads))
    entailed = np.concatenate([~free, np.repeat([True, True, False], len(heads))])
    return formula, np.concatenate([true, is_argued, is_argued | true[heads], true[heads]]), entailed


def _with_hard(formula: Formula, offsets: NDArray[np.int64], literals: NDArray[np.int32]) -> Formula:
    more = (0, len(offsets) - 1)
    return replace(
        formula,
        offsets=np.concatenate([formula.offsets, formula.offsets[-1] + offsets[1:]]),
        literals=np.concatenate([formula.literals, literals]),
        weights=np.pad(formula.weights, more),
        hard=np.pad(formula.hard, more, constant_values=True),
    )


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
        return replace(_with_hard(formula, demands.offsets, demands.literals), variables=self._variables)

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
