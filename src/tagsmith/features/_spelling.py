# cython: infer_types=True
"""The attributes that a word's characters give: affixes, shape, letter case and so on."""

import unicodedata

import cython
import numpy as np
from cython import Py_ssize_t, cast, declare, p_const_char, p_const_uint, p_uint
from cython.cimports.cpython.unicode import (
    PyUnicode_DecodeUTF8,
    PyUnicode_FromKindAndData,
)
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.tagsmith.core._batch import view
from cython.cimports.tagsmith.core._memory import Buffer, mix
from cython.cimports.tagsmith.core._surface import classify
from cython.cimports.tagsmith.features._spelling import (
    LOWER_CASE,
    MIXED_CASE,
    NO_LETTERS,
    TITLE_CASE,
    UPPER_CASE,
    Attribute,
)

_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_NGRAM_STARTS = declare(Py_ssize_t, 32)  # in the rest of a longer word, n-grams are not looked for
_SHORTEST_NGRAM = declare(Py_ssize_t, 2)


class Spelling:
    """One word at a time, with composed accents and straight quotes.

    `classes` has X for a capital, x for another letter, d for a digit, else the character itself.
    """

    def __init__(self):
        self.memory = Buffer()

    def read(self, data: p_const_char, size: Py_ssize_t) -> cython.int:
        self._reserve(size)
        self.length = self.lower_length = size
        seen: cython.uint = 0
        for place in range(size):
            character: cython.uint = cast(cython.uchar, data[place])
            capital: cython.bint = character - ord("A") < cast(cython.uint, 26)
            small: cython.bint = character - ord("a") < cast(cython.uint, 26)
            digit: cython.bint = character - ord("0") < cast(cython.uint, 10)
            self.characters[place] = character
            self.lower[place] = character + 32 * capital
            character = ord("d") if digit else character
            self.classes[place] = ord("X") if capital else ord("x") if small else character
            seen |= self.characters[place]
        self.initial = self.lower[0] - 32 * (self.classes[0] in b"Xx") if size else 0
        if seen > 127:
            self._read_unicode_with_gil(data, size)

        self.capitals = self.smalls = self.digits = 0
        for place in range(self.length):
            self.capitals += self.classes[place] == ord("X")
            self.smalls += self.classes[place] == ord("x")
            self.digits += self.classes[place] == ord("d")
        if not self.capitals:
            self.letter_case = LOWER_CASE if self.smalls else NO_LETTERS
        elif self.classes[0] == ord("X") and (self.smalls or self.length == 1):
            self.letter_case = TITLE_CASE
        else:
            self.letter_case = MIXED_CASE if self.smalls else UPPER_CASE
        return 0

    def _reserve(self, length: Py_ssize_t) -> cython.int:
        room: Py_ssize_t = length + 2
        self.characters = cast(p_uint, self.memory.reserve(4 * room * 4))
        self.lower = self.characters + room
        self.classes = self.lower + room
        self.scratch = self.classes + room
        return 0

    def _read_unicode_with_gil(self, data: p_const_char, size: Py_ssize_t) -> cython.int:
        with cython.gil:
            return self._read_unicode(data, size)

    def _read_unicode(self, data: p_const_char, size: Py_ssize_t) -> cython.int:
        word: str = unicodedata.normalize("NFC", PyUnicode_DecodeUTF8(data, size, "surrogatepass"))
        character: cython.Py_UCS4
        for character in word:
            if "‘" <= character <= "”":
                word = word.translate(_STRAIGHT_QUOTES)
                break
        lower: str = word.lower()
        self.length = len(word)
        self.lower_length = len(lower)
        self._reserve(max(self.length, self.lower_length))
        self.initial = ord(word[0].upper()[0])
        place: Py_ssize_t
        for place, character in enumerate(lower):
            self.lower[place] = character
        for place, character in enumerate(word):
            self.characters[place] = self.classes[place] = character
            if character.istitle() or character.isupper():
                self.classes[place] = ord("X")
            elif character.isdigit():
                self.classes[place] = ord("d")
            elif character.isalpha() or unicodedata.category(character)[0] == "M":
                self.classes[place] = ord("x")
        return 0

    def spell(self, attribute: cython.int, size: Py_ssize_t, place: Py_ssize_t) -> Py_ssize_t:
        """Point `value` at an attribute's characters and return their number, or -1 if it has none.

        `place` picks one of the n-grams.
        """
        length = self.lower_length
        self.value = self.lower
        if attribute == Attribute.LOWER:
            return length
        if attribute == Attribute.PREFIX:
            return size if size <= length else -1
        if attribute == Attribute.SUFFIX:
            self.value += max(length - size, 0)
            return size if size <= length else -1
        if attribute == Attribute.NGRAMS:
            start = place // (size - _SHORTEST_NGRAM + 1)
            width = place % (size - _SHORTEST_NGRAM + 1) + _SHORTEST_NGRAM
            self.value += start
            return width if start + width <= length else -1
        if attribute == Attribute.WORD:
            self.value = self.characters
            return self.length

        self.value = self.scratch
        if attribute == Attribute.SHAPE:
            return self._shape(max(size, 1))
        if attribute == Attribute.DIGITLESS:
            for place in range(length):
                digit: cython.bint = place < self.length and self.classes[place] == ord("d")
                self.scratch[place] = ord("0") if digit else self.lower[place]
            return length
        if attribute == Attribute.CASE:
            self.scratch[0] = self.letter_case
            self.scratch[1] = ord("d")
            return 1 + (self.digits > 0)
        if attribute == Attribute.LENGTH:
            self.scratch[0] = ord("0") + min(self.length, 19) // 10
            self.scratch[1] = ord("0") + min(self.length, 19) % 10
            return 2
        if attribute == Attribute.CLASSROOM:
            self.scratch[0] = self._classroom_class(size > 0)
            return 1
        if attribute == Attribute.SURFACE:
            self.scratch[0] = ord("0") + classify(self.characters, self.length)
            return 1 if self.scratch[0] != ord("0") else -1
        return -1

    def _shape(self, longest_run: Py_ssize_t) -> Py_ssize_t:
        length: Py_ssize_t = 0
        run: Py_ssize_t = 0
        for place in range(self.length):
            run = run + 1 if place and self.classes[place] == self.classes[place - 1] else 1
            self.scratch[length] = self.classes[place]
            length += run <= longest_run
        return length

    def _classroom_class(self, folded: cython.bint) -> cython.int:
        """Long, with a digit, all capitals, mixed case or other: the first that fits."""
        if self.length > 8:
            return ord("L")
        if self.digits:
            return ord("d")
        if folded or not self.capitals:
            return ord("o")
        return MIXED_CASE if self.smalls else UPPER_CASE

    def ngram_count(self, size: Py_ssize_t) -> Py_ssize_t:
        """The number of places to try for n-grams of up to `size` characters."""
        return min(self.lower_length, _NGRAM_STARTS) * (size - _SHORTEST_NGRAM + 1)

    def key(self, attribute: cython.int, size: Py_ssize_t, place: Py_ssize_t) -> uint64_t:
        """The hash of what `spell` gives, or 0."""
        length = self.spell(attribute, size, place)
        return 0 if length < 0 else hash_characters(self.value, length)

    def title_key(self) -> uint64_t:
        """The hash of the word as it would start a sentence."""
        for place in range(self.lower_length):
            self.scratch[place] = self.lower[place] if place else self.initial
        return hash_characters(self.scratch, self.lower_length)

    def text(self, word: bytes, attribute: cython.int, size: Py_ssize_t, place: Py_ssize_t):
        self.read(word, len(word))
        length = self.spell(attribute, size, place)
        return PyUnicode_FromKindAndData(4, self.value, max(length, 0))


def hash_characters(characters: p_const_uint, length: Py_ssize_t) -> uint64_t:
    """Saved models hold these hashes: changing this changes the file format."""
    value: uint64_t = length
    for place in range(length):
        value = ((value << 23 | value >> 41) ^ characters[place]) * cast(uint64_t, 0x100000001B3)
    return mix(value, length)


def word_keys(strings, attribute: cython.int):
    text = view(strings)
    spelling: Spelling = Spelling()
    result = np.empty(len(strings.starts), np.uint64)
    keys: uint64_t[::1] = result
    for word in range(len(keys)):
        spelling.read(text.data + text.starts[word], text.ends[word] - text.starts[word])
        keys[word] = spelling.key(attribute, 0, 0)
    return result
