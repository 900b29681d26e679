# cython: infer_types=True
"""Feature templates applied to sentences. Learners and taggers both get their features here.

A feature's key is a hash of its template and of the values that the template's atoms take.
"""

import cython
import numpy as np
from cython import Py_ssize_t, address, cast, declare, p_int, pointer, sizeof
from cython.cimports.libc.math import sqrtf
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memcpy
from cython.cimports.tagsmith.core._memory import Buffer, hash_bytes, mix_all
from cython.cimports.tagsmith.features._extractor import (
    LANE,
    MAX_ATOMS,
    MAX_OFFSET,
    STRETCH,
    Template,
    Term,
)
from cython.cimports.tagsmith.features._windows import Atom, Source, Windows


class Extractor(Windows):
    """Makes the keys of a plan's templates in the open window."""

    def __init__(self, plan, remember=False):
        super().__init__(plan, remember)
        self.template_memory = Buffer()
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
        self.seed_memory = Buffer()
        self.seeds = cast(pointer[uint64_t], self.seed_memory.reserve(8 * self.template_count))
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

    def guess_keys(self):
        result = np.zeros((self.types.count, self.template_count - self.feature_count), np.uint64)
        keys: uint64_t[:, ::1] = result
        for number in range(self.types.count):
            for guess in range(keys.shape[1]):
                template = self.templates + self.feature_count + guess
                self.type_keys(template, number, address(keys[number, guess]))
        return result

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
        memcpy(subjects + start, self.subjects_of(source) + first + start, 4 * (end - start))

    def token_keys(
        self,
        templates: cython.p_const_int,
        size: Py_ssize_t,
        count: Py_ssize_t,
        keys: pointer[uint64_t],
    ) -> cython.void:
        """Fill `keys[gathered token, template]`, with 0 for none. Not for n-grams or mentions."""
        lanes = declare(pointer[uint64_t][MAX_ATOMS])
        for rank in range(size):
            template = self.templates + templates[rank]
            self.seeds[rank] = template.seed
            atom_count: Py_ssize_t = min(template.size, MAX_ATOMS)
            for part in range(atom_count):
                atom = template.atoms[part]
                lanes[part] = self.gathered + atom.lane * LANE + atom.offset
            for token in range(count):
                key: uint64_t = 1
                for part in range(atom_count):
                    key = combine(key, lanes[part][token])
                keys[token * size + rank] = key
        mix_all(self.seeds, size, keys, count * size)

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
        mix_all(address(template.seed), 1, keys, count)
        return count

    def plain_keys(
        self,
        templates: cython.p_const_int,
        count: Py_ssize_t,
        number: cython.int,
        keys: pointer[uint64_t],
    ) -> cython.void:
        """`type_keys` for several templates, by their numbers. None may be of n-grams."""
        values = self.types.values + number * self.types.width
        for rank in range(count):
            keys[rank] = _combined(self.templates + templates[rank], values)
            self.seeds[rank] = self.templates[templates[rank]].seed
        mix_all(self.seeds, count, keys, count)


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
