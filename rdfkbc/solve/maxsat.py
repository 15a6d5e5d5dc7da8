"""Weighted MaxSAT: simplify, solve the small components exactly, anneal the rest, and try to prove it."""

from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from rdfkbc.progress import Progress, silent
from rdfkbc.solve._components import components, residual
from rdfkbc.solve._dominance import fix_dominated
from rdfkbc.solve._exhaustive import solve_small
from rdfkbc.solve._partial import Partial
from rdfkbc.solve.bound import lower_bound
from rdfkbc.solve.deadline import Deadline
from rdfkbc.solve.formula import Formula, Residual
from rdfkbc.solve.greedy import or_greedy
from rdfkbc.solve.outcome import Solution, Unsatisfiable
from rdfkbc.solve.proof import proved_optimum
from rdfkbc.solve.rivals import settle_rivals
from rdfkbc.solve.sat import feasible_world, minimal_conflict
from rdfkbc.solve.search import anneal

TICKS_PER_SIZE = 25  # a tick is about one clause visited
SPARE_TICKS, SPARE_PROPAGATIONS = 20_000_000, 10_000_000  # the most that a small problem gets beyond its share
LARGEST_PROOF = 500_000  # the size beyond which building RC2's input alone takes seconds
GROWTH = 4
BOUNDING_SHARE = 0.1  # of the time that is left


def solve(
    formula: Formula,
    *,
    seed: int = 0,
    time_limit: float | None = None,
    counted: NDArray[np.bool_] | None = None,
    progress: Progress = silent,
) -> Solution:
    """The world of least cost that can be found; among equals, the one with the fewest true `counted` variables.

    Without a time limit the work is counted, not timed, so the result depends only on the arguments. With one, the
    search goes on until then unless it proves its result. Raises `Unsatisfiable` or `OutOfTime`.
    """
    deadline = Deadline(time_limit)
    formula.validate()
    progress("Simplifying")
    positive, offset = formula.without_rewards()
    tie_break = np.zeros(positive.variables, np.bool_)
    if counted is not None:
        tie_break[: formula.variables] = formula.per_variable("counted", counted, np.bool_)
    simplified = _simplify(positive, tie_break, deadline)
    if simplified is None:
        _report_conflict(formula)
    world, rest = simplified
    rest = settle_rivals(rest, tie_break, world)
    optimal, gap = not len(rest.variables), 0
    if not optimal:
        start, counted = world[rest.variables], tie_break[rest.variables]
        world[rest.variables], optimal, bound = _search(rest, start, counted, deadline, seed, progress)
        gap = rest.formula.cost(world[rest.variables]) - bound
    values = world[: formula.variables]
    cost = formula.cost(values)
    # Short of the optimum, the variables that stand for rewards may cost more than they need to.
    return Solution(values, cost, optimal, (cost if positive is formula else positive.cost(world) + offset) - gap)


def _simplify(
    formula: Formula, counted: NDArray[np.bool_], deadline: Deadline
) -> tuple[NDArray[np.bool_], Residual] | None:
    """A feasible world, if there is one, and the part of the formula on which it may not be optimal."""
    partial = Partial(formula, counted)
    if not partial.propagate_units():
        return None
    fix_dominated(partial)
    layout = components(partial)
    solve_small(partial, *layout[:2])
    rest = residual(partial, layout)
    completed = partial.complete()
    world = partial.true_variables()
    if not completed:
        found = feasible_world(rest.formula, deadline)
        if found is None:
            return None
        world[rest.variables] = found
    return world, rest


def _search(
    problem: Residual,
    world: NDArray[np.bool_],
    counted: NDArray[np.bool_],
    deadline: Deadline,
    seed: int,
    progress: Progress,
) -> tuple[NDArray[np.bool_], bool, int]:
    """Anneal and then try a proof; until a deadline, again and again with more work.

    Gives the world, whether it was proved the best, and a lower bound on the cost.
    """
    size, margin = problem.formula.size, deadline.elapsed()
    deadline = Deadline(deadline.remaining() - margin / 2)  # finishing takes about half as long as simplifying
    bound = lower_bound(problem.formula, deadline.share(BOUNDING_SHARE))
    ticks = TICKS_PER_SIZE * size + min(SPARE_TICKS, 2000 * size)
    propagations = min(SPARE_PROPAGATIONS, 1000 * (size + 100))
    encoded_size = size + 2 * int(np.diff(problem.formula.group_offsets) @ problem.formula.group_bounds)
    if deadline.exists and encoded_size > LARGEST_PROOF:
        ticks = 2**62  # with no proof to try in between, the clock alone sets the cooling
    while True:
        world = anneal(problem, world, counted, ticks=ticks, deadline=deadline, seed=seed, progress=progress)
        if problem.formula.cost(world) == bound and not world[counted].any():
            return world, True, bound
        if encoded_size <= min(LARGEST_PROOF, propagations // 50) and deadline.remaining() > 20 * margin:
            progress("Proving")
            optimum, proved = proved_optimum(problem.formula, counted, propagations, deadline.share(0.5))
            if optimum is not None:
                return optimum, True, proved
            bound = max(bound, proved)
        if not deadline.exists or deadline.remaining() < 4 * margin:
            return (world if deadline.exists else or_greedy(problem, world)), False, bound
        ticks, propagations, seed = GROWTH * ticks, GROWTH * propagations, seed + 1


def _report_conflict(formula: Formula) -> NoReturn:
    partial = Partial(formula)
    if partial.propagate_units():
        suspects = np.flatnonzero(formula.hard).tolist(), list(range(len(formula.group_bounds)))
    else:
        suspects = partial.conflict_causes()
    raise Unsatisfiable(*minimal_conflict(formula, *suspects))
