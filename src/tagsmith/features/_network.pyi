import numpy as np
from numpy.typing import NDArray

from tagsmith.features.vectors import Vectors

class Network:
    units: int
    hidden: int
    width: int
    states: int
    prior_weight: float
    def __init__(
        self,
        vectors: Vectors | None,
        vector_weights: NDArray[np.float32],
        hidden_weights: NDArray[np.float32],
        parts: NDArray[np.int32],
        prior_weight: float,
    ) -> None:
        """From `vector_weights[input, column]`, `hidden_weights[hidden, unit]`, `parts[state]`."""
    def vector_scores(self, row: int, first: int, size: int) -> NDArray[np.float32]:
        """What one word vector adds to each column, through the weights from `first` on."""
