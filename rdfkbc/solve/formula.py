"""The one clause structure that search, sampling and weight learning share."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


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
