import numpy as np
from numpy.typing import NDArray

def find_words(
    data: bytes, table: NDArray[np.uint64]
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.uint32]]: ...
