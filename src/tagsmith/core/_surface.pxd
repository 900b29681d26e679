cdef int classify(const unsigned int* characters, Py_ssize_t length) noexcept nogil
