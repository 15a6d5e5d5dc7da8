import bz2
import gzip
import lzma
import random
import re

import pytest
import typer
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF
from typer.testing import CliRunner

from rdfkbc.cli.solve import solve as solve_command
from rdfkbc.errors import KbcError
from rdfkbc.solve import Formula, read_wcnf, solve, wcnf, write_wcnf

NEW = b"c a comment\nh 1 -2 0\n\n7 2 0\r\n \t3 -1  -3 0\n2 0"
OLD = b"c a comment\np wcnf 3 4 18446744073709551615\n18446744073709551615 1 -2 0\n7 2 0\n3 -1 -3 0\n2 0\n"


@pytest.fixture
def file(tmp_path):
    def write(content):
        (tmp_path / "problem.wcnf").write_bytes(content)
        return tmp_path / "problem.wcnf"

    return write


@pytest.mark.parametrize("content", [NEW, OLD])
@pytest.mark.parametrize("compress", [bytes, gzip.compress, lzma.compress, bz2.compress])
def test_both_formats_give_the_same_formula(file, monkeypatch, content, compress):
    monkeypatch.setattr(wcnf, "CHUNK", 7)
    formula = read_wcnf(file(compress(content)))
    assert (formula.variables, formula.clause_lists()) == (3, [[1, -2], [2], [-1, -3], []])
    assert (formula.hard.tolist(), formula.weights.tolist()) == ([True, False, False, False], [0, 7, 3, 2])


@pytest.mark.parametrize(("content", "weight"), [(b"p cnf 2 1\n1 -2 0\n", 1), (b"p wcnf 2 1\n9 1 -2 0\n", 9)])
def test_without_a_top_weight_every_clause_is_soft(file, content, weight):
    formula = read_wcnf(file(content))
    assert (formula.clause_lists(), formula.weights.tolist(), formula.hard.any()) == ([[1, -2]], [weight], False)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"h 1 0\n5 1 2\n", "line 2: expected a literal or the closing 0, but the line ends"),
        (b"c\nc\n1.5 1 0\n", "line 3: expected 'h' or a weight (a whole number, not negative), but found '1.5'"),
        (b"-3 1 0\n", "line 1: expected 'h' or a weight"),
        (b"1 - 1 0\n", "line 1: expected a literal"),
        (b"1 1 0 2 0\n", "line 1: text follows the closing 0"),
        (b"p wcnf 1 1 9\n1 2 0\n", "line 2: variable 2 exceeds the 1"),
        (b"p wcnf 1 2 9\n1 1 0\n", "declares 2 clauses, but there are 1"),
        (b"1 1 0\np wcnf 1 1\n", "line 2: a 'p' line may come only once"),
        (b"p sat 1 1\n", "line 1: expected 'p wcnf"),
        (b"1 99999999999999999999999 0\n", "exceeds 2^64"),
        (b"1 4294967297 0\n", "exceeds the limit"),
        (b"1 100000000 0\n", "unused"),
        (b"p wcnf 99999999999 0\n", "unused"),
        (b"4611686018427387904 1 0\n1 1 0\n", "line 2: the soft weights add up"),
        (gzip.compress(NEW)[:-9], "Cannot read"),
        (lzma.compress(NEW)[:20] + bytes(40), "Cannot read"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause(file, content, message):
    with pytest.raises(KbcError, match=re.escape(message)) as caught:
        read_wcnf(file(content))
    assert "problem.wcnf" in str(caught.value)


def test_an_endless_line_is_refused(file, monkeypatch):
    monkeypatch.setattr(wcnf, "CHUNK", 8)
    monkeypatch.setattr(wcnf, "MAX_LINE", 50)
    with pytest.raises(KbcError, match="line 2: the line is longer"):
        read_wcnf(file(b"1 1 0\n" + b"1 " * 100))


def test_missing_files_and_folders_are_reported(tmp_path):
    with pytest.raises(KbcError, match="Cannot read"):
        read_wcnf(tmp_path / "missing")
    with pytest.raises(KbcError, match="Cannot write"):
        write_wcnf(Formula.from_lists(0), tmp_path / "missing" / "out.wcnf")


def test_damaged_files_are_refused_or_solved(file):
    rng, outcomes = random.Random(0), set()
    for _ in range(1000):
        content = bytearray(rng.choice((NEW, OLD)))
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(content))
            content[place : place + rng.randint(0, 2)] = rng.choices(b"0129- \nhpc\x00\xff", k=rng.randint(0, 2))
        try:
            outcomes.add(solve(read_wcnf(file(content))).optimal)
        except KbcError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_rc2_finds_the_same_optimum_in_the_written_file(oracle, tmp_path):
    for seed in range(150):
        formula = oracle.random_formula(seed)
        write_wcnf(formula, tmp_path / "out.wcnf")
        offset = int((tmp_path / "out.wcnf").read_text().partition("c offset")[2].split()[0])
        with RC2(WCNF(from_file=str(tmp_path / "out.wcnf"))) as peer:
            found = None if peer.compute() is None else peer.cost + offset
        assert found == min((oracle.cost(formula, world) for world in oracle.worlds(formula)), default=None), seed


@pytest.mark.parametrize(("suffix", "bound"), [("gz", 1), ("xz", 3), ("bz2", 12)])
def test_groups_survive_a_round_trip(tmp_path, suffix, bound):
    formula = Formula.from_lists(14, soft=[(v, [v]) for v in range(1, 15)], groups=[(bound, range(1, 15))])
    write_wcnf(formula, tmp_path / f"out.{suffix}")
    assert solve(read_wcnf(tmp_path / f"out.{suffix}")).cost == sum(range(15 - bound))


def test_a_large_group_is_written_in_linear_space(tmp_path):
    write_wcnf(Formula.from_lists(10_000, groups=[(1, range(1, 10_001))]), tmp_path / "out.wcnf")
    assert len(read_wcnf(tmp_path / "out.wcnf").hard) <= 30_000


@pytest.mark.parametrize("options", [[], ["--time-limit", "1000", "--seed", "3"]])
@pytest.mark.parametrize(
    ("content", "output"), [(NEW, "o 2\ns OPTIMUM FOUND\nv 110\n"), (b"h 1 0\nh -1 0\n", "s UNSATISFIABLE\n")]
)
def test_the_command_prints_evaluation_lines(file, content, output, options):
    app = typer.Typer()
    app.command()(solve_command)
    result = CliRunner().invoke(app, [str(file(content)), *options])
    assert (result.exit_code, result.stdout) == (0, output)


def test_a_result_without_a_proof_comes_with_a_lower_bound(file):
    """Of each two of 80 variables one must be false, so the optimum is 79, and the linear relaxation's is 40."""
    rivals = [f"h -{one} -{other} 0\n" for one in range(1, 81) for other in range(1, one)]
    content = "".join([*rivals, *(f"1 {variable} 0\n" for variable in range(1, 81))]).encode()
    app = typer.Typer()
    app.command()(solve_command)
    lines = CliRunner().invoke(app, [str(file(content)), "--time-limit", "0"]).stdout.splitlines()
    assert (lines[0], lines[2]) == ("o 79", "s SATISFIABLE")
    assert 0 < int(lines[1].removeprefix("c lower bound ")) <= 40
