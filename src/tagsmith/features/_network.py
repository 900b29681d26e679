# cython: infer_types=True
"""From a token's summed rows to the score of each state.

The first `units` columns are evidence for tags or their parts. Any others are a hidden layer, whose
positive values add to the units. A state scores the sum of its parts' units.
"""

import cython
import numpy as np
from cython import Py_ssize_t, address, declare, p_const_float, p_float, pointer
from cython.cimports.tagsmith.features._rows import GROUP, add_scaled
from cython.cimports.tagsmith.lattice._trellis import Candidates


class Network:
    def __init__(self, vectors, vector_weights, hidden_weights, parts, prior_weight):
        self.width = vector_weights.shape[1]
        self.hidden, self.units = hidden_weights.shape
        self.states = len(parts)
        if self.units % 8 or self.width != self.units + self.hidden:
            raise ValueError("the weights do not fit each other")
        if not 0 <= parts.min() <= parts.max() < self.units:
            raise ValueError("a tag has a part out of range")
        self.vector_weights = vector_weights
        self.hidden_weights = hidden_weights
        self.parts = parts
        padded = np.pad(parts, [(0, -len(parts) & 3), (0, 0)])
        self.blocks = padded.reshape(-1, 4, parts.shape[1]).transpose(0, 2, 1).copy()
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

    def score(
        self, sums: p_const_float, candidates: pointer[Candidates], scores: p_float
    ) -> cython.void:
        """Replace the candidates' prior scores, if any, by full ones. None listed means all.

        These go into `scores`, unless `sums` has them as they are.
        """
        if candidates.states:
            for place in range(candidates.count):
                parts: cython.p_const_int = address(self.parts[candidates.states[place], 0])
                prior: cython.float = candidates.scores[place] if candidates.scores else 0
                total: cython.float = self.prior_weight * prior
                for part in range(self.parts.shape[1]):
                    total += sums[parts[part]]
                scores[place] = total
        else:
            candidates.count = (self.states + 3) // 4 * 4
            if not self.direct:
                self._score_all(sums, scores)
        candidates.scores = sums if self.direct and not candidates.states else scores

    def _score_all(self, sums: p_const_float, scores: p_float) -> cython.void:
        """Four states at a time, whose sums do not wait for each other."""
        totals = declare(cython.float[4])
        for block in range(self.blocks.shape[0]):
            parts: cython.p_const_int = address(self.blocks[block, 0, 0])
            for lane in range(4):
                totals[lane] = sums[parts[lane]]
            for part in range(1, self.blocks.shape[1]):
                for lane in range(4):
                    totals[lane] += sums[parts[4 * part + lane]]
            for lane in range(4):
                scores[4 * block + lane] = totals[lane]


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
