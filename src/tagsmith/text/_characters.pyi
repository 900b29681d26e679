from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

def character_offsets(
    data: bytes, starts: NDArray[np.int64], ends: NDArray[np.int64]
) -> NDArray[np.int64]: ...
def slice_sentences(
    text: str, offsets: NDArray[np.int64], bounds: NDArray[np.int64]
) -> Iterator[list[str]]: ...
