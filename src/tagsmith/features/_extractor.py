# cython: infer_types=True
"""Feature templates applied to sentences. Learners and taggers both get their features here.

A feature's key is a hash of its template and of the values that the template's atoms take.
"""

import cython
import numpy as np
from cython import Py_ssize_t, address, cast, declare, p_int, pointer, sizeof
from cython.cimports.libc.math import sqrtf
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libc.string import memcpy
from cython.cimports.tagsmith.core._batch import Packer, Text, view
from cython.cimports.tagsmith.core._memory import Buffer, check_interrupt, hash_bytes, mix_all
from cython.cimports.tagsmith.features._context import Document, Mention, Window, match_names
from cython.cimports.tagsmith.features._extractor import (
    LANE,
    MAX_ATOMS,
    MAX_OFFSET,
    STRETCH,
    Atom,
    Source,
    Template,
    Term,
)
from cython.cimports.tagsmith.features._types import WordTypes

from tagsmith.core._batch import check_bounds
from tagsmith.core.batch import window_starts


class Extractor:
    """Holds a batch, and one open window of it: a sentence, or a run of them.

    Tokens are numbered from the window's start, which is token `origin` of the batch.
    `numbers[column, token]` are word types. One thread uses it at a time.
    """

    def __init__(self, plan, remember=False):
        vectors, lexicon, self.names = plan.tables
        self.types = WordTypes(plan.attribute_array, vectors, lexicon, remember)
        self.document = Document() if plan.uses_documents else None
        self.column_count = 1 + plan.input_count
        self.packer = Packer()
        self.template_memory = Buffer()
        self.column_memory = Buffer()
        self.number_memory = Buffer()
        self.hash_memory = Buffer()
        self.columns = cast(
            pointer[Text], self.column_memory.reserve(self.column_count * sizeof(Text))
        )
        self.template_count = len(plan.templates)
        self.feature_count = len(plan.keyed_templates)
        room: Py_ssize_t = self.template_count * sizeof(Template)
        self.templates = cast(pointer[Template], self.template_memory.reserve(room))
        for place, template in enumerate(plan.templates):
            compiled = address(self.templates[cast(Py_ssize_t, place)])
            text: bytes = template.text.encode()
            compiled.seed = hash_bytes(text, len(text), 0)
            compiled.size = len(template.atoms)
            compiled.ngrams = template.has_ngrams
            compiled.scope = template.scope
            for rank, atom in enumerate(template.atoms):
                compiled.atoms[cast(Py_ssize_t, rank)] = Atom(
                    atom.source, plan.place_of(atom), atom.offset, plan.lane_of(atom)
                )
        self.term_count = len(plan.vector_terms)
        self.term_memory = Buffer()
        self.terms = cast(pointer[Term], self.term_memory.reserve(self.term_count * sizeof(Term)))
        for term in range(self.term_count):
            source, offset, first, size = plan.vector_terms[term].tolist()
            self.terms[term] = Term(Atom(source, 0, offset, 0), first, size)
        self.lanes = plan.lane_array
        self.reach = plan.reach
        self.lane_memory = Buffer()
        room = (len(self.lanes) + 1) * LANE * 8
        self.gathered = cast(pointer[uint64_t], self.lane_memory.reserve(room)) + MAX_OFFSET
        self.nearby = cast(p_int, self.gathered + len(self.lanes) * LANE)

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

    def guess_keys(self):
        result = np.zeros((self.types.count, self.template_count - self.feature_count), np.uint64)
        keys: uint64_t[:, ::1] = result
        for number in range(self.types.count):
            for guess in range(keys.shape[1]):
                template = self.templates + self.feature_count + guess
                self.type_keys(template, number, address(keys[number, guess]))
        return result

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
        return self._subjects(atom.source)[place]

    def _subjects(self, source: cython.int) -> p_int:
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

    def bag_start(self, sentence: Py_ssize_t, end: Py_ssize_t) -> Py_ssize_t:
        """A stretch that ends here has as its bag of words the sentence's last STRETCH so far."""
        return max(self.bounds[sentence] - self.origin, end - STRETCH)

    def gather(
        self, sentence: Py_ssize_t, first: Py_ssize_t, count: Py_ssize_t, lane_count: Py_ssize_t
    ) -> cython.void:
        """Prepare `token_keys` for up to STRETCH tokens, and for templates of the first lanes.

        A lane has one attribute's values around those tokens, and `nearby` has their word types.
        """
        others = declare(cython.int[LANE])
        width: Py_ssize_t = self.types.width
        self._surround(Source.TOKEN, sentence, first, count, self.nearby)
        for lane in range(lane_count):
            source: cython.int = self.lanes[lane, 0]
            values = self.types.values + self.lanes[lane, 1]
            gathered = self.gathered + lane * LANE
            subjects = self.nearby
            if source != Source.TOKEN:
                subjects = others + MAX_OFFSET
                self._surround(source, sentence, first, count, subjects)
            for place in range(-self.reach, count + self.reach):
                subject: Py_ssize_t = subjects[place]
                gathered[place] = values[subject * width] if source >= Source.TOKEN else subject + 1

    def _surround(
        self,
        source: cython.int,
        sentence: Py_ssize_t,
        first: Py_ssize_t,
        count: Py_ssize_t,
        subjects: p_int,
    ) -> cython.void:
        """Fill `subjects[-reach : count + reach]`."""
        start: Py_ssize_t = max(self.bounds[sentence] - self.origin - first, -self.reach)
        end: Py_ssize_t = min(self.bounds[sentence + 1] - self.origin - first, count + self.reach)
        for place in range(MAX_OFFSET):
            subjects[place - MAX_OFFSET] = subjects[count + place] = 0
        memcpy(subjects + start, self._subjects(source) + first + start, 4 * (end - start))

    def token_keys(
        self, template: pointer[cython.const[Template]], count: Py_ssize_t, keys: pointer[uint64_t]
    ) -> cython.void:
        """The template's key, or 0, at each gathered token. Not for n-grams or mentions."""
        lanes = declare(pointer[uint64_t][MAX_ATOMS])
        size: Py_ssize_t = min(template.size, MAX_ATOMS)
        for rank in range(size):
            atom = template.atoms[rank]
            lanes[rank] = self.gathered + atom.lane * LANE + atom.offset
        for token in range(count):
            key: uint64_t = 1
            for rank in range(size):
                key = combine(key, lanes[rank][token])
            keys[token] = key
        mix_all(address(template.seed), 0, keys, count)

    def type_keys(
        self, template: pointer[cython.const[Template]], number: cython.int, keys: pointer[uint64_t]
    ) -> Py_ssize_t:
        """The keys, some maybe 0, when all atoms look at one word type. Returns their number."""
        count: Py_ssize_t = 1
        if template.ngrams:
            word = address(self.types.types[number])
            count = word.ngram_count
            for place in range(count):
                keys[place] = combine(1, self.types.ngrams[word.first_ngram + place])
        else:
            keys[0] = _combined(template, self.types.values + number * self.types.width)
        mix_all(address(template.seed), 0, keys, count)
        return count

    def plain_keys(
        self,
        templates: cython.p_const_int,
        count: Py_ssize_t,
        number: cython.int,
        keys: pointer[uint64_t],
    ) -> cython.void:
        """`type_keys` for several templates, by their numbers. None may be of n-grams.

        `keys` needs room for twice as many.
        """
        values = self.types.values + number * self.types.width
        seeds = keys + count
        for rank in range(count):
            keys[rank] = _combined(self.templates + templates[rank], values)
            seeds[rank] = self.templates[templates[rank]].seed
        mix_all(seeds, 1, keys, count)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _combined(template: pointer[cython.const[Template]], values: pointer[uint64_t]) -> uint64_t:
    key: uint64_t = combine(1, values[template.atoms[0].attribute]) if template.size else 1
    for rank in range(1, template.size):
        key = combine(key, values[template.atoms[rank].attribute])
    return key


def bag_value(size: Py_ssize_t) -> cython.float:
    """What each word of a bag counts for, so that the bag is a vector of length 1."""
    return 1 / sqrtf(size)


def combine(so_far: uint64_t, value: uint64_t) -> uint64_t:
    """Add an atom's value to a key in the making. A missing value, 0, makes it 0 for good."""
    key: uint64_t = (so_far * cast(uint64_t, 0xA0761D6478BD642F) + value) | cast(uint64_t, 1) << 63
    return key if so_far and value else 0
