# cython: infer_types=True
"""The probability that one word is respelt as another, summed over all ways to edit it."""

import cython
import numpy as np
from cython import Py_ssize_t
from cython.cimports.libc.stdint import int32_t, int64_t

DROP = cython.declare(Py_ssize_t, 0)
COPY = cython.declare(Py_ssize_t, 1)
REPLACE = cython.declare(Py_ssize_t, 2)


def respell(sources, targets, source_of, target_of, edits, weights=None):
    source_bounds: cython.const[int64_t][::1] = sources.bounds
    source_points: cython.const[int32_t][::1] = sources.points
    contexts: cython.const[int32_t][::1] = sources.rows
    target_bounds: cython.const[int64_t][::1] = targets.bounds
    target_points: cython.const[int32_t][::1] = targets.points
    letters: cython.const[int32_t][::1] = targets.rows
    source: cython.const[int64_t][::1] = np.ascontiguousarray(source_of, np.int64)
    target: cython.const[int64_t][::1] = np.ascontiguousarray(target_of, np.int64)
    table: cython.const[cython.double][:, ::1] = edits
    counting: cython.bint = weights is not None
    weight: cython.const[cython.double][::1] = weights if counting else np.zeros(0)
    probabilities, counts = np.zeros(len(source_of)), np.zeros(edits.shape if counting else (0, 0))
    total: cython.double[::1] = probabilities
    used: cython.double[:, ::1] = counts
    shape = [np.diff(words.bounds).max(initial=0) + 1 for words in (sources, targets)]
    # ahead[i, j]: from the start to i letters read and j written. behind[i, j]: from there on.
    ahead: cython.double[:, ::1] = np.zeros(shape)
    behind: cython.double[:, ::1] = np.zeros(shape)
    insert: Py_ssize_t = REPLACE + (edits.shape[1] - REPLACE) // 2
    step: cython.double
    for pair in range(len(source)):
        first: Py_ssize_t = source_bounds[source[pair]]
        start: Py_ssize_t = target_bounds[target[pair]]
        # A source word ends with a marker, which can only be dropped.
        reads: Py_ssize_t = source_bounds[source[pair] + 1] - first
        writes: Py_ssize_t = target_bounds[target[pair] + 1] - start - 1
        for j in range(writes + 1):
            behind[reads, j] = j == writes
        for i in range(reads - 1, -1, -1):
            row: Py_ssize_t = contexts[first + i]
            behind[i, writes] = table[row, DROP] * behind[i + 1, writes]
            for j in range(writes - 1, -1, -1):
                letter: Py_ssize_t = letters[start + j]
                same: cython.bint = source_points[first + i] == target_points[start + j]
                behind[i, j] = (
                    table[row, DROP] * behind[i + 1, j]
                    + table[row, COPY if same else REPLACE + letter] * behind[i + 1, j + 1]
                    + table[row, insert + letter] * behind[i, j + 1]
                )
        total[pair] = behind[0, 0]
        if not counting or total[pair] == 0:
            continue
        ahead[: reads + 1, : writes + 1] = 0
        ahead[0, 0] = weight[pair] / total[pair]
        for i in range(reads):
            row = contexts[first + i]
            for j in range(writes + 1):
                step = ahead[i, j] * table[row, DROP]
                ahead[i + 1, j] += step
                used[row, DROP] += step * behind[i + 1, j]
                if j == writes:
                    break
                letter = letters[start + j]
                same = source_points[first + i] == target_points[start + j]
                edit: Py_ssize_t = COPY if same else REPLACE + letter
                step = ahead[i, j] * table[row, edit]
                ahead[i + 1, j + 1] += step
                used[row, edit] += step * behind[i + 1, j + 1]
                step = ahead[i, j] * table[row, insert + letter]
                ahead[i, j + 1] += step
                used[row, insert + letter] += step * behind[i, j + 1]
    return probabilities, counts
