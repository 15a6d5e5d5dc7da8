import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve._partial import Partial
from rdfkbc.solve.formula import Residual

def components(partial: Partial) -> tuple[NDArray[np.int32], NDArray[np.int32]]: ...
def residual(partial: Partial) -> Residual: ...
