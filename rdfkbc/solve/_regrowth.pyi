import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve._closure import Closure

class Regrowth:
    def __init__(self, world: Closure, free: NDArray[np.intp], seed: int) -> None: ...
    def sweep(self, size: int, through_soft: bool) -> None: ...
