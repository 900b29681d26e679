# cython: infer_types=True
"""The score of one state following another. State number `states` is the sentence's edge."""

import cython
import numpy as np
from cython import Py_ssize_t, declare
from cython.cimports.libc.math import exp
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.tagsmith.core._memory import KeyTable, mix

from tagsmith.lattice.scores import IMPOSSIBLE, LEAST_POSSIBLE

_IMPOSSIBLE = declare(cython.float, IMPOSSIBLE)
_UNBOUNDED = declare(cython.float, -LEAST_POSSIBLE)  # yet no match for the impossible
_MAX_EXPONENT = declare(cython.double, 150.0)  # keeps products of factors within a double


class Transitions:
    """Either a table of every pair or, for large sets, sums over the parts of states."""

    @staticmethod
    def from_table(scores, sharpness=1.0):
        self: Transitions = Transitions()
        self.dense = True
        self.sharpness = sharpness
        self.states = len(scores) - 1
        self.stride = (self.states + 3) // 4 * 4  # padded with impossible states, for SIMD
        self.table = np.full((self.states + 1, self.stride), _IMPOSSIBLE, np.float32)
        self.ends = np.full(max(self.stride, self.states + 1), _IMPOSSIBLE, np.float32)
        self.factors = np.zeros((self.states + 1, self.states + 1))
        given: cython.float[:, ::1] = np.maximum(scores, _IMPOSSIBLE).astype(np.float32, order="C")
        for previous in range(self.states + 1):
            for following in range(self.states + 1):
                self.assign(previous, following, given[previous, following])
        return self

    @staticmethod
    def from_parts(parts, part_scores, leaving, pairs, sharpness=1.0):
        self: Transitions = Transitions()
        self.sharpness = sharpness
        self.states = self.stride = parts.row_count - 1
        self.part_bounds = parts.bounds
        self.parts = parts.columns
        self.part_scores = part_scores
        self.leaving = leaving
        self.pair_scores = pairs.values
        previous: cython.const[int64_t][::1] = pairs.rows()
        following: cython.const[cython.int][::1] = pairs.columns
        keys: uint64_t[::1] = np.empty(len(following), np.uint64)
        for pair in range(len(following)):
            keys[pair] = pair_key(previous[pair], following[pair])
        self.pairs = KeyTable(keys)
        return self

    def bound(self):
        """Work out `gains[best, state]`: the most that `state` can catch up on `best` in a step.

        A state further behind than that is on no best path, so a trellis can drop it exactly.
        It takes time cubic in the number of states.
        """
        self.gains = np.zeros((self.states, self.stride), np.float32)
        for best in range(self.states):
            for state in range(self.states):
                gain: cython.float = 0
                for following in range(self.stride):
                    gain = max(gain, self.table[state, following] - self.table[best, following])
                self.gains[best, state] = min(gain, _UNBOUNDED)
        self.bounded = True

    def assign(
        self, previous: cython.int, following: cython.int, score: cython.float
    ) -> cython.void:
        """Set one entry of the table."""
        if following == self.states:
            self.ends[previous] = score
        else:
            self.table[previous, following] = score
        self.factors[previous, following] = self.factor_of(score)

    def find_pair(self, previous: cython.int, following: cython.int) -> Py_ssize_t:
        """The pair's place in `pair_scores`, or -1."""
        return self.pairs.find(pair_key(previous, following))

    def score(self, previous: cython.int, following: cython.int) -> cython.float:
        if self.dense:
            if following == self.states:
                return self.ends[previous]
            return self.table[previous, following]
        pair = self.find_pair(previous, following)
        total: cython.float = self.leaving[previous]
        for left in range(self.part_bounds[previous], self.part_bounds[previous + 1]):
            for right in range(self.part_bounds[following], self.part_bounds[following + 1]):
                total += self.part_scores[self.parts[left], self.parts[right]]
        return total if pair < 0 else total + self.pair_scores[pair]

    def between(self, previous: cython.int, following: cython.int):
        if not (0 <= previous <= self.states and 0 <= following <= self.states):
            raise IndexError("there is no such state")
        return self.score(previous, following)

    def factor_of(self, score: cython.float) -> cython.double:
        """What a score multiplies a path's probability by."""
        if score < -_UNBOUNDED:
            return 0
        return exp(min(max(self.sharpness * score, -_MAX_EXPONENT), _MAX_EXPONENT))


def pair_key(previous: cython.int, following: cython.int) -> uint64_t:
    return mix(previous, following)
