from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagsmith.transfer.spelling import Letters

def respell(
    sources: Letters,
    targets: Letters,
    source_of: NDArray[np.integer[Any]],
    target_of: NDArray[np.integer[Any]],
    edits: NDArray[np.float64],
    weights: NDArray[np.float64] | None = None,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """P(target | source) for each pair; with `weights`, also each edit's expected count.

    `edits[context, edit]` has the columns: drop the source letter, copy it, replace it by each
    letter of the alphabet, insert each letter of the alphabet before it.
    """
