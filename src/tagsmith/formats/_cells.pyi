import numpy as np
from numpy.typing import NDArray

from tagsmith.core.batch import Strings

def cut_column(rows: Strings, column: int, separator: int, quoted: bool) -> Strings:
    """One cell of each row, without padding but with its quotation marks."""

def find_attribute(cells: Strings, key: bytes) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Start and end of the value after `key` (`b"NER="`) in each `A=b|C=d` cell, or -1."""
