cimport cython
from libc.stdint cimport int64_t, uint64_t

from tagsmith.core._memory cimport Buffer
from tagsmith.features._guesser cimport Shortlist, Shortlists
from tagsmith.features._listing cimport Listing
from tagsmith.features._network cimport Network
from tagsmith.lattice._posterior cimport Posterior
from tagsmith.lattice._trellis cimport Candidates, Pruning, Trellis
from tagsmith.learn._difference cimport Difference
from tagsmith.learn._optimizer cimport Optimizer
from tagsmith.model._worker cimport Choices


@cython.final
cdef class Trainer:
    cdef Listing listing
    cdef Network network
    cdef Optimizer optimizer
    cdef Shortlists shortlists
    cdef Trellis right, predicted
    cdef Posterior right_beliefs, predicted_beliefs
    cdef Difference difference
    cdef Pruning pruning, right_pruning
    cdef float margin, dropout, safe_lead
    cdef uint64_t random
    cdef Py_ssize_t input_count, unit_count
    cdef readonly Py_ssize_t skipped

    cdef const int64_t[::1] bounds
    cdef const int[::1] gold, rival
    cdef Choices choices
    cdef bint has_rival
    cdef Shortlist* lists
    cdef unsigned char[::1] streaks, rests, uses
    cdef float forgetting, vector_dropout
    cdef int longest_rest

    # For the sentence in hand.
    cdef int* active
    cdef float* values
    cdef Py_ssize_t* active_bounds
    cdef float* sums
    cdef float* inputs
    # For the token in hand.
    cdef int* states
    cdef int* units
    cdef float* priors
    cdef float* scores
    cdef float* right_scores
    cdef float* amounts
    cdef Buffer list_memory, active_memory, bound_memory, sum_memory, scratch

    cdef double _learn(self, Py_ssize_t first, Py_ssize_t length) except? -1 nogil
    cdef int _sweep(self, Py_ssize_t first, Py_ssize_t length) except -1 nogil
    cdef void _grant_rests(self, Py_ssize_t first, Py_ssize_t length) noexcept nogil
    cdef float _draw(self) noexcept nogil
    cdef void _choose(self, Py_ssize_t token, Py_ssize_t position) noexcept nogil
    cdef float* _add_up(self, Py_ssize_t position) noexcept nogil
    cdef Candidates _score(self, Py_ssize_t token, const float* sums, Candidates allowed) noexcept nogil
    cdef Candidates _pick(self, Candidates scored, Candidates allowed, float margin) noexcept nogil
    cdef int _update(self, Py_ssize_t token, Py_ssize_t position) except -1 nogil
