import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve.formula import Formula

class Mover:
    def __init__(
        self, formula: Formula, values: NDArray[np.bool_], counted: NDArray[np.bool_], typical_weight: float, seed: int
    ) -> None: ...
