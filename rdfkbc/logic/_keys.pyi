from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.int32]

class Numbering:
    """Numbers distinct keys in the order in which they first come. A key is a row of one to three columns."""

    def __len__(self) -> int: ...
    def keys(self) -> Column:
        """One row of three for each number."""
    def add(self, columns: Sequence[Column]) -> Column: ...
    def find(self, columns: Sequence[Column]) -> Column:
        """-1 where a key has no number."""

class Buckets:
    """The rows that share each key."""

    numbering: Numbering
    def __init__(self, columns: Sequence[Column]) -> None: ...
    def __getitem__(self, bucket: int) -> Column: ...
    def count(self, buckets: Column) -> int:
        """How many pairs there would be."""
    def pairs(self, buckets: Column) -> tuple[Column, Column]:
        """Each row in each of the listed buckets, beside the bucket's place in the list. -1 lists none."""
