import numpy as np
from numpy.typing import NDArray

from tagsmith.core.sparse import Sparse
from tagsmith.learn._layers import Layers
from tagsmith.learn.schedule import Schedule

class Trainer:
    def __init__(self, layers: Layers, schedule: Schedule) -> None: ...
    def load(
        self,
        bounds: NDArray[np.int64],
        choices: Sparse,
        gold: NDArray[np.int32],
        rival: NDArray[np.int32] | None = None,
    ) -> None:
        """Token `t` of the listing should take a state in `choices[gold[t]]`; any if it is empty.

        The span rules must leave a path through them. With `rival`, the prediction is held to
        those choices likewise.
        """
    def run(self, order: NDArray[np.int64], first_rate: float, last_rate: float) -> float:
        """Learn from these sentences in turn, and return their loss."""
    def decode(self, sentence: int) -> list[int]: ...
