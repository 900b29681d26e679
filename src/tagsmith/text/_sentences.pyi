import numpy as np
from numpy.typing import NDArray

FEATURE_COUNT: int
WEIGHT_COUNT: int

def find_sentences(
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    keys: NDArray[np.uint32],
    weights: NDArray[np.int8],
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]: ...
def examples(
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    keys: NDArray[np.uint32],
    begins: NDArray[np.uint8],
) -> tuple[NDArray[np.int64], NDArray[np.uint16]]: ...
