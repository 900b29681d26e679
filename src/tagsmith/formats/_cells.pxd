ctypedef const unsigned char* Bytes
ctypedef Py_ssize_t Size

cdef enum:
    TAB = 9
    NEWLINE = 10
    RETURN = 13
    SPACE = 32
    QUOTE = 34
    WINDOW = 112  # bytes; most rows fit, and a signed char can count them

cdef struct Table:
    Bytes text
    Size size
    unsigned char separator  # a space stands for any run of spaces and tabs
    bint quoted

cdef inline bint is_padding(unsigned char byte) noexcept nogil:
    return (byte == SPACE) | (byte == TAB)

cdef Size cell_end(const Table* table, Size start, Size end) noexcept nogil
cdef Size next_cell(const Table* table, Size start, Size end) noexcept nogil
cdef Size count_cells(const Table* table, Size start, Size end) noexcept nogil
cdef bint begins(const Table* table, Size start, Size end, const char* prefix) noexcept nogil
