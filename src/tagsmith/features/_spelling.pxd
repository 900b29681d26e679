cimport cython
from libc.stdint cimport uint64_t

from tagsmith.core._memory cimport Buffer


cpdef enum Attribute:
    WORD
    LOWER
    DIGITLESS
    PREFIX
    SUFFIX
    NGRAMS
    SHAPE
    CASE
    LENGTH
    SURFACE
    CLASSROOM
    LEXICON
    CASING
    VECTOR


cdef enum:
    NO_LETTERS = 45  # -
    LOWER_CASE = 97  # a
    TITLE_CASE = 84  # T
    UPPER_CASE = 65  # A
    MIXED_CASE = 77  # M


@cython.final
cdef class Spelling:
    cdef Buffer memory
    cdef unsigned int* characters
    cdef unsigned int* lower
    cdef unsigned int* classes
    cdef unsigned int* scratch
    cdef const unsigned int* value
    cdef Py_ssize_t length, lower_length, capitals, smalls, digits
    cdef int letter_case
    cdef unsigned int initial  # the first character as a capital

    cdef int read(self, const char* data, Py_ssize_t size) except -1 nogil
    cdef int _reserve(self, Py_ssize_t length) except -1 nogil
    cdef int _read_unicode(self, const char* data, Py_ssize_t size) except -1
    cdef int _read_unicode_with_gil(self, const char* data, Py_ssize_t size) except -1 nogil
    cdef Py_ssize_t spell(self, int attribute, Py_ssize_t size, Py_ssize_t place) noexcept nogil
    cdef Py_ssize_t _shape(self, Py_ssize_t longest_run) noexcept nogil
    cdef int _classroom_class(self, bint folded) noexcept nogil
    cdef Py_ssize_t ngram_count(self, Py_ssize_t size) noexcept nogil
    cdef uint64_t key(self, int attribute, Py_ssize_t size, Py_ssize_t place) noexcept nogil
    cdef uint64_t title_key(self) noexcept nogil


cdef uint64_t hash_characters(const unsigned int* characters, Py_ssize_t length) noexcept nogil
