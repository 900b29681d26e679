"""The one loop behind every writer: it joins pieces of text, token by token, without the GIL."""

import cython
import numpy as np
from cython.cimports.cpython.bytes import PyBytes_FromStringAndSize
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.libc.string import memcpy

Size = cython.typedef(cython.Py_ssize_t)
Offsets = cython.typedef(cython.pointer[cython.const[cython.longlong]])

# A step of 0 repeats one string for every token.
Piece = cython.struct(text=cython.p_const_char, size=Size, starts=Offsets, ends=Offsets, step=Size)

SHORT = cython.declare(Size, 16)  # so many bytes are copied by one instruction


def weave(pieces: list, count: Size):
    piece_count: Size = len(pieces)
    table = cython.cast(cython.pointer[Piece], PyMem_Malloc(piece_count * cython.sizeof(Piece)))
    if not table:
        raise MemoryError
    starts: cython.const[cython.longlong][::1]
    ends: cython.const[cython.longlong][::1]
    number: Size
    try:
        for number in range(piece_count):
            data: bytes = pieces[number].data
            starts, ends = pieces[number].starts, pieces[number].ends
            if starts.shape[0] != ends.shape[0] or starts.shape[0] not in (1, count):
                raise ValueError("a piece needs one string, or one for each token")
            table[number].text = data
            table[number].size = len(data)
            table[number].step = starts.shape[0] != 1
            if count:
                table[number].starts = cython.address(starts[0])
                table[number].ends = cython.address(ends[0])
        return _join(table, piece_count, count)
    finally:
        PyMem_Free(table)


@cython.cfunc
def _join(table: cython.pointer[Piece], piece_count: Size, count: Size):
    total: Size = 0
    outside: cython.longlong = 0
    token: Size
    number: Size
    piece: Piece
    with cython.nogil:
        for number in range(piece_count):
            piece = table[number]
            for token in range(count):
                start: cython.longlong = piece.starts[token * piece.step]
                end: cython.longlong = piece.ends[token * piece.step]
                total += end - start
                outside |= start | (end - start) | (piece.size - end)
    if outside < 0:
        raise ValueError("a piece lies outside its data")
    woven: bytes = PyBytes_FromStringAndSize(cython.NULL, total)
    output: cython.p_char = woven
    result = np.zeros(count + 1, np.int64)
    edges: cython.longlong[::1] = result
    written: Size = 0
    with cython.nogil:
        for token in range(count):
            for number in range(piece_count):
                piece = table[number]
                start = piece.starts[token * piece.step]
                size: Size = piece.ends[token * piece.step] - start
                if size <= SHORT and start + SHORT <= piece.size and written + SHORT <= total:
                    memcpy(output + written, piece.text + start, 16)  # the next piece overwrites
                else:
                    memcpy(output + written, piece.text + start, size)
                written += size
            edges[token + 1] = written
    return woven, result
