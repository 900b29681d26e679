cimport cython
from libc.stdint cimport uint64_t

from tagsmith.core._memory cimport Buffer
from tagsmith.features._windows cimport Atom, Windows


cpdef enum:
    MAX_ATOMS = 4
    MAX_OFFSET = 10


cdef enum:
    MAX_NGRAMS = 256  # of one word
    STRETCH = 64  # tokens whose keys are made in one go
    LANE = STRETCH + 2 * MAX_OFFSET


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
cdef class Extractor(Windows):
    cdef Template* templates
    cdef Term* terms
    cdef Py_ssize_t template_count, feature_count, term_count
    cdef const int[:, ::1] lanes
    cdef Py_ssize_t reach
    cdef int* nearby
    cdef uint64_t* gathered
    cdef uint64_t* seeds
    cdef Buffer seed_memory, lane_memory, template_memory, term_memory

    cdef Py_ssize_t bag_start(self, Py_ssize_t sentence, Py_ssize_t end) noexcept nogil
    cdef void gather(
        self, Py_ssize_t sentence, Py_ssize_t first, Py_ssize_t count, Py_ssize_t lane_count
    ) noexcept nogil
    cdef void _surround(
        self, int source, Py_ssize_t sentence, Py_ssize_t first, Py_ssize_t count, int* subjects
    ) noexcept nogil
    cdef void token_keys(
        self, const int* templates, Py_ssize_t size, Py_ssize_t count, uint64_t* keys
    ) noexcept nogil
    cdef Py_ssize_t type_keys(self, const Template* template, int number, uint64_t* keys) noexcept nogil
    cdef void plain_keys(
        self, const int* templates, Py_ssize_t count, int number, uint64_t* keys
    ) noexcept nogil


cdef float bag_value(Py_ssize_t size) noexcept nogil
cdef uint64_t combine(uint64_t so_far, uint64_t value) noexcept nogil
