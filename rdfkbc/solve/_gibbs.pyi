import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve._closure import Closure

class Gibbs:
    updates: int
    flips: int
    def __init__(self, world: Closure, free: NDArray[np.intp], clauses: int, seed: int) -> None: ...
    def sweep(self, measure: bool) -> None: ...
    def results(self) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.bool_]]: ...
