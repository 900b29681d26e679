"""Word vectors in the text format of word2vec, GloVe and fastText: a word, then its numbers."""

import os
import re
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.errors import InputError
from tagsmith.core.output import StrPath
from tagsmith.formats.text_lines import text_lines

MAX_VECTORS = 500_000
"""Later words are left out: these files list the commonest first."""

_SIZE = re.compile("[0-9]{1,9}")


def read_vectors(path: StrPath) -> tuple[list[str], NDArray[np.float32]]:
    name = os.fspath(path)
    lines = enumerate(text_lines(name), 1)
    rows = ((number, line.rstrip(" \t\n")) for number, line in lines if line.strip())
    head = list(islice(rows, 2))
    first = head[0][1].split() if head else []
    has_header = len(first) == 2 and all(map(_SIZE.fullmatch, first)) and len(head) > 1
    size = int(first[1]) if has_header else len(first) - 1
    if size < 1:
        raise InputError("expected a word and its numbers on each line", name)
    left = islice(chain(head[has_header:], rows), MAX_VECTORS)
    words, vectors = zip(*(_row(line, size, name, at) for at, line in left), strict=True)
    return list(words), np.stack(vectors)


def _row(line: str, size: int, name: str, number: int) -> tuple[str, NDArray[np.float32]]:
    word, *numbers = line.replace("\t", " ").rsplit(" ", size)  # a word may have spaces in it
    try:
        with np.errstate(over="ignore"):
            vector = np.array(numbers, np.float32)
    except ValueError:
        vector = np.zeros(0, np.float32)
    surplus = " " in word and "." in (last := word.split(" ")[-1]) and last[-1:].isdigit()
    if len(vector) != size or surplus or not np.isfinite(vector).all():
        raise InputError(f"expected a word and {size} finite numbers", name, number)
    return word, vector
