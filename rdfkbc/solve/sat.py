"""Feasibility, and minimal conflicting sets, through a SAT solver."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from pysat.card import CardEnc, EncType
from pysat.solvers import Solver

from rdfkbc.solve.deadline import Deadline
from rdfkbc.solve.formula import Formula
from rdfkbc.solve.outcome import OutOfTime

SLICE = 200_000  # propagations between looks at the clock and at Ctrl-C


def encode_groups(formula: Formula) -> Iterator[tuple[list[list[int]], int]]:
    """For each group its clauses, and the highest variable so far. Linear in the members for any small bound."""
    top = formula.variables
    for bound, listed in formula.group_lists():
        members = list(dict.fromkeys(listed))
        if bound == 0 or len(members) <= max(bound, 5):
            yield [[-member for member in excess] for excess in combinations(members, bound + 1)], top
        else:
            encoding = CardEnc.atmost(
                members, bound, top, encoding=EncType.seqcounter if bound <= 8 else EncType.kmtotalizer
            )
            top = max(top, encoding.nv)
            yield encoding.clauses, top


def feasible_world(formula: Formula, deadline: Deadline) -> NDArray[np.bool_] | None:
    """A world that obeys the hard constraints, if there is one."""
    with Solver(name="glucose4", bootstrap_with=formula.select(formula.hard).clause_lists()) as solver:
        for clauses, _ in encode_groups(formula):
            solver.append_formula(clauses)
        if _satisfiable(solver, [], deadline):
            return world_of(solver.get_model(), formula.variables)
    return None


def minimal_conflict(formula: Formula, clauses: list[int], groups: list[int]) -> tuple[list[int], list[int]]:
    """Shrink hard clauses and groups that cannot all hold until each one is needed."""
    conflict = formula.select(clauses, groups)
    conflict = conflict.renumbered(np.union1d(np.abs(conflict.literals), conflict.group_members))
    encoded = [([clause], conflict.variables) for clause in conflict.clause_lists()] + list(encode_groups(conflict))
    first = encoded[-1][1] + 1
    with Solver(name="glucose4") as solver:
        for selector, (encoding, _) in enumerate(encoded, first):
            solver.append_formula([*clause, -selector] for clause in encoding)
        needed, doubtful = [], list(range(first, first + len(encoded)))
        while doubtful:
            selector = doubtful.pop()
            if _satisfiable(solver, doubtful, Deadline(None)):
                needed.append(selector - first)
                solver.add_clause([selector])
            else:
                doubtful = sorted(solver.get_core() or [])
                solver.add_clause([-selector])
    needed.sort()
    return [clauses[i] for i in needed if i < len(clauses)], [
        groups[i - len(clauses)] for i in needed if i >= len(clauses)
    ]


def world_of(model: Sequence[int], variables: int) -> NDArray[np.bool_]:
    world = np.zeros(variables, np.bool_)
    world[[literal - 1 for literal in model if 0 < literal <= variables]] = True
    return world


def _satisfiable(solver: Solver, assumptions: list[int], deadline: Deadline) -> bool:
    while True:
        solver.prop_budget(SLICE)
        # Expecting an interrupt keeps PySAT from taking over the handler of Ctrl-C.
        answer = solver.solve_limited(assumptions, expect_interrupt=True)
        if answer is not None:
            return bool(answer)
        if deadline.passed():
            raise OutOfTime("No world that obeys the hard constraints was found in time. Raise the time limit.")
