cimport cython
from tagsmith.core._memory cimport Buffer
from tagsmith.lattice._posterior cimport Posterior


cdef struct Change:
    int previous
    int state
    float amount


@cython.final
cdef class Difference:
    cdef Posterior right, predicted
    cdef float least
    cdef Change* changes
    cdef Py_ssize_t* firsts
    cdef Py_ssize_t size, first_link
    cdef Buffer change_memory, first_memory

    cdef int take(self) except -1 nogil
    cdef int _add_states(self, Posterior side, float sign, Py_ssize_t column, Py_ssize_t start) except -1 nogil
    cdef int _add_links(self, Posterior side, float sign, Py_ssize_t column, Py_ssize_t start) except -1 nogil
    cdef int _add(self, Py_ssize_t start, Change change) except -1 nogil
    cdef void _drop_small(self, Py_ssize_t start) noexcept nogil
