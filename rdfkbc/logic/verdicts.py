"""What became of each atom, and why."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rdfkbc.logic.atoms import Origin, probability
from rdfkbc.logic.clauses import Mask, mask_of
from rdfkbc.logic.inference import Inference
from rdfkbc.logic.selection import World
from rdfkbc.rdf.terms import Term
from rdfkbc.rdf.vocabulary import KBC

Pairs = tuple[NDArray[Any], NDArray[Any]]


class Status(IntEnum):
    NONE = 0
    """Merely loaded, or false and never proposed."""
    ACCEPTED = 1
    KNOWN = 2
    ENTAILED = 3
    REJECTED = 4


@dataclass(frozen=True)
class Verdicts:
    statuses: NDArray[np.int8]
    atom_links: dict[Term, Pairs]
    """From atoms to their premises, blockers, rivals, axioms and consequences. Premises never form a cycle."""
    rule_links: dict[Term, Pairs]
    """From atoms to the rules that conclude them or stand against them."""
    evidence: tuple[NDArray[Any], NDArray[Any], NDArray[np.float64]]
    """Atoms, the terms of the occurrences that state them, and the probability that each does."""


def judge(inference: Inference) -> Verdicts:
    world, confidences = inference.world, inference.confidences
    problem, grounding, true = world.problem, world.problem.grounding, world.true
    clauses, real = grounding.clauses, len(grounding.atoms)
    # Sameness carries a curator's decision over to a thing's other names, where the fact is merely entailed.
    axiomatic = grounding.axiomatic | grounding.of_rule(KBC.curatorAccepts) & clauses.with_any(
        (clauses.literals < 0) & (grounding.origins != Origin.CERTAIN)[clauses.atoms]
    )
    firing = clauses.firing(true)
    # What fails on two counts, such as a weak statement about an unlikely meaning, was never in the running.
    near_miss = clauses.count((clauses.literals < 0) & ~true[clauses.atoms]) <= 1
    proposing = problem.deriving & ~axiomatic & (clauses.heads < real) & near_miss
    supporting = proposing & firing & true[clauses.heads]

    candidates = mask_of(np.flatnonzero(~np.isnan(grounding.atoms.weights)), grounding.size)
    loaded = true & (grounding.origins >= Origin.SEED)
    found = candidates | mask_of(clauses.heads[supporting], grounding.size)
    proposed = (grounding.origins != Origin.DERIVED) | mask_of(clauses.heads[proposing], grounding.size)
    known = grounding.entailed_by(loaded, axiomatic & firing)
    statuses = np.select(
        [true & found & known, true & found, true & ~loaded, ~true & proposed],
        [Status.KNOWN, Status.ACCEPTED, Status.ENTAILED, Status.REJECTED],
        Status.NONE,
    ).astype(np.int8)

    strengths = _strengths(world, confidences)
    # A rejected fact is better explained by what proposed it than by its mirror image.
    reasons = _reasons(world, strengths + proposing)
    explained = np.flatnonzero(reasons[:real] >= 0)
    places, literals = clauses.literals_of(reasons[explained])
    # A false head is a positive literal too, but never a true one.
    blocking = (literals > 0) & true[np.abs(literals) - 1] & ~true[explained[places]]
    losers = np.flatnonzero(statuses[:real] == Status.REJECTED)
    violates, conflict_links = _conflicts(world, losers, _suspects(world, losers, reasons))
    conflict_links[KBC.consequence] = _joined(conflict_links[KBC.consequence], _refutations(world))
    also = np.flatnonzero(supporting & (clauses.rules != np.append(clauses.rules, -1)[reasons[clauses.heads]]))
    return Verdicts(
        statuses[:real],
        {
            KBC.premise: (explained[places[literals < 0]], -literals[literals < 0] - 1),
            KBC.blockedBy: (explained[places[blocking]], literals[blocking] - 1),
            **conflict_links,
        },
        {
            KBC.rule: (explained, clauses.rules[reasons[explained]]),
            KBC.supportedBy: (clauses.heads[also], clauses.rules[also]),
            KBC.violates: violates,
        },
        _evidence(inference, supporting | (proposing & ~true[clauses.heads]), strengths),
    )


def _strengths(world: World, confidences: NDArray[np.float64]) -> NDArray[np.float64]:
    """Roughly, the probability of each clause's body."""
    clauses = world.problem.grounding.clauses
    chances = np.where(clauses.literals < 0, confidences[clauses.atoms], 1.0)
    return np.multiply.reduceat(chances, clauses.offsets[:-1]) if len(clauses) else np.zeros(0)


def _reasons(world: World, ranks: NDArray[np.float64]) -> NDArray[np.int32]:
    """The clause that founds each true atom, and the one of highest rank for each false one; else -1."""
    clauses = world.problem.grounding.clauses
    # Atoms are numbered as they were first concluded, so lower premises cannot lead in a circle.
    circular = clauses.with_any((clauses.literals < 0) & (clauses.atoms >= clauses.per_literal(clauses.heads)))
    failed = np.flatnonzero(world.problem.deriving & ~world.true[clauses.heads] & ~circular)
    best_first = failed[np.argsort(-ranks[failed], kind="stable")]
    heads, first = np.unique(clauses.heads[best_first], return_index=True)
    reasons = np.maximum(world.supports, -1)
    reasons[heads] = best_first[first]
    return reasons


def _suspects(world: World, losers: NDArray[Any], reasons: NDArray[np.int32]) -> NDArray[Any]:
    """Whose conflict explains each loser: its statement's if that is forbidden, else its own, else its meaning's."""
    grounding = world.problem.grounding
    proposed = np.flatnonzero(reasons[losers] >= 0)
    places, literals = grounding.clauses.literals_of(reasons[losers[proposed]])
    places, premises = proposed[places[literals < 0]], -literals[literals < 0] - 1
    lost = np.flatnonzero((grounding.with_predicate(KBC.means) & ~world.true)[premises])
    suspects = losers.copy()
    for chosen in (lost[~world.is_opposed(losers[places[lost]])], world.vetoed[premises]):
        suspects[places[chosen]] = premises[chosen]
    return suspects


def _conflicts(world: World, losers: NDArray[Any], suspects: NDArray[Any]) -> tuple[Pairs, dict[Term, Pairs]]:
    grounding, true = world.problem.grounding, world.true
    clauses, groups, real = grounding.clauses, grounding.groups, len(grounding.atoms)
    (broken, full, entering), (cases, steps) = world.obstacles(suspects)
    by_clause, by_group, broken, full = losers[broken >= 0], losers[full >= 0], broken[broken >= 0], full[full >= 0]
    places, literals = clauses.literals_of(broken)
    holders = np.full(len(groups.bounds), -1)
    holding = true[groups.members]
    np.maximum.at(holders, groups.per_member(np.arange(len(holders)))[holding], groups.members[holding])

    # What an axiom joins with the loser on the way, such as the rest of a transitive cycle, is a rival too.
    by_axiom = grounding.axiomatic[steps]
    step_places, step_literals = clauses.literals_of(steps[by_axiom])
    step_losers, partners = losers[cases[by_axiom]][step_places], np.abs(step_literals) - 1
    partnering = true[partners] & (grounding.origins[partners] != Origin.CERTAIN)

    subjects = np.concatenate([by_clause[places], by_group, by_group, losers, step_losers[partnering]])
    others = np.concatenate([np.abs(literals) - 1, holders[full], groups.axioms[full], entering, partners[partnering]])
    is_other = (others >= 0) & (others != subjects) & (others != suspects[np.searchsorted(losers, subjects)])
    subjects, others = subjects[is_other], others[is_other]
    # What leads from a shape to its nodes tells a reader less than the facts behind it do.
    is_helper = grounding.with_predicate(KBC.focusNode, KBC.valueNode) & (grounding.origins == Origin.DERIVED)
    is_helper[real:] = True
    while (helpers := (is_helper & true)[others]).any():
        places, literals = clauses.literals_of(world.supports[others[helpers]])
        subjects = np.concatenate([subjects[~helpers], subjects[helpers][places[literals < 0]]])
        others = np.concatenate([others[~helpers], -literals[literals < 0] - 1])

    necessary = grounding.hard & clauses.firing(true) & ~grounding.of_rule(KBC.curatorAccepts)
    certain = grounding.entailed_by(grounding.origins == Origin.CERTAIN, necessary)[others]
    kinds = {KBC.axiom: certain, KBC.rival: true[others] & ~certain, KBC.consequence: ~(true | is_helper)[others]}
    violates = np.concatenate([by_clause, by_group]), np.concatenate([clauses.rules[broken], groups.rules[full]])
    return violates, {link: (subjects[chosen], others[chosen]) for link, chosen in kinds.items()}


def _refutations(world: World) -> Pairs:
    """Each rejected pattern of scored statements, beside the rejected facts that they would give."""
    grounding, clauses, true = world.problem.grounding, world.problem.grounding.clauses, world.true
    applying = np.flatnonzero(grounding.scaled & grounding.of_rule(KBC.applyPattern))
    applying, patterns = clauses.premises(applying, grounding.with_predicate(KBC.isPatternFor) & ~true)
    pattern_of = np.full(grounding.size, -1)
    pattern_of[clauses.heads[applying]] = patterns
    refuted = pattern_of >= 0
    if not refuted.any():
        return patterns, patterns
    concluding = grounding.of_rule(KBC.concludeFact) & clauses.firing(true | refuted) & ~true[clauses.heads]
    concluding, statements = clauses.premises(np.flatnonzero(concluding), refuted)
    return pattern_of[statements], clauses.heads[concluding]


def _joined(first: Pairs, second: Pairs) -> Pairs:
    return np.append(first[0], second[0]), np.append(first[1], second[1])


def _evidence(
    inference: Inference, stating: Mask, strengths: NDArray[np.float64]
) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.float64]]:
    grounding = inference.world.problem.grounding
    atoms, constants = grounding.atoms, grounding.constants
    chosen = np.flatnonzero(stating)
    places, literals = grounding.clauses.literals_of(chosen)
    chosen, premises = chosen[places[literals < 0]], -literals[literals < 0] - 1
    occurrences = np.select(
        [atoms.predicates[premises] == constants[KBC.states], atoms.predicates[premises] == constants[KBC.occurs]],
        [atoms.subjects[premises], atoms.objects[premises]],
        -1,
    )
    chosen, premises = chosen[occurrences >= 0], premises[occurrences >= 0]
    heads, calibrated = grounding.clauses.heads[chosen], _calibrated(inference)[premises]
    inferred = np.minimum(strengths[chosen], inference.confidences[heads])
    return heads, occurrences[occurrences >= 0], np.where(np.isnan(calibrated), inferred, calibrated)


def _calibrated(inference: Inference) -> NDArray[np.float64]:
    """The probability of each scored statement and of its copies; NaN for other atoms.

    Whether words state a fact was calibrated with its rivals and types in view, and does not depend on its truth.
    """
    grounding, scored = inference.world.problem.grounding, inference.scored
    chances = np.full(grounding.size, np.nan)
    chances[scored] = probability(grounding.candidate_weights[scored]) * ~inference.world.vetoed[scored]
    repeating = np.flatnonzero(grounding.of_rule(KBC.repeatStatement))
    repeating, originals = grounding.clauses.premises(repeating, ~np.isnan(chances))
    chances[grounding.clauses.heads[repeating]] = chances[originals]
    return chances
