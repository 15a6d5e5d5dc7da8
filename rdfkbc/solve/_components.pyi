from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve._partial import Partial
from rdfkbc.solve.formula import Residual

_Layout: TypeAlias = tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]

def components(partial: Partial) -> _Layout: ...
def residual(partial: Partial, layout: _Layout) -> Residual: ...
