# cython: infer_types=True
"""A batch as word types, with what documents and lists of names say of each token."""

import cython
import numpy as np
from cython import Py_ssize_t, address, cast, p_int, pointer, sizeof
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.tagsmith.core._batch import Packer, Text, view
from cython.cimports.tagsmith.core._memory import Buffer, check_interrupt, hash_bytes
from cython.cimports.tagsmith.features._context import Document, Mention, Window, match_names
from cython.cimports.tagsmith.features._types import WordTypes
from cython.cimports.tagsmith.features._windows import Atom, Source

from tagsmith.core._batch import check_bounds
from tagsmith.core.batch import window_starts


class Windows:
    """Holds a batch, and one open window of it: a sentence, or a run of them.

    Tokens are numbered from the window's start, which is token `origin` of the batch.
    `numbers[column, token]` are word types. One thread uses it at a time.
    """

    def __init__(self, plan, remember):
        vectors, lexicon, self.names = plan.tables
        self.types = WordTypes(plan.attribute_array, vectors, lexicon, remember)
        self.document = Document() if plan.uses_documents else None
        self.column_count = 1 + plan.input_count
        self.packer = Packer()
        self.column_memory = Buffer()
        self.number_memory = Buffer()
        self.hash_memory = Buffer()
        room: Py_ssize_t = self.column_count * sizeof(Text)
        self.columns = cast(pointer[Text], self.column_memory.reserve(room))

    def load(self, batch, given=None):
        count = len(batch.words.starts)
        sizes = {len(strings.starts) for strings in batch.inputs} | {count}
        if len(batch.inputs) + 1 != self.column_count or len(sizes) > 1:
            raise ValueError("each input column needs one value for each word")
        check_bounds(batch.bounds, count)
        bounds: cython.const[int64_t][::1] = batch.bounds
        if len(bounds) == 0 or not (
            batch.documents is None or len(batch.documents) == len(bounds) - 1
        ):
            raise ValueError("a batch needs bounds, and one document number for each sentence")
        self.sentence_count = 0  # in case one of the views below refuses
        self.owner = batch
        self.bounds = address(bounds[0])
        for column, strings in enumerate((batch.words, *batch.inputs)):
            self.columns[cast(Py_ssize_t, column)] = view(strings)
        # To a model that ignores documents all is one, since wide windows are quicker to number.
        documents = (
            batch.documents if self.document is not None else np.zeros(len(bounds) - 1, np.int64)
        )
        self.windowed = documents is not None and len(bounds) > 2
        if self.windowed:
            self.windows = np.append(window_starts(batch.bounds, documents), len(bounds) - 1)
        self.described = given is not None
        if self.described:
            self.given_bounds, self.given_keys, self.given_values = given
            check_bounds(self.given_bounds, min(len(self.given_keys), len(self.given_values)))
            if len(self.given_bounds) != count + 1:
                raise ValueError("each word needs its own features")
        self.token_count = count
        self.sentence_count = len(bounds) - 1

    def load_words(self, words: list) -> cython.int:
        """Hold one sentence with no inputs, without making any array."""
        if self.column_count > 1:
            raise ValueError("words alone cannot stand for input columns")
        self.packer.clear()
        self.packer.extend(words)
        self.owner = None
        self.columns[0] = self.packer.text()
        self.single[1] = self.token_count = self.packer.count
        self.bounds = self.single
        self.sentence_count = 1
        self.windowed = self.described = False
        return 0

    def number_words(self, words: list):
        self.load_words(words)
        self.open(0)
        return np.frombuffer(self.number_memory.data[: 4 * self.size], np.int32)

    def window_count(self) -> Py_ssize_t:
        return self.windows.shape[0] - 1 if self.windowed else self.sentence_count

    def open(self, window: Py_ssize_t) -> cython.int:
        self.first_sentence = self.windows[window] if self.windowed else window
        self.end_sentence = self.windows[window + 1] if self.windowed else window + 1
        self.origin = self.bounds[self.first_sentence]
        self.size = self.bounds[self.end_sentence] - self.origin
        self.numbers = cast(
            p_int, self.number_memory.reserve((self.column_count + 1) * self.size * 4)
        )
        self.name_marks = self.numbers + self.column_count * self.size
        for column in range(self.column_count):
            self._number(self.columns[column], self.numbers + column * self.size)
        opened = Window(
            self.types.types,
            self.numbers,
            self.bounds + self.first_sentence,
            self.end_sentence - self.first_sentence,
        )
        if self.document is not None:
            self.document.read(opened)
        if self.names is not None:
            match_names(self.names, opened, self.name_marks)
        return 0

    def _number(self, text: Text, numbers: p_int) -> cython.int:
        starts = text.starts + self.origin
        ends = text.ends + self.origin
        hashes = cast(pointer[uint64_t], self.hash_memory.reserve(self.size * 8))
        for token in range(self.size):
            start = starts[token]
            hashes[token] = hash_bytes(text.data + start, ends[token] - start, text.size - start)
        self.types.index.find_all(hashes, self.size, numbers)
        for token in range(self.size):
            if numbers[token] < 0:
                numbers[token] = self.types.index.find(hashes[token])
            if numbers[token] < 0:
                self.types.add(
                    hashes[token], text.data + starts[token], ends[token] - starts[token]
                )
                numbers[token] = self.types.count - 1
                if self.types.count & 0xFFFF == 0:
                    check_interrupt()
        return 0

    def subject(self, atom: Atom, sentence: Py_ssize_t, token: Py_ssize_t) -> cython.int:
        """What an atom looks at from a token: a word type or a mark; 0 beyond the sentence."""
        place = token + atom.offset
        if not self.bounds[sentence] <= self.origin + place < self.bounds[sentence + 1]:
            return 0
        return self.subjects_of(atom.source)[place]

    def subjects_of(self, source: cython.int) -> p_int:
        if source == Source.CONTEXT:
            return self.document.marks
        if source == Source.GAZETTEER:
            return self.name_marks
        return self.numbers + max(source, 0) * self.size

    def mentions(self, token: Py_ssize_t, found: pointer[Mention]) -> Py_ssize_t:
        count = self.document.other_mentions(token, found)
        for mention in range(count):
            found[mention].sentence += self.first_sentence
        return count
