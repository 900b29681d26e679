cimport cython
from tagsmith.lattice._trellis cimport Candidates


@cython.final
cdef class Network:
    cdef readonly Py_ssize_t units, hidden, width, states
    cdef bint direct
    cdef public float prior_weight
    cdef const int[:, ::1] parts
    cdef const int[:, :, ::1] blocks  # the parts of four states side by side
    cdef const float[:, ::1] vector_weights, hidden_weights
    cdef const unsigned char[:, ::1] codes
    cdef const float[::1] scales
    cdef float pairs[256][2]

    cdef void read_vector(self, int row, Py_ssize_t size, float value, float* inputs) noexcept nogil
    cdef void project(
        self, const float* inputs, Py_ssize_t first, Py_ssize_t size, float* sums
    ) noexcept nogil
    cdef void activate(self, float* sums) noexcept nogil
    cdef void score(self, const float* sums, Candidates* candidates, float* scores) noexcept nogil
    cdef void _score_all(self, const float* sums, float* scores) noexcept nogil


cdef void multiply(
    const float* inputs, Py_ssize_t count, const float* matrix, Py_ssize_t width, float* sums,
    bint rectify,
) noexcept nogil
