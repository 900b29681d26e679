import numpy as np
from numpy.typing import NDArray

class KeyTable:
    count: int
    def __init__(
        self, keys: NDArray[np.uint64] | None = None, numbers: NDArray[np.int32] | None = None
    ) -> None: ...
    def write_keys(self, keys: NDArray[np.uint64]) -> None: ...
    def number(self, key: int | np.uint64) -> int:
        """The key's number, or -1."""
