import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve.formula import Formula

class Annealer:
    best_cost: int
    sweeps: int
    improvements: int
    def __init__(
        self,
        formula: Formula,
        components: NDArray[np.int32],
        values: NDArray[np.bool_],
        counted: NDArray[np.bool_],
        seed: int,
    ) -> None: ...
    @property
    def ticks(self) -> int: ...
    def best_world(self) -> NDArray[np.bool_]: ...
    def run(self, ticks: int, temperature: float, greedy: bool = False) -> None: ...
