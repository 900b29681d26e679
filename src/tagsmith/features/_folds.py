# cython: infer_types=True
"""All that a word adds to the token at a given distance from it (a slot), summed once for each
distinct word and kept as a row of 16-bit steps."""

import cython
import numpy as np
from cython import (
    Py_ssize_t,
    address,
    cast,
    declare,
    p_const_short,
    p_float,
    p_short,
    sizeof,
)
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tagsmith.core._memory import Buffer, check_interrupt, prefetch
from cython.cimports.tagsmith.features._extractor import MAX_NGRAMS, Extractor
from cython.cimports.tagsmith.features._folds import MAX_COMPONENTS, TOGETHER
from cython.cimports.tagsmith.features._weights import Lookup, Use

_LARGEST_FACTOR = 4095  # so that 128 products add up to less than 2 ** 31


class Projection:
    """Word vectors times their weights, in 16-bit integers: twice as fast as in floats.

    `weights[term, column, component]` times the levels, times `units[term]`, is the true product.
    """

    def __init__(self, plan, vector_weights):
        vectors, terms = plan.vectors, plan.vector_terms.tolist()
        self.codes = vectors.codes
        levels, level_unit = _whole_numbers(vectors.levels)
        for byte in range(256):
            self.pairs[byte][0] = levels[byte & 15]
            self.pairs[byte][1] = levels[byte >> 4]
        weights = np.zeros((len(terms), vector_weights.shape[1], MAX_COMPONENTS), np.int16)
        units = np.empty(len(terms), np.float32)
        for term, (*_, first, size) in enumerate(terms):
            scaled = vector_weights[first : first + size].T * vectors.scales[:size]
            weights[term, :, :size], unit = _whole_numbers(scaled)
            units[term] = unit * level_unit
        self.weights, self.units = weights, units
        self.columns = np.flatnonzero(weights.any(axis=(0, 2))).max(initial=-1) + 1  # less padding
        self.sizes = (plan.vector_terms[:, 3] + 7) // 8 * 8

    def warm(self, row: cython.int) -> cython.void:
        prefetch(address(self.codes[row, 0]))
        prefetch(address(self.codes[row, self.codes.shape[1] - 1]))

    def decode(self, row: cython.int, levels: p_short) -> cython.void:
        codes: cython.p_const_uchar = address(self.codes[row, 0])
        for byte in range(min(self.codes.shape[1], MAX_COMPONENTS // 2)):  # no template reads more
            memcpy(levels + 2 * byte, self.pairs[codes[byte]], 4)

    def add(self, term: Py_ssize_t, levels: p_const_short, sums: p_float) -> cython.void:
        size: Py_ssize_t = self.sizes[term] // 8 * 8
        unit: cython.float = self.units[term]
        weights: p_const_short = address(self.weights[term, 0, 0])
        column: Py_ssize_t = 0
        while column + 8 <= self.columns:
            _add_products(levels, size, weights + column * MAX_COMPONENTS, 8, unit, sums + column)
            column += 8
        while column < self.columns:
            _add_products(levels, size, weights + column * MAX_COMPONENTS, 2, unit, sums + column)
            column += 2


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_products(
    levels: p_const_short,
    size: Py_ssize_t,
    weights: p_const_short,
    columns: Py_ssize_t,
    unit: cython.float,
    sums: p_float,
) -> cython.void:
    """Inlined with a constant number of `columns`, the totals stay in SIMD registers."""
    totals = declare(cython.int[8])
    for column in range(columns):
        totals[column] = 0
    for component in range(size):
        for column in range(columns):
            totals[column] += levels[component] * weights[column * MAX_COMPONENTS + component]
    for column in range(columns):
        sums[column] += unit * totals[column]


def _whole_numbers(numbers):
    unit = max(float(np.abs(numbers).max()), 1e-20) / _LARGEST_FACTOR
    return np.rint(numbers / unit).astype(np.int16), unit


class Folds:
    """`rows[type, slot, column]` for one `Layout`.

    Either `fold_new_types` sums every type's, or after `allow_new_types` only `rows_of` does.
    """

    def __init__(self, layout, extractor: Extractor, table, projection):
        self.extractor = extractor
        self.projection = projection
        self.width = table.width
        self.offsets, self.limits, self.step = layout.offsets, layout.limits, layout.step
        self.templates, self.targets = layout.templates, layout.template_slots * self.width
        self.terms, self.term_targets = layout.terms, layout.term_slots * self.width
        self.slot_count = len(layout.offsets)
        self.type_size = self.slot_count * self.width
        most_keys: Py_ssize_t = 0
        for rank in range(len(self.templates)):
            has_ngrams: cython.bint = extractor.templates[self.templates[rank]].ngrams
            self.plain_count += not has_ngrams
            most_keys += MAX_NGRAMS if has_ngrams else 1
        self.lookup = Lookup(table, TOGETHER * most_keys)
        self.row_memory = Buffer()
        self.ready_memory = Buffer()
        self.sum_memory = Buffer()
        self.sums = cast(p_float, self.sum_memory.reserve(4 * TOGETHER * self.type_size))

    def fold_new_types(self) -> cython.int:
        count = self.extractor.types.count
        if count > self.count:
            self.rows = cast(p_short, self.row_memory.reserve(2 * count * self.type_size))
        while self.count < count:
            size: Py_ssize_t = min(count - self.count, TOGETHER)
            self._fold(self.count, size)
            self.count += size
            if self.count & 0x3FFF < size:
                check_interrupt()
        return 0

    def allow_new_types(self) -> cython.int:
        count = self.extractor.types.count
        self.rows = cast(p_short, self.row_memory.reserve(2 * count * self.type_size))
        self.ready = cast(cython.p_char, self.ready_memory.reserve(count))
        memset(self.ready + self.count, False, count - self.count)
        self.count = count
        return 0

    def rows_of(self, number: cython.int) -> p_const_short:
        if not self.ready[number]:
            self._fold(number, 1)
            self.ready[number] = True
        return self.rows + number * self.type_size

    def _fold(self, first: Py_ssize_t, size: Py_ssize_t) -> cython.void:
        self._sum(first, size)
        for rank in range(size):
            self._round(
                self.sums + rank * self.type_size, self.rows + (first + rank) * self.type_size
            )

    def _sum(self, first: Py_ssize_t, size: Py_ssize_t) -> cython.void:
        """Fill `sums` for a few types at once, so that their trips to memory overlap."""
        words = self.extractor.types.types + first
        count: Py_ssize_t = 0
        for rank in range(size):
            if self.terms.shape[0] and words[rank].vector >= 0:
                self.projection.warm(words[rank].vector)
            count = self._list(first + rank, rank * self.type_size, count)
        self.lookup.sift(count)
        memset(self.sums, 0, 4 * size * self.type_size)
        self.lookup.locate()
        for rank in range(size):
            if self.terms.shape[0] and words[rank].vector >= 0:
                self._project(words[rank].vector, self.sums + rank * self.type_size)
        self.lookup.add_to(self.sums)

    def _list(self, number: cython.int, target: Py_ssize_t, count: Py_ssize_t) -> Py_ssize_t:
        """Add a type's keys to the `count` in the lookup. Returns their new number."""
        keys, uses = self.lookup.keys, self.lookup.uses
        if self.plain_count:
            templates = address(self.templates[0])
            self.extractor.plain_keys(templates, self.plain_count, number, keys + count)
        for rank in range(self.plain_count):
            uses[count + rank] = Use(target + self.targets[rank], 1)
        count += self.plain_count
        for rank in range(self.plain_count, self.templates.shape[0]):
            template = self.extractor.templates + self.templates[rank]
            for _ in range(self.extractor.type_keys(template, number, keys + count)):
                uses[count] = Use(target + self.targets[rank], 1)
                count += 1
        return count

    def _project(self, vector: cython.int, sums: p_float) -> cython.void:
        levels = declare(cython.short[MAX_COMPONENTS])
        memset(levels, 0, sizeof(levels))
        self.projection.decode(vector, levels)
        for rank in range(self.terms.shape[0]):
            self.projection.add(self.terms[rank], levels, sums + self.term_targets[rank])

    def _round(self, sums: p_float, rows: p_short) -> cython.void:
        width: Py_ssize_t = self.width // 8 * 8
        per_unit: cython.float = 1 / self.step
        rounding: cython.float = 32768.5  # makes it positive, so that the cast rounds down
        for slot in range(self.slot_count):
            row = rows + slot * width
            exact = sums + slot * width
            limit: cython.float = self.limits[slot]
            for column in range(width):
                steps: cython.float = min(max(exact[column] * per_unit, -limit), limit)
                row[column] = cast(cython.int, steps + rounding) - 32768
