cimport cython
from tagsmith.core._memory cimport Buffer
from tagsmith.lattice._transitions cimport Transitions


cdef enum:
    BUNDLE = 4  # rows of transitions compared in one pass
    ONE = 0x10000  # counts a state, in a sum that also adds up their numbers


cdef struct Candidates:
    Py_ssize_t count
    const int* states  # NULL for every state in order, padded to the transitions' stride
    const float* scores


# Passed by value, a struct's copy would stall the processor at every token.
ctypedef const Candidates* Offer


cdef struct Pruning:
    float slack  # keep states on paths this close to the best one
    # The most that a state is thought to catch up: in a table of transitions at the next step, and
    # otherwise on the candidate with the best score of its own.
    float reach
    Py_ssize_t beam  # keep at most this many states a token


cdef struct Node:
    int state
    float score  # of the best path to here, relative to the column's best
    float own  # the token's share of that


cdef struct Memo:
    int previous
    int following
    int version
    float score


@cython.final
cdef class Trellis:
    cdef Transitions transitions
    cdef Pruning pruning
    cdef Py_ssize_t length, columns
    cdef double offset
    cdef short* favourite
    cdef Node* nodes
    cdef Py_ssize_t* firsts
    cdef int* path
    cdef Buffer node_memory, column_memory, path_memory, scratch, memo_memory
    cdef float* totals
    cdef float* spare
    cdef float* arrivals
    cdef float* closing
    cdef float* no_gains
    cdef float* near_scores
    cdef int* near_states
    cdef int* kept
    cdef Memo* memos
    cdef int version

    cdef int begin(self, Py_ssize_t length, Pruning pruning) except -1 nogil
    cdef int advance(self, Offer candidates) except -1 nogil
    cdef inline int _add_column(
        self, Offer candidates, Py_ssize_t count, const float* own, float best
    ) except -1 nogil
    cdef Candidates _within_reach(self, Offer candidates) noexcept nogil
    cdef inline const float* _arrivals(self, Offer candidates) noexcept nogil
    cdef const float* _with_ends(self, Offer candidates) noexcept nogil
    cdef inline bint _wins(self, Offer candidates, const float* arrivals, int state) noexcept nogil
    cdef bint _can_bound(self) noexcept nogil
    cdef Py_ssize_t _survivors(self, Offer candidates, float best) noexcept nogil
    cdef Py_ssize_t _narrow(self, Py_ssize_t count) noexcept nogil
    cdef float link(self, int previous, int following) noexcept nogil
    cdef float _remembered(self, int previous, int following) noexcept nogil
    cdef void forget_links(self) noexcept nogil
    cdef Py_ssize_t best_before(self, Py_ssize_t column, Py_ssize_t node) noexcept nogil
    cdef void trace(self) noexcept nogil


cdef float maximum(const float* values, Py_ssize_t count) noexcept nogil
cdef Py_ssize_t position_of(const float* values, Py_ssize_t count, float value) noexcept nogil
