import numpy as np
from numpy.typing import NDArray

from tagsmith.core._memory import KeyTable
from tagsmith.features._extractor import Extractor
from tagsmith.features.plan import Plan

class Listing:
    extractor: Extractor
    index: KeyTable
    token_count: int
    def __init__(self, plan: Plan, keys: NDArray[np.uint64] | None = None) -> None:
        """Features are numbered as they turn up, after any `keys` that are already known."""
    def extend(self) -> None:
        """Add the tokens of the batch that the extractor holds."""
    def clear_tokens(self) -> None: ...
    def types(self) -> NDArray[np.int32]:
        """Each token's word type."""
    def templates(self) -> NDArray[np.int16]:
        """Each feature's template; -1 for a user's own, or for one that was already known."""
    def witness(self, feature: int) -> tuple[int, int, list[int]]:
        """A feature's template, place among n-grams, and the word type or mark of each atom."""
    def token(self, token: int) -> tuple[list[tuple[int, float]], list[tuple[int, int, float]]]:
        """A token's (feature, value) pairs, and its (vector template, row, value) triples."""
