cimport cython
from libc.stdint cimport int64_t

from tagsmith.core._memory cimport Buffer
from tagsmith.lattice._posterior cimport Posterior
from tagsmith.lattice._trellis cimport Candidates, Pruning, Trellis
from tagsmith.learn._difference cimport Difference
from tagsmith.learn._layers cimport Layers
from tagsmith.learn._optimizer cimport Optimizer
from tagsmith.learn._sample cimport Sample
from tagsmith.model._worker cimport Choices


@cython.final
cdef class Trainer:
    cdef Layers layers
    cdef Sample sample
    cdef Optimizer optimizer
    cdef Trellis right, predicted
    cdef Posterior right_beliefs, predicted_beliefs
    cdef Difference difference
    cdef Pruning pruning
    cdef float margin, safe_lead
    cdef int longest_rest, unrivalled_rest
    cdef float[::1] picked_scores

    cdef const int64_t[::1] bounds
    cdef const int[::1] gold, rival
    cdef Choices choices
    cdef bint has_rival
    cdef unsigned char[::1] streaks, rests
    # For the sentence in hand: which token of the corpus stands at each position.
    cdef Py_ssize_t* tokens
    cdef Py_ssize_t length
    cdef Buffer token_memory

    cdef double _learn(self, Py_ssize_t first, Py_ssize_t end) except? -1 nogil
    cdef int _fill(self, Py_ssize_t first, Py_ssize_t end) except -1 nogil
    cdef int _choose_tokens(self, Py_ssize_t first, Py_ssize_t end) except -1 nogil
    cdef bint _may_follow(self, Py_ssize_t previous, Py_ssize_t following) noexcept nogil
    cdef int _sweep(self, Pruning pruning) except -1 nogil
    cdef int _advance(self, Py_ssize_t token, Py_ssize_t position) except -1 nogil
    cdef void _pick(self, const Candidates* scored, Candidates* allowed, float margin) noexcept nogil
    cdef void _grant_rests(self) noexcept nogil
