import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve._closure import Closure

class Blocks:
    updates: int
    def __init__(self, world: Closure, settled: NDArray[np.bool_], seed: int) -> None: ...
    def regrow_neighbourhoods(self, size: int, through_soft: bool, updates: int) -> None: ...
    def swap_holders(self) -> None: ...
