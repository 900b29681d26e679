# cython: infer_types=True
"""The tags that a word is likely to take, from counts: an HMM's emissions, and candidate lists.

Each guess template in turn, from the word itself to its last letter, hands out a share of the
probability that is left and passes its back-off on to the next.
"""

import cython
import numpy as np
from cython import NULL, Py_ssize_t, address, cast, declare, p_float, p_int, pointer, sizeof
from cython.cimports.libc.math import logf
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.tagsmith.core._memory import Buffer, KeyTable
from cython.cimports.tagsmith.features._extractor import Extractor
from cython.cimports.tagsmith.features._guesser import Shortlist
from cython.cimports.tagsmith.lattice._trellis import Candidates

from tagsmith.lattice.scores import IMPOSSIBLE

_IMPOSSIBLE = declare(cython.float, IMPOSSIBLE)
_LEAST_REST = declare(cython.float, 1e-4)


class Guesser:
    def __init__(self, keys, rows, backoffs, log_shares, bias, longest, ratio, penalty):
        self.states = len(bias)
        rows.check(len(keys), self.states)
        self.index = KeyTable(keys)
        self.bounds = rows.bounds
        self.columns = rows.columns
        self.weights = rows.values.astype(np.float32)
        self.backoffs = backoffs.astype(np.float32)
        self.log_shares = log_shares.astype(np.float32)
        self.bias = bias.astype(np.float32)
        self.longest = longest
        self.ratio = ratio
        self.penalty = penalty


class Shortlists:
    """One thread's guesses for the word types of its extractor, each made when first needed."""

    def __init__(self, guesser: Guesser, extractor: Extractor):
        self.guesser = guesser
        self.extractor = extractor
        self.type_memory = Buffer()
        self.state_memory = Buffer()
        self.score_memory = Buffer()
        self.scratch = Buffer()
        self.probabilities = cast(p_float, self.scratch.reserve(8 * guesser.states + 8))
        self.touched = cast(p_int, self.probabilities + guesser.states)
        memset(self.probabilities, 0, 4 * guesser.states)

    def use(self, guesser: Guesser):
        if guesser.states != self.guesser.states:
            raise ValueError("the guessers must have the same states")
        self.guesser = guesser
        self.type_count = 0

    def clear(self) -> cython.void:
        self.type_count = self.size = 0

    def find(self, number: cython.int) -> pointer[Shortlist]:
        if number >= self.type_count:
            count = self.extractor.types.count
            room: Py_ssize_t = count * sizeof(Shortlist)
            self.by_type = cast(pointer[Shortlist], self.type_memory.reserve(room))
            memset(self.by_type + self.type_count, 0, room - self.type_count * sizeof(Shortlist))
            self.type_count = count
        if self.by_type[number].count == 0:
            self._guess(number)
        return self.by_type + number

    def _mix(self, number: cython.int, start: Py_ssize_t) -> Py_ssize_t:
        """Add up `probabilities`, and return the number of states `touched`."""
        count: Py_ssize_t = 0
        left: cython.float = 1
        key: uint64_t = 0
        for template in range(self.extractor.feature_count + start, self.extractor.template_count):
            self.extractor.type_keys(self.extractor.templates + template, number, address(key))
            row = self.guesser.index.find(key)
            if row < 0:
                continue
            for entry in range(self.guesser.bounds[row], self.guesser.bounds[row + 1]):
                state: cython.int = self.guesser.columns[entry]
                before: cython.float = self.probabilities[state]
                self.probabilities[state] = before + left * self.guesser.weights[entry]
                self.touched[count] = state
                count += (before == 0) & (self.probabilities[state] > 0)
            left *= self.guesser.backoffs[row]
            if left <= self.guesser.ratio:
                break
        return count

    def _guess(self, number: cython.int) -> cython.int:
        touched = self._mix(number, 0)
        room: Py_ssize_t = 4 * (self.size + self.guesser.states + 4)
        self.states = cast(p_int, self.state_memory.reserve(room))
        self.scores = cast(p_float, self.score_memory.reserve(room))
        states = self.states + self.size
        scores = self.scores + self.size
        rest: cython.float = 1
        count: Py_ssize_t = (self.guesser.states + 3) // 4 * 4
        if self.guesser.longest:
            count = self._choose(touched, states)
            for place in range(count):
                probability: cython.float = max(self.probabilities[states[place]], 1e-30)
                scores[place] = logf(probability) + self.guesser.bias[states[place]]
                rest -= probability
        else:
            for place in range(count):
                scores[place] = _IMPOSSIBLE if touched else 0
            for place in range(touched):
                state = self.touched[place]
                scores[state] = logf(self.probabilities[state]) + self.guesser.bias[state]
        for place in range(touched):
            self.probabilities[self.touched[place]] = 0
        self.by_type[number] = Shortlist(self.size, count, logf(max(rest, _LEAST_REST)))
        self.size += count
        return 0

    def _choose(self, count: Py_ssize_t, chosen: p_int) -> Py_ssize_t:
        """Raise a floor until few enough of the touched states are above it. One always is."""
        best: cython.float = 1e-30
        chosen[0] = 0
        for place in range(count):
            chosen[place] = self.touched[place]
            best = max(best, self.probabilities[chosen[place]])
        floor: cython.float = best * max(self.guesser.ratio, 1e-6)
        while True:
            kept: Py_ssize_t = 0
            for place in range(count):
                chosen[kept] = chosen[place]
                kept += self.probabilities[chosen[place]] >= floor
            if kept <= self.guesser.longest or floor >= best:
                return max(min(kept, self.guesser.longest), 1)
            count = kept
            floor = min(floor * 1.3, best)

    def view(self, shortlist: Shortlist) -> Candidates:
        states: p_int = self.states + shortlist.first if self.guesser.longest else NULL
        return Candidates(shortlist.count, states, self.scores + shortlist.first)

    def score_of(self, shortlist: Shortlist, state: cython.int) -> cython.float:
        """Any state's score. Those off the list share what is left, by how common they are."""
        if not self.guesser.longest:
            return self.scores[shortlist.first + state]
        for place in range(shortlist.first, shortlist.first + shortlist.count):
            if self.states[place] == state:
                return self.scores[place]
        share: cython.float = shortlist.log_rest + self.guesser.log_shares[state]
        return share + self.guesser.bias[state] - self.guesser.penalty

    def distributions(self, numbers: cython.const[cython.int][::1], start: Py_ssize_t):
        result = np.zeros((len(numbers), self.guesser.states))
        table: cython.double[:, ::1] = result
        for word in range(len(numbers)):
            if not 0 <= numbers[word] < self.extractor.types.count or start < 0:
                raise IndexError("there is no such word type or template")
            for place in range(self._mix(numbers[word], start)):
                table[word, self.touched[place]] = self.probabilities[self.touched[place]]
                self.probabilities[self.touched[place]] = 0
        return result / np.maximum(result.sum(axis=1, keepdims=True), 1e-300)
