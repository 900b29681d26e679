import numpy as np
from numpy.typing import NDArray

from tagsmith.core.sparse import Sparse
from tagsmith.features._extractor import Extractor

class Guesser:
    def __init__(
        self,
        keys: NDArray[np.uint64],
        rows: Sparse,
        backoffs: NDArray[np.float64],
        log_shares: NDArray[np.float64],
        bias: NDArray[np.float64],
        longest: int,
        ratio: float,
        penalty: float,
    ) -> None:
        """A state scores `log P(state | word) + bias[state]`.

        A list holds the `longest` likeliest states that reach `ratio` of the first one's
        probability. With 0 there are no lists, and every state has its score.
        A state off the list loses `penalty` besides.
        """

class Shortlists:
    def __init__(self, guesser: Guesser, extractor: Extractor) -> None: ...
    def use(self, guesser: Guesser) -> None:
        """Guess anew with another guesser. Lists already handed out stay good."""
    def distributions(self, numbers: NDArray[np.int32], start: int) -> NDArray[np.float64]:
        """`P[word, state]` for these word types, from the guess template `start` on."""
