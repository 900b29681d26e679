cimport cython
from libc.stdint cimport uint64_t

from tagsmith.core._memory cimport Buffer
from tagsmith.features._listing cimport Listing
from tagsmith.features._network cimport Network


@cython.final
cdef class Sample:
    cdef Listing listing
    cdef Network network
    cdef float dropout, vector_dropout, forgetting
    cdef uint64_t random
    cdef unsigned char[::1] uses
    cdef Py_ssize_t input_count, length
    cdef Py_ssize_t* bounds
    cdef int* features
    cdef float* values
    cdef float* inputs
    cdef Buffer bound_memory, feature_memory, input_memory

    cdef int count_uses(self) except -1
    cdef int begin(self, Py_ssize_t first, Py_ssize_t end) except -1 nogil
    cdef void skip(self) noexcept nogil
    cdef void add(self, Py_ssize_t token) noexcept nogil
    cdef void _add_vectors(self, Py_ssize_t token, float* inputs) noexcept nogil
    cdef const float* values_from(self, Py_ssize_t entry) noexcept nogil


cdef float draw(uint64_t* random) noexcept nogil
