# cython: infer_types=True
"""Everything that depends on a word alone, worked out once for each distinct word."""

import cython
import numpy as np
from cython import Py_ssize_t, address, cast, p_const_char, pointer, sizeof
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.tagsmith.core._memory import Buffer, KeyTable, mix, prefetch
from cython.cimports.tagsmith.features._spelling import NO_LETTERS, UPPER_CASE, Attribute, Spelling
from cython.cimports.tagsmith.features._types import ROW_BITS, WordType


class WordTable:
    """A number for each word, found among sorted hashes, so that loading builds little.

    `starts` says where the keys with each value of the leading bits begin.
    """

    def __init__(self, keys, values):
        self.keys = keys
        self.values = values
        bits: cython.int = max(len(keys).bit_length() - 2, 1)
        self.shift = 64 - bits
        self.starts = np.zeros((1 << bits) + 1, np.int32)
        for place in range(self.keys.shape[0]):
            self.starts[(self.keys[place] >> self.shift) + 1] += 1
        np.cumsum(self.starts, out=np.asarray(self.starts))

    def warm(self, key: uint64_t) -> cython.void:
        """Have what `get` will read fetched from memory while other work goes on."""
        for side in range(2):
            place: Py_ssize_t = self.starts[(key >> self.shift) + side] - side
            if 0 <= place < self.keys.shape[0]:
                prefetch(address(self.keys[place]))
                prefetch(address(self.values[place]))

    def get(self, key: uint64_t) -> cython.int:
        """The key's value, or -1."""
        low: Py_ssize_t = self.starts[key >> self.shift]
        size: Py_ssize_t = self.starts[(key >> self.shift) + 1] - low
        while size > 1:
            half = size // 2
            low += half if self.keys[low + half] <= key else 0
            size -= half
        return self.values[low] if size and self.keys[low] == key else -1


class WordTypes:
    """`values[type, attribute]` are hashes, 0 where a word lacks the attribute.

    `attributes[attribute]` is a kind and a size. Type 0 stands for what lies beyond a sentence's
    edges. With `remember`, `words[type]` keeps the bytes, for naming features.
    """

    def __init__(self, attributes, vectors, lexicon, remember):
        self.attributes = attributes
        self.width = len(attributes)
        self.vectors = vectors
        self.lexicon = lexicon
        self.words = [b""] if remember else None
        for attribute in range(self.width):
            if self.attributes[attribute, 0] == Attribute.NGRAMS:
                self.ngram_size = self.attributes[attribute, 1]
        self.spelling = Spelling()
        self.index = KeyTable()
        self.type_memory = Buffer()
        self.value_memory = Buffer()
        self.ngram_memory = Buffer()
        self.clear()

    def clear(self) -> cython.int:
        self.index.clear()
        self.index.add(1)  # keeps numbers in step: no word hashes to it
        self.count = self.ngram_total = 0
        self._append()
        for attribute in range(self.width):
            self.values[attribute] = 1
        return 0

    def _append(self) -> pointer[WordType]:
        self.count += 1
        self.types = cast(
            pointer[WordType], self.type_memory.reserve(self.count * sizeof(WordType))
        )
        self.values = cast(
            pointer[uint64_t], self.value_memory.reserve(self.count * self.width * 8)
        )
        self.types[self.count - 1] = WordType(0, NO_LETTERS, -1, 0, 0, self.ngram_total, 0)
        return address(self.types[self.count - 1])

    def add(self, key: uint64_t, data: p_const_char, length: Py_ssize_t) -> cython.int:
        """Describe a new word, which `index` will find by `key`."""
        self.spelling.read(data, length)
        self.index.add(key)
        word = self._append()
        word.lower = self.spelling.key(Attribute.LOWER, 0, 0)
        word.letter_case = self.spelling.letter_case
        listed: cython.bint = self.vectors is not None or self.lexicon is not None
        title: uint64_t = self.spelling.title_key() if listed else 0
        if self.vectors is not None:
            self.vectors.warm(word.lower)
            self.vectors.warm(title)

        values = self.values + (self.count - 1) * self.width
        for attribute in range(self.width):
            kind: cython.int = self.attributes[attribute, 0]
            size: cython.int = self.attributes[attribute, 1]
            is_lower: cython.bint = kind == Attribute.LOWER
            values[attribute] = word.lower if is_lower else self.spelling.key(kind, size, 0)
            if size and kind in (Attribute.WORD, Attribute.LOWER):
                values[attribute] = _with_quotes(values[attribute], data, length)
        if listed:
            self._look_up(word, title)
            for attribute in range(self.width):
                if self.attributes[attribute, 0] == Attribute.LEXICON:
                    values[attribute] = mix(0, word.lexicon)
                elif self.attributes[attribute, 0] == Attribute.CASING:
                    values[attribute] = mix(0, word.casing)

        if self.ngram_size:
            word.ngram_count = self.spelling.ngram_count(self.ngram_size)
            self.ngram_total += word.ngram_count
            self.ngrams = cast(pointer[uint64_t], self.ngram_memory.reserve(self.ngram_total * 8))
            for place in range(word.ngram_count):
                ngram = self.spelling.key(Attribute.NGRAMS, self.ngram_size, place)
                self.ngrams[word.first_ngram + place] = ngram
        if self.words is not None:
            self._remember(data, length)
        return 0

    def _look_up(self, word: pointer[WordType], title: uint64_t) -> cython.void:
        exact = self.spelling.key(Attribute.WORD, 0, 0)
        if self.lexicon is not None:
            small = self.lexicon.get(word.lower) + 1
            word.lexicon = small << 15 | (self.lexicon.get(title) + 1)
        if self.vectors is not None:
            lower: cython.int = self.vectors.get(word.lower)
            titled: cython.int = self.vectors.get(title) if title != word.lower else -1
            own: cython.int = lower if exact == word.lower else titled
            if exact != word.lower and exact != title:
                own = self.vectors.get(exact)
            upper: cython.int = own if word.letter_case == UPPER_CASE else -1
            word.casing = casing(lower >> ROW_BITS, titled >> ROW_BITS, upper >> ROW_BITS)
            if own < 0 or upper >= 0:  # a shouted word means what its commonest form means
                own = min(cast(cython.uint, own), cast(cython.uint, lower))
                own = min(cast(cython.uint, own), cast(cython.uint, titled))
            word.vector = own & ((1 << ROW_BITS) - 1) if own >= 0 else -1

    def _remember(self, data: p_const_char, length: Py_ssize_t) -> cython.int:
        with cython.gil:
            self.words.append(data[:length])
        return 0

    def codes(self, number: Py_ssize_t):
        if not 0 <= number < self.count:
            raise IndexError(number)
        return self.types[number].lexicon, self.types[number].casing


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _with_quotes(key: uint64_t, data: p_const_char, length: Py_ssize_t) -> uint64_t:
    """Tells apart the curly quotes that `Spelling` straightens. All are E2 80 in UTF-8."""
    for place in range(length - 2):
        if cast(cython.uchar, data[place]) == 0xE2 and cast(cython.uchar, data[place + 1]) == 0x80:
            key = mix(key, cast(cython.uchar, data[place + 2]))
    return key


def casing(lower: cython.int, title: cython.int, upper: cython.int) -> cython.int:
    """How a word is usually written, from the rarity of its forms (-1 for none).

    0 to 6 run from nearly always lower case to nearly always capitalised. 7 and 8 are only the one
    or the other, 9 is mostly all capitals, and 10 is not known.
    """
    if upper >= 0 and (lower < 0 or upper < lower) and (title < 0 or upper < title):
        return 9
    if lower < 0 or title < 0:
        return 7 if lower >= 0 else 8 if title >= 0 else 10
    return min(max(lower - title + 14, 0) // 4, 6)
