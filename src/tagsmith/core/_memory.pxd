cimport cython
from libc.stdint cimport uint64_t


cdef extern from *:
    void prefetch(const void* address) noexcept nogil  # a macro that the build defines


@cython.final
cdef class Buffer:
    cdef char* data
    cdef void* allocated
    cdef unsigned char[::1] array
    cdef Py_ssize_t capacity

    cdef void* reserve(self, Py_ssize_t size) except NULL nogil
    cdef void* zeros(self, Py_ssize_t size) except NULL
    cdef void* _take_array(self, Py_ssize_t capacity) except NULL


cdef struct Slot:
    uint64_t key
    Py_ssize_t number


@cython.final
cdef class KeyTable:
    cdef Buffer memory
    cdef Slot* slots
    cdef Py_ssize_t capacity
    cdef readonly Py_ssize_t count

    cdef int _move(self, Buffer memory, Py_ssize_t capacity) except -1
    cdef Slot* _home(self, uint64_t key) noexcept nogil
    cdef Slot* _slot(self, uint64_t key) noexcept nogil
    cdef Py_ssize_t find(self, uint64_t key) noexcept nogil
    cdef void warm(self, const uint64_t* keys, Py_ssize_t count) noexcept nogil
    cdef void find_all(self, const uint64_t* keys, Py_ssize_t count, int* numbers) noexcept nogil
    cdef Py_ssize_t add(self, uint64_t key) except -1 nogil
    cdef void clear(self) noexcept nogil


cdef uint64_t mix(uint64_t first, uint64_t second) noexcept nogil
cdef void mix_all(
    const uint64_t* firsts, Py_ssize_t period, uint64_t* values, Py_ssize_t count
) noexcept nogil
cdef uint64_t hash_bytes(const char* data, Py_ssize_t length, Py_ssize_t readable) noexcept nogil
cdef int check_interrupt() except -1 nogil
