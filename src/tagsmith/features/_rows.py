# cython: infer_types=True
"""Each feature's weights in training. Most rows stay short; one that fills turns dense."""

import cython
import numpy as np
from cython import Py_ssize_t, address, cast, declare, p_const_float, p_float, pointer, sizeof
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tagsmith.core._memory import Buffer, prefetch
from cython.cimports.tagsmith.features._rows import DENSE, GROUP, Cell, Row

from tagsmith.core.sparse import Sparse


class Rows:
    """A dense row is `width` weights, then as many memories. Row -1 is empty."""

    def __init__(self, width, weights):
        if width % 8 or not 0 < width < 1 << 15:
            raise ValueError("rows have a bad width")
        self.width = width
        self.pitch = 2 * width
        self.sparse_limit = max(4, width // 8)
        self.row_memory = Buffer()
        self.cell_memory = Buffer()
        self.block_memory = Buffer()
        self.row_memory.zeros(sizeof(Row))
        self.grow(weights.row_count)
        weights.check(self.count, width)
        bounds: cython.const[int64_t][::1] = weights.bounds
        columns: cython.const[cython.int][::1] = weights.columns
        values: cython.const[cython.float][::1] = weights.values.astype(np.float32, copy=False)
        for feature in range(self.count):
            row = self.rows + feature
            self.make_room(row, bounds[feature + 1] - bounds[feature])
            for entry in range(bounds[feature], bounds[feature + 1]):
                if row.capacity == DENSE:
                    self.block[row.start * self.pitch + columns[entry]] = values[entry]
                else:
                    self.cells[row.start + row.size] = Cell(columns[entry], values[entry], 0)
                    row.size += 1

    def grow(self, count: Py_ssize_t) -> cython.int:
        """Add empty rows until there are `count`."""
        count = max(count, self.count)
        self.rows = cast(pointer[Row], self.row_memory.reserve((count + 1) * sizeof(Row))) + 1
        memset(self.rows + self.count, 0, (count - self.count) * sizeof(Row))
        self.count = count
        return 0

    def make_room(self, row: pointer[Row], capacity: Py_ssize_t) -> cython.int:
        """Move a sparse row to where `capacity` cells fit, or make it dense."""
        if capacity <= self.sparse_limit:
            room: Py_ssize_t = (self.cell_count + capacity) * sizeof(Cell)
            self.cells = cast(pointer[Cell], self.cell_memory.reserve(room))
            memcpy(self.cells + self.cell_count, self.cells + row.start, row.size * sizeof(Cell))
            row[0] = Row(self.cell_count, row.size, capacity)
            self.cell_count += capacity
            return 0
        self.block = cast(
            p_float, self.block_memory.reserve((self.dense_count + 1) * self.pitch * 4)
        )
        dense = self.block + self.dense_count * self.pitch
        memset(dense, 0, self.pitch * 4)
        for place in range(row.start, row.start + row.size):
            dense[self.cells[place].column] = self.cells[place].weight
            dense[self.cells[place].column + self.width] = self.cells[place].memory
        row[0] = Row(self.dense_count, 0, DENSE)
        self.dense_count += 1
        return 0

    def warm(self, features: cython.p_const_int, count: Py_ssize_t) -> cython.void:
        """Have the start of these rows fetched from memory while other work goes on."""
        for place in range(count):
            row: Row = self.rows[features[place]]
            dense = cast(Py_ssize_t, self.block + row.start * self.pitch)
            sparse = cast(Py_ssize_t, self.cells + row.start)
            prefetch(cast(cython.p_char, sparse + (dense - sparse) * (row.capacity == DENSE)))

    def add_up(
        self, features: cython.p_const_int, values: p_const_float, count: Py_ssize_t, sums: p_float
    ) -> cython.void:
        """Add each feature's row, times its value, to `sums`. Without `values` each is 1."""
        dense = declare(p_const_float[GROUP])
        sparse = declare(Row[GROUP])
        dense_values = declare(cython.float[GROUP])
        sparse_values = declare(cython.float[GROUP])
        first: Py_ssize_t = 0
        while first < count:
            dense_count: Py_ssize_t = 0
            sparse_count: Py_ssize_t = 0
            # Sorted into the two kinds without a branch, so that the cache misses overlap.
            for place in range(first, min(first + GROUP, count)):
                row: Row = self.rows[features[place]]
                value: cython.float = values[place] if values else 1
                dense[dense_count] = self.block + row.start * self.pitch
                dense_values[dense_count] = sparse_values[sparse_count] = value
                sparse[sparse_count] = row
                dense_count += row.capacity == DENSE
                sparse_count += row.size > 0
            if dense_count:
                add_scaled(dense, dense_values, dense_count, self.width, sums)
            for place in range(sparse_count):
                cells = self.cells + sparse[place].start
                for cell in range(sparse[place].size):
                    sums[cells[cell].column] += sparse_values[place] * cells[cell].weight
            first += GROUP

    def export(self, scale: cython.float, memory_scale: cython.float, least: cython.float):
        room: Py_ssize_t = self.cell_count + self.dense_count * self.width + 1
        result = Sparse(
            np.zeros(self.count + 1, np.int64), np.empty(room, np.int32), np.empty(room, np.float32)
        )
        row_peaks = np.zeros(self.count, np.float32)
        bounds: int64_t[::1] = result.bounds
        columns: cython.int[::1] = result.columns
        values: cython.float[::1] = result.values
        peaks: cython.float[::1] = row_peaks
        count: Py_ssize_t = 0
        cell = declare(Cell)
        with cython.nogil:
            for feature in range(self.count):
                row = address(self.rows[feature])
                for place in range(self.width if row.capacity == DENSE else row.size):
                    if row.capacity == DENSE:
                        dense = self.block + row.start * self.pitch + place
                        cell = Cell(place, dense[0], dense[self.width])
                    else:
                        cell = self.cells[row.start + place]
                    value: cython.float = scale * cell.weight + memory_scale * cell.memory
                    columns[count] = cell.column
                    values[count] = value
                    count += abs(value) > least
                    peaks[feature] = max(peaks[feature], abs(value))
                bounds[feature + 1] = count
        return Sparse(result.bounds, result.columns[:count], result.values[:count]), row_peaks


def add_scaled(
    rows: pointer[p_const_float],
    values: p_const_float,
    count: Py_ssize_t,
    width: Py_ssize_t,
    sums: p_float,
) -> cython.void:
    """`sums += values @ rows`, for a width that is a multiple of 8."""
    start: Py_ssize_t = 0
    while start + 32 <= width:
        _add_block(rows, values, count, start, 32, sums)
        start += 32
    if width - start == 24:
        _add_block(rows, values, count, start, 24, sums)
    elif width - start == 16:
        _add_block(rows, values, count, start, 16, sums)
    elif width - start == 8:
        _add_block(rows, values, count, start, 8, sums)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_block(
    rows: pointer[p_const_float],
    values: p_const_float,
    count: Py_ssize_t,
    start: Py_ssize_t,
    size: Py_ssize_t,
    sums: p_float,
) -> cython.void:
    """Inlined with a constant `size`, the running totals stay in SIMD registers."""
    totals = declare(cython.float[32])
    for column in range(size):
        totals[column] = sums[start + column]
    for place in range(count):
        row: p_const_float = rows[place] + start
        value: cython.float = values[place]
        if value:  # without a branch here, GCC merges pairs of rows into a loop four times slower
            for column in range(size):
                totals[column] += value * row[column]
    for column in range(size):
        sums[start + column] = totals[column]
