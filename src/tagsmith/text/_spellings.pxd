from tagsmith.text._kinds cimport Cluster, Index, Piece, Text

cdef int roles_of(Text* text, Index start, Index end) noexcept nogil
cdef unsigned int spelling_key(Text* text, Index start, Index end, Cluster first) noexcept nogil
cdef Piece read_plain_word(Text* text, Index start, unsigned int* key) noexcept nogil
