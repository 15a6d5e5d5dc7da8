"""Other solvers on a formula without groups. Each calls `started` once its model is built, then `found`."""

from collections.abc import Callable

import clingo
from ortools.sat.python import cp_model
from pysat.examples.rc2 import RC2Stratified
from pysat.formula import WCNF

from rdfkbc.solve import Formula

Started = Callable[[], None]
Found = Callable[[int], None]


def _clauses(formula: Formula) -> list[tuple[list[int], int | None]]:
    """Each clause with its weight, or None if it is hard."""
    rows = zip(formula.clause_lists(), formula.weights.tolist(), formula.hard, strict=True)
    return [(clause, None if hard else weight) for clause, weight, hard in rows]


def rc2(formula: Formula, started: Started, found: Found) -> None:
    wcnf = WCNF()
    for clause, weight in _clauses(formula):
        wcnf.append(clause, weight)
    with RC2Stratified(wcnf) as solver:
        started()
        solver.compute()
        found(solver.cost)


def cp_sat(formula: Formula, started: Started, found: Found) -> None:
    """On one core, with the full linear relaxation that suits these problems."""

    class Reporter(cp_model.CpSolverSolutionCallback):  # type: ignore[misc,unused-ignore]
        def on_solution_callback(self) -> None:
            found(round(self.objective_value))

    model, violations, weights = cp_model.CpModel(), [], []
    variables = [model.new_bool_var("") for _ in range(formula.variables)]
    for clause, weight in _clauses(formula):
        literals = [variables[v - 1] if v > 0 else ~variables[-v - 1] for v in clause]
        if weight is None:
            model.add_bool_or(literals)
            continue
        if len(literals) == 1:
            violations.append(~literals[0])
        else:
            violations.append(model.new_bool_var(""))
            model.add_bool_or([*literals, violations[-1]])
        weights.append(weight)
    model.minimize(cp_model.LinearExpr.weighted_sum(violations, weights))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2
    solver.parameters.add_lp_constraints_lazily = False
    started()
    solver.solve(model, Reporter())


def core_guided_clingo(formula: Formula, started: Started, found: Found) -> None:
    control = clingo.Control(["--opt-strategy=usc,oll,disjoint,stratify"])
    with control.backend() as backend:
        atoms = [backend.add_atom() for _ in range(formula.variables)]
        backend.add_rule(atoms, choice=True)
        for clause, weight in _clauses(formula):
            head = [] if weight is None else [backend.add_atom()]
            backend.add_rule(head, [-atoms[v - 1] if v > 0 else atoms[-v - 1] for v in clause])
            if weight is not None:
                backend.add_minimize(0, [(head[0], weight)])
    started()
    control.solve(on_model=lambda model: found(sum(model.cost)))


PEERS = {"CP-SAT": cp_sat, "RC2": rc2, "clingo": core_guided_clingo}
