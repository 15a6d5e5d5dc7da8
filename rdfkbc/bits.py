"""Two columns of integers as one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_Integers = NDArray[np.integer[Any]] | int


def packed(high: _Integers, low: _Integers, bits: int) -> NDArray[np.int64]:
    """One number for each pair, in their order. A column of 32 bits would silently lose what is shifted out of it."""
    return np.asarray(np.left_shift(high, bits, dtype=np.int64) | low)
