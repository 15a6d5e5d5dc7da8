import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve.formula import Formula

class Closure:
    def __init__(
        self,
        formula: Formula,
        horn: NDArray[np.bool_],
        entailed: NDArray[np.bool_],
        start: NDArray[np.bool_],
        scale: float,
    ) -> None: ...
