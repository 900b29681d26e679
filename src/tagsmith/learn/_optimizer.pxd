cimport cython
from tagsmith.features._network cimport Network
from tagsmith.features._rows cimport Rows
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
    cdef public float rate, clock, damping, least_new, vector_rate, hidden_rate, link_rate, inner_rate
    cdef float[:, ::1] vector_weights, vector_memory, hidden_weights, hidden_memory, link_memory
    cdef float[::1] pair_memory, scaled
    cdef float prior_memory

    cdef void step(self, float* weight, float* memory, float amount) noexcept nogil
    cdef int update_rows(
        self, const int* features, const float* values, Py_ssize_t count, Gradient gradient
    ) except -1 nogil
    cdef int _update_sparse(self, int feature, int column, float amount) except -1 nogil
    cdef void update_matrix(
        self, float* weights, float* memory, const float* inputs, Py_ssize_t count,
        const float* amounts, Py_ssize_t width, float rate,
    ) noexcept nogil
    cdef void update_link(self, int previous, int following, float amount) noexcept nogil
