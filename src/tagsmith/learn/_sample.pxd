cimport cython
from libc.stdint cimport uint64_t

from tagsmith.core._memory cimport Buffer
from tagsmith.features._entries cimport Entries
from tagsmith.features._listing cimport Listing
from tagsmith.features._network cimport Network


@cython.final
cdef class Sample:
    cdef Listing listing
    cdef Network network
    cdef float dropout, vector_dropout, forgetting
    cdef uint64_t random
    cdef unsigned char[::1] uses
    cdef Py_ssize_t input_count
    cdef Entries kept
    cdef float* inputs
    cdef Buffer input_memory

    cdef int count_uses(self) except -1
    cdef void warm(self, Py_ssize_t token) noexcept nogil
    cdef int begin(self, Py_ssize_t length) except -1 nogil
    cdef int skip(self) except -1 nogil
    cdef int add(self, Py_ssize_t token) except -1 nogil
    cdef int _add_list(self, Entries listed, Py_ssize_t number, int rare) except -1 nogil
    cdef void _add_vectors(self, Entries listed, Py_ssize_t number) noexcept nogil


cdef float draw(uint64_t* random) noexcept nogil
