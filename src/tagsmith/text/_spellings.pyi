from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

ROLES: dict[str, int]

def word_table(roles: Mapping[bytes, int]) -> NDArray[np.uint64]: ...
