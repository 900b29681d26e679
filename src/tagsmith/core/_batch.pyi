from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.batch import Strings
from tagsmith.core.sentence import Sentence

_T = TypeVar("_T")

def pack(sentences: Iterable[Sequence[str] | Sentence]) -> tuple[Strings, NDArray[np.int64]]:
    """The words laid end to end, and the bounds of the sentences."""

def unpack(strings: Strings, bounds: NDArray[np.int64]) -> list[list[str]]:
    """The inverse of `pack`."""

def label(
    indices: NDArray[np.int32], bounds: NDArray[np.int64], tags: Sequence[_T]
) -> list[list[_T]]:
    """`tags[index]` for each token, as one list a sentence."""

def check_bounds(bounds: NDArray[np.int64], count: int) -> None:
    """Raise `ValueError` unless the bounds rise and lie within `count` tokens."""
