# cython: infer_types=True
"""Sums each token's rows of weights, for tagging.

All that a word adds to the token at a given distance from it (a slot) is summed once for each
distinct word, and kept as a row of 16-bit steps. Only features of several words are looked up at
each token.
"""

import cython
import numpy as np
from cython import Py_ssize_t, address, cast, declare, p_float, p_int, pointer, sizeof
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.tagsmith.core._memory import Buffer, KeyTable, check_interrupt
from cython.cimports.tagsmith.features._context import MAX_MENTIONS, Mention
from cython.cimports.tagsmith.features._extractor import MAX_NGRAMS, Atom, Extractor, Source
from cython.cimports.tagsmith.features._network import Network
from cython.cimports.tagsmith.features._rows import prefetch
from cython.cimports.tagsmith.features._scorer import BUNDLE, STRETCH, Slot

_STEPS = 32000  # what the limits of all slots add up to, so that no sum overflows


def index_of(keys):
    bits = np.zeros(1 << (8 * len(keys) + 8).bit_length(), bool)
    bits[(keys >> np.uint64(32) & np.uint64(len(bits) - 1)).view(np.int64)] = True
    return KeyTable(keys), np.packbits(bits, bitorder="little")


class Scorer:
    """`folds[type, slot, column]` is the cache; `sums[token, column]` the latest stretch."""

    def __init__(self, plan, extractor: Extractor, network: Network, index, peaks):
        self.extractor = extractor
        self.network = network
        self.index, self.sieve = index
        self.vector_size = plan.vector_terms[:, 3].max(initial=0)
        self.width = network.width
        places = [template.slot for template in (*plan.keyed_templates, *plan.vector_templates)]
        if self.index.count != network.rows.count or plan.vector_inputs != len(
            network.vector_weights
        ):
            raise ValueError("the weights do not fit the features")
        if peaks is None:
            if plan.uses_documents or plan.vector_templates or extractor.types.ngram_size:
                raise ValueError("mentions, vectors and n-grams must be folded")
            places, peaks = [None] * len(places), np.zeros(len(places))
        slots = sorted(set(filter(None, places)), reverse=True)  # those of mentions come last
        numbers = np.array([slots.index(place) if place else -1 for place in places], np.int32)
        limits = np.bincount(numbers + 1, np.abs(peaks), len(slots) + 1)[1:]
        self.step = max(limits.sum(), 1e-9) / _STEPS
        self.slot_of = numbers[: extractor.feature_count]
        self.vector_slot_of = numbers[extractor.feature_count :]
        self.unfolded = np.flatnonzero(numbers < 0).astype(np.int32)
        self.slot_count = len(slots)
        self.type_size = self.slot_count * self.width
        self.slot_memory = Buffer()
        self.slots = cast(pointer[Slot], self.slot_memory.reserve(self.slot_count * sizeof(Slot)))
        for slot in range(self.slot_count):
            source, offset = slots[slot]
            self.slots[slot] = Slot(Atom(source, 0, offset), limits[slot] / self.step)
            self.token_slots += source == Source.TOKEN

        self.fold_memory = Buffer()
        self.sum_memory = Buffer()
        self.key_memory = Buffer()
        self.feature_memory = Buffer()
        rows: Py_ssize_t = max(STRETCH, self.slot_count)
        self.sums = cast(p_float, self.sum_memory.reserve(4 * ((rows + 1) * self.width + 128)))
        self.inputs = self.sums + rows * self.width
        self.nothing = cast(cython.p_short, self.inputs + 128)
        memset(self.nothing, 0, 2 * self.width)
        room: Py_ssize_t = (extractor.feature_count + 1) * MAX_NGRAMS
        self.keys = cast(pointer[uint64_t], self.key_memory.reserve(8 * room))
        self.features = cast(p_int, self.feature_memory.reserve(8 * room))
        self.targets = self.features + room

    def fold_new_types(self) -> cython.int:
        count = self.extractor.types.count
        if count > self.folded:
            self.folds = cast(cython.p_short, self.fold_memory.reserve(2 * count * self.type_size))
            for number in range(self.folded, count):
                self._fold(number)
                if number & 0x3FFF == 0x3FFF:
                    check_interrupt()
            self.folded = count
        return 0

    def _look_up(self, count: Py_ssize_t) -> Py_ssize_t:
        """Turn `keys` into `features`, and return how many are left with their `targets`.

        Most keys have no weights, and the sieve, which stays in the cache, tells so for most.
        """
        sieve: cython.p_const_uchar = address(self.sieve[0])
        mask: uint64_t = 8 * self.sieve.shape[0] - 1
        keys, targets = self.keys, self.targets
        kept: Py_ssize_t = 0
        for place in range(count):
            bit: uint64_t = keys[place] >> 32 & mask
            keys[kept] = keys[place]
            targets[kept] = targets[place]
            kept += sieve[bit >> 3] >> (bit & 7) & 1
        self.index.find_all(keys, kept, self.features)
        self.network.rows.warm(self.features, kept)
        return kept

    def _fold(self, number: cython.int) -> cython.void:
        count: Py_ssize_t = 0
        for template in range(self.extractor.feature_count):
            if self.slot_of[template] >= 0:
                compiled = self.extractor.templates + template
                for _ in range(self.extractor.type_keys(compiled, number, self.keys + count)):
                    self.targets[count] = self.slot_of[template]
                    count += 1
        count = self._look_up(count)
        width = self.width
        memset(self.sums, 0, 4 * self.type_size)
        row = self.extractor.types.types[number].vector
        if row >= 0 and self.vector_size:
            memset(self.inputs, 0, 4 * self.vector_size)
            self.network.read_vector(row, self.vector_size, 1, self.inputs)
            for rank in range(self.extractor.term_count):
                term = self.extractor.terms + rank
                sums = self.sums + self.vector_slot_of[rank] * width
                self.network.project(self.inputs, term.first, term.size, sums)
        self.network.rows.add_each(self.features, self.targets, count, self.sums)

        per_unit: cython.float = 1 / self.step
        rounding: cython.float = 32768.5  # makes it positive, so that the cast rounds down
        for slot in range(self.slot_count):
            sums = self.sums + slot * width
            folded = self.folds + number * self.type_size + slot * width
            limit: cython.float = self.slots[slot].limit
            for column in range(width):
                steps: cython.float = min(max(sums[column] * per_unit, -limit), limit)
                folded[column] = cast(cython.int, steps + rounding) - 32768

    def add_up(self, sentence: Py_ssize_t, first: Py_ssize_t, count: Py_ssize_t) -> cython.void:
        """Fill `sums` for up to STRETCH tokens of a sentence."""
        for token in range(first, first + count):
            folds = self.folds + self.extractor.numbers[token] * self.type_size
            for line in range(self.token_slots * self.width // 32 + 1):
                prefetch(folds + 32 * line)
        size: Py_ssize_t = 0
        for rank in range(self.unfolded.shape[0]):
            template = self.extractor.templates + self.unfolded[rank]
            self.extractor.token_keys(template, sentence, first, count, self.keys + size)
            for token in range(count):
                self.targets[size + token] = token
            size += count
        size = self._look_up(size)
        self._add_folds(sentence, first, count)
        self.network.rows.add_each(self.features, self.targets, size, self.sums)
        if self.token_slots < self.slot_count or self.extractor.described or self.network.hidden:
            for token in range(count):
                sums = self.sums + token * self.width
                if self.token_slots < self.slot_count:
                    self._add_mentions(first + token, sums)
                if self.extractor.described:
                    self._add_given(self.extractor.origin + first + token, sums)
                self.network.activate(sums)

    def _add_folds(self, sentence: Py_ssize_t, first: Py_ssize_t, count: Py_ssize_t) -> cython.void:
        rows = declare(cython.p_short[BUNDLE])
        step: cython.float = self.step
        width = self.width
        memset(self.sums, 0, 4 * count * width)
        start: Py_ssize_t = self.extractor.bounds[sentence] - self.extractor.origin
        end: Py_ssize_t = self.extractor.bounds[sentence + 1] - self.extractor.origin
        first_slot: Py_ssize_t = 0
        while first_slot < self.token_slots:
            for rank in range(BUNDLE):
                rows[rank] = self.nothing
            for token in range(count):
                for slot in range(first_slot, min(first_slot + BUNDLE, self.token_slots)):
                    place: Py_ssize_t = first + token + self.slots[slot].atom.offset
                    number: Py_ssize_t = (
                        self.extractor.numbers[place] if start <= place < end else 0
                    )
                    rows[slot - first_slot] = self.folds + number * self.type_size + slot * width
                sums = self.sums + token * width
                for column in range(width):
                    steps: cython.short = rows[0][column] + rows[1][column] + rows[2][column]
                    steps += rows[3][column] + rows[4][column]
                    sums[column] += step * steps
            first_slot += BUNDLE

    def _add_mentions(self, token: Py_ssize_t, sums: p_float) -> cython.void:
        found = declare(Mention[MAX_MENTIONS])
        count = self.extractor.mentions(token, found)
        for mention in range(count):
            share: cython.float = self.step / count
            for slot in range(self.token_slots, self.slot_count):
                atom = self.slots[slot].atom
                number = self.extractor.subject(atom, found[mention].sentence, found[mention].token)
                row = self.folds + number * self.type_size + slot * self.width
                for column in range(self.width):
                    sums[column] += share * row[column]

    def _add_given(self, token: Py_ssize_t, sums: p_float) -> cython.void:
        features = declare(cython.int[STRETCH])
        first: Py_ssize_t = self.extractor.given_bounds[token]
        end: Py_ssize_t = self.extractor.given_bounds[token + 1]
        while first < end:
            count: Py_ssize_t = min(end - first, STRETCH)
            self.index.find_all(address(self.extractor.given_keys[first]), count, features)
            values: cython.p_const_float = address(self.extractor.given_values[first])
            self.network.rows.add_up(features, values, count, sums)
            first += count
