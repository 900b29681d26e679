import numpy as np
from numpy.typing import NDArray

from tagsmith.core._memory import KeyTable
from tagsmith.features._extractor import Extractor
from tagsmith.features._network import Network
from tagsmith.features.plan import Plan

def index_of(keys: NDArray[np.uint64]) -> tuple[KeyTable, NDArray[np.uint8]]:
    """The features' numbers, and a sieve: a bit that is set for each of their keys."""

class Scorer:
    def __init__(
        self,
        plan: Plan,
        extractor: Extractor,
        network: Network,
        index: tuple[KeyTable, NDArray[np.uint8]],
        peaks: NDArray[np.float32] | None,
    ) -> None:
        """`peaks` has the most that each template adds to a column, the vector templates last.

        Without them nothing is folded or rounded.
        """
