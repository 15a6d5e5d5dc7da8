"""The one clause structure that search, sampling and weight learning share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rdfkbc.errors import KbcError

MAX_VARIABLES = 2**30 - 2
MAX_LITERALS = 2**31 - 2
MAX_TOTAL_WEIGHT = 2**62


@dataclass(frozen=True)
class Formula:
    """Weighted clauses and hard at-most groups over the variables `1..variables`.

    A clause literal is `v` or `-v`, as in DIMACS. Arrays about variables hold variable `v` at `v - 1`.
    A clause may be empty, repeat a literal or be a tautology.
    """

    variables: int
    offsets: NDArray[np.int64]
    """Clause `c` is `literals[offsets[c]:offsets[c + 1]]`."""
    literals: NDArray[np.int32]
    weights: NDArray[np.int64]
    """What violating each soft clause costs; a negative weight rewards it."""
    hard: NDArray[np.bool_]
    group_offsets: NDArray[np.int64]
    """At most `group_bounds[g]` of the variables `group_members[group_offsets[g]:group_offsets[g + 1]]` are true."""
    group_members: NDArray[np.int32]
    group_bounds: NDArray[np.int32]

    @classmethod
    def from_lists(
        cls,
        variables: int,
        hard: Sequence[Sequence[int]] = (),
        soft: Sequence[tuple[int, Sequence[int]]] = (),
        groups: Sequence[tuple[int, Sequence[int]]] = (),
    ) -> Self:
        """From hard clauses, which come first, `(weight, clause)` pairs and `(bound, members)` pairs."""
        clauses = [*hard, *(clause for _, clause in soft)]
        return cls(
            variables,
            offsets_of([len(clause) for clause in clauses]),
            np.fromiter(chain.from_iterable(clauses), np.int32),
            np.array([0] * len(hard) + [weight for weight, _ in soft], np.int64),
            np.arange(len(clauses)) < len(hard),
            offsets_of([len(members) for _, members in groups]),
            np.fromiter(chain.from_iterable(members for _, members in groups), np.int32),
            np.array([bound for bound, _ in groups], np.int32),
        )

    @property
    def size(self) -> int:
        """What the work on this formula is proportional to."""
        return self.variables + len(self.literals) + len(self.group_members)

    def validate(self) -> None:
        """Refuse what the kernels, which check nothing themselves, could not take."""
        if not 0 <= self.variables <= MAX_VARIABLES or max(self.size, len(self.hard)) > MAX_LITERALS:
            raise KbcError(f"The problem exceeds {MAX_VARIABLES:,} variables or {MAX_LITERALS:,} literals. Split it.")
        _check_rows("clause", self.offsets, self.literals, len(self.hard))
        _check_rows("group", self.group_offsets, self.group_members, len(self.group_bounds))
        if self.hard.dtype != np.bool_ or self.weights.dtype != np.int64 or self.weights.shape != self.hard.shape:
            raise ValueError("each clause needs an int64 weight and a boolean hard flag")
        lowest, highest = int(self.literals.min(initial=0)), int(self.literals.max(initial=0))
        if not self.literals.all() or max(-lowest, highest) > self.variables:
            raise ValueError(f"a clause literal is outside 1..{self.variables} and their negations")
        if ((self.group_members < 1) | (self.group_members > self.variables)).any() or (self.group_bounds < 0).any():
            raise ValueError(f"a group has a member outside 1..{self.variables}, or a negative bound")
        if np.abs(self.weights[~self.hard].astype(np.float64)).sum() > MAX_TOTAL_WEIGHT:
            raise KbcError("The soft weights add up to more than 2^62. Use smaller weights.")

    def per_variable(self, name: str, array: ArrayLike, dtype: type[np.generic]) -> NDArray[Any]:
        """The argument `name`, checked to hold one value for each variable."""
        checked = np.asarray(array, dtype)
        if checked.shape != (self.variables,):
            raise ValueError(f"{name} needs one value for each of the {self.variables} variables")
        return checked

    def count(self, flags: NDArray[np.bool_]) -> NDArray[np.int32]:
        """For each clause, how many of its literals are flagged."""
        return _count_rows(self.offsets, flags)

    def violated(self, world: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Which clauses the world violates."""
        truth = np.concatenate([[False], world, ~world[::-1]])  # a negative literal indexes from the end
        return ~self.count(truth[self.literals]).astype(np.bool_)

    def cost(self, world: NDArray[np.bool_]) -> int:
        """The weight of the soft clauses that the world violates."""
        return int(self.weights[self.violated(world) & ~self.hard].sum())

    def clause_lists(self) -> list[list[int]]:
        return _rows(self.offsets, self.literals)

    def group_lists(self) -> list[tuple[int, list[int]]]:
        """`(bound, members)` for each group."""
        return list(zip(self.group_bounds.tolist(), _rows(self.group_offsets, self.group_members), strict=True))

    def select(self, clauses: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Only these clauses and groups (all groups by default), as masks or indices."""
        rows = np.arange(len(self.hard))[_as_index(clauses)]
        offsets, literals = _take_rows(self.offsets, self.literals, rows)
        chosen = replace(self, offsets=offsets, literals=literals, weights=self.weights[rows], hard=self.hard[rows])
        if groups is None:
            return chosen
        rows = np.arange(len(self.group_bounds))[_as_index(groups)]
        offsets, members = _take_rows(self.group_offsets, self.group_members, rows)
        return replace(chosen, group_offsets=offsets, group_members=members, group_bounds=self.group_bounds[rows])

    def renumbered(self, variables: NDArray[np.integer]) -> Self:
        """With these variables, which must include all that occur, numbered from 1."""
        numbers = np.zeros(self.variables + 1, np.int32)
        numbers[variables] = np.arange(1, len(variables) + 1)
        literals = np.sign(self.literals) * numbers[np.abs(self.literals)]
        return replace(self, variables=len(variables), literals=literals, group_members=numbers[self.group_members])

    def with_clauses(self, columns: Iterable[ArrayLike], weights: ArrayLike | None = None) -> Self:
        """With further clauses of one length, given by column; hard unless weighted. They may use new variables."""
        rows = np.column_stack([np.asarray(column, np.int32) for column in columns])
        count, length = rows.shape
        added = np.broadcast_to(np.asarray(0 if weights is None else weights, np.int64), count)
        return replace(
            self,
            variables=max(self.variables, int(np.abs(rows).max(initial=0))),
            offsets=np.concatenate([self.offsets, self.offsets[-1] + length * np.arange(1, count + 1)]),
            literals=np.concatenate([self.literals, rows.ravel()]),
            weights=np.concatenate([self.weights, added]),
            hard=np.concatenate([self.hard, np.full(count, weights is None)]),
        )

    def without_rewards(self) -> tuple["Formula", int]:
        """An equivalent formula with no negative weight, and the constant to add to its cost.

        Rewarding a clause's violation is charging for a new variable that each of its literals implies.
        """
        negative = ~self.hard & (self.weights < 0)
        if not negative.any():
            return self, 0
        is_unit = np.diff(self.offsets) == 1
        units, others = self.select(negative & is_unit), self.select(negative & ~is_unit)
        satisfied = self.variables + 1 + np.arange(len(others.hard))
        rewritten = (
            self.select(~negative)
            .with_clauses([-units.literals], -units.weights)
            .with_clauses([-satisfied], -others.weights)
            .with_clauses([np.repeat(satisfied, np.diff(others.offsets)), -others.literals])
        )
        return rewritten, int(self.weights[negative].sum())


@dataclass(frozen=True)
class Residual:
    """What a partial assignment leaves open of a formula."""

    formula: Formula
    variables: NDArray[np.int32]
    """Where each of its variables is in the original's arrays."""
    clauses: NDArray[np.int32]
    """Which of the original's clauses each of its clauses comes from."""
    components: NDArray[np.int64]
    """The variables at `components[i]:components[i + 1]` share no clause or group with the others."""

    def around(self, flagged: NDArray[np.bool_]) -> "Residual":
        """Only the components that hold a flagged variable."""
        sizes, formula = np.diff(self.components), self.formula
        wanted = _count_rows(self.components, flagged) > 0
        kept = np.append(False, np.repeat(wanted, sizes))
        clauses = kept[np.abs(formula.literals[formula.offsets[:-1]])]
        part = formula.select(clauses, kept[formula.group_members[formula.group_offsets[:-1]]])
        return Residual(
            part.renumbered(np.flatnonzero(kept)),
            self.variables[kept[1:]],
            self.clauses[clauses],
            offsets_of(sizes[wanted]),
        )


def offsets_of(sizes: ArrayLike) -> NDArray[np.int64]:
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(sizes, dtype=np.int64)])


def _as_index(selection: ArrayLike) -> NDArray[Any]:
    array = np.asarray(selection)
    return array if array.size else np.zeros(0, np.intp)


def _count_rows(offsets: NDArray[np.integer], flags: NDArray[np.bool_]) -> NDArray[np.int32]:
    sums = np.zeros(len(flags) + 1, np.int32)
    np.cumsum(flags, dtype=np.int32, out=sums[1:])
    counts: NDArray[np.int32] = np.diff(sums[offsets])
    return counts


def _rows(offsets: NDArray[np.int64], items: NDArray[np.int32]) -> list[list[int]]:
    flat = items.tolist()
    return [flat[start:end] for start, end in pairwise(offsets.tolist())]


def _take_rows(
    offsets: NDArray[np.int64], items: NDArray[np.int32], rows: NDArray[np.intp]
) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    sizes = offsets[rows + 1] - offsets[rows]
    taken = offsets_of(sizes)
    return taken, items[np.repeat(offsets[rows] - taken[:-1], sizes) + np.arange(taken[-1])]


def _check_rows(kind: str, offsets: NDArray[np.int64], items: NDArray[np.int32], rows: int) -> None:
    if offsets.shape != (rows + 1,) or offsets[0] != 0 or offsets[-1] != len(items) or (np.diff(offsets) < 0).any():
        raise ValueError(f"the {kind} offsets must rise from 0 to {len(items)} in {rows} steps")
