import numpy as np
from numpy.typing import NDArray

from tagsmith.core.batch import Strings

_Integers = NDArray[np.int64]

def survey(data: bytes) -> tuple[int, int, bool]:
    """The number of newlines, the number of characters, and whether all are ASCII."""

def scan_rows(
    data: bytes,
    line_count: int,
    separator: int,
    quoted: bool,
    width: int,
    conllu: bool,
    gaps: bool,
    headings: bytes,
) -> tuple[_Integers, _Integers, _Integers, _Integers]:
    """The lines that are tokens: `starts[row]`, `ends[row]`, `sentences` and `faults`.

    `sentences[s]` is (first row, first byte, whether it opens a document), with one more entry
    for what follows the last sentence. `faults[f]` is (byte, kind, value). `line_count` is the
    number of newlines in the data. Lines found in `headings` are skipped. With `gaps` a row may
    lack its last cells.
    """

def cut_column(rows: Strings, column: int, separator: int, quoted: bool) -> Strings:
    """One cell of each row, without padding but with its quotation marks."""

def find_attribute(cells: Strings, key: bytes) -> tuple[_Integers, _Integers]:
    """Start and end of the value after `key` (`b"NER="`) in each `A=b|C=d` cell, or -1."""

def find_last(strings: Strings, needle: bytes) -> _Integers:
    """Where in the data each string last holds `needle`, which is not empty, or -1."""

def split_words(data: bytes, brackets: bool) -> tuple[_Integers, _Integers, _Integers]:
    """Start, end and line (from 0) of each word; with `brackets`, `(` and `)` are words too."""
