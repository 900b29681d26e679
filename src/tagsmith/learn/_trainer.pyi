import numpy as np
from numpy.typing import NDArray

from tagsmith.core.sparse import Sparse
from tagsmith.features._guesser import Shortlists
from tagsmith.features._listing import Listing
from tagsmith.learn._optimizer import Optimizer
from tagsmith.learn.schedule import Schedule

class Trainer:
    skipped: int
    def __init__(
        self, listing: Listing, optimizer: Optimizer, schedule: Schedule, unit_count: int, seed: int
    ) -> None: ...
    def load(
        self,
        bounds: NDArray[np.int64],
        choices: Sparse,
        gold: NDArray[np.int32],
        rival: NDArray[np.int32] | None = None,
    ) -> None:
        """Token `t` of the listing should take a state in `choices[gold[t]]`; any if it is empty.

        With `rival`, the prediction is held to those choices likewise.
        """
    def list_candidates(self, shortlists: Shortlists, first: int, end: int) -> None:
        """Note the present guesses for these tokens."""
    def run(self, order: NDArray[np.int64], first_rate: float, last_rate: float) -> float:
        """Learn from these sentences in turn, and return their loss."""
    def decode(self, sentence: int) -> list[int]: ...
