cimport cython
from tagsmith.core._memory cimport Buffer


cdef enum:
    DENSE = -1
    GROUP = 64  # rows summed in one go


cdef struct Row:
    int start  # in `cells`, or for a dense row its number in `block`
    short size
    short capacity  # or DENSE


cdef struct Cell:
    int column
    float weight
    float memory


@cython.final
cdef class Rows:
    cdef readonly Py_ssize_t width, count
    cdef Py_ssize_t pitch, sparse_limit, cell_count, dense_count
    cdef Row* rows
    cdef Cell* cells
    cdef float* block
    cdef Buffer row_memory, cell_memory, block_memory

    cdef int grow(self, Py_ssize_t count) except -1 nogil
    cdef int make_room(self, Row* row, Py_ssize_t capacity) except -1 nogil
    cdef void warm(self, const int* features, Py_ssize_t count) noexcept nogil
    cdef void add_up(
        self, const int* features, const float* values, Py_ssize_t count, float* sums
    ) noexcept nogil


cdef void add_scaled(
    const float** rows, const float* values, Py_ssize_t count, Py_ssize_t width, float* sums
) noexcept nogil
