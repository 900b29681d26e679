cimport cython

from tagsmith.core._memory cimport Buffer
from tagsmith.features._entries cimport Entries
from tagsmith.features._guesser cimport Shortlist, Shortlists
from tagsmith.features._network cimport Network
from tagsmith.features._rows cimport Rows
from tagsmith.lattice._trellis cimport Candidates
from tagsmith.learn._difference cimport Change
from tagsmith.learn._optimizer cimport Optimizer
from tagsmith.learn._sample cimport Sample


@cython.final
cdef class Layers:
    cdef Sample sample
    cdef Entries kept
    cdef Optimizer optimizer
    cdef Network network
    cdef Rows rows
    cdef Py_ssize_t unit_count
    cdef float least
    cdef Shortlists shortlists
    cdef Shortlist* lists
    cdef float* sums
    # For the token in hand.
    cdef int[::1] states, units
    cdef float[::1] priors, scores, amounts
    cdef Buffer list_memory, sum_memory

    cdef int begin(self) except -1 nogil
    cdef void warm(self, Py_ssize_t position) noexcept nogil
    cdef void forward(
        self, Py_ssize_t token, Py_ssize_t position, const Candidates* allowed, Candidates* scored
    ) noexcept nogil
    cdef void _list(
        self, Shortlist shortlist, const Candidates* allowed, Candidates* listed
    ) noexcept nogil
    cdef int backward(
        self, Py_ssize_t token, Py_ssize_t position, const Change* changes, Py_ssize_t count
    ) except -1 nogil
    cdef Py_ssize_t _spread(self, const Change* changes, Py_ssize_t count) noexcept nogil
    cdef float _through_hidden(self, float* hidden, Py_ssize_t touched) noexcept nogil
