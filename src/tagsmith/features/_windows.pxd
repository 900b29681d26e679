from libc.stdint cimport int64_t, uint64_t

from tagsmith.core._batch cimport Packer, Text
from tagsmith.core._memory cimport Buffer
from tagsmith.features._context cimport Document, Mention
from tagsmith.features._types cimport WordTable, WordTypes


cpdef enum Source:
    SENTENCE = -4
    MENTION = -3
    GAZETTEER = -2
    CONTEXT = -1
    TOKEN = 0  # input column `i` is source `i + 1`


cdef struct Atom:
    int source
    int attribute
    int offset
    int lane


cdef class Windows:
    cdef readonly WordTypes types
    cdef Document document
    cdef WordTable names
    cdef Py_ssize_t column_count

    cdef object owner
    cdef Packer packer
    cdef Text* columns
    cdef const int64_t* bounds
    cdef int64_t single[2]
    cdef Py_ssize_t sentence_count, token_count
    cdef const int64_t[::1] windows
    cdef bint windowed, described
    cdef const int64_t[::1] given_bounds
    cdef const uint64_t[::1] given_keys
    cdef const float[::1] given_values

    cdef Py_ssize_t first_sentence, end_sentence, origin, size
    cdef int* numbers
    cdef int* name_marks
    cdef Buffer column_memory, number_memory, hash_memory

    cdef int load_words(self, list words) except -1
    cdef Py_ssize_t window_count(self) noexcept nogil
    cdef int open(self, Py_ssize_t window) except -1 nogil
    cdef int _number(self, Text text, int* numbers) except -1 nogil
    cdef int subject(self, Atom atom, Py_ssize_t sentence, Py_ssize_t token) noexcept nogil
    cdef int* subjects_of(self, int source) noexcept nogil
    cdef Py_ssize_t mentions(self, Py_ssize_t token, Mention* found) noexcept nogil
