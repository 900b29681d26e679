cimport cython
from libc.stdint cimport int64_t

from tagsmith.core._memory cimport Buffer, KeyTable
from tagsmith.features._extractor cimport Extractor
from tagsmith.lattice._trellis cimport Candidates


@cython.final
cdef class Guesser:
    cdef KeyTable index
    cdef const int64_t[::1] bounds
    cdef const int[::1] columns
    cdef const float[::1] weights, backoffs, log_shares, bias
    cdef Py_ssize_t states, longest
    cdef float ratio, penalty


cdef struct Shortlist:
    Py_ssize_t first
    int count
    float log_rest  # of the probability that the states left out share


@cython.final
cdef class Shortlists:
    cdef Guesser guesser
    cdef Extractor extractor
    cdef Shortlist* by_type
    cdef Py_ssize_t type_count, size
    cdef int* states
    cdef float* scores
    cdef float* probabilities
    cdef int* touched
    cdef Buffer type_memory, state_memory, score_memory, scratch

    cdef void clear(self) noexcept nogil
    cdef Shortlist* find(self, int number) except NULL nogil
    cdef Py_ssize_t _mix(self, int number, Py_ssize_t start) noexcept nogil
    cdef int _guess(self, int number) except -1 nogil
    cdef Py_ssize_t _choose(self, Py_ssize_t count, int* chosen) noexcept nogil
    cdef Candidates view(self, Shortlist shortlist) noexcept nogil
    cdef float score_of(self, Shortlist shortlist, int state) noexcept nogil
