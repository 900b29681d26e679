cimport cython
from libc.stdint cimport int64_t

from tagsmith.core._memory cimport Buffer, KeyTable
from tagsmith.features._types cimport WordTable, WordType


cdef enum:
    MAX_MENTIONS = 8


cpdef enum Mark:
    HEADLINE = 1
    FIRST = 2
    SEEN_LOWER = 4
    SEEN_CAPITALISED = 8
    SEEN_UPPER = 16
    ALONE = 32


cdef struct Window:
    # Tokens are numbered from the window's start; `bounds` still counts from the batch's.
    const WordType* types
    const int* numbers
    const int64_t* bounds
    Py_ssize_t sentences


cdef struct Mention:
    int token
    int sentence
    int following  # the next mention of the same word, or -1


cdef struct Group:
    int seen[3]  # telling uses in lower case, capitalised and in capitals
    int first
    int last


@cython.final
cdef class Document:
    cdef KeyTable index
    cdef int* marks
    cdef int* group_of
    cdef Group* groups
    cdef Mention* mentions
    cdef Buffer token_memory, group_memory, mention_memory

    cdef int read(self, Window window) except -1 nogil
    cdef Py_ssize_t other_mentions(self, Py_ssize_t token, Mention* found) noexcept nogil


cdef int evidence(int letter_case, int mark) noexcept nogil
cdef bint is_headline(Window window, Py_ssize_t first, Py_ssize_t end) noexcept nogil
cdef void match_names(WordTable names, Window window, int* marks) noexcept nogil
