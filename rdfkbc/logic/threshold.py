"""Scored statements: how they add up to a fact's confidence, and the decision threshold on that confidence.

A scored statement is a candidate `occurrence kbc:states property` whose weight is a calibrated probability. The
world of least cost would accept it only above even odds, which is not where F1 is best. So that world only settles
the meanings and the conflicts, and a second one keeps the facts whose confidence is above the threshold.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rdfkbc.logic.atoms import Origin, probability
from rdfkbc.logic.clauses import Mask, mask_of
from rdfkbc.logic.problem import Problem
from rdfkbc.logic.selection import World
from rdfkbc.rdf.vocabulary import KBC

Floats = NDArray[np.float64]

_TOKEN_WEIGHT = 0.05
"""Times its probability, what a statement below even odds earns: it wins unopposed, and many together stay weak."""

_SURE = 0.99
"""The most that doubt about its meanings can make of a statement's probability."""

_NEVER = -20.0
"""Log-odds."""


class ScoredStatements:
    def __init__(self, problem: Problem, thresholds: Mapping[int, float]) -> None:
        """`thresholds` is by the number of the property's term."""
        self._problem, self._grounding = problem, (grounding := problem.grounding)
        atoms = grounding.atoms
        is_scored = grounding.with_predicate(KBC.states) & (grounding.origins == Origin.CANDIDATE)
        self.atoms = np.flatnonzero(is_scored[: len(atoms)] & np.isin(atoms.objects, list(thresholds)))
        self._properties = atoms.objects[self.atoms]
        self._thresholds = np.zeros(max(thresholds, default=0) + 1)
        """By term."""
        self._thresholds[list(thresholds)] = list(thresholds.values())
        self._weights = grounding.candidate_weights[self.atoms]
        self._probabilities = probability(self._weights)
        self._is_likely = self._probabilities > self._thresholds[self._properties]
        self._gains = np.maximum(self._weights, _TOKEN_WEIGHT * self._probabilities)

        concluding = np.flatnonzero(grounding.of_rule(KBC.concludeFact)) if len(self.atoms) else self.atoms
        # The clauses that conclude a fact from a scored statement, one for each choice of meanings.
        self._clauses, statements = grounding.clauses.premises(concluding, mask_of(self.atoms, grounding.size))
        self._statements = np.searchsorted(self.atoms, statements)

    def proposed(self) -> Problem:
        """The problem in which every statement above the threshold is worth accepting."""
        return self._reweighted(np.where(self._is_likely, self._gains, self._weights))

    def pooled(self, world: World) -> Problem:
        """The problem whose marginals are the confidences.

        As independent events, ten statements of 0.3 would make a fact of 0.97. So after a fact's best statement,
        another one multiplies the fact's odds only by its own, as in the cost of a world, or not at all.

        A score was calibrated on the likeliest meanings, so it counts the risk of a wrong link already: it is the
        probability of the best statement together with those meanings, as far as their own probability allows.
        """
        with np.errstate(divide="ignore"):
            excess = self._weights + np.log1p(-np.exp(-self._weights.clip(0)))
        _, is_best = self._facts(world)
        links = self._log_link_priors()
        given_links = (self._probabilities / np.exp(links)).clip(max=_SURE)
        best = np.maximum(self._weights - links, np.log(given_links / (1 - given_links)))
        return self._reweighted(np.where(is_best, best, excess.clip(_NEVER) - links))

    def decided(self, world: World, confidences: Floats, thresholds: Floats) -> Problem:
        """The problem that keeps the world's meanings, and accepts a fact only above its property's threshold."""
        grounding, clauses = self._grounding, self._grounding.clauses
        facts, is_best = self._facts(world)
        passes = (facts >= 0) & (confidences[facts].round(4) > thresholds[self._properties])
        # Other signals may lift a fact above the threshold. One that holds anyway does not cite unlikely statements.
        kept = world.true & (grounding.origins != Origin.DERIVED)
        kept[self.atoms] &= passes & self._is_likely
        holds = grounding.entailed_by(kept, self._problem.deriving & ~grounding.scaled & clauses.firing(world.true))
        is_kept = passes & (self._is_likely | (is_best & ~(holds & world.true)[facts]))
        # A doubt that was loaded with the fact is part of its confidence, and must not count again.
        gains = self._gains + is_best * (-grounding.candidate_weights[facts]).clip(0)
        problem = self._reweighted(np.where(is_kept, gains, _NEVER))

        # The scaled rules have had their say in the confidences.
        weights = np.where(grounding.scaled_patterns, confidences - 0.5, problem.atom_weights)
        _, meanings = clauses.premises(self._clauses, grounding.with_predicate(KBC.means) & world.true)
        fixed = problem.fixed | mask_of(meanings, grounding.size)
        return replace(problem, atom_weights=weights, fixed=fixed, muted=grounding.scaled)

    def thresholds(self, world: World, confidences: Floats) -> Floats:
        """By the property's term, the threshold, raised to the best fact that loses only for being below even odds.

        That is the bar for loaded candidates, and a text must not get a weaker fact of the same property accepted.
        """
        problem, grounding, clauses = self._problem, self._grounding, self._grounding.clauses
        proposed = mask_of(clauses.heads[problem.deriving & ~grounding.axiomatic], grounding.size)
        proposed |= grounding.origins == Origin.CANDIDATE
        stated = mask_of(clauses.heads[grounding.of_rule(KBC.concludeFact)], grounding.size)
        losers = proposed & ~world.true & ~stated
        predicates = grounding.atoms.predicates
        weak = np.flatnonzero(losers[: len(predicates)] & np.isin(predicates, self._properties))
        weak = weak[~world.is_opposed(weak)]
        raised = self._thresholds.copy()
        np.maximum.at(raised, predicates[weak], confidences[weak].round(4).clip(max=0.5))
        return raised

    def _reweighted(self, weights: Floats) -> Problem:
        atom_weights = self._problem.atom_weights.copy()
        atom_weights[self.atoms] = weights
        return replace(self._problem, atom_weights=atom_weights)

    def _log_link_priors(self) -> Floats:
        """For each statement, the log probability of its likeliest meanings before reasoning."""
        grounding = self._grounding
        meanings = np.flatnonzero(grounding.with_predicate(KBC.means) & (grounding.origins == Origin.CANDIDATE))
        mentions, mention = np.unique(grounding.atoms.subjects[meanings], return_inverse=True)
        totals, priors = np.full(len(mentions), -np.inf), np.zeros(grounding.size)
        np.logaddexp.at(totals, mention, grounding.candidate_weights[meanings])
        priors[meanings] = grounding.candidate_weights[meanings] - totals[mention]
        places, literals = grounding.clauses.literals_of(self._clauses)
        likeliest = np.full(len(self.atoms), _NEVER)
        np.maximum.at(likeliest, self._statements, np.bincount(places, priors[np.abs(literals) - 1]))
        return np.where(likeliest > _NEVER, likeliest, 0)

    def _facts(self, world: World) -> tuple[NDArray[np.int64], Mask]:
        """Each statement's fact under the world's meanings, or -1, and whether no other states it better."""
        clauses = self._grounding.clauses
        chosen = clauses.firing(world.true | mask_of(self.atoms, self._grounding.size))[self._clauses]
        facts = np.full(len(self.atoms), -1)
        facts[self._statements[chosen]] = clauses.heads[self._clauses[chosen]]
        same_fact = np.where(facts >= 0, self._problem.equivalence_classes[facts], -1 - np.arange(len(facts)))
        best_first = np.lexsort((-self._weights, world.vetoed[self.atoms]))
        _, first = np.unique(same_fact[best_first], return_index=True)
        return facts, mask_of(best_first[first], len(facts))
