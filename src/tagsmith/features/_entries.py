# cython: infer_types=True
"""Lists of numbered features, laid end to end in memory that grows."""

import cython
from cython import NULL, Py_ssize_t, cast, p_float, p_int, pointer
from cython.cimports.tagsmith.core._memory import Buffer


class Entries:
    """List `n` is `features[bounds[n]:bounds[n + 1]]`. `values` is NULL where all would be 1."""

    def __init__(self, has_values):
        self.has_values = has_values
        self.bound_memory = Buffer()
        self.feature_memory = Buffer()
        self.value_memory = Buffer()
        self.bounds = cast(pointer[Py_ssize_t], self.bound_memory.zeros(8))
        self.reserve(0)

    def clear(self) -> cython.void:
        self.count = self.size = 0

    def reserve(self, more: Py_ssize_t) -> cython.int:
        """Make room to `append` so many."""
        room: Py_ssize_t = 4 * (self.size + more)
        if room >= self.feature_memory.capacity:
            self.features = cast(p_int, self.feature_memory.reserve(room))
            if self.has_values:
                self.values = cast(p_float, self.value_memory.reserve(self.feature_memory.capacity))
        return 0

    def append(self, feature: cython.int, value: cython.float) -> cython.void:
        self.features[self.size] = feature
        if self.values:
            self.values[self.size] = value
        self.size += 1

    def append_present(self, features: cython.p_const_int, count: Py_ssize_t) -> cython.int:
        """Make room for those that are not negative, and append them with a value of 1."""
        self.reserve(count)
        size: Py_ssize_t = self.size
        listed: p_int = self.features
        for place in range(count):
            listed[size] = features[place]
            size += features[place] >= 0
        for place in range(self.size, size if self.values else 0):
            self.values[place] = 1
        self.size = size
        return 0

    def close(self) -> cython.int:
        """End a list."""
        self.count += 1
        room: Py_ssize_t = 8 * self.count + 8
        if room >= self.bound_memory.capacity:
            self.bounds = cast(pointer[Py_ssize_t], self.bound_memory.reserve(room))
        self.bounds[self.count] = self.size
        return 0

    def values_of(self, number: Py_ssize_t) -> cython.p_const_float:
        return self.values + self.bounds[number] if self.values else NULL
