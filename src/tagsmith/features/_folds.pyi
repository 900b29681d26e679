import numpy as np
from numpy.typing import NDArray

from tagsmith.features.plan import Plan

class Projection:
    def __init__(self, plan: Plan, vector_weights: NDArray[np.float32]) -> None:
        """From `vector_weights[input, column]`, for a plan that has vector templates."""
