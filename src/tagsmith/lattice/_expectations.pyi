from typing import Any

import numpy as np
from numpy.typing import NDArray

def expectations(
    scores: NDArray[np.floating[Any]],
    rows: NDArray[np.integer[Any]],
    bounds: NDArray[np.int64],
    transitions: NDArray[np.floating[Any]],
    slack: float = 10.0,
) -> tuple[float, NDArray[np.float64], NDArray[np.float64]]:
    """The log likelihood, expected `counts[row, state]` and `counts[previous, following]`.

    Token `t` scores `scores[rows[t]]`. In `transitions` the sentence's edge comes last, and -inf is
    impossible. States more than `slack` behind their column's best are dropped, and a sentence
    that has no path is left out.
    """
