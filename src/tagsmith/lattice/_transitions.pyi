from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.sparse import Sparse

class Transitions:
    states: int
    stride: int
    dense: bool
    bounded: bool
    sharpness: float
    @staticmethod
    def from_table(scores: NDArray[np.floating[Any]], sharpness: float = 1.0) -> Transitions:
        """From `scores[previous, following]`, the edge last; -inf is impossible.

        Probabilities come from scores multiplied by `sharpness`.
        """
    @staticmethod
    def from_parts(
        parts: Sparse,
        part_scores: NDArray[np.float32],
        leaving: NDArray[np.float32],
        pairs: Sparse,
        sharpness: float = 1.0,
    ) -> Transitions:
        """A pair scores `leaving[previous]`, plus `part_scores[part, part]` over the `parts[state]`
        of the two, plus its entry in `pairs[previous, following]`, if any.
        """
    def bound(self) -> None: ...
    def between(self, previous: int, following: int) -> float: ...
