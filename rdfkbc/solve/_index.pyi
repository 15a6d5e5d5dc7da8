import numpy as np
from numpy.typing import NDArray

from rdfkbc.solve.formula import Formula

class Clauses:
    def __init__(self, formula: Formula, chosen: NDArray[np.bool_]) -> None: ...

class Groups:
    def __init__(self, formula: Formula) -> None: ...
