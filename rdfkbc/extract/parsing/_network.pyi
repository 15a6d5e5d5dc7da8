import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Ints = NDArray[np.intc]

def add_layer(vectors: _Floats, pieces: _Floats, bias: _Floats, gain: _Floats, shift: _Floats) -> None: ...

class Moves:
    def __init__(
        self, absent: _Floats, hidden_bias: _Floats, weights: _Floats, bias: _Floats, kinds: _Ints, labels: _Ints
    ) -> None: ...
    def parse(
        self, features: _Floats, starts: NDArray[np.intp], may_open: NDArray[np.bool_]
    ) -> tuple[_Ints, _Ints]: ...
    def recognise(self, features: _Floats, starts: NDArray[np.intp]) -> list[list[tuple[int, int, int]]]: ...
