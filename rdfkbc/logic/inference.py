"""From a ground problem to the selected world, its confidences and its ties."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rdfkbc.logic.problem import Problem
from rdfkbc.logic.selection import World, confidences, select
from rdfkbc.logic.threshold import ScoredStatements
from rdfkbc.progress import Progress, silent
from rdfkbc.rdf.terms import Term
from rdfkbc.solve import Solution
from rdfkbc.solve.ties import ties
from rdfkbc.tables import Tables, one_of

_SETTLED = 2 / 3
"""Each side of a tie has a confidence of a half at most. The rest is room for sampling error."""


@dataclass(frozen=True)
class Inference:
    world: World
    confidences: NDArray[np.float64]
    ties: NDArray[np.int64]
    """A number for each atom on which equally good worlds differ, shared by those of one tie; else -1."""
    scored: NDArray[np.int64]
    """The statements that a threshold applied to."""
    thresholds: dict[Term, float]
    """By property, as they were applied."""
    least_proved: Solution
    """A threshold takes a second search. This is the one that ended further from its lower bound."""


def infer(
    problem: Problem,
    tables: Tables,
    thresholds: Mapping[Term, float],
    *,
    seed: int = 0,
    time_limit: float | None = None,
    progress: Progress = silent,
) -> Inference:
    """`thresholds` gives, by property, the confidence above which a fact with scored statements is accepted."""
    terms = dict(tables.rows(f"SELECT id, text FROM terms WHERE text IN {one_of(thresholds)}")) if thresholds else {}
    scored = ScoredStatements(problem, {number: thresholds[term] for number, term in terms.items()})
    started = time.monotonic()
    world = select(scored.proposed(), tables, seed=seed, time_limit=time_limit, progress=progress)
    if not len(scored.atoms):
        chances = confidences(world, seed=seed, progress=progress)
        return Inference(world, chances, _ties(world, chances), scored.atoms, {}, world.solution)

    time_left = None if time_limit is None else time_limit - (time.monotonic() - started)
    chances = confidences(replace(world, problem=scored.pooled(world)), seed=seed, progress=progress)
    applied = scored.thresholds(world, chances)
    decided = select(
        scored.decided(world, chances, applied), tables, seed=seed, time_limit=time_left, progress=progress
    )
    return Inference(
        replace(decided, formula=world.formula),
        chances,
        _ties(world, chances),
        scored.atoms,
        {terms[number]: float(applied[number]) for number in terms},
        max(world.solution, decided.solution, key=lambda each: (not each.optimal, each.cost - each.lower_bound)),
    )


def _ties(world: World, chances: NDArray[np.float64]) -> NDArray[np.int64]:
    chosen = world.true & ~world.problem.entailed
    settled, doubtful = (np.flatnonzero(chosen & side) + 1 for side in (chances > _SETTLED, chances <= _SETTLED))
    return ties(world.formula, settled, doubtful)[: len(chosen)] if len(doubtful) else np.full(len(chosen), -1)
