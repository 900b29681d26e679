cimport cython
from libc.stdint cimport int64_t, uint64_t

from tagsmith.core._memory cimport KeyTable


@cython.final
cdef class Transitions:
    cdef readonly Py_ssize_t states, stride
    cdef readonly bint dense, bounded
    cdef readonly double sharpness
    cdef float[:, ::1] table, gains
    cdef float[::1] ends
    cdef double[:, ::1] factors

    cdef const int64_t[::1] part_bounds
    cdef const int[::1] parts
    cdef float[:, ::1] part_scores
    cdef const float[::1] leaving
    cdef KeyTable pairs
    cdef float[::1] pair_scores

    cdef void assign(self, int previous, int following, float score) noexcept nogil
    cdef Py_ssize_t find_pair(self, int previous, int following) noexcept nogil
    cdef float score(self, int previous, int following) noexcept nogil
    cdef double factor_of(self, float score) noexcept nogil


cdef uint64_t pair_key(int previous, int following) noexcept nogil
