cimport cython

from tagsmith.core._memory cimport Buffer


@cython.final
cdef class Entries:
    cdef bint has_values
    cdef Py_ssize_t count, size
    cdef Py_ssize_t* bounds
    cdef int* features
    cdef float* values
    cdef Buffer bound_memory, feature_memory, value_memory

    cdef void clear(self) noexcept nogil
    cdef int reserve(self, Py_ssize_t more) except -1 nogil
    cdef void append(self, int feature, float value) noexcept nogil
    cdef int append_present(self, const int* features, Py_ssize_t count) except -1 nogil
    cdef int close(self) except -1 nogil
    cdef const float* values_of(self, Py_ssize_t number) noexcept nogil
