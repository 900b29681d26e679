# cython: infer_types=True
"""What training sees of a sentence: the features and word vectors that dropout spares."""

import cython
import numpy as np
from cython import NULL, Py_ssize_t, address, cast, p_float, p_int, pointer
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.tagsmith.core._memory import Buffer
from cython.cimports.tagsmith.features._listing import TERM_BITS


class Sample:
    """Position `p` has `features[bounds[p]:bounds[p + 1]]`, and its vectors in `inputs[p]`."""

    def __init__(self, listing, network, schedule, seed):
        self.listing = listing
        self.network = network
        self.dropout = schedule.dropout
        self.vector_dropout = schedule.vector_dropout
        self.forgetting = schedule.forgetting
        self.random = seed
        self.input_count = len(self.network.vector_weights)
        self.bound_memory = Buffer()
        self.feature_memory = Buffer()
        self.input_memory = Buffer()

    def count_uses(self) -> cython.int:
        """Call it whenever the listing has changed."""
        self.uses = np.zeros(self.listing.index.count + 1, np.uint8)  # after a 0 for vectors
        for entry in range(self.listing.size if self.forgetting else 0):
            place: Py_ssize_t = self.listing.features[entry] + 1
            if place > 0:
                self.uses[place] += self.uses[place] < 255
        return 0

    def begin(self, first: Py_ssize_t, end: Py_ssize_t) -> cython.int:
        """Make room for these tokens of the listing. Then `add` or `skip` each in turn."""
        entries: Py_ssize_t = self.listing.bounds[end] - self.listing.bounds[first] + 1
        self.features = cast(p_int, self.feature_memory.reserve(8 * entries))
        self.values = cast(p_float, self.features + entries) if self.listing.has_values else NULL
        self.bounds = cast(pointer[Py_ssize_t], self.bound_memory.reserve(8 * (end - first + 1)))
        self.inputs = cast(p_float, self.input_memory.reserve(4 * (end - first) * self.input_count))
        self.length = self.bounds[0] = 0
        return 0

    def skip(self) -> cython.void:
        self.length += 1
        self.bounds[self.length] = self.bounds[self.length - 1]

    def add(self, token: Py_ssize_t) -> cython.void:
        """Besides dropout, all features rarer than a random count are left out together.

        That befalls a feature with probability `forgetting / (forgetting + uses)`, and is how an
        unknown word looks.
        """
        random: uint64_t = self.random
        chance = draw(address(random))
        rare = cast(cython.int, min(self.forgetting * chance / (1 - chance), 254))
        uses, dropout = address(self.uses[0]), self.dropout
        listed, features, values = self.listing.features, self.features, self.values
        size: Py_ssize_t = self.bounds[self.length]
        for entry in range(self.listing.bounds[token], self.listing.bounds[token + 1]):
            feature: cython.int = listed[entry]
            features[size] = feature
            if values:
                values[size] = self.listing.values[entry]
            common: cython.bint = uses[max(feature + 1, 0)] > rare if rare else feature >= 0
            size += (draw(address(random)) >= dropout) & common
        self.random = random
        if self.input_count:
            self._add_vectors(token, self.inputs + self.length * self.input_count)
        self.length += 1
        self.bounds[self.length] = size

    def _add_vectors(self, token: Py_ssize_t, inputs: p_float) -> cython.void:
        memset(inputs, 0, 4 * self.input_count)
        for entry in range(self.listing.bounds[token], self.listing.bounds[token + 1]):
            code: cython.int = ~self.listing.features[entry]
            if code >= 0 and draw(address(self.random)) >= self.vector_dropout:
                term = self.listing.extractor.terms + (code & ((1 << TERM_BITS) - 1))
                value: cython.float = self.listing.values[entry] if self.values else 1
                self.network.read_vector(code >> TERM_BITS, term.size, value, inputs + term.first)

    def values_from(self, entry: Py_ssize_t) -> cython.p_const_float:
        """NULL where all values are 1."""
        return self.values + entry if self.values else NULL


def draw(random: pointer[uint64_t]) -> cython.float:
    """A number from 0 up to 1, from a linear congruential generator with this state."""
    random[0] = random[0] * cast(uint64_t, 6364136223846793005) + 1
    return cast(cython.int, random[0] >> 40) * cast(cython.float, 1.0 / (1 << 24))
