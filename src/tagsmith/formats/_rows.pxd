cimport cython
from tagsmith.formats._cells cimport Size, Table

# What can be wrong with a line. `columns` words them in the same order.
cdef enum:
    WRONG_WIDTH
    OPEN_QUOTE
    NO_ID
    WRONG_ID
    MISSING_WORD

@cython.final
cdef class Scanner:
    cdef Table table
    cdef Size width
    cdef bint conllu, gaps
    cdef const char* headings
    cdef Size heading_size
    cdef long long[::1] starts, ends
    cdef long long[:, ::1] sentences, faults
    cdef Size row_count, sentence_count, fault_count
    cdef Size last_id  # of the sentence's last word, in CoNLL-U
    cdef Size range_end, range_byte  # the last word that a range such as 2-3 has promised

    cdef void line(self, Size start, Size end, Size following) noexcept nogil
    cdef bint is_blank(self, Size start, Size end) noexcept nogil
    cdef bint is_heading(self, Size start, Size end) noexcept nogil
    cdef bint is_comment(self, Size start, Size end) noexcept nogil
    cdef void row(self, Size start, Size end) noexcept nogil
    cdef bint is_word(self, Size start, Size end) noexcept nogil
    cdef Size number(self, Size* position, Size end) noexcept nogil
    cdef bint in_sentence(self) noexcept nogil
    cdef void end_sentence(self, Size byte) noexcept nogil
    cdef void complain(self, Size byte, int kind, Size value) noexcept nogil
