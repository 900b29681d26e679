import numpy as np
from numpy.typing import NDArray

_Integers = NDArray[np.int64]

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
