"""Turns rows of words or tags into one flat array of numbers."""

import cython
import numpy as np


def number(rows: list, numbers: dict):
    size: cython.Py_ssize_t = sum(map(len, rows))
    buffer = bytearray(size * cython.sizeof(cython.Py_ssize_t))
    flat = cython.cast(cython.pointer[cython.Py_ssize_t], cython.cast(cython.p_char, buffer))
    filled: cython.Py_ssize_t = 0
    current: cython.Py_ssize_t = 0
    previous = object()
    for row in rows:
        for value in row:
            if value is not previous:  # spares the look-up in runs of `O`
                known = numbers.get(value)
                current = numbers.setdefault(value, len(numbers)) if known is None else known
                previous = value
            if filled == size:
                raise ValueError("a row is longer than its length says")
            flat[filled] = current
            filled += 1
    return np.frombuffer(buffer, np.intp)
