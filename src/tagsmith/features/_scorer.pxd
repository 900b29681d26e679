cimport cython

from tagsmith.core._memory cimport Buffer
from tagsmith.features._extractor cimport Extractor
from tagsmith.features._folds cimport Folds
from tagsmith.features._weights cimport Lookup


cdef enum:
    BUNDLE = 5  # folded rows added in one pass


@cython.final
cdef class Scorer:
    cdef Extractor extractor
    cdef Folds folds, mentioned
    cdef Lookup lookup, given
    cdef const int[::1] unfolded
    cdef Py_ssize_t width, token_slots, type_bytes, lane_count
    cdef float* sums
    cdef short* nothing
    cdef int* bag
    cdef Buffer sum_memory

    cdef int meet_new_types(self) except -1 nogil
    cdef void forget_types(self) noexcept nogil
    cdef void add_up(self, Py_ssize_t sentence, Py_ssize_t first, Py_ssize_t count) noexcept nogil
    cdef void _warm(self, Py_ssize_t first, Py_ssize_t count) noexcept nogil
    cdef void _add_folds(self, Py_ssize_t first, Py_ssize_t end) noexcept nogil
    cdef void _add_bag(self, Py_ssize_t sentence, Py_ssize_t first, Py_ssize_t count) noexcept nogil
    cdef void _add_mentions(self, Py_ssize_t token, float* sums) noexcept nogil
    cdef void _add_given(self, Py_ssize_t token, float* sums) noexcept nogil
