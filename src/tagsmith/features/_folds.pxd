cimport cython

from tagsmith.core._memory cimport Buffer
from tagsmith.features._extractor cimport Atom, Extractor
from tagsmith.features._weights cimport Lookup


cdef enum:
    TOGETHER = 4  # types summed in one go
    MAX_COMPONENTS = 128  # of a word vector


cdef struct Slot:
    Atom atom
    float limit  # of its rows, in steps


@cython.final
cdef class Projection:
    cdef const unsigned char[:, ::1] codes
    cdef const short[:, :, ::1] weights
    cdef const int[::1] sizes
    cdef const float[::1] units
    cdef short pairs[256][2]

    cdef void warm(self, int row) noexcept nogil
    cdef void decode(self, int row, short* levels) noexcept nogil
    cdef void add(self, Py_ssize_t term, const short* levels, float* sums) noexcept nogil


@cython.final
cdef class Folds:
    cdef Extractor extractor
    cdef Lookup lookup
    cdef Projection projection
    cdef readonly list unfolded
    cdef const int[::1] templates, targets, vector_targets
    cdef Slot* slots
    cdef Py_ssize_t plain_count, slot_count, token_slots, mention_slots, width, type_size, count
    cdef float step
    cdef short* rows
    cdef float* sums
    cdef Buffer slot_memory, row_memory, sum_memory

    cdef int add_new_types(self) except -1 nogil
    cdef void _sum(self, Py_ssize_t first, Py_ssize_t size) noexcept nogil
    cdef Py_ssize_t _list(self, int number, Py_ssize_t target, Py_ssize_t count) noexcept nogil
    cdef void _project(self, int vector, float* sums) noexcept nogil
    cdef void _round(self, float* sums, short* rows) noexcept nogil
