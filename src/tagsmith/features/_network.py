# cython: infer_types=True
"""From a token's summed rows to the score of each state.

The first `units` columns are evidence for tags or their parts. Any others are a hidden layer, whose
positive values add to the units. A state scores the sum of its parts' units.
"""

import cython
import numpy as np
from cython import NULL, Py_ssize_t, address, declare, p_const_float, p_float
from cython.cimports.tagsmith.features._rows import GROUP, add_scaled
from cython.cimports.tagsmith.lattice._trellis import Candidates


class Network:
    def __init__(self, rows, vectors, vector_weights, hidden_weights, parts, prior_weight):
        self.rows = rows
        self.width = rows.width
        self.hidden, self.units = hidden_weights.shape
        self.states = len(parts)
        fits = self.units % 8 == 0 and self.units + self.hidden == vector_weights.shape[1]
        if not (fits and self.width == self.units + self.hidden):
            raise ValueError("the weights do not fit each other")
        if not 0 <= parts.min() <= parts.max() < self.units:
            raise ValueError("a tag has a part out of range")
        self.vector_weights = vector_weights
        self.hidden_weights = hidden_weights
        self.parts = parts
        self.direct = np.array_equal(parts, np.arange(self.states)[:, None])
        self.prior_weight = prior_weight
        if vectors is not None:
            self.codes = vectors.codes
            self.scales = vectors.scales
            levels: cython.const[cython.float][::1] = vectors.levels
            for byte in range(256):
                self.pairs[byte][0] = levels[byte & 15]
                self.pairs[byte][1] = levels[byte >> 4]

    def read_vector(
        self, row: cython.int, size: Py_ssize_t, value: cython.float, inputs: p_float
    ) -> cython.void:
        """Add the first components of a word's vector, times `value`, to `inputs`."""
        codes: cython.p_const_uchar = address(self.codes[row, 0])
        scales: p_const_float = address(self.scales[0])
        for byte in range(size // 2):
            low: cython.float = self.pairs[codes[byte]][0] * scales[2 * byte]
            high: cython.float = self.pairs[codes[byte]][1] * scales[2 * byte + 1]
            inputs[2 * byte] += value * low
            inputs[2 * byte + 1] += value * high

    def project(
        self, inputs: p_const_float, first: Py_ssize_t, size: Py_ssize_t, sums: p_float
    ) -> cython.void:
        multiply(inputs, size, address(self.vector_weights[first, 0]), self.width, sums, False)

    def vector_scores(self, row: cython.int, first: Py_ssize_t, size: Py_ssize_t):
        inputs: cython.float[::1] = np.zeros(size, np.float32)
        self.read_vector(row, size, 1, address(inputs[0]))
        return np.asarray(inputs) @ np.asarray(self.vector_weights)[first : first + size]

    def activate(self, sums: p_float) -> cython.void:
        if self.hidden:
            weights = address(self.hidden_weights[0, 0])
            multiply(sums + self.units, self.hidden, weights, self.units, sums, True)

    def score(self, sums: p_const_float, prior: Candidates, scores: p_float) -> Candidates:
        """Score the prior's states, or all if it lists none. The result may point into `sums`."""
        padded: Py_ssize_t = (self.states + 3) // 4 * 4
        if self.direct and not prior.states:
            return Candidates(padded, NULL, sums)
        part_count: Py_ssize_t = self.parts.shape[1]
        for place in range(prior.count if prior.states else self.states):
            state: Py_ssize_t = prior.states[place] if prior.states else place
            parts: cython.p_const_int = address(self.parts[state, 0])
            total: cython.float = self.prior_weight * prior.scores[place] if prior.scores else 0
            for part in range(part_count):
                total += sums[parts[part]]
            scores[place] = total
        if prior.states:
            return Candidates(prior.count, prior.states, scores)
        for place in range(self.states, padded):
            scores[place] = 0
        return Candidates(padded, NULL, scores)


def multiply(
    inputs: p_const_float,
    count: Py_ssize_t,
    matrix: p_const_float,
    width: Py_ssize_t,
    sums: p_float,
    rectify: cython.bint,
) -> cython.void:
    """`sums += inputs @ matrix`, skipping inputs of 0 and, to `rectify`, those below."""
    rows = declare(p_const_float[GROUP])
    values = declare(cython.float[GROUP])
    first: Py_ssize_t = 0
    while first < count:
        size: Py_ssize_t = 0
        for place in range(first, min(first + GROUP, count)):
            rows[size] = matrix + place * width
            values[size] = inputs[place]
            size += (inputs[place] > 0) | ((inputs[place] < 0) & (not rectify))
        add_scaled(rows, values, size, width, sums)
        first += GROUP
