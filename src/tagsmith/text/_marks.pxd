from tagsmith.text._kinds cimport Cluster, Index, Piece, Text

cdef Piece read_address(Text* text, Index start) noexcept nogil
cdef Piece read_marks(Text* text, Index start, Cluster first, int previous) noexcept nogil
