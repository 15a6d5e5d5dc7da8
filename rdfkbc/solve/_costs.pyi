import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve.formula import Formula

class Costs:
    def __init__(
        self, formula: Formula, chosen: NDArray[np.bool_], weights: NDArray[np.int64], values: NDArray[np.bool_]
    ) -> None: ...
