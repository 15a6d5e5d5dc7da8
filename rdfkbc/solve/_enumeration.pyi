import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve._closure import Closure

def enumerate_small(
    world: Closure, components: NDArray[np.int64], steps_per_variable: int, clauses: int
) -> tuple[NDArray[np.bool_], NDArray[np.float64], NDArray[np.float64]]: ...
def optimise_small(
    world: Closure, components: NDArray[np.int64], steps_per_variable: int, counted: NDArray[np.bool_]
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]: ...
