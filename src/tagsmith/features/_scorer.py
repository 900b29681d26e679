# cython: infer_types=True
"""Sums each token's rows of weights, for tagging.

Features of one word come ready summed from `Folds`. Only those of several words, and the user's
own, are looked up at each token.
"""

import cython
import numpy as np
from cython import Py_ssize_t, address, cast, declare, p_const_short, p_float, p_int
from cython.cimports.tagsmith.core._memory import Buffer, prefetch
from cython.cimports.tagsmith.features._context import MAX_MENTIONS, Mention
from cython.cimports.tagsmith.features._extractor import STRETCH, Extractor, bag_value
from cython.cimports.tagsmith.features._folds import Folds
from cython.cimports.tagsmith.features._scorer import BUNDLE
from cython.cimports.tagsmith.features._weights import Lookup, Use
from cython.cimports.tagsmith.features._windows import Atom, Source


class Scorer:
    """`sums[token, column]` holds the latest stretch."""

    def __init__(self, extractor: Extractor, table, projection, division):
        self.extractor = extractor
        self.width = table.width
        self.folds = Folds(division.near, extractor, table, projection)
        self.token_slots = np.count_nonzero(division.near.sources == cast(cython.int, Source.TOKEN))
        self.type_bytes = 2 * self.folds.type_size
        if len(division.mentions.offsets):
            self.mentioned = Folds(division.mentions, extractor, table, projection)
            self.type_bytes += 2 * self.mentioned.type_size
        self.unfolded = division.unfolded
        for number in range(len(self.unfolded)):
            template = self.extractor.templates + self.unfolded[number]
            for rank in range(template.size):
                self.lane_count = max(self.lane_count, template.atoms[rank].lane + 1)
        self.lookup = Lookup(table, STRETCH * len(self.unfolded))
        for place in range(STRETCH * len(self.unfolded)):
            self.lookup.uses[place] = Use(place // len(self.unfolded) * self.width, 1)
        self.given = Lookup(table, STRETCH)
        self.sum_memory = Buffer()
        self.sums = cast(p_float, self.sum_memory.zeros(4 * (STRETCH + 2) * self.width))
        self.bag = cast(p_int, self.sums + (STRETCH + 1) * self.width)
        self.nothing = cast(cython.p_short, self.sums + STRETCH * self.width)

    def meet_new_types(self) -> cython.int:
        if self.mentioned is not None:
            self.mentioned.allow_new_types()  # few words ever stand beside a name
        return self.folds.fold_new_types()

    def forget_types(self) -> cython.void:
        self.folds.count = 0
        if self.mentioned is not None:
            self.mentioned.count = 0

    def add_up(self, sentence: Py_ssize_t, first: Py_ssize_t, count: Py_ssize_t) -> cython.void:
        """Fill `sums` for up to STRETCH tokens of a sentence."""
        # The steps are interleaved, so that each one's memory arrives while another works.
        self._warm(first, count)
        self.extractor.gather(sentence, first, count, self.lane_count)
        size: Py_ssize_t = self.unfolded.shape[0]
        if size:
            self.extractor.token_keys(address(self.unfolded[0]), size, count, self.lookup.keys)
        self.lookup.sift(count * size)
        self._add_folds(0, count // 2)
        self.lookup.locate()
        self._add_folds(count // 2, count)
        self.lookup.add_to(self.sums)

        if self.token_slots < self.folds.slot_count:
            self._add_bag(sentence, first, count)
        if self.mentioned is not None:
            for token in range(count):
                self._add_mentions(first + token, self.sums + token * self.width)
        if self.extractor.described:
            for token in range(count):
                sums = self.sums + token * self.width
                self._add_given(self.extractor.origin + first + token, sums)

    def _warm(self, first: Py_ssize_t, count: Py_ssize_t) -> cython.void:
        """Have what is kept about these tokens' words fetched from memory."""
        numbers = self.extractor.numbers + first
        for token in range(count):
            prefetch(self.extractor.types.values + numbers[token] * self.extractor.types.width)
        lines: Py_ssize_t = self.token_slots * self.width // 32 + 1
        for token in range(count):
            rows = self.folds.rows + numbers[token] * self.folds.type_size
            for line in range(lines):
                prefetch(rows + 32 * line)

    def _add_folds(self, first: Py_ssize_t, end: Py_ssize_t) -> cython.void:
        """Start these tokens' `sums` from the folds."""
        rows = declare(p_const_short[BUNDLE])
        step: cython.float = self.folds.step
        width: Py_ssize_t = self.width // 8 * 8
        slot_count = self.token_slots
        nearby, folds, type_size = self.extractor.nearby, self.folds.rows, self.folds.type_size
        for bundle in range(max(slot_count - 1, 0) // BUNDLE + 1):
            for token in range(first, end):
                for rank in range(BUNDLE):
                    slot = bundle * BUNDLE + rank
                    rows[rank] = self.nothing
                    if slot < slot_count:
                        number: Py_ssize_t = nearby[token + self.folds.offsets[slot]]
                        rows[rank] = folds + number * type_size + slot * width
                sums = self.sums + token * width
                for column in range(width):
                    steps: cython.short = rows[0][column] + rows[1][column] + rows[2][column]
                    steps += rows[3][column] + rows[4][column]
                    if bundle:
                        sums[column] += step * steps
                    else:
                        sums[column] = step * steps

    def _add_bag(self, sentence: Py_ssize_t, first: Py_ssize_t, count: Py_ssize_t) -> cython.void:
        width: Py_ssize_t = self.width // 8 * 8
        bag, rows = self.bag, self.folds.rows + (self.folds.slot_count - 1) * width
        start, end = self.extractor.bag_start(sentence, first + count), first + count
        for column in range(width):
            bag[column] = 0
        for token in range(start, end):
            row = rows + self.extractor.numbers[token] * self.folds.type_size
            for column in range(width):
                bag[column] += row[column]
        share: cython.float = self.folds.step * bag_value(end - start)
        for token in range(count):
            sums = self.sums + token * width
            for column in range(width):
                sums[column] += share * bag[column]

    def _add_mentions(self, token: Py_ssize_t, sums: p_float) -> cython.void:
        found = declare(Mention[MAX_MENTIONS])
        count = self.extractor.mentions(token, found)
        width: Py_ssize_t = self.width // 8 * 8
        for mention in range(count):
            share: cython.float = self.mentioned.step / count
            for slot in range(self.mentioned.slot_count):
                atom = Atom(Source.TOKEN, 0, self.mentioned.offsets[slot], 0)
                number = self.extractor.subject(atom, found[mention].sentence, found[mention].token)
                row = self.mentioned.rows_of(number) + slot * width
                for column in range(width):
                    sums[column] += share * row[column]

    def _add_given(self, token: Py_ssize_t, sums: p_float) -> cython.void:
        first: Py_ssize_t = self.extractor.given_bounds[token]
        end: Py_ssize_t = self.extractor.given_bounds[token + 1]
        while first < end:
            count: Py_ssize_t = min(end - first, STRETCH)
            for rank in range(count):
                self.given.keys[rank] = self.extractor.given_keys[first + rank]
                self.given.uses[rank] = Use(0, self.extractor.given_values[first + rank])
            self.given.sift(count)
            self.given.locate()
            self.given.add_to(sums)
            first += count
