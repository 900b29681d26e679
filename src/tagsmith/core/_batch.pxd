cimport cython
from libc.stdint cimport int64_t

from tagsmith.core._memory cimport Buffer


cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object string)


cdef struct Text:
    const char* data
    Py_ssize_t size
    const int64_t* starts
    const int64_t* ends


@cython.final
cdef class Packer:
    cdef Buffer characters, edges
    cdef Py_ssize_t count, size
    cdef list encoded

    cdef int clear(self) except -1
    cdef int extend(self, list words) except -1
    cdef Text text(self) noexcept nogil


cdef Text view(object strings) except *
cdef const char* utf8(object word, Py_ssize_t* length, list keep_alive) except NULL
cdef list as_word_list(object sentence)
cdef list pick(tuple tags, const int* indices, Py_ssize_t count)
