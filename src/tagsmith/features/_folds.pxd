cimport cython

from tagsmith.core._memory cimport Buffer
from tagsmith.features._extractor cimport Extractor
from tagsmith.features._weights cimport Lookup


cdef enum:
    TOGETHER = 4  # types summed in one go
    MAX_COMPONENTS = 128  # of a word vector


@cython.final
cdef class Projection:
    cdef const unsigned char[:, ::1] codes
    cdef const short[:, :, ::1] weights
    cdef const int[::1] sizes
    cdef const float[::1] units
    cdef Py_ssize_t columns
    cdef short pairs[256][2]

    cdef void warm(self, int row) noexcept nogil
    cdef void decode(self, int row, short* levels) noexcept nogil
    cdef void add(self, Py_ssize_t term, const short* levels, float* sums) noexcept nogil


@cython.final
cdef class Folds:
    cdef Extractor extractor
    cdef Lookup lookup
    cdef Projection projection
    cdef const int[::1] offsets, templates, targets, terms, term_targets
    cdef const float[::1] limits
    cdef Py_ssize_t plain_count, slot_count, width, type_size, count
    cdef float step
    cdef short* rows
    cdef char* ready
    cdef float* sums
    cdef Buffer row_memory, ready_memory, sum_memory

    cdef int fold_new_types(self) except -1 nogil
    cdef int allow_new_types(self) except -1 nogil
    cdef const short* rows_of(self, int number) noexcept nogil
    cdef void _fold(self, Py_ssize_t first, Py_ssize_t size) noexcept nogil
    cdef void _sum(self, Py_ssize_t first, Py_ssize_t size) noexcept nogil
    cdef Py_ssize_t _list(self, int number, Py_ssize_t target, Py_ssize_t count) noexcept nogil
    cdef void _project(self, int vector, float* sums) noexcept nogil
    cdef void _round(self, float* sums, short* rows) noexcept nogil
