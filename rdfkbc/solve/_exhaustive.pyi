import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve._partial import Partial

def solve_small(partial: Partial, variables: NDArray[np.int32], offsets: NDArray[np.int32]) -> None: ...
