"""Schedules for annealing: descend, cool from the scale of the weights, and descend again."""

import numpy as np
from numpy.typing import NDArray

from rdfkbc.progress import Progress
from rdfkbc.solve._annealing import Annealer
from rdfkbc.solve.deadline import Deadline
from rdfkbc.solve.formula import Formula, Residual

HOT, COLD = 0.3, 0.01  # as shares of a typical weight
BATCH = 1_000_000  # ticks between looks at the clock and at Ctrl-C
STAGES = 50  # the fewest temperatures in a run
DESCENT_SWEEPS = 8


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
    """A world that is nowhere worse than `start`. Cooling speeds up if the deadline would cut it short."""
    annealer = Annealer(problem.formula, problem.components, start, counted, seed)
    _descend(annealer, deadline, greedy=True)
    hot = HOT * _typical_weight(problem.formula)
    first, seconds, done = annealer.ticks, 0.9 * deadline.remaining(), 0.0
    while done < 1 and not deadline.passed():
        progress("Searching", int(100 * done), 100)
        annealer.run(min(BATCH, ticks // STAGES + 1), hot * (COLD / HOT) ** done)
        done = (annealer.ticks - first) / ticks
        if deadline.exists:
            done = max(done, (1 - 0.9 * deadline.remaining() / seconds) / 0.9)
    _descend(annealer, deadline, greedy=False)
    return annealer.best_world()


def _descend(annealer: Annealer, deadline: Deadline, *, greedy: bool) -> None:
    """Sweep at temperature zero until a whole sweep finds nothing."""
    for _ in range(DESCENT_SWEEPS if greedy else 2):
        sweeps, improvements = annealer.sweeps, annealer.improvements
        while annealer.sweeps == sweeps and not deadline.passed():
            annealer.run(BATCH, 0, greedy)
        if annealer.improvements == improvements:
            break


def _typical_weight(formula: Formula) -> float:
    """The median, which a few huge weights do not move."""
    weights = formula.weights[~formula.hard & (formula.weights > 0)]
    return float(np.median(weights)) if len(weights) else 1
