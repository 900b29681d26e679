cimport cython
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


cpdef enum:
    MAX_ATOMS = 4
    MAX_OFFSET = 10


cdef enum:
    MAX_NGRAMS = 256  # of one word
    STRETCH = 64  # tokens whose keys are made in one go
    LANE = STRETCH + 2 * MAX_OFFSET


cdef struct Atom:
    int source
    int attribute
    int offset
    int lane


cdef struct Template:
    uint64_t seed
    int size
    bint ngrams
    int scope  # TOKEN, or MENTION or SENTENCE if it looks from other tokens
    Atom atoms[MAX_ATOMS]


cdef struct Term:  # a vector template
    Atom atom
    int first
    int size


@cython.final
cdef class Extractor:
    cdef readonly WordTypes types
    cdef Document document
    cdef WordTable names
    cdef Template* templates
    cdef Term* terms
    cdef Py_ssize_t template_count, feature_count, term_count, column_count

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
    cdef const int[:, ::1] lanes
    cdef Py_ssize_t reach
    cdef int* nearby
    cdef uint64_t* gathered
    cdef Buffer lane_memory, template_memory, term_memory, column_memory, number_memory, hash_memory

    cdef int load_words(self, list words) except -1
    cdef Py_ssize_t window_count(self) noexcept nogil
    cdef int open(self, Py_ssize_t window) except -1 nogil
    cdef int _number(self, Text text, int* numbers) except -1 nogil
    cdef int subject(self, Atom atom, Py_ssize_t sentence, Py_ssize_t token) noexcept nogil
    cdef int* _subjects(self, int source) noexcept nogil
    cdef Py_ssize_t mentions(self, Py_ssize_t token, Mention* found) noexcept nogil
    cdef Py_ssize_t bag_start(self, Py_ssize_t sentence, Py_ssize_t end) noexcept nogil
    cdef void gather(
        self, Py_ssize_t sentence, Py_ssize_t first, Py_ssize_t count, Py_ssize_t lane_count
    ) noexcept nogil
    cdef void _surround(
        self, int source, Py_ssize_t sentence, Py_ssize_t first, Py_ssize_t count, int* subjects
    ) noexcept nogil
    cdef void token_keys(self, const Template* template, Py_ssize_t count, uint64_t* keys) noexcept nogil
    cdef Py_ssize_t type_keys(self, const Template* template, int number, uint64_t* keys) noexcept nogil
    cdef void plain_keys(
        self, const int* templates, Py_ssize_t count, int number, uint64_t* keys
    ) noexcept nogil


cdef float bag_value(Py_ssize_t size) noexcept nogil
cdef uint64_t combine(uint64_t so_far, uint64_t value) noexcept nogil
