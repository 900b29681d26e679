cimport cython
from libc.stdint cimport uint64_t

from tagsmith.core._memory cimport Buffer, KeyTable


cdef enum:
    CELLS = 4  # in a piece of a sparse row
    LAST = 0x8000  # marks the first column of a row's last piece


cdef struct Piece:
    unsigned short columns[CELLS]
    float weights[CELLS]


cdef struct Use:
    int target  # where in the sums the feature's row is added
    float value


cdef struct Hit:
    const void* row
    Use use


@cython.final
cdef class WeightTable:
    cdef readonly Py_ssize_t width
    cdef KeyTable index
    cdef unsigned char* sieve
    cdef uint64_t sieve_mask
    cdef unsigned char marks[256]
    cdef Piece* pieces
    cdef float* block
    cdef Buffer sieve_memory, piece_memory, block_memory

    cdef int _fill_sieve(self, const uint64_t[::1] keys) except -1


@cython.final
cdef class Lookup:
    cdef WeightTable table
    cdef uint64_t* keys
    cdef Use* uses
    cdef uint64_t* sifted_keys
    cdef Use* sifted_uses
    cdef int* places
    cdef Hit* dense
    cdef Hit* sparse
    cdef Py_ssize_t count, dense_count, sparse_count
    cdef Buffer memory

    cdef void sift(self, Py_ssize_t count) noexcept nogil
    cdef void locate(self) noexcept nogil
    cdef void add_to(self, float* sums) noexcept nogil
