"""The schedule of the local search: descend, cool from the scale of the weights, and descend again."""

import numpy as np
from numpy.typing import NDArray

from rdfkbc.progress import Progress
from rdfkbc.solve._annealing import Annealer
from rdfkbc.solve._trim import trim
from rdfkbc.solve.deadline import Deadline
from rdfkbc.solve.formula import Formula, Residual

HOT, COLD = 0.5, 0.03  # as shares of a typical weight
BATCH = 500_000  # ticks between looks at the clock and at Ctrl-C
STAGES = 50  # the fewest temperatures in a run
COOLING_SHARE = 0.8  # of the time that is left; the last descent needs the rest
HUB_EFFORT = 24


def anneal(
    problem: Residual,
    start: NDArray[np.bool_],
    counted: NDArray[np.bool_],
    *,
    ticks: int,
    deadline: Deadline,
    seed: int,
    progress: Progress,
) -> NDArray[np.bool_]:
    """A world that is in no component worse than `start`. Cooling speeds up if the deadline would cut it short."""
    weight = _typical_weight(problem.formula)
    annealer = Annealer(problem.formula, problem.components, start, counted, weight, seed % 2**64)
    _descend(annealer, ticks, deadline)
    if 2 * annealer.ticks < ticks:  # cooling for a sweep or two would do no good
        first, cooling = annealer.ticks, deadline.share(COOLING_SHARE)
        while (done := max((annealer.ticks - first) / ticks, cooling.used())) < 1:
            progress("Searching", int(100 * done), 100)
            annealer.run(min(BATCH, ticks // STAGES + 1), weight * HOT * (COLD / HOT) ** done)
        _descend(annealer, ticks, deadline)
    world = annealer.best_world()
    return trim(problem.formula, world, counted) if counted.any() else world


def _descend(annealer: Annealer, ticks: int, deadline: Deadline) -> None:
    """Take the plain gains, try every move once, and spend what is left of `ticks` on the hubs, which matter most."""
    limit = annealer.ticks + ticks
    _sweep(annealer, Deadline(None), gaining=True)  # too cheap and too useful to give up for a deadline
    improved = _sweep(annealer, deadline)
    while improved and annealer.ticks < limit:
        improved = _sweep(annealer, deadline, least_effort=HUB_EFFORT) or _sweep(annealer, deadline)


def _sweep(annealer: Annealer, deadline: Deadline, *, least_effort: int = 0, gaining: bool = False) -> bool:
    """Visit every variable at temperature zero, and say whether that lowered the cost."""
    cost, end = annealer.cost, annealer.steps + annealer.variables
    while annealer.steps < end and not deadline.passed():
        annealer.run(BATCH, 0, end, least_effort, gaining)
    return annealer.cost < cost


def _typical_weight(formula: Formula) -> float:
    """The median, which a few huge weights do not move."""
    weights = formula.weights[~formula.hard & (formula.weights > 0)]
    return float(np.median(weights)) if len(weights) else 1
