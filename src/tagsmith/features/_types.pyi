import numpy as np
from numpy.typing import NDArray

ROW_BITS: int

class WordTable:
    def __init__(self, keys: NDArray[np.uint64], values: NDArray[np.int32]) -> None: ...

class WordTypes:
    words: list[bytes]
    def codes(self, number: int) -> tuple[int, int]:
        """A type's lexicon classes and its casing."""
