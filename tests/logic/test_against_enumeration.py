"""Random programs, grounded by nested loops and solved by trying every world."""

import math
import random
from collections import defaultdict
from itertools import product

import numpy as np
import pytest

from rdfkbc import KbcError
from rdfkbc.logic.atoms import Origin
from rdfkbc.logic.grounding import ground
from rdfkbc.logic.inference import infer
from rdfkbc.logic.problem import pose
from rdfkbc.logic.rules import Rule
from rdfkbc.logic.verdicts import judge
from rdfkbc.rdf.vocabulary import KBC, VAR
from rdfkbc.tables import TRIPLE_COLUMNS, scratch_tables

THINGS = ["<urn:a>", "<urn:b>", "<urn:c>"]
PROPERTIES = ["<urn:p>", "<urn:q>"]
VARIABLES = [VAR.x, VAR.y, VAR.z]
TESTS = {KBC.different: str.__ne__, KBC.same: str.__eq__, KBC.less: str.__lt__, KBC.atLeast: str.__ge__}
MOST_ATOMS = 11


def random_rule(rng, number, negation):
    def atom(terms):
        return rng.choice(terms), rng.choice(PROPERTIES), rng.choice(terms)

    name = f"<urn:rule{number}>"
    if rng.random() < 0.15:
        p = rng.choice(PROPERTIES)
        different = ((VAR.y, KBC.different, VAR.z),)
        return Rule(name, ((VAR.x, p, VAR.y),), (VAR.x, p, VAR.z), forbids=True, comparisons=different)
    body = [atom(VARIABLES + THINGS[:1]) for _ in range(rng.randint(1, 2))]
    bound = sorted({term for each in body for term in each if term in VAR}) + THINGS[:1]
    head = atom(bound)
    if rng.random() < 0.2:
        body[0] = (body[0][0], VAR.r, body[0][2])
        head = (head[0], VAR.r, head[2])
    return Rule(
        name,
        tuple(body),
        head,
        forbids=rng.random() < 0.35,
        negated=(atom(bound),) if negation and rng.random() < 0.4 else (),
        comparisons=((rng.choice(bound), rng.choice(list(TESTS)), rng.choice(bound)),) if rng.random() < 0.3 else (),
        weight=None if rng.random() < 0.4 else float(rng.choice([1, 2, 3, -1, -2] if negation else [1, 2, 3])),
    )


def nested_loops(rules, given):
    """All atoms, and each grounding as (rule, head, body, negated)."""
    atoms = set(given)
    while True:
        groundings = []
        for rule in rules:
            names = sorted(term for term in rule.terms if term in VAR)
            for values in product(*(PROPERTIES if name == VAR.r else THINGS for name in names)):
                binding = dict(zip(names, values, strict=True))
                [head], body, negated, comparisons = (
                    [tuple(binding.get(term, term) for term in atom) for atom in part]
                    for part in ([rule.head], rule.body, rule.negated, rule.comparisons)
                )
                if (
                    atoms.issuperset(body + [head] * rule.forbids)
                    and all(TESTS[test](one, other) for one, test, other in comparisons)
                    and not any(given.get(atom, (None,))[0] == Origin.CERTAIN for atom in negated)
                ):
                    groundings.append((rule, head, body, negated))
        if atoms.issuperset(head for _, head, _, _ in groundings):
            return sorted(atoms), groundings
        atoms.update(head for _, head, _, _ in groundings)


def closure(start, groundings, world):
    reached = set(start)
    while True:
        new = {
            head
            for rule, head, body, negated in groundings
            if not rule.forbids and (rule.weight is None or rule.weight > 0) and head in world
            if reached.issuperset(body) and world.isdisjoint(negated)
        }
        if new <= reached:
            return reached
        reached |= new


def cost(world, given, groundings):
    """(Seed facts dropped, weight violated), or None if a hard rule is broken."""
    weight = -sum(amount for atom, (_, amount) in given.items() if atom in world)
    for rule, head, body, negated in groundings:
        if world.issuperset(body) and world.isdisjoint(negated) and (head in world) == rule.forbids:
            if rule.weight is None:
                return None
            weight += rule.weight
    dropped = [origin for atom, (origin, _) in given.items() if atom not in world]
    return None if Origin.CERTAIN in dropped else (dropped.count(Origin.SEED), weight)


def normaliser(given, groundings, atoms, problem):
    """What a world's mass is divided by: for each open conclusion that a soft rule argues for, its two outcomes'."""
    classes = dict(zip(atoms, problem.equivalence_classes, strict=False))
    fixed = {atom for atom, is_fixed in zip(atoms, problem.fixed, strict=False) if is_fixed}
    hard = [grounding for grounding in groundings if grounding[0].weight is None]
    closed = {classes[atom] for atom in given.keys() | closure(fixed, hard, set(atoms))}
    reasons = defaultdict(list)
    for rule, head, body, _ in groundings:
        if rule.weight and not rule.forbids and classes[head] not in closed:
            reasons[classes[head]].append((rule.weight, body))
    return lambda world: math.prod(
        1 + math.exp(-max(each)[0]) for each in reasons.values() if any(world.issuperset(body) for _, body in each)
    )


def random_case(seed, negation):
    rng = random.Random(seed)
    while True:
        triples = rng.sample(list(product(THINGS, PROPERTIES, THINGS)), rng.randint(3, 7))
        origins = rng.choices([Origin.CANDIDATE, Origin.SEED, Origin.CERTAIN], [6, 3, 0.6], k=len(triples))
        given = {
            triple: (origin, rng.randint(-2, 3) if origin == Origin.CANDIDATE else 0)
            for triple, origin in zip(triples, origins, strict=True)
        }
        rules = [random_rule(rng, number, negation) for number in range(rng.randint(2, 4))]
        atoms, groundings = nested_loops(rules, given)
        if len(atoms) <= MOST_ATOMS and len(groundings) > 2:
            subsets = product([False, True], repeat=len(atoms))
            worlds = [{atom for atom, holds in zip(atoms, subset, strict=True) if holds} for subset in subsets]
            return given, rules, atoms, groundings, [w for w in worlds if cost(w, given, groundings) is not None]


@pytest.fixture(scope="module")
def tables():
    with scratch_tables() as tables:
        yield tables


def reasoned(tables, given, rules):
    rows = (
        (*triple, str(origin), str(weight) if origin == Origin.CANDIDATE else "")
        for triple, (origin, weight) in given.items()
    )
    tables.create_from_rows("given", f"{TRIPLE_COLUMNS}, origin TINYINT, weight DOUBLE", rows)
    grounding = ground(tables, rules)
    texts = dict(tables.rows("FROM terms"))
    atoms = [tuple(texts[term] for term in atom) for atom in tables.rows("SELECT s, p, o FROM atoms ORDER BY id")]
    return atoms, infer(pose(grounding), tables, {})


@pytest.mark.parametrize("seed", range(36))
def test_the_selected_world_is_the_best_founded_one(tables, seed):
    given, rules, atoms, groundings, worlds = random_case(seed, negation=True)
    founded = [world for world in worlds if closure(world & given.keys(), groundings, world) == world]
    if not founded:
        with pytest.raises(KbcError, match="cannot all hold"):
            reasoned(tables, given, rules)
        return

    numbered, inference = reasoned(tables, given, rules)
    world = inference.world
    selected = {atom for atom, holds in zip(numbered, world.true, strict=False) if holds}

    assert sorted(numbered) == atoms
    assert selected in founded
    assert world.solution.optimal
    assert (cost(selected, given, groundings), len(selected)) == min(
        (cost(each, given, groundings), len(each)) for each in founded
    )

    conclusions, premises = judge(inference).atom_links[KBC.premise]
    unexplained = set(conclusions.tolist())
    while leaves := {atom for atom in unexplained if unexplained.isdisjoint(premises[conclusions == atom].tolist())}:
        unexplained -= leaves
    assert not unexplained, "premises lead in a circle"


@pytest.mark.parametrize("seed", range(1000, 1040))
def test_confidences_are_marginals_over_the_founded_worlds(tables, seed):
    given, rules, _, groundings, worlds = random_case(seed, negation=False)
    if not worlds:
        with pytest.raises(KbcError, match="cannot all hold"):
            reasoned(tables, given, rules)
        return
    costs = [(cost(w, given, groundings), w) for w in worlds if closure(w & given.keys(), groundings, w) == w]
    fewest_dropped = min(dropped for (dropped, _), _ in costs)

    numbered, inference = reasoned(tables, given, rules)

    divisor = normaliser(given, groundings, numbered, inference.world.problem)
    masses = [(math.exp(-weight) / divisor(w), w) for (dropped, weight), w in costs if dropped == fewest_dropped]
    expected = [sum(mass for mass, each in masses if atom in each) for atom in numbered]
    total = sum(mass for mass, _ in masses)
    np.testing.assert_allclose(inference.confidences[: len(numbered)], np.array(expected) / total, atol=1e-3)
