cimport cython
from tagsmith.core._memory cimport Buffer
from tagsmith.lattice._trellis cimport Trellis


cdef struct Detour:
    double loss  # how far the path is behind the best one
    Py_ssize_t parent  # the rank of the path that it follows from the end back to `column`
    Py_ssize_t column
    Py_ssize_t node


@cython.final
cdef class Ranking:
    cdef Trellis trellis
    cdef Detour* detours
    cdef Py_ssize_t count, wanted
    cdef int* paths
    cdef Buffer detour_memory, path_memory

    cdef Py_ssize_t rank(self, Py_ssize_t wanted) except -1 nogil
    cdef void _offer(self, Detour detour) noexcept nogil
    cdef void _offer_rivals(self, Py_ssize_t rank, Py_ssize_t column, Py_ssize_t chosen) noexcept nogil
    cdef double _worst_loss(self) noexcept nogil
