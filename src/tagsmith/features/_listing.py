# cython: infer_types=True
"""Every token's features as a list of numbers, for learning and for explaining."""

import cython
import numpy as np
from cython import Py_ssize_t, address, cast, declare, p_int, pointer, sizeof
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.tagsmith.core._memory import Buffer, KeyTable, check_interrupt
from cython.cimports.tagsmith.features._context import MAX_MENTIONS, Mention
from cython.cimports.tagsmith.features._entries import Entries
from cython.cimports.tagsmith.features._extractor import (
    MAX_ATOMS,
    MAX_NGRAMS,
    STRETCH,
    Extractor,
    bag_value,
)
from cython.cimports.tagsmith.features._listing import GIVEN, TERM_BITS, Witness
from cython.cimports.tagsmith.features._windows import Source


class Listing:
    """Token `t` has the list `own[t]`, and shares `bags[bag_of[t]]` with the rest of its sentence.

    A negative entry is a word vector: `~(row << TERM_BITS | vector template)`. A feature's
    witness says where it was first seen, which is enough to name it. `memos[type, rank]` is the
    feature that the template `plain[rank]` makes of a word, or -1.
    """

    def __init__(self, plan, keys=None):
        self.extractor = Extractor(plan, True)
        self.index = KeyTable(keys)
        self.own = Entries(plan.has_values)
        self.bags = Entries(True) if plan.uses_bags else None
        templates = list(enumerate(plan.keyed_templates))
        plain = {n: each.slot[1] for n, each in templates if _is_plain(each)}
        self.plain, self.offsets = np.array([list(plain), list(plain.values())], np.int32)
        self.joint = np.array([n for n, each in templates if not each.slot], np.int32)
        self.by_template = np.full(len(templates) + 1, -1, np.int32)  # for the token in hand
        self.memo_memory = Buffer()
        self.number_memory = Buffer()
        self.bag_memory = Buffer()
        self.witness_memory = Buffer()
        self.scratch = Buffer()
        room: Py_ssize_t = len(self.joint) * STRETCH + len(self.plain)
        self.keys = cast(pointer[uint64_t], self.scratch.reserve(12 * room))
        self.found = cast(p_int, self.keys + room)
        room = (self.index.count + 1) * sizeof(Witness)
        self.witnesses = cast(pointer[Witness], self.witness_memory.reserve(room))
        memset(self.witnesses, GIVEN, room)
        self.number_memory.reserve(0)

    def clear_tokens(self):
        self.token_count = 0
        self.own.clear()
        if self.bags is not None:
            self.bags.clear()

    def extend(self):
        extractor: Extractor = self.extractor
        with cython.nogil:
            for window in range(extractor.window_count()):
                extractor.open(window)
                self._add_memos()
                total: Py_ssize_t = self.token_count + extractor.size
                self.bag_of = cast(p_int, self.bag_memory.reserve(4 * total))
                self.numbers = cast(p_int, self.number_memory.reserve(4 * total))
                for sentence in range(extractor.first_sentence, extractor.end_sentence):
                    first: Py_ssize_t = extractor.bounds[sentence] - extractor.origin
                    end: Py_ssize_t = extractor.bounds[sentence + 1] - extractor.origin
                    while first < end:
                        self._list_stretch(sentence, first, min(end - first, STRETCH))
                        first += STRETCH
                        if self.token_count & 0xFFFF < STRETCH:
                            check_interrupt()

    def _add_memos(self) -> cython.int:
        """Number the plain features of the word types that are new."""
        count: Py_ssize_t = self.plain.shape[0]
        type_count: Py_ssize_t = self.extractor.types.count if count else 0
        self.memos = cast(p_int, self.memo_memory.reserve(4 * type_count * count))
        for word in range(self.memo_count, type_count):
            memos = self.memos + word * count
            self.extractor.plain_keys(address(self.plain[0]), count, word, self.keys)
            self.index.find_all(self.keys, count, memos)
            for rank in range(count):
                if memos[rank] < 0 and self.keys[rank]:
                    self._number_of_word(self.keys[rank], self.plain[rank], word, memos + rank)
        self.memo_count = type_count
        return 0

    def _list_stretch(
        self, sentence: Py_ssize_t, first: Py_ssize_t, count: Py_ssize_t
    ) -> cython.int:
        self.extractor.gather(sentence, first, count, self.extractor.lanes.shape[0])
        if self.bags is not None:
            self._list_bag(sentence, first, count)
        if self.joint.shape[0]:
            self.extractor.token_keys(address(self.joint[0]), self.joint.shape[0], count, self.keys)
        self.index.find_all(self.keys, self.joint.shape[0] * count, self.found)
        for token in range(count):
            self._find_plain(self.extractor.nearby + token)
            self._find_joint(sentence, first, count, token)
            self.own.append_present(address(self.by_template[0]), self.extractor.feature_count)
            self._list_others(sentence, first + token)
            self.own.close()
            self.numbers[self.token_count] = self.extractor.numbers[first + token]
            self.token_count += 1
        return 0

    def _find_plain(self, nearby: p_int) -> cython.void:
        """Features of one word each. `nearby[offset]` are the word types around the token."""
        count: Py_ssize_t = self.plain.shape[0]
        for rank in range(count):
            word: Py_ssize_t = nearby[self.offsets[rank]]
            self.by_template[self.plain[rank]] = self.memos[word * count + rank]

    def _find_joint(
        self, sentence: Py_ssize_t, first: Py_ssize_t, count: Py_ssize_t, token: Py_ssize_t
    ) -> cython.int:
        """Features of several words, from the stretch's `keys[token, rank]` and `found`."""
        for rank in range(self.joint.shape[0]):
            key: uint64_t = self.keys[token * self.joint.shape[0] + rank]
            feature: cython.int = self.found[token * self.joint.shape[0] + rank]
            if feature < 0 and key:
                template = self.extractor.templates + self.joint[rank]
                witness = self._number(key, address(feature))
                witness.template = self.joint[rank]
                for place in range(template.size):
                    atom = template.atoms[place]
                    witness.subjects[place] = self.extractor.subject(atom, sentence, first + token)
            self.by_template[self.joint[rank]] = feature
        return 0

    def _list_bag(self, sentence: Py_ssize_t, first: Py_ssize_t, count: Py_ssize_t) -> cython.int:
        for token in range(self.token_count, self.token_count + count):
            self.bag_of[token] = self.bags.count
        start, end = self.extractor.bag_start(sentence, first + count), first + count
        for token in range(start, end):
            self._list_place(self.bags, Source.SENTENCE, sentence, token, bag_value(end - start))
        return self.bags.close()

    def _list_others(self, sentence: Py_ssize_t, token: Py_ssize_t) -> cython.int:
        """N-grams, vectors, features of other mentions, and the user's own features."""
        if self.extractor.types.ngram_size or self.extractor.term_count:
            self._list_place(self.own, Source.TOKEN, sentence, token, 1)
        if self.extractor.document is not None:
            others = declare(Mention[MAX_MENTIONS])
            count = self.extractor.mentions(token, others)
            for rank in range(count):
                other: Mention = others[rank]
                self._list_place(self.own, Source.MENTION, other.sentence, other.token, 1.0 / count)
        if self.extractor.described:
            token += self.extractor.origin
            feature: cython.int = 0
            for entry in range(
                self.extractor.given_bounds[token], self.extractor.given_bounds[token + 1]
            ):
                self._number(self.extractor.given_keys[entry], address(feature)).template = GIVEN
                self.own.reserve(1)
                self.own.append(feature, self.extractor.given_values[entry])
        return 0

    def _list_place(
        self,
        entries: Entries,
        scope: cython.int,
        sentence: Py_ssize_t,
        token: Py_ssize_t,
        value: cython.float,
    ) -> cython.int:
        """What the templates of one scope see from this token, of those that go word by word."""
        for number in range(self.extractor.feature_count):
            template = self.extractor.templates + number
            if template.scope == scope and (template.ngrams or scope != Source.TOKEN):
                word = self.extractor.subject(template.atoms[0], sentence, token)
                self._list_word(entries, number, word, value)
        for number in range(self.extractor.term_count):
            atom = self.extractor.terms[number].atom
            if atom.source == scope:
                word = self.extractor.subject(atom, sentence, token)
                row = self.extractor.types.types[word].vector
                if row >= 0:
                    entries.reserve(1)
                    entries.append(~(row << TERM_BITS | number), value)
        return 0

    def _list_word(
        self, entries: Entries, template: Py_ssize_t, number: cython.int, value: cython.float
    ) -> cython.int:
        keys = declare(uint64_t[MAX_NGRAMS])
        found = declare(cython.int[MAX_NGRAMS])
        count = self.extractor.type_keys(self.extractor.templates + template, number, keys)
        self.index.find_all(keys, count, found)
        entries.reserve(count)
        for place in range(count):
            if keys[place]:
                if found[place] < 0:
                    witness = self._number_of_word(keys[place], template, number, found + place)
                    witness.place = place
                entries.append(found[place], value)
        return 0

    def _number_of_word(
        self, key: uint64_t, template: Py_ssize_t, word: cython.int, feature: p_int
    ) -> pointer[Witness]:
        witness = self._number(key, feature)
        witness.template = template
        for rank in range(MAX_ATOMS):
            witness.subjects[rank] = word
        return witness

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
        found = _spell_out(self.own, token)
        if self.bags is not None:
            found += _spell_out(self.bags, self.bag_of[token])
        vectors = [
            (~code & ((1 << TERM_BITS) - 1), ~code >> TERM_BITS, value)
            for code, value in found
            if code < 0
        ]
        return [entry for entry in found if entry[0] >= 0], vectors


def _is_plain(template):
    """Whether it gives at most one feature, of one word near the token."""
    return template.slot and template.scope == Source.TOKEN and not template.has_ngrams


@cython.cfunc
def _spell_out(entries: Entries, number: Py_ssize_t) -> list:
    return [
        (entries.features[entry], entries.values[entry] if entries.values else 1)
        for entry in range(entries.bounds[number], entries.bounds[number + 1])
    ]
