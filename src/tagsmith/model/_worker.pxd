cimport cython
from libc.stdint cimport int64_t

from tagsmith.core._memory cimport Buffer
from tagsmith.features._extractor cimport Extractor
from tagsmith.features._guesser cimport Shortlists
from tagsmith.features._network cimport Network
from tagsmith.features._scorer cimport Scorer
from tagsmith.features._types cimport WordTable
from tagsmith.lattice._posterior cimport Posterior
from tagsmith.lattice._ranking cimport Ranking
from tagsmith.lattice._trellis cimport Candidates, Pruning, Trellis


cdef enum:
    FAVOURITES = 0x1000


@cython.final
cdef class Choices:
    cdef const int64_t[::1] bounds
    cdef const int[::1] states
    cdef int nothing

    cdef Candidates row(self, Py_ssize_t row) noexcept nogil


@cython.final
cdef class Worker:
    cdef Extractor extractor
    cdef Network network
    cdef Scorer scorer
    cdef Shortlists shortlists
    cdef Trellis trellis
    cdef Posterior posterior
    cdef Ranking ranking
    cdef WordTable dictionary
    cdef Choices entries, allowed, everything
    cdef tuple answers
    cdef Pruning usual
    cdef bint exhaustive
    cdef Py_ssize_t most_types
    cdef short favourites[FAVOURITES]  # by word type; rare types share one
    cdef float* priors
    cdef float* scores
    cdef Buffer scratch

    cdef list tag(self, object words)
    cdef Pruning _load(self, object batch, object given, object allowed, object search) except *
    cdef int _weigh_one(self, Pruning pruning) except -1
    cdef int _bound_caches(self) except -1 nogil
    cdef int _open(self, Py_ssize_t window) except -1 nogil
    cdef Py_ssize_t _decode(self, Py_ssize_t sentence, Pruning pruning, int* states) except -1 nogil
    cdef Py_ssize_t _search(self, Py_ssize_t sentence, Pruning pruning) except -1 nogil
    cdef int _sweep(self, Py_ssize_t sentence, Pruning pruning) except -1 nogil
    cdef int _prior(self, Py_ssize_t token, Candidates* prior) except -1 nogil
    cdef void _weigh_spans(
        self, const int* kinds, const unsigned char* joined, double* probabilities
    ) noexcept nogil


@cython.final
cdef class Pool:
    cdef object engine
    cdef list idle

    cdef Worker _borrow(self)
