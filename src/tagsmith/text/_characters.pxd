from tagsmith.text._kinds cimport Bytes, Cluster, Index

cdef Cluster read_cluster(Bytes data, Index at) noexcept nogil
