"""Ground rules as arrays. Atom `a` is the clause literal `a + 1`, and its negation `-(a + 1)`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rdfkbc.logic._keys import Buckets
from rdfkbc.solve.formula import offsets_of

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Clauses:
    """No clause is empty. Its first literal is its rule's head: positive if concluded, negative if forbidden."""

    offsets: NDArray[np.int64]
    literals: NDArray[np.int32]
    rules: NDArray[np.int32]
    factors: NDArray[np.float64]
    """What the rule's weight is multiplied by: occurrence counts, and a weight that the body binds."""

    @classmethod
    def from_matrix(cls, matrix: NDArray[Any], rule: int, factors: NDArray[np.float64] | float = 1.0) -> "Clauses":
        """One clause a row; zeros are left out."""
        size, width = matrix.shape
        literals, sizes = matrix.ravel(), np.full(size, width)
        if not literals.all():
            literals, sizes = literals[literals != 0], np.count_nonzero(matrix, axis=1)
        return cls(
            offsets_of(sizes),
            literals.astype(np.int32, copy=False),
            np.full(size, rule, np.int32),
            np.broadcast_to(np.float64(factors), size),
        )

    @classmethod
    def from_lists(cls, clauses: Sequence[Sequence[int]], rule: int) -> "Clauses":
        literals = np.array([literal for clause in clauses for literal in clause], np.int32)
        offsets = offsets_of(np.array(list(map(len, clauses)), np.int64))
        return cls(offsets, literals, np.full(len(clauses), rule, np.int32), np.ones(len(clauses)))

    @classmethod
    def concatenate(cls, parts: Sequence["Clauses"]) -> "Clauses":
        parts = parts or [cls.from_lists([], 0)]
        return cls(
            offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
            np.concatenate([part.literals for part in parts]),
            np.concatenate([part.rules for part in parts]),
            np.concatenate([part.factors for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.rules)

    def __getitem__(self, clause: int) -> list[int]:
        return list(map(int, self.literals[self.offsets[clause] : self.offsets[clause + 1]]))

    @cached_property
    def atoms(self) -> NDArray[np.int32]:
        """The atom of each literal."""
        return np.abs(self.literals) - 1

    @cached_property
    def heads(self) -> NDArray[np.int32]:
        return self.atoms[self.offsets[:-1]]

    @cached_property
    def concludes(self) -> Mask:
        return self.literals[self.offsets[:-1]] > 0

    @cached_property
    def negated(self) -> Mask:
        """The literals that come from `kbc:ifNot`."""
        positive = self.literals > 0
        positive[self.offsets[:-1]] = False
        return positive

    def per_literal(self, of_clauses: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(of_clauses, np.diff(self.offsets))

    def with_any(self, literals: Mask) -> Mask:
        """The clauses that hold one of these literals."""
        return np.logical_or.reduceat(literals, self.offsets[:-1]) if len(self) else np.zeros(0, bool)

    def count(self, literals: Mask) -> NDArray[np.int64]:
        """How many of these literals each clause holds."""
        return np.diff(offsets_of(literals)[self.offsets])

    def firing(self, true: Mask) -> Mask:
        """The clauses whose body holds. For a rule that forbids, that means it is violated."""
        holds = true[self.atoms]
        return ~self.with_any((~holds & (self.literals < 0)) | (holds & self.negated))

    def literals_of(self, clauses: NDArray[Any]) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        """The literals of the listed clauses, each beside its clause's place in the list."""
        sizes = np.diff(self.offsets)[clauses]
        places = np.repeat(np.arange(len(clauses)), sizes)
        return places, self.literals[(self.offsets[clauses] - offsets_of(sizes)[:-1])[places] + np.arange(len(places))]

    def premises(self, clauses: NDArray[Any], among: Mask) -> tuple[NDArray[Any], NDArray[np.int32]]:
        """The listed clauses' body atoms that are among these, each beside its clause."""
        places, literals = self.literals_of(clauses)
        chosen = (literals < 0) & among[np.abs(literals) - 1]
        return clauses[places[chosen]], -literals[chosen] - 1

    def body_atoms(self, clauses: Mask) -> NDArray[np.int32]:
        chosen: Mask = self.per_literal(clauses) & (self.literals < 0)
        return self.atoms[chosen]


@dataclass(frozen=True)
class Groups:
    """At most `bounds[g]` of the atoms `members[offsets[g]:offsets[g + 1]]` are true."""

    offsets: NDArray[np.int64]
    members: NDArray[np.int32]
    bounds: NDArray[np.int32]
    rules: NDArray[np.int32]
    axioms: NDArray[np.int32]
    """A certain atom behind each group, or -1."""

    def room(self, true: Mask) -> NDArray[np.signedinteger[Any]]:
        """How many more true members each group could have."""
        return self.bounds - np.diff(offsets_of(true[self.members])[self.offsets])

    def per_member(self, of_groups: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(of_groups, np.diff(self.offsets))


def reachable(start: Mask, sources: NDArray[Any], targets: NDArray[Any]) -> Mask:
    """The start, and all that the edges lead to from it."""
    edges, found, frontier = Buckets([sources.astype(np.int32)]), start.copy(), np.flatnonzero(start)
    while len(frontier):
        reached = targets[edges.pairs(edges.numbering.find([frontier.astype(np.int32)]))[0]]
        frontier = np.unique(reached[~found[reached]])
        found[frontier] = True
    return found


def mask_of(indices: NDArray[Any], size: int) -> Mask:
    mask = np.zeros(size, bool)
    mask[indices] = True
    return mask
