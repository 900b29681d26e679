cimport cython
from tagsmith.core._memory cimport Buffer
from tagsmith.lattice._trellis cimport Trellis


cdef struct Belief:
    double forward  # the column's share of all paths that end at this node
    double inflow  # the sum, over the column before, of forward times the link's factor
    double probability
    double run  # scratch for `run_probability`


@cython.final
cdef class Posterior:
    cdef Trellis trellis
    cdef Belief* beliefs
    cdef Buffer memory
    cdef double log_total
    cdef bint certain

    cdef double _factor(self, Py_ssize_t previous, Py_ssize_t node) noexcept nogil
    cdef double* _row(self, Py_ssize_t previous) noexcept nogil
    cdef int _reserve(self) except -1 nogil
    cdef int forward(self) except -1 nogil
    cdef void _flow_into(self, Py_ssize_t column) noexcept nogil
    cdef void _flow_out_of(self, Py_ssize_t column) noexcept nogil
    cdef int backward(self) except -1 nogil
    cdef int trust_best_path(self) except -1 nogil
    cdef double link_probability(self, Py_ssize_t previous, Py_ssize_t node) noexcept nogil
    cdef double run_probability(
        self, Py_ssize_t start, Py_ssize_t end, int kind, const int* kinds,
        const unsigned char* joined,
    ) noexcept nogil
