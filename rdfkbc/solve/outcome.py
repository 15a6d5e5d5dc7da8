"""How a search ends."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rdfkbc.errors import KbcError


@dataclass(frozen=True)
class Solution:
    """A world that obeys every hard constraint."""

    values: NDArray[np.bool_]
    cost: int
    optimal: bool
    """Whether it is proved that no world is better, the tie-break included."""
    lower_bound: int
    """It is proved that no world costs less."""


class Unsatisfiable(KbcError):
    """These hard clauses and groups cannot all hold, though any fewer of them can."""

    def __init__(self, clauses: list[int], groups: list[int]) -> None:
        super().__init__(f"{len(clauses)} hard clauses and {len(groups)} groups cannot all hold. Soften or drop one.")
        self.clauses, self.groups = clauses, groups


class OutOfTime(KbcError):
    """The time limit passed before any world was known to obey the hard constraints."""
