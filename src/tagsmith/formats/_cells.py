"""Divides the rows of a column file into cells. Every loop runs without the GIL.

Stepping from byte to byte costs a mispredicted branch for each cell. So where one plain byte
divides the cells, a row is looked at through a window of fixed width, which has no branches.
"""

import sys

import cython
import numpy as np
from cython import address, bint, cast, longlong, p_const_char, uchar
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memcmp, memcpy, strlen
from cython.cimports.tagsmith.core._batch import Text, view
from cython.cimports.tagsmith.formats._cells import (
    QUOTE,
    SPACE,
    WINDOW,
    Bytes,
    Size,
    Table,
    is_padding,
)


def cell_end(table, start, end):
    """Where the cell at `start` ends; past `end` if its quotation mark is never closed."""
    text: Bytes = table.text
    if table.separator == SPACE:
        while start < end and not is_padding(text[start]):
            start += 1
        return start
    if table.quoted:
        while start < end and text[start] == SPACE:
            start += 1
        while start < end and text[start] == QUOTE:  # a doubled mark closes and opens again
            start += 1
            while start < end and text[start] != QUOTE:
                start += 1
            start += 1
    while start < end and text[start] != table.separator:
        start += 1
    return start


def next_cell(table, start, end):
    """Where the cell after the one at `start` begins; past `end` if there is none."""
    start = cell_end(table, start, end) + 1
    if table.separator == SPACE:
        while start < end and is_padding(table.text[start]):
            start += 1
    return start


def count_cells(table, start, end):
    """How many cells a line has, or -1 if a quotation mark is left open."""
    count: Size = 0
    if table.separator != SPACE and not table.quoted and end + WINDOW <= table.size:
        separator: uchar = table.separator
        while start < end:
            window: Bytes = table.text + start
            length: cython.schar = min(end - start, WINDOW)
            found: uchar = 0
            place: cython.schar = 0  # as narrow as the bytes, to vectorise with them
            index: Size
            for index in range(cast(Size, WINDOW)):
                found += (window[index] == separator) & (place < length)
                place += 1  # noqa: SIM113
            count += found
            start += WINDOW
        return count + 1
    while start <= end:
        start = next_cell(table, start, end)
        count += 1
    return count if start == end + 1 else -1


def begins(table, start, end, prefix):
    size: Size = strlen(prefix)
    return end - start >= size and memcmp(table.text + start, prefix, size) == 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _places(text: Bytes, words: Size, byte: uchar) -> uint64_t:
    """Bit `i` says whether `text[i]` is the byte, for `8 * words` bytes taken eight at a time."""
    ones: uint64_t = cast(uint64_t, 0x0101010101010101)
    gather: uint64_t = cast(uint64_t, 0x0102040810204080)
    low: uint64_t = ones * 0x7F
    places: uint64_t = 0
    word: Size
    for word in range(words):
        eight: uint64_t = 0
        memcpy(address(eight), text + 8 * word, 8)
        eight ^= ones * byte
        zeros: uint64_t = ~(((eight & low) + low) | eight | low) >> 7
        places |= (zeros * gather >> 56) << 8 * word
    return places


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _lowest(bits: uint64_t) -> Size:
    """The place of the lowest bit that is set: the exponent of its value as a double."""
    value: cython.double = cast(longlong, bits & (~bits + 1))
    pattern: uint64_t = 0
    memcpy(address(pattern), address(value), 8)
    return (pattern >> 52 & 0x7FF) - 1023


def cut_column(rows, column: Size, separator: uchar, quoted: bint):
    lines: Text = view(rows)
    text: Bytes = cast(Bytes, lines.data)
    table: Table = Table(text, lines.size, separator, quoted)
    result = np.empty((2, len(rows.starts)), np.int64)
    cells: longlong[:, ::1] = result
    words: Size = min(column + 2, 7)
    is_plain: bint = separator != SPACE and not quoted and sys.byteorder == "little"
    row: Size
    _: Size
    with cython.nogil:
        for row in range(cells.shape[1]):
            start: Size = lines.starts[row]
            end: Size = lines.ends[row]
            edges: uint64_t = 0  # bit `i` is set where a cell starts at `start + i`, or would
            if is_plain and start + WINDOW <= lines.size:
                after: uint64_t = cast(uint64_t, 2) << min(end - start, 62)
                edges = (_places(text + start, words, separator) << 1 | 1) & (after - 1)
                edges |= after * (end - start <= 8 * words)
                for _ in range(column):
                    edges &= edges - 1
            if edges & (edges - 1):
                start, end = start + _lowest(edges), start + _lowest(edges & (edges - 1)) - 1
            else:
                for _ in range(column):
                    start = next_cell(address(table), start, end)
                start = min(start, end)
                end = min(cell_end(address(table), start, end), end)
            last: Size = end
            while last > start and text[last - 1] == SPACE:
                last -= 1
            if last > start:  # a cell of spaces alone stays as it is
                end = last
                while text[start] == SPACE:
                    start += 1
            cells[0, row] = start
            cells[1, row] = end
    return type(rows)(rows.data, result[0], result[1])


def find_attribute(cells, key: bytes):
    lists: Text = view(cells)
    table: Table = Table(cast(Bytes, lists.data), lists.size, ord("|"), False)
    prefix: p_const_char = key
    size: Size = len(key)
    result = np.empty((2, len(cells.starts)), np.int64)
    values: longlong[:, ::1] = result
    cell: Size
    with cython.nogil:
        for cell in range(values.shape[1]):
            start: Size = lists.starts[cell]
            end: Size = lists.ends[cell]
            while start < end and not begins(address(table), start, end, prefix):
                start = next_cell(address(table), start, end)
            values[0, cell] = min(start + size, end) if start < end else -1
            values[1, cell] = cell_end(address(table), start, end) if start < end else -1
    return result[0], result[1]
