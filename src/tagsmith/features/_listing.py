# cython: infer_types=True
"""Every token's features as a list of numbers, for learning and for explaining."""

import cython
import numpy as np
from cython import Py_ssize_t, address, cast, declare, p_float, p_int, pointer, sizeof
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.tagsmith.core._memory import Buffer, KeyTable, check_interrupt
from cython.cimports.tagsmith.features._context import MAX_MENTIONS, Mention
from cython.cimports.tagsmith.features._extractor import (
    MAX_ATOMS,
    MAX_NGRAMS,
    STRETCH,
    Extractor,
    Source,
)
from cython.cimports.tagsmith.features._listing import GIVEN, TERM_BITS, Witness


class Listing:
    """Token `t` has `features[bounds[t]:bounds[t + 1]]`, with `values` if any can differ from 1.

    A negative entry is a word vector: `~(row << TERM_BITS | vector template)`. A feature's
    witness says where it was first seen, which is enough to name it.
    """

    def __init__(self, plan, keys=None):
        self.extractor = Extractor(plan, True)
        self.index = KeyTable(keys)
        self.has_values = plan.has_values
        self.bound_memory = Buffer()
        self.number_memory = Buffer()
        self.feature_memory = Buffer()
        self.value_memory = Buffer()
        self.witness_memory = Buffer()
        self.scratch = Buffer()
        room: Py_ssize_t = self.extractor.feature_count * STRETCH
        self.keys = cast(pointer[uint64_t], self.scratch.reserve(12 * room))
        self.found = cast(p_int, self.keys + room)
        room = (self.index.count + 1) * sizeof(Witness)
        self.witnesses = cast(pointer[Witness], self.witness_memory.reserve(room))
        memset(self.witnesses, GIVEN, room)
        self.number_memory.reserve(0)
        self.bounds = cast(pointer[int64_t], self.bound_memory.reserve(8))
        self.bounds[0] = 0

    def clear_tokens(self):
        self.token_count = self.size = 0

    def extend(self):
        extractor: Extractor = self.extractor
        with cython.nogil:
            for window in range(extractor.window_count()):
                extractor.open(window)
                total: Py_ssize_t = self.token_count + extractor.size
                self.bounds = cast(pointer[int64_t], self.bound_memory.reserve(8 * total + 8))
                self.numbers = cast(p_int, self.number_memory.reserve(4 * total))
                for sentence in range(extractor.first_sentence, extractor.end_sentence):
                    first: Py_ssize_t = extractor.bounds[sentence] - extractor.origin
                    end: Py_ssize_t = extractor.bounds[sentence + 1] - extractor.origin
                    while first < end:
                        self._list_stretch(sentence, first, min(end - first, STRETCH))
                        first += STRETCH
                        if self.token_count & 0xFFFF < STRETCH:
                            check_interrupt()

    def _list_stretch(
        self, sentence: Py_ssize_t, first: Py_ssize_t, count: Py_ssize_t
    ) -> cython.int:
        templates = self.extractor.templates
        template_count = self.extractor.feature_count
        self.extractor.gather(sentence, first, count, self.extractor.lanes.shape[0])
        for template in range(template_count):
            keys = self.keys + template * count
            if templates[template].ngrams or templates[template].mention:
                memset(keys, 0, 8 * count)
            else:
                self.extractor.token_keys(templates + template, count, keys)
        self.index.find_all(self.keys, template_count * count, self.found)
        for token in range(count):
            self._reserve(template_count)
            for template in range(template_count):
                key: uint64_t = self.keys[template * count + token]
                feature: cython.int = self.found[template * count + token]
                if feature < 0 and key:
                    witness = self._number(key, address(feature))
                    witness.template = template
                    for rank in range(templates[template].size):
                        atom = templates[template].atoms[rank]
                        witness.subjects[rank] = self.extractor.subject(
                            atom, sentence, first + token
                        )
                self._append(feature, 1)
                self.size -= key == 0
            self._list_others(sentence, first + token)
            self.numbers[self.token_count] = self.extractor.numbers[first + token]
            self.token_count += 1
            self.bounds[self.token_count] = self.size
        return 0

    def _list_others(self, sentence: Py_ssize_t, token: Py_ssize_t) -> cython.int:
        """N-grams, features of other mentions, vectors, and the user's own features."""
        others = declare(Mention[MAX_MENTIONS])
        mentions: Py_ssize_t = 0
        if self.extractor.document is not None:
            mentions = self.extractor.mentions(token, others)
        for rank in range(1 + mentions):
            place: Mention = others[rank - 1] if rank else Mention(token, sentence, -1)
            value: cython.float = 1.0 / mentions if rank else 1
            if rank or self.extractor.types.ngram_size:
                for number in range(self.extractor.feature_count):
                    template = self.extractor.templates + number
                    if template.mention if rank else template.ngrams and not template.mention:
                        word = self.extractor.subject(
                            template.atoms[0], place.sentence, place.token
                        )
                        self._list_word(number, word, value)
            for number in range(self.extractor.term_count):
                term = self.extractor.terms + number
                if (term.atom.source == Source.MENTION) == (rank > 0):
                    word = self.extractor.subject(term.atom, place.sentence, place.token)
                    row = self.extractor.types.types[word].vector
                    if row >= 0:
                        self._reserve(1)
                        self._append(~(row << TERM_BITS | number), value)
        if self.extractor.described:
            token += self.extractor.origin
            feature: cython.int = 0
            for entry in range(
                self.extractor.given_bounds[token], self.extractor.given_bounds[token + 1]
            ):
                self._reserve(1)
                self._number(self.extractor.given_keys[entry], address(feature)).template = GIVEN
                self._append(feature, self.extractor.given_values[entry])
        return 0

    def _list_word(
        self, template: Py_ssize_t, number: cython.int, value: cython.float
    ) -> cython.int:
        keys = declare(uint64_t[MAX_NGRAMS])
        found = declare(cython.int[MAX_NGRAMS])
        count = self.extractor.type_keys(self.extractor.templates + template, number, keys)
        self.index.find_all(keys, count, found)
        self._reserve(count)
        for place in range(count):
            if keys[place]:
                if found[place] < 0:
                    witness = self._number(keys[place], address(found[place]))
                    witness.template = template
                    witness.place = place
                    for rank in range(MAX_ATOMS):
                        witness.subjects[rank] = number
                self._append(found[place], value)
        return 0

    def _reserve(self, count: Py_ssize_t) -> cython.int:
        room: Py_ssize_t = 4 * (self.size + count)
        if room >= self.feature_memory.capacity:
            self.features = cast(p_int, self.feature_memory.reserve(room))
            if self.has_values:
                self.values = cast(p_float, self.value_memory.reserve(self.feature_memory.capacity))
        return 0

    def _append(self, feature: cython.int, value: cython.float) -> cython.void:
        self.features[self.size] = feature
        if self.has_values:
            self.values[self.size] = value
        self.size += 1

    def _number(self, key: uint64_t, feature: p_int) -> pointer[Witness]:
        """Set `feature` to the key's number, and return its witness for filling in."""
        feature[0] = self.index.add(key)
        room: Py_ssize_t = self.index.count * sizeof(Witness)
        self.witnesses = cast(pointer[Witness], self.witness_memory.reserve(room))
        self.witnesses[feature[0]].place = 0
        return self.witnesses + feature[0]

    def types(self):
        return np.frombuffer(self.number_memory.data[: 4 * self.token_count], np.int32)

    def templates(self):
        result = np.empty(self.index.count, np.int16)
        templates: cython.short[::1] = result
        for feature in range(self.index.count):
            templates[feature] = self.witnesses[feature].template
        return result

    def witness(self, feature: Py_ssize_t):
        if not 0 <= feature < self.index.count:
            raise IndexError(feature)
        witness = self.witnesses + feature
        return witness.template, witness.place, witness.subjects

    def token(self, token: Py_ssize_t):
        if not 0 <= token < self.token_count:
            raise IndexError(token)
        features, vectors = [], []
        for entry in range(self.bounds[token], self.bounds[token + 1]):
            feature: cython.int = self.features[entry]
            value: cython.float = self.values[entry] if self.has_values else 1
            if feature >= 0:
                features.append((feature, value))
            else:
                vectors.append((~feature & ((1 << TERM_BITS) - 1), ~feature >> TERM_BITS, value))
        return features, vectors
