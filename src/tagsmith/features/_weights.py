# cython: infer_types=True
"""Finished weights, laid out so that tagging finds a feature's row with few trips to memory."""

import cython
import numpy as np
from cython import Py_ssize_t, address, cast, p_const_float, p_float, p_int, pointer, sizeof
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.tagsmith.core._memory import Buffer, KeyTable, prefetch
from cython.cimports.tagsmith.features._weights import CELLS, LAST, Hit, Piece, Use


class WeightTable:
    """A short row is a run of `pieces`, and a long one is dense, in `block`.

    `index` gives a key's place: twice its first piece, or twice its row in the block plus one.
    Most keys have no weights, and `sieve`, which stays in the processor's cache, tells so for most:
    each key sets two bits of a byte, its `marks`.
    """

    def __init__(self, keys, rows, width: Py_ssize_t):
        if width % 8 or not 0 < width < LAST:
            raise ValueError("rows have a bad width")
        rows.check(len(keys), width)
        self.width = width
        bounds: cython.const[int64_t][::1] = rows.bounds
        columns: cython.const[cython.int][::1] = rows.columns
        values: cython.const[cython.float][::1] = rows.values.astype(np.float32, copy=False)
        places: cython.int[::1] = np.empty(len(keys), np.int32)
        longest_sparse: Py_ssize_t = CELLS * (1 + width // 48)
        piece_count: Py_ssize_t = 0
        dense_count: Py_ssize_t = 0
        for feature in range(len(places)):
            size: Py_ssize_t = bounds[feature + 1] - bounds[feature]
            if size > longest_sparse:
                places[feature] = 2 * dense_count + 1
                dense_count += 1
            else:
                places[feature] = 2 * piece_count
                piece_count += max(size + CELLS - 1, CELLS) // CELLS
        self.piece_memory = Buffer()
        self.block_memory = Buffer()
        self.pieces = cast(pointer[Piece], self.piece_memory.zeros(piece_count * sizeof(Piece)))
        self.block = cast(p_float, self.block_memory.zeros(4 * dense_count * width))
        for feature in range(len(places)):
            first: Py_ssize_t = bounds[feature]
            size = bounds[feature + 1] - first
            place: Py_ssize_t = places[feature] >> 1
            if places[feature] & 1:
                for entry in range(first, first + size):
                    self.block[place * width + columns[entry]] = values[entry]
            else:
                for cell in range(size):
                    piece = self.pieces + place + cell // CELLS
                    piece.columns[cell % CELLS] = columns[first + cell]
                    piece.weights[cell % CELLS] = values[first + cell]
                self.pieces[place + max(size - 1, 0) // CELLS].columns[0] |= LAST
        self.index = KeyTable(keys, places)
        self._fill_sieve(keys)

    def _fill_sieve(self, keys: cython.const[uint64_t][::1]) -> cython.int:
        size: Py_ssize_t = 1
        while size < len(keys):
            size *= 2
        self.sieve_memory = Buffer()
        self.sieve = cast(cython.p_uchar, self.sieve_memory.zeros(size))
        self.sieve_mask = size - 1
        for ending in range(256):
            self.marks[ending] = 1 << (ending & 7) | 1 << (ending >> 3 & 7)
        for feature in range(len(keys)):
            key: uint64_t = keys[feature]
            self.sieve[key >> 32 & self.sieve_mask] |= self.marks[key & 255]
        return 0

    def row(self, key: uint64_t):
        result = np.zeros(self.width, np.float32)
        sums: cython.float[::1] = result
        lookup: Lookup = Lookup(self, 1)
        lookup.keys[0] = key
        lookup.uses[0] = Use(0, 1)
        lookup.sift(1)
        lookup.locate()
        lookup.add_to(address(sums[0]))
        return result


class Lookup:
    """One thread's way into a table. Fill `keys` and `uses`, then take the three steps in order.

    Each step has memory fetched for the next, so other work between them comes nearly free. None
    branches on what it finds, since the processor could not foresee that.
    """

    def __init__(self, table: WeightTable, room: Py_ssize_t):
        self.table = table
        self.memory = Buffer()
        size: Py_ssize_t = 2 * (sizeof(Hit) + 8 + sizeof(Use)) + 4
        self.dense = cast(pointer[Hit], self.memory.reserve(room * size))
        self.sparse = self.dense + room
        self.keys = cast(pointer[uint64_t], self.sparse + room)
        self.sifted_keys = self.keys + room
        self.uses = cast(pointer[Use], self.sifted_keys + room)
        self.sifted_uses = self.uses + room
        self.places = cast(p_int, self.sifted_uses + room)

    def sift(self, count: Py_ssize_t) -> cython.void:
        """Drop most of the keys that have no weights."""
        sieve, mask = self.table.sieve, self.table.sieve_mask
        marks: cython.p_uchar = self.table.marks
        keys, uses = self.keys, self.uses
        sifted_keys, sifted_uses = self.sifted_keys, self.sifted_uses
        kept: Py_ssize_t = 0
        for place in range(count):
            key: uint64_t = keys[place]
            sifted_keys[kept] = key
            sifted_uses[kept] = uses[place]
            kept += not marks[key & 255] & ~sieve[key >> 32 & mask]
        self.count = kept
        self.table.index.warm(sifted_keys, kept)

    def locate(self) -> cython.void:
        self.table.index.find_all(self.sifted_keys, self.count, self.places)
        pieces, block, width = self.table.pieces, self.table.block, self.table.width
        dense: pointer[Hit] = self.dense
        sparse: pointer[Hit] = self.sparse
        for rank in range(self.count):
            place: Py_ssize_t = self.places[rank]
            dense.row = block + (place >> 1) * width
            sparse.row = pieces + (place >> 1)
            dense.use = sparse.use = self.sifted_uses[rank]
            dense += place & (place >= 0)
            sparse += ~place & 1
        self.dense_count = dense - self.dense
        self.sparse_count = sparse - self.sparse
        for rank in range(self.sparse_count):
            prefetch(self.sparse[rank].row)
        for rank in range(self.dense_count):
            for line in range(width // 16 + 1):
                prefetch(cast(p_const_float, self.dense[rank].row) + 16 * line)

    def add_to(self, sums: p_float) -> cython.void:
        width: Py_ssize_t = self.table.width // 8 * 8
        for rank in range(self.sparse_count):
            hit: Hit = self.sparse[rank]
            target = sums + hit.use.target
            piece = cast(pointer[Piece], hit.row)
            while True:
                target[piece.columns[0] & ~LAST] += hit.use.value * piece.weights[0]
                for cell in range(1, CELLS):
                    target[piece.columns[cell]] += hit.use.value * piece.weights[cell]
                if piece.columns[0] & LAST:
                    break
                piece += 1
        for rank in range(self.dense_count):
            hit = self.dense[rank]
            target = sums + hit.use.target
            row = cast(p_const_float, hit.row)
            for column in range(width):
                target[column] += hit.use.value * row[column]
