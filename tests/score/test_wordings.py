"""The counts by wording, against loops."""

import math
from types import SimpleNamespace

import numpy as np

from rdfkbc.score.judging.wordings import Wordings
from rdfkbc.score.statements import Statements


def test_shifts_and_expansions_agree_with_loops():
    draw, size = np.random.default_rng(0), 60
    table = SimpleNamespace(
        pattern=draw.integers(0, 4, size), subject=draw.integers(0, 9, size), object=draw.integers(0, 9, size)
    )
    labels = draw.integers(0, 2, 9)
    wordings = Wordings(
        SimpleNamespace(occurrences=table, referents=SimpleNamespace(label=labels), is_original=np.ones(size, bool))
    )
    kinds = list(zip(table.pattern, labels[table.subject], labels[table.object], strict=True))
    judged = Statements(draw.integers(0, size, 15), draw.integers(0, 3, 15), draw.random(15))
    rows = list(zip(judged.occurrence, judged.property, judged.probability, strict=True))

    alike = wordings.like(judged)
    pairs = list(zip(alike.occurrence, alike.property, strict=True))
    assert sorted(pairs) == sorted(
        {(each, number) for row, number, _ in rows for each in range(size) if kinds[each] == kinds[row]}
    )

    shifts = wordings.shift(alike, judged.with_probability(0.1), judged)
    for (occurrence, property_), shift in zip(pairs, shifts, strict=True):
        found = [chance for row, number, chance in rows if (kinds[row], number) == (kinds[occurrence], property_)]
        assert math.isclose(shift, math.log((sum(found) + 0.3) / (0.1 * len(found) + 0.3)), abs_tol=1e-9)
