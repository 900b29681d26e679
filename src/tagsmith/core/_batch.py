# cython: infer_types=True
"""Between lists of Python strings and the flat arrays that kernels work on."""

import cython
import numpy as np
from cython import Py_ssize_t, address, cast, p_char, p_const_char, pointer, sizeof
from cython.cimports.cpython.list import PyList_GET_ITEM, PyList_New, PyList_SET_ITEM
from cython.cimports.cpython.ref import Py_INCREF
from cython.cimports.cpython.unicode import (
    PyUnicode_AsUTF8AndSize,
    PyUnicode_Check,
    PyUnicode_DATA,
    PyUnicode_DecodeUTF8,
    PyUnicode_GET_LENGTH,
)
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.string import memcpy
from cython.cimports.tagsmith.core._batch import PyUnicode_IS_ASCII, Text
from cython.cimports.tagsmith.core._memory import Buffer, prefetch

from tagsmith.core.batch import Strings, collector_paused


class Packer:
    """Lays words end to end. Word `i` runs from `edges[i]` to `edges[i + 1]`."""

    def __init__(self):
        self.characters = Buffer()
        self.edges = Buffer()
        self.encoded = []
        self.clear()

    def clear(self) -> cython.int:
        self.count = self.size = 0
        self.characters.reserve(0)
        cast(pointer[int64_t], self.edges.reserve(sizeof(int64_t)))[0] = 0
        return 0

    def extend(self, words: list) -> cython.int:
        count = len(words)
        room = (self.count + count + 1) * sizeof(int64_t)
        ends = cast(pointer[int64_t], self.edges.reserve(room)) + self.count + 1
        length: Py_ssize_t = 0
        size = self.size
        for position in range(count):
            prefetch(PyList_GET_ITEM(words, position))
        for position in range(count):
            source = utf8(words[position], address(length), self.encoded)
            if size + length + 8 >= self.characters.capacity:
                self.characters.reserve(size + length + 8)
            memcpy(self.characters.data + size, source, length)
            size += length
            ends[position] = size
        if self.encoded:
            self.encoded.clear()
        self.size = size
        self.count += count
        return 0

    def text(self) -> Text:
        edges = cast(pointer[int64_t], self.edges.data)
        return Text(self.characters.data, self.characters.capacity, edges, edges + 1)


def utf8(word: object, length: pointer[Py_ssize_t], keep_alive: list) -> p_const_char:
    """A string's bytes. They last as long as the string and `keep_alive` do."""
    if not PyUnicode_Check(word):
        raise TypeError(f"a word must be a str, not {type(word).__name__}")
    if PyUnicode_IS_ASCII(word):
        length[0] = PyUnicode_GET_LENGTH(word)
        return cast(p_const_char, PyUnicode_DATA(word))
    try:
        return PyUnicode_AsUTF8AndSize(word, length)
    except UnicodeEncodeError:
        encoded: bytes = word.encode("utf-8", "surrogatepass")
        keep_alive.append(encoded)
        length[0] = len(encoded)
        return cast(p_char, encoded)


def as_word_list(sentence: object) -> list:
    if type(sentence) is list:
        return sentence
    if isinstance(sentence, (str, bytes)):
        raise TypeError("a sentence is a list of words, not a string; for raw text use tag_text")
    words = getattr(sentence, "words", sentence)
    return words if type(words) is list else list(words)


def view(strings: object) -> Text:
    """Checked pointers into `Strings`, good for as long as the caller keeps those."""
    data: bytes = strings.data
    starts: cython.const[int64_t][::1] = strings.starts
    ends: cython.const[int64_t][::1] = strings.ends
    size = len(data)
    outside: cython.bint = len(starts) != len(ends)
    for position in range(0 if outside else len(starts)):
        outside |= (starts[position] < 0) | (ends[position] < starts[position])
        outside |= ends[position] > size
    if outside:
        raise ValueError("the offsets of a batch lie outside its data")
    with cython.boundscheck(False):
        return Text(cast(p_char, data), size, address(starts[0]), address(ends[0]))


def pick(tags: tuple, indices: cython.p_const_int, count: Py_ssize_t) -> list:
    """`tags[index]` for each index, which the caller has checked."""
    picked = PyList_New(count)
    for position in range(count):
        tag = tags[indices[position]]
        Py_INCREF(tag)
        PyList_SET_ITEM(picked, position, tag)
    return picked


def pack(sentences):
    packer = Packer()
    bounds = [0]
    for sentence in sentences:
        packer.extend(as_word_list(sentence))
        bounds.append(packer.count)
    edges = np.frombuffer(packer.edges.data[: (packer.count + 1) * sizeof(int64_t)], np.int64)
    strings = Strings(packer.characters.data[: packer.size], edges[: packer.count], edges[1:])
    return strings, np.array(bounds, np.int64)


def unpack(strings, bounds: cython.const[int64_t][::1]):
    text = view(strings)
    check_bounds(bounds, len(strings.starts))
    sentences = []
    for sentence in range(len(bounds) - 1):
        first = bounds[sentence]
        words = PyList_New(bounds[sentence + 1] - first)
        for token in range(first, bounds[sentence + 1]):
            length = text.ends[token] - text.starts[token]
            word = PyUnicode_DecodeUTF8(text.data + text.starts[token], length, "surrogatepass")
            Py_INCREF(word)
            PyList_SET_ITEM(words, token - first, word)
        sentences.append(words)
    return sentences


def label(indices: cython.const[cython.int][::1], bounds: cython.const[int64_t][::1], tags):
    names = tuple(tags)
    check_bounds(bounds, len(indices))
    highest: cython.uint = 0
    for token in range(len(indices)):
        highest = max(highest, cast(cython.uint, indices[token]))
    if len(indices) and highest >= len(names):
        raise IndexError("a tag index is out of range")
    with collector_paused():
        sentences = []
        for sentence in range(len(bounds) - 1):
            with cython.boundscheck(False):
                first = address(indices[bounds[sentence]])
            sentences.append(pick(names, first, bounds[sentence + 1] - bounds[sentence]))
    return sentences


def check_bounds(bounds: cython.const[int64_t][::1], count: Py_ssize_t):
    previous: int64_t = 0
    for position in range(len(bounds)):
        if not previous <= bounds[position] <= count:
            raise ValueError("sentence bounds must rise and lie within the tokens")
        previous = bounds[position]
