import random
import signal
import threading
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

from rdfkbc.errors import KbcError
from rdfkbc.solve import Formula, OutOfTime, Unsatisfiable, maxsat, rivals, solve, write_wcnf
from rdfkbc.solve.deadline import Deadline
from rdfkbc.solve.proof import proved_optimum


def leave_to(monkeypatch, technique):
    """Switch off the stages that would get to a small problem first."""
    if technique != "exhaustive search":
        monkeypatch.setattr(maxsat, "solve_small", lambda *_: None)
        monkeypatch.setattr(maxsat, "fix_dominated", lambda *_: None)
        monkeypatch.setattr(rivals, "LARGE_GROUP", 0 if technique == "enumeration" else 10**9)
    if technique == "enumeration":
        monkeypatch.setattr(rivals, "STEPS_PER_VARIABLE", 10**6)
    if technique in ("annealing", "enumeration"):
        monkeypatch.setattr(maxsat, "proved_optimum", lambda *_: (None, 0))


def pigeonhole(holes):
    seats = np.arange(1, holes * (holes + 1) + 1).reshape(holes + 1, holes)
    return Formula.from_lists(seats.size, seats.tolist(), groups=[(1, hole) for hole in seats.T.tolist()])


@pytest.mark.parametrize("technique", ["exhaustive search", "enumeration", "annealing", "proof"])
def test_optimum_and_tie_break_match_enumeration(oracle, monkeypatch, technique):
    leave_to(monkeypatch, technique)
    solved = 0
    for seed in range(125):
        formula = oracle.random_formula(seed)
        counted = np.random.default_rng(seed).random(formula.variables) < 0.7
        if worlds := oracle.worlds(formula):
            solution = solve(formula, counted=counted, seed=seed)
            best = min((oracle.cost(formula, world), counted[list(world)].sum()) for world in worlds)
            assert oracle.feasible(formula, solution.values), seed
            assert (oracle.cost(formula, solution.values), counted[solution.values].sum()) == best, seed
            assert solution.cost == best[0]
            assert solution.lower_bound == best[0] if solution.optimal else solution.lower_bound <= best[0]
            assert solution.optimal or technique == "annealing"
            solved += 1
    assert solved > 75


def test_conflicting_sets_are_minimal(oracle):
    formulas = [pigeonhole(2), Formula.from_lists(1, [[1], []]), *map(oracle.random_formula, range(400))]
    impossible = [formula for formula in formulas if not oracle.worlds(formula)]
    assert len(impossible) > 30
    for formula in impossible:
        with pytest.raises(Unsatisfiable) as caught:
            solve(formula)
        clauses, groups = caught.value.clauses, caught.value.groups
        assert not oracle.worlds(formula.select(clauses, groups))
        for fewer in combinations(clauses, len(clauses) - 1) if clauses else ():
            assert oracle.worlds(formula.select(fewer, groups))
        for fewer in combinations(groups, len(groups) - 1) if groups else ():
            assert oracle.worlds(formula.select(clauses, fewer))


@pytest.mark.parametrize("seed", range(6))
def test_annealing_reaches_the_optimum_of_rc2(oracle, monkeypatch, tmp_path, seed):
    leave_to(monkeypatch, "annealing")
    formula, entailed = oracle.reasoner_formula(seed, free=60, derived=40)
    write_wcnf(formula, tmp_path / "problem.wcnf")
    offset = int((tmp_path / "problem.wcnf").read_text().partition("c offset")[2].split()[0])
    with RC2(WCNF(from_file=str(tmp_path / "problem.wcnf"))) as peer:
        peer.compute()
        solution = solve(formula, counted=entailed)
        assert oracle.feasible(formula, solution.values)
        assert solution.cost == peer.cost + offset >= solution.lower_bound


@pytest.mark.parametrize("scale", [1, 2**53 + 1])
def test_the_lower_bound_holds_however_bad_the_world_is(oracle, monkeypatch, scale):
    leave_to(monkeypatch, "annealing")
    monkeypatch.setattr(maxsat, "anneal", lambda problem, start, *_, **__: start)
    monkeypatch.setattr(maxsat, "or_greedy", lambda problem, start: start)
    bounds = []
    for formula in map(oracle.random_formula, range(300)):
        if worlds := oracle.worlds(formula):
            solution = solve(replace(formula, weights=scale * formula.weights))
            best = scale * min(oracle.cost(formula, world) for world in worlds)
            assert solution.lower_bound <= best <= solution.cost
            assert solution.cost == best or not solution.optimal
            if solution.cost > best:
                bounds.append(best - solution.lower_bound < scale)
    assert len(bounds) > 80
    assert np.mean(bounds) > 0.7


@pytest.mark.parametrize("seed", range(4))
def test_an_unfinished_proof_gives_a_lower_bound(oracle, seed):
    formula, entailed = oracle.reasoner_formula(seed, free=60, derived=40)
    formula, _ = formula.without_rewards()
    counted = np.resize(entailed, formula.variables)
    *unfinished, (optimum, best) = (proved_optimum(formula, counted, 3**n, Deadline(None)) for n in range(6, 17))
    assert formula.cost(optimum) == best
    assert all(bound <= best for _, bound in unfinished)
    assert any(world is None and bound > 0 for world, bound in unfinished)


@pytest.mark.parametrize("bound", [1, 15])
def test_a_large_group_keeps_its_heaviest_members(bound):
    weights = np.random.default_rng(0).permutation(10_000) + 1
    soft = [(int(weight), [v]) for v, weight in enumerate(weights, 1)]
    solution = solve(Formula.from_lists(10_000, soft=soft, groups=[(bound, range(1, 10_001))]))
    assert np.array_equal(solution.values, weights > 10_000 - bound)
    assert solution.optimal or bound > 1


def test_a_group_with_a_large_bound_comes_close():
    soft = [(int(weight), [v]) for v, weight in enumerate(np.random.default_rng(0).permutation(10_000), 1)]
    solution = solve(Formula.from_lists(10_000, soft=soft, groups=[(5000, range(1, 10_001))]))
    assert solution.values.sum() == 5000
    assert solution.cost == pytest.approx(sum(range(5000)), rel=1e-3)
    assert solution.lower_bound == sum(range(5000))


@pytest.mark.parametrize(("minority_weight", "minority_wins"), [(1000, False), (10**12, True)])
@pytest.mark.parametrize("first", ["minority", "majority"])
def test_a_type_goes_to_the_heavier_side(monkeypatch, minority_weight, minority_wins, first):
    leave_to(monkeypatch, "annealing")
    size = 3000
    minority = 1 if first == "minority" else size
    common, rare = 2 * size + 1, 2 * size + 2
    hard, soft = [[-common, -rare]], []
    for v in range(1, size + 1):
        hard += [[size + v, -v], [rare if v == minority else common, -size - v]]
        soft.append((minority_weight if v == minority else 900, [v]))
    solution = solve(Formula.from_lists(rare, hard, soft), counted=np.ones(rare, bool))
    assert solution.cost == (900 * (size - 1) if minority_wins else minority_weight)
    assert solution.values.sum() == (3 if minority_wins else 2 * size - 1)


def test_a_long_chain_follows_its_candidate_and_a_cycle_does_not_hold_itself(monkeypatch):
    leave_to(monkeypatch, "annealing")
    size = 5000
    hard = [[v + 1, -v] for v in range(1, size)] + [[2, -size]]
    for weight in 5, -5:
        solution = solve(Formula.from_lists(size, hard, [(weight, [1])]), counted=np.ones(size, bool))
        assert (solution.values == (weight > 0)).all()


def test_many_components_are_all_proved():
    pairs = np.arange(1, 100_000, 2)
    weights = np.random.default_rng(0).integers(1, 1000, (2, len(pairs)))
    formula = Formula.from_lists(0).with_clauses([-pairs, -pairs - 1])
    solution = solve(formula.with_clauses([pairs], weights[0]).with_clauses([pairs + 1], weights[1]))
    assert (solution.cost, solution.optimal) == (weights.min(axis=0).sum(), True)


def test_a_seed_repeats_its_result(oracle, monkeypatch):
    leave_to(monkeypatch, "annealing")
    formula, _ = oracle.reasoner_formula(0, free=300, derived=200)
    assert np.array_equal(solve(formula, seed=-7).values, solve(formula, seed=-7).values)


def random_soft_3sat():
    rng = random.Random(0)
    clauses = [[rng.choice((-v, v)) for v in rng.sample(range(1, 301), 3)] for _ in range(3000)]
    return Formula.from_lists(300, soft=[(1, clause) for clause in clauses], groups=[(2, range(1, 50))])


@pytest.mark.parametrize("time_limit", [-1, 0, 0.1])
def test_any_time_limit_gives_a_feasible_world(oracle, time_limit):
    formula = random_soft_3sat()
    solution = solve(formula, time_limit=time_limit)
    assert oracle.feasible(formula, solution.values)
    assert (solution.cost, solution.optimal) == (oracle.cost(formula, solution.values), False)


def test_a_time_limit_ends_a_hopeless_search_for_feasibility(monkeypatch):
    monkeypatch.setattr("rdfkbc.solve.sat.SLICE", 1000)
    with pytest.raises(OutOfTime):
        solve(pigeonhole(14), time_limit=0)


@pytest.mark.parametrize("formula", [random_soft_3sat(), pigeonhole(14)], ids=["search", "feasibility"])
def test_ctrl_c_interrupts(formula):
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        solve(formula, time_limit=60)


def test_nothing_to_solve():
    solution = solve(Formula.from_lists(0))
    assert (len(solution.values), solution.cost, solution.optimal) == (0, 0, True)


@pytest.mark.parametrize(
    "fault",
    [
        {"literals": np.array([1, 3], np.int32)},
        {"literals": np.array([0, 1], np.int32)},
        {"literals": np.array([-(2**31), 1], np.int32)},
        {"offsets": np.array([0, 3])},
        {"weights": np.array([1, 1])},
        {"group_members": np.array([-1], np.int32)},
        {"group_bounds": np.array([-1], np.int32)},
    ],
)
def test_malformed_arrays_never_reach_a_kernel(fault):
    with pytest.raises(ValueError, match=r"clause|group"):
        solve(replace(Formula.from_lists(2, [[1, 2]], groups=[(1, [1])]), **fault))


def test_weights_that_could_overflow_are_refused():
    with pytest.raises(KbcError, match="2\\^62"):
        solve(Formula.from_lists(1, soft=[(2**62, [1]), (2**62, [-1])]))
