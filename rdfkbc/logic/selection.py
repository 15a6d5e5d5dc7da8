"""The best consistent world, and how probable each atom is."""

import time
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rdfkbc.errors import KbcError
from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.clauses import Mask, mask_of
from rdfkbc.logic.grounding import UNREACHED
from rdfkbc.logic.problem import SCALE, Problem
from rdfkbc.logic.rules import Rule
from rdfkbc.logic.support import Support, derivations, only_founded
from rdfkbc.progress import Progress, silent
from rdfkbc.rdf.prefixes import abbreviate
from rdfkbc.rdf.terms import Term
from rdfkbc.rdf.vocabulary import KBC
from rdfkbc.solve import Formula, Solution, Unsatisfiable, marginals, solve
from rdfkbc.tables import Tables

_SHOWN_CONFLICTS = 30
_LEAST_SECONDS = 0.1


class Contradiction(KbcError):
    """No world keeps these rules, given what is certain about these subjects."""

    def __init__(self, message: str, rules: list[Rule], subjects: set[Term]) -> None:
        super().__init__(message)
        self.rules, self.subjects = rules, subjects


@dataclass(frozen=True)
class World:
    problem: Problem
    true: Mask
    supports: NDArray[np.int32]
    """The clause that founds each atom; negative for given and for false ones."""
    solution: Solution
    formula: Formula
    """Exactly what the solver was asked."""

    @cached_property
    def vetoed(self) -> Mask:
        """The statements that a hard rule forbids, whatever fact they would give."""
        grounding, clauses = self.problem.grounding, self.problem.grounding.clauses
        statements = grounding.with_predicate(KBC.states)
        forbidding = np.flatnonzero(grounding.hard & ~clauses.concludes & statements[clauses.heads])
        places, literals = clauses.literals_of(forbidding)
        atoms = np.abs(literals) - 1
        excuses = (self.true[atoms] == (literals > 0)) & (atoms != clauses.heads[forbidding][places])
        return mask_of(clauses.heads[np.delete(forbidding, places[excuses])], grounding.size)

    def obstacles(self, atoms: NDArray[Any]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """What each of these false atoms would run into, as `Chase.obstacles` gives it."""
        grounding, groups = self.problem.grounding, self.problem.grounding.groups
        # Of the muted rules, only the one against a pattern is worth naming: the threshold rejects the facts.
        costs = np.where(self.problem.muted & ~grounding.of_rule(KBC.applyPattern), 0, self.problem.clause_weights)
        room = groups.room(self.true)
        return grounding.chase.obstacles(
            self.true, atoms, costs, grounding.candidate_weights, groups, room, len(grounding.atoms)
        )

    def is_opposed(self, atoms: NDArray[Any]) -> Mask:
        """Whether each of these false atoms would break a rule."""
        (broken, full, _), _ = self.obstacles(atoms)
        return np.asarray((broken >= 0) | (full >= 0))


def select(
    problem: Problem, tables: Tables, *, seed: int = 0, time_limit: float | None = None, progress: Progress = silent
) -> World:
    grounding = problem.grounding
    deadline = None if time_limit is None else time.monotonic() + time_limit
    support = Support(problem)
    while True:
        formula = support.added_to(problem.formula())
        counted = np.arange(formula.variables) < len(grounding.atoms)
        seconds = None if deadline is None else max(deadline - time.monotonic(), _LEAST_SECONDS)
        try:
            solution = solve(formula, seed=seed, time_limit=seconds, counted=counted, progress=progress)
        except Unsatisfiable as conflict:
            seeds = grounding.origins == Origin.SEED
            if not (seeds & problem.fixed).any():
                raise _contradiction(problem, formula, conflict, tables) from None
            # Through a negation, seed facts can clash in ways that chaining forward did not see.
            problem = replace(problem, fixed=problem.fixed & ~seeds, contested=seeds)
            continue
        true = solution.values[: grounding.size]
        supports = derivations(problem, true)
        founded = supports > UNREACHED
        if not (true & ~founded & support.watched).any():
            return World(problem, founded, supports, solution, formula)
        support.rule_out(true & ~founded & support.watched)


def confidences(world: World, *, seed: int = 0, progress: Progress = silent) -> NDArray[np.float64]:
    problem = world.problem
    preferences = problem.grounding.per_clause([rule.decision_only for rule in problem.grounding.rules], bool)
    formula, start, entailed = only_founded(problem, replace(problem, muted=preferences).formula(), world.true)
    return marginals(formula, start, entailed=entailed, scale=SCALE, seed=seed, progress=progress)[: len(world.true)]


def _contradiction(problem: Problem, formula: Formula, conflict: Unsatisfiable, tables: Tables) -> KbcError:
    grounding, groups = problem.grounding, problem.grounding.groups

    def spell(atom: int) -> str:
        rows = tables.rows(
            f"""SELECT s.text, p.text, o.text FROM atoms
                JOIN terms s ON s = s.id JOIN terms p ON p = p.id JOIN terms o ON o = o.id WHERE atoms.id = {atom}"""
        )
        return f"({' '.join(map(abbreviate, rows[0]))})" if rows else "(one of its values)"

    lines = []
    for clause in conflict.clauses[:_SHOWN_CONFLICTS]:
        literals = formula.literals[formula.offsets[clause] : formula.offsets[clause + 1]].tolist()
        if clause < len(grounding.clauses):
            rule = grounding.rules[grounding.clauses.rules[clause]].name
            shown = [f"{'not ' if literal < 0 else ''}{spell(abs(literal) - 1)}" for literal in literals]
            lines.append(f"the rule {abbreviate(rule)} demands {' or '.join(shown)}")
        elif len(literals) == 1 and literals[0] > 0:
            lines.append(f"{spell(literals[0] - 1)} is certain")
    for group in conflict.groups[:_SHOWN_CONFLICTS]:
        rule = grounding.rules[groups.rules[group]].name
        lines.append(f"the rule {abbreviate(rule)} allows at most {groups.bounds[group]} of these values")
    if max(len(conflict.clauses), len(conflict.groups)) > _SHOWN_CONFLICTS:
        lines.append("and more")
    listing = "".join(f"\n  - {line}" for line in lines)
    ground = np.array([clause for clause in conflict.clauses if clause < len(grounding.clauses)], np.int64)
    rules = [*grounding.clauses.rules[ground], *groups.rules[list(conflict.groups)]]
    tables.create_from_arrays("conflicting", id=abs(grounding.clauses.literals_of(ground)[1]) - 1)
    subjects = tables.rows("SELECT text FROM conflicting JOIN atoms USING (id) JOIN terms ON s = terms.id")
    return Contradiction(
        f"These cannot all hold, though any fewer can. Drop one, or give its rule a weight:{listing}",
        [grounding.rules[rule] for rule in rules],
        {subject for (subject,) in subjects},
    )
