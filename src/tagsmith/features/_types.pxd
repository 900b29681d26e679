cimport cython
from libc.stdint cimport uint64_t

from tagsmith.core._memory cimport Buffer, KeyTable
from tagsmith.features._spelling cimport Spelling


cpdef enum:
    ROW_BITS = 20  # of a value in the table of vectors; the rest is how rare the spelling is


@cython.final
cdef class WordTable:
    cdef const uint64_t[::1] keys
    cdef const int[::1] values
    cdef int[::1] starts
    cdef int shift

    cdef void warm(self, uint64_t key) noexcept nogil
    cdef int get(self, uint64_t key) noexcept nogil


cdef struct WordType:
    uint64_t lower
    int letter_case
    int vector  # a row of the vectors, or -1
    int lexicon  # the classes of the word and of its lower case
    int casing
    int first_ngram
    int ngram_count


@cython.final
cdef class WordTypes:
    cdef Spelling spelling
    cdef KeyTable index
    cdef WordTable vectors, lexicon
    cdef const int[:, ::1] attributes
    cdef Py_ssize_t width, count, ngram_size, ngram_total
    cdef WordType* types
    cdef uint64_t* values
    cdef uint64_t* ngrams
    cdef Buffer type_memory, value_memory, ngram_memory
    cdef readonly list words

    cdef int clear(self) except -1 nogil
    cdef WordType* _append(self) except NULL nogil
    cdef int add(self, uint64_t key, const char* data, Py_ssize_t length) except -1 nogil
    cdef void _look_up(self, WordType* word, uint64_t title) noexcept nogil
    cdef int _remember(self, const char* data, Py_ssize_t length) except -1 nogil


cdef int casing(int lower, int title, int upper) noexcept nogil
