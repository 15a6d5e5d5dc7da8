"""Random formulas, and oracles that enumerate every world in plain Python."""

import math
import random
from itertools import product

import numpy as np
import pytest

from rdfkbc.solve import Formula


class Oracle:
    @staticmethod
    def random_formula(seed, variables=None):
        """Anything goes: empty clauses, repeats, tautologies, rewards, ties, overlapping groups."""
        rng = random.Random(seed)
        n = variables or rng.randint(1, 9)

        def clause(sizes):
            return [rng.choice((-1, -1, 1)) * rng.randint(1, n) for _ in range(rng.choice(sizes))]

        hard = [clause((1, 2, 2, 2, 2, 3, 3, 3)) for _ in range(rng.randint(0, n + 2))]
        soft = [(rng.randint(-3, 5), clause((0, 1, 1, 1, 2, 2, 3))) for _ in range(rng.randint(0, 3 * n))]
        groups = [
            (rng.choice((0, 1, 1, 1, 2, 3)), rng.choices(range(1, n + 1), k=rng.randint(0, 8)))
            for _ in range(rng.randint(0, 3))
        ]
        return Formula.from_lists(n, hard, soft, groups)

    @staticmethod
    def reasoner_formula(seed, free=6, derived=6, negation=False):
        """Weighted candidates, cyclic rules, exclusions and groups; and which variables are entailed."""
        rng = random.Random(seed)
        n = free + derived
        everything, choices = range(1, n + 1), range(1, free + 1)
        hard = [
            [rng.randint(free + 1, n), *(-v for v in rng.sample(everything, rng.choice((1, 1, 1, 2))))]
            for _ in range(2 * derived)
        ]
        if negation:
            hard[0].append(rng.choice(everything))
        for _ in range(free // 3):
            a, b = rng.sample(choices, 2)
            hard += rng.choice(([[a, -b]], [[a, -b], [b, -a]], [[-a, -rng.choice(everything)]]))
        soft = [(rng.randint(-1500, 2500), [v]) for v in choices]
        for _ in range(free // 2):
            soft.append((rng.randint(-1000, 2000), [rng.choice((-1, 1)) * v for v in rng.sample(everything, 3)]))
        groups = [(rng.choice((1, 2)), rng.sample(everything, 3)) for _ in range(n // 6)]
        return Formula.from_lists(n, hard, soft, groups), np.arange(n) >= free

    @staticmethod
    def holds(clause, world):
        return any(world[abs(literal) - 1] == (literal > 0) for literal in clause)

    def feasible(self, formula, world):
        clauses = zip(formula.clause_lists(), formula.hard, strict=True)
        return all(self.holds(clause, world) for clause, hard in clauses if hard) and all(
            sum(bool(world[v - 1]) for v in set(members)) <= bound for bound, members in formula.group_lists()
        )

    def cost(self, formula, world):
        clauses = zip(formula.clause_lists(), formula.weights.tolist(), formula.hard, strict=True)
        return sum(weight for clause, weight, hard in clauses if not hard and not self.holds(clause, world))

    def worlds(self, formula):
        return [world for world in product((False, True), repeat=formula.variables) if self.feasible(formula, world)]

    def stable_worlds(self, formula, entailed):
        """The feasible worlds whose entailed variables are just those that the rules derive."""
        clauses = zip(formula.clause_lists(), formula.hard, strict=True)
        rules = [clause for clause, hard in clauses if hard and clause and clause[0] > 0 and entailed[clause[0] - 1]]

        def is_stable(world):
            true = {v for v, value in enumerate(world, 1) if value}
            derived = {v for v in true if not entailed[v - 1]}
            for _ in range(formula.variables):
                derived |= {
                    head
                    for head, *body in rules
                    if all(-v in derived if v < 0 else v == head or v not in true for v in body)
                }
            return derived == true

        return list(filter(is_stable, self.worlds(formula)))

    def marginals(self, formula, entailed, scale):
        worlds = self.stable_worlds(formula, entailed)
        weights = [math.exp(-self.cost(formula, world) / scale) for world in worlds]
        return np.average(np.array(worlds, float), axis=0, weights=weights) if worlds else None


@pytest.fixture
def oracle():
    return Oracle()
