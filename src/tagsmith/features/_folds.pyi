import numpy as np
from numpy.typing import NDArray

from tagsmith.features._extractor import Extractor
from tagsmith.features._weights import WeightTable
from tagsmith.features.plan import Plan

class Projection:
    def __init__(self, plan: Plan, vector_weights: NDArray[np.float32]) -> None:
        """From `vector_weights[input, column]`, for a plan that has vector templates."""

class Folds:
    unfolded: list[int]
    """The templates whose features are left to be looked up at each token."""
    def __init__(
        self,
        plan: Plan,
        extractor: Extractor,
        table: WeightTable,
        projection: Projection | None,
        peaks: NDArray[np.float32] | None,
        room: int,
    ) -> None:
        """`peaks` has the most that each template adds to a column, the vector templates last.

        Without them nothing is folded or rounded. `room` bytes are set aside for the rows.
        """
