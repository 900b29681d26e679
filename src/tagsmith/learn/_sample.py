# cython: infer_types=True
"""What training sees of a sentence: the features and word vectors that dropout spares."""

import cython
import numpy as np
from cython import Py_ssize_t, address, cast, p_float, p_int, pointer
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.tagsmith.core._memory import Buffer, prefetch
from cython.cimports.tagsmith.features._entries import Entries
from cython.cimports.tagsmith.features._listing import TERM_BITS


class Sample:
    """Position `p` has the features `kept[p]`, and its vectors in `inputs[p]`."""

    def __init__(self, listing, network, schedule, seed):
        self.listing = listing
        self.network = network
        self.dropout = schedule.dropout
        self.vector_dropout = schedule.vector_dropout
        self.forgetting = schedule.forgetting
        self.random = seed
        self.input_count = len(self.network.vector_weights)
        self.kept = Entries(self.listing.own.has_values or self.listing.bags is not None)
        self.input_memory = Buffer()

    def count_uses(self) -> cython.int:
        """Call it whenever the listing has changed."""
        self.uses = np.zeros(self.listing.index.count + 1, np.uint8)  # after a 0 for vectors
        entries: Entries
        for entries in filter(None, (self.listing.own, self.listing.bags)):
            for entry in range(entries.size if self.forgetting else 0):
                place: Py_ssize_t = entries.features[entry] + 1
                if place > 0:
                    self.uses[place] += self.uses[place] < 255
        return 0

    def warm(self, token: Py_ssize_t) -> cython.void:
        """Have the token's features fetched from memory while other work goes on."""
        listed = self.listing.own.features + self.listing.own.bounds[token]
        for line in range(3):
            prefetch(listed + 16 * line)

    def begin(self, length: Py_ssize_t) -> cython.int:
        """Start a sentence. Then `add` or `skip` each of its tokens in turn."""
        self.kept.clear()
        self.inputs = cast(p_float, self.input_memory.reserve(4 * length * self.input_count))
        return 0

    def skip(self) -> cython.int:
        return self.kept.close()

    def add(self, token: Py_ssize_t) -> cython.int:
        """Besides dropout, all features rarer than a random count are left out together.

        That befalls a feature with probability `forgetting / (forgetting + uses)`, and is how an
        unknown word looks.
        """
        chance = draw(address(self.random))
        rare = cast(cython.int, min(self.forgetting * chance / (1 - chance), 254))
        memset(self.inputs + self.kept.count * self.input_count, 0, 4 * self.input_count)
        self._add_list(self.listing.own, token, rare)
        if self.listing.bags is not None:
            self._add_list(self.listing.bags, self.listing.bag_of[token], rare)
        return self.kept.close()

    def _add_list(self, listed: Entries, number: Py_ssize_t, rare: cython.int) -> cython.int:
        first, end = listed.bounds[number], listed.bounds[number + 1]
        self.kept.reserve(end - first)
        # Copies in locals stay in registers.
        features: p_int = self.kept.features
        values: p_float = self.kept.values
        size: Py_ssize_t = self.kept.size
        uses, dropout = address(self.uses[0]), self.dropout
        random: uint64_t = self.random
        for entry in range(first, end):
            feature: cython.int = listed.features[entry]
            features[size] = feature
            if values:
                values[size] = listed.values[entry] if listed.values else 1
            common: cython.bint = uses[max(feature + 1, 0)] > rare if rare else feature >= 0
            size += (draw(address(random)) >= dropout) & common
        self.kept.size, self.random = size, random
        if self.input_count:
            self._add_vectors(listed, number)
        return 0

    def _add_vectors(self, listed: Entries, number: Py_ssize_t) -> cython.void:
        inputs = self.inputs + self.kept.count * self.input_count
        for entry in range(listed.bounds[number], listed.bounds[number + 1]):
            code: cython.int = ~listed.features[entry]
            if code >= 0 and draw(address(self.random)) >= self.vector_dropout:
                term = self.listing.extractor.terms + (code & ((1 << TERM_BITS) - 1))
                value: cython.float = listed.values[entry] if listed.values else 1
                self.network.read_vector(code >> TERM_BITS, term.size, value, inputs + term.first)


def draw(random: pointer[uint64_t]) -> cython.float:
    """A number from 0 up to 1, from a linear congruential generator with this state."""
    random[0] = random[0] * cast(uint64_t, 6364136223846793005) + 1
    return cast(cython.int, random[0] >> 40) * cast(cython.float, 1.0 / (1 << 24))
