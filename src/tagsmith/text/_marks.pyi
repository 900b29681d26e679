# Only other kernels call this one; see _marks.pxd.
