import numpy as np
from numpy.typing import NDArray

from tagsmith.core.sparse import Sparse

class Rows:
    width: int
    count: int
    def __init__(self, width: int, weights: Sparse) -> None:
        """`width` is a multiple of 8. Each weight has a memory beside it."""
    def export(
        self, scale: float, memory_scale: float, least: float
    ) -> tuple[Sparse, NDArray[np.float32]]:
        """Each `scale * weight + memory_scale * memory` above `least` in size, and row peaks."""
