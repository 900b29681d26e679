cimport cython
from libc.stdint cimport uint64_t

from tagsmith.core._memory cimport Buffer, KeyTable
from tagsmith.features._entries cimport Entries
from tagsmith.features._extractor cimport MAX_ATOMS, Extractor


cdef enum:
    TERM_BITS = 4
    GIVEN = -1  # the template of a feature that the user gave


cdef struct Witness:
    short template
    short place  # among a word's n-grams
    int subjects[MAX_ATOMS]


@cython.final
cdef class Listing:
    cdef readonly Extractor extractor
    cdef readonly KeyTable index
    cdef readonly Py_ssize_t token_count
    cdef Entries own, bags
    cdef int* bag_of
    cdef int* numbers
    cdef const int[::1] plain, offsets, joint
    cdef int[::1] by_template
    cdef int* memos
    cdef Py_ssize_t memo_count
    cdef Witness* witnesses
    cdef uint64_t* keys
    cdef int* found
    cdef Buffer number_memory, bag_memory, memo_memory, witness_memory, scratch

    cdef int _add_memos(self) except -1 nogil
    cdef int _list_stretch(self, Py_ssize_t sentence, Py_ssize_t first, Py_ssize_t count) except -1 nogil
    cdef void _find_plain(self, int* nearby) noexcept nogil
    cdef int _find_joint(
        self, Py_ssize_t sentence, Py_ssize_t first, Py_ssize_t count, Py_ssize_t token
    ) except -1 nogil
    cdef int _list_bag(self, Py_ssize_t sentence, Py_ssize_t first, Py_ssize_t count) except -1 nogil
    cdef int _list_others(self, Py_ssize_t sentence, Py_ssize_t token) except -1 nogil
    cdef int _list_place(
        self, Entries entries, int scope, Py_ssize_t sentence, Py_ssize_t token, float value
    ) except -1 nogil
    cdef int _list_word(self, Entries entries, Py_ssize_t template, int number, float value) except -1 nogil
    cdef Witness* _number_of_word(
        self, uint64_t key, Py_ssize_t template, int word, int* feature
    ) except NULL nogil
    cdef Witness* _number(self, uint64_t key, int* feature) except NULL nogil
