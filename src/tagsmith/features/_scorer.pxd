cimport cython
from libc.stdint cimport uint64_t

from tagsmith.core._memory cimport Buffer, KeyTable
from tagsmith.features._extractor cimport Atom, Extractor
from tagsmith.features._network cimport Network


cdef enum:
    STRETCH = 32  # tokens summed in one go
    BUNDLE = 5  # folded rows added in one pass


cdef struct Slot:
    Atom atom
    float limit  # of its rows, in steps


@cython.final
cdef class Scorer:
    cdef Extractor extractor
    cdef Network network
    cdef KeyTable index
    cdef const unsigned char[::1] sieve
    cdef Slot* slots
    cdef const int[::1] slot_of, vector_slot_of, unfolded
    cdef Py_ssize_t slot_count, token_slots, width, folded, type_size, vector_size
    cdef float step
    cdef short* folds
    cdef short* nothing
    cdef float* sums
    cdef float* inputs
    cdef uint64_t* keys
    cdef int* features
    cdef int* targets
    cdef Buffer slot_memory, fold_memory, sum_memory, key_memory, feature_memory

    cdef int fold_new_types(self) except -1 nogil
    cdef Py_ssize_t _look_up(self, Py_ssize_t count) noexcept nogil
    cdef void _fold(self, int number) noexcept nogil
    cdef void add_up(self, Py_ssize_t sentence, Py_ssize_t first, Py_ssize_t count) noexcept nogil
    cdef void _add_folds(self, Py_ssize_t sentence, Py_ssize_t first, Py_ssize_t count) noexcept nogil
    cdef void _add_mentions(self, Py_ssize_t token, float* sums) noexcept nogil
    cdef void _add_given(self, Py_ssize_t token, float* sums) noexcept nogil
