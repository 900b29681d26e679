from collections.abc import Hashable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

_Value = TypeVar("_Value", bound=Hashable)

def number(rows: list[Sequence[_Value]], numbers: dict[_Value, int]) -> NDArray[np.intp]:
    """The number of every value, row after row. New values join `numbers`, counting on."""
