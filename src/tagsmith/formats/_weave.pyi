import numpy as np
from numpy.typing import NDArray

from tagsmith.core.batch import Strings

def weave(pieces: list[Strings], count: int) -> tuple[bytes, NDArray[np.int64]]:
    """For each of `count` tokens, its string from every piece; and `edges[token + 1]` between them.

    A piece that holds one string gives it to every token. Its arrays must be contiguous.
    """
