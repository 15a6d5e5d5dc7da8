import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve.formula import Formula

def trim(formula: Formula, world: NDArray[np.bool_], counted: NDArray[np.bool_]) -> NDArray[np.bool_]: ...
