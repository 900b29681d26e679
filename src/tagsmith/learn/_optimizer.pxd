cimport cython
from tagsmith.features._network cimport Network
from tagsmith.features._rows cimport Row, Rows
from tagsmith.lattice._transitions cimport Transitions


cdef struct Gradient:
    const int* units  # those that it touches
    Py_ssize_t count
    const float* amounts  # by column
    float hidden_square  # the sum of squares over the hidden layer


@cython.final
cdef class Optimizer:
    cdef readonly Network network
    cdef Rows rows
    cdef Transitions transitions
    cdef bint adaptive, learns_edges
    cdef public float rate, clock
    cdef public const float[::1] paces
    cdef float damping, least_new, vector_rate, hidden_rate, link_rate, inner_rate
    cdef float[:, ::1] vector_weights, vector_memory, hidden_weights, hidden_memory, link_memory
    cdef float[::1] pair_memory, scaled
    cdef float prior_memory

    cdef void _step(self, float* weight, float* memory, float amount, float pace) noexcept nogil
    cdef void update_prior(self, float amount) noexcept nogil
    cdef int update_rows(
        self, const int* features, const float* values, Py_ssize_t count, Gradient gradient
    ) except -1 nogil
    cdef int _update_sparse(self, Row* row, int column, float amount, float pace) except -1 nogil
    cdef void update_vectors(self, const float* inputs, const float* amounts) noexcept nogil
    cdef void update_hidden(self, const float* hidden, const float* amounts) noexcept nogil
    cdef void _update_matrix(
        self, float* weights, float* memory, const float* inputs, Py_ssize_t count,
        const float* amounts, Py_ssize_t width, float rate,
    ) noexcept nogil
    cdef void update_link(self, int previous, int following, float amount) noexcept nogil
