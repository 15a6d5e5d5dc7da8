"""Rules that limit how many different values hold at once, as groups rather than as pairs of rivals.

Values that are the same thing share a helper atom, which any of them entails. Times nest (a day in a month
in a year), so each level of that tree is a group of its own, and a time entails the helpers above it.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rdfkbc.logic.atoms import Atoms, Origin
from rdfkbc.logic.clauses import Clauses, Groups
from rdfkbc.logic.joins import too_many_groundings
from rdfkbc.logic.rules import Rule
from rdfkbc.logic.values import Values
from rdfkbc.solve.formula import offsets_of

_MAX_COMBINATIONS = 2_000_000

_Interval = tuple[int, int, int]  # scale, start, and the negated end, so that a container sorts before its content


class GroupBuilder:
    def __init__(self, atoms: Atoms, values: Values, maybe_same: dict[tuple[int, int], int]) -> None:
        """`maybe_same` has the `owl:sameAs` atom of each pair of terms whose sameness is still to be decided."""
        self.size = len(atoms)
        """The number of atoms, helpers included."""
        self.clauses: list[Clauses] = []
        self._certain = atoms.origins == Origin.CERTAIN
        self._values = values
        self._maybe_same = maybe_same
        self._undecided = {term for pair in maybe_same for term in pair}
        self._members: list[list[int]] = []
        self._details: list[tuple[int, int, int]] = []
        self._new_clauses: list[list[int]] = []

    def add(
        self,
        rule: Rule,
        index: int,
        keys: NDArray[Any],
        bounds: NDArray[Any],
        terms: NDArray[Any],
        bodies: NDArray[Any],
    ) -> None:
        """Each row is a value and the atoms that give it. Rows with one key are rivals, and stand together."""
        values, certain = self._values, self._certain[bodies]
        axioms = np.where(certain, bodies, -1).max(axis=1).tolist()
        # A value that hangs on one uncertain atom is that atom.
        members = np.where((~certain).sum(axis=1) == 1, np.where(certain, -1, bodies).max(axis=1), -1).tolist()
        for row in [row for row, member in enumerate(members) if member < 0]:
            members[row] = self._helper([bodies[row].tolist()])
        scales, lows, highs = (column.tolist() for column in values.told_apart(rule.comparisons[0][1], terms))
        intervals = [(scale, low, -high) for scale, low, high in zip(scales, lows, highs, strict=True)]
        names = terms.tolist()

        for start, end in pairwise([0, *(np.flatnonzero(np.diff(keys)) + 1).tolist(), len(keys)]):
            rows, bound = slice(start, end), int(bounds[start])
            by_interval: dict[_Interval, list[int]] = defaultdict(list)
            for interval, member in zip(intervals[rows], members[rows], strict=True):
                by_interval[interval].append(member)
            nested = any(_overlap(*pair) for pair in pairwise(sorted(by_interval)))
            if (nested and bound > 1) or len(self._undecided.intersection(names[rows])) > 1:
                self._forbid_each_excess(
                    rule, list(zip(intervals[rows], names[rows], members[rows], strict=True)), bound
                )
            else:
                self._limit(sorted(by_interval.items()), bound, index, axioms[start])
        self.clauses.append(Clauses.from_lists(self._new_clauses, index))
        self._new_clauses = []

    def groups(self) -> Groups:
        members = np.array([member for group in self._members for member in group], np.int32)
        bounds, rules, axioms = np.array(self._details, np.int32).reshape(-1, 3).T.copy()
        return Groups(offsets_of(np.array(list(map(len, self._members)))), members, bounds, rules, axioms)

    def _helper(self, bodies: list[list[int]]) -> int:
        """A new atom that each of the bodies entails."""
        self.size += 1
        self._new_clauses += [[self.size, *(-atom - 1 for atom in body)] for body in bodies]
        return self.size - 1

    def _limit(self, values: Sequence[tuple[_Interval, list[int]]], bound: int, rule: int, axiom: int) -> list[int]:
        """Group the outermost of the sorted values, and return the atoms that stand for them."""
        rivals: list[int] = []
        start = 0
        while start < len(values):
            (interval, atoms), end = values[start], start + 1
            while end < len(values) and _overlap(interval, values[end][0]):
                end += 1
            if end > start + 1:
                atoms = atoms + self._limit(values[start + 1 : end], bound, rule, axiom)
            rivals.append(atoms[0] if len(atoms) == 1 else self._helper([[atom] for atom in atoms]))
            start = end
        if len(rivals) > bound:
            self._members.append(rivals)
            self._details.append((bound, rule, axiom))
        return rivals

    def _forbid_each_excess(self, rule: Rule, values: list[tuple[_Interval, int, int]], bound: int) -> None:
        """Where sameness forms no tree: one clause for each choice of one different value too many."""
        if comb(len(values), bound + 1) > _MAX_COMBINATIONS:
            raise too_many_groundings(rule)
        for chosen in combinations(sorted(values), bound + 1):
            pairs = list(combinations(chosen, 2))
            if not any(_overlap(one[0], other[0]) for one, other in pairs):
                same = (self._maybe_same.get((one[1], other[1])) for one, other in pairs)
                excuses = [atom + 1 for atom in same if atom is not None]
                self._new_clauses.append([*(-member - 1 for _, _, member in chosen), *excuses])


def _overlap(earlier: _Interval, later: _Interval) -> bool:
    return earlier[0] == later[0] and later[1] <= -earlier[2]
