"""Matrix products in which a row's result does not depend on the other rows, as a parse must not on its batch.

BLAS rounds small products and leftover rows differently. On some processors it also rounds in two ways by turns.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from thinc.api import NumpyOps

Floats = NDArray[np.float32]

STEP = 48
"""A product of a multiple of so many rows has none left over."""

_SMALL = 1_000_000
_TURN = 12


@cache
def period() -> int:
    """Rows are rounded alike if they are a multiple of this apart."""
    generator = np.random.default_rng(0)
    row, y = generator.random(96, np.float32), generator.random((96, 96), np.float32)
    rows = aligned_product(np.tile(row, (STEP, 1)), y)
    return 1 if (rows == rows[0]).all() else _TURN


def aligned_product(x: Floats, y: Floats) -> Floats:
    """For rows that keep their place in the `period`."""
    rows = len(x)
    enough = max(rows, _SMALL // max(y.size, 1) + 1)
    if missing := enough + -enough % STEP - rows:
        x = np.concatenate([x, np.zeros((missing, x.shape[1]), x.dtype)])
    return (x @ y)[:rows]


def product(x: Floats, y: Floats) -> Floats:
    if period() == 1:
        return aligned_product(x, y)
    return np.asarray(np.matmul(x, y, dtype=np.float64), np.float32)  # the differences are rounded away


class Arithmetic(NumpyOps):  # type: ignore[misc]
    """For the layers that spaCy runs itself. NumPy's BLAS is over twice as fast as the one that spaCy brings."""

    def gemm(self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False) -> Any:
        result = product(x.T if trans1 else x, y.T if trans2 else y)
        if out is None:
            return result
        out[:] = result
        return out
