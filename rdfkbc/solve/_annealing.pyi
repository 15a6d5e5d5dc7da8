import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve.formula import Formula

class Annealer:
    variables: int
    steps: int
    def __init__(
        self,
        formula: Formula,
        components: NDArray[np.int64],
        values: NDArray[np.bool_],
        counted: NDArray[np.bool_],
        typical_weight: float,
        seed: int,
    ) -> None: ...
    @property
    def ticks(self) -> int: ...
    @property
    def cost(self) -> int: ...
    def best_world(self) -> NDArray[np.bool_]: ...
    def run(
        self, ticks: int, temperature: float, until: int = ..., least_effort: int = 0, gaining: bool = False
    ) -> None: ...
