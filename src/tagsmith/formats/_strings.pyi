import numpy as np
from numpy.typing import NDArray

from tagsmith.core.batch import Strings

_Integers = NDArray[np.int64]

def survey(data: bytes) -> tuple[int, int, bytes]:
    """The number of newlines, the number of characters, and the stretches that are not ASCII.

    The stretches are valid UTF-8 if and only if the data is.
    """

def find_last(strings: Strings, needle: bytes) -> _Integers:
    """Where in the data each string last holds `needle`, which is not empty, or -1."""

def split_words(data: bytes, brackets: bool) -> tuple[_Integers, _Integers, _Integers]:
    """Start, end and line (from 0) of each word; with `brackets`, `(` and `)` are words too."""

def distinct(strings: Strings) -> tuple[_Integers, NDArray[np.int32]]:
    """Where each distinct string first stands, and the number of each string among those."""

def weave(pieces: list[Strings], count: int, tail: bytes) -> tuple[bytes, _Integers]:
    """For each of `count` tokens, its string from every piece; then the tail.

    Also gives `edges[token + 1]` between the tokens. A piece that holds one string gives it to
    every token. Its arrays must be contiguous.
    """
