import numpy as np
from numpy.typing import NDArray

from tagsmith.core.sparse import Sparse

class WeightTable:
    width: int
    def __init__(self, keys: NDArray[np.uint64], rows: Sparse, width: int) -> None:
        """The feature hashed to `keys[f]` has `rows[f]`. `width` is a multiple of 8."""
    def row(self, key: int | np.uint64) -> NDArray[np.float32]:
        """A feature's weight for each column: all 0 for an unknown feature."""
