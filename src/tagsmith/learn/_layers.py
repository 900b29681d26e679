# cython: infer_types=True
"""The way from a token's features to the scores of its states, and the gradient's way back."""

import cython
import numpy as np
from cython import NULL, Py_ssize_t, address, cast, p_float, pointer, sizeof
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tagsmith.core._memory import Buffer, prefetch
from cython.cimports.tagsmith.features._guesser import Shortlist, Shortlists
from cython.cimports.tagsmith.lattice._trellis import Candidates
from cython.cimports.tagsmith.learn._difference import Change
from cython.cimports.tagsmith.learn._optimizer import Gradient


class Layers:
    """A `token` is counted in the corpus, and its `position` in the sample.

    `sums[position, column]` is kept from the way forward. `amounts[column]` is a token's gradient.
    """

    def __init__(self, sample, optimizer, unit_count, least):
        self.sample = sample
        self.kept = self.sample.kept
        self.optimizer = optimizer
        self.network = self.optimizer.network
        self.rows = self.optimizer.rows
        self.unit_count = min(unit_count, self.network.units)
        self.least = least
        room = self.network.states + self.network.width + 4
        self.states, self.units = np.zeros((2, room), np.int32)
        self.priors, self.scores, self.amounts = np.zeros((3, room), np.float32)
        self.list_memory = Buffer()
        self.sum_memory = Buffer()

    def list_candidates(self, shortlists: Shortlists, first: Py_ssize_t, end: Py_ssize_t):
        self.shortlists = shortlists
        count = self.sample.listing.token_count
        self.lists = cast(pointer[Shortlist], self.list_memory.reserve(count * sizeof(Shortlist)))
        with cython.nogil:
            for token in range(max(first, 0), min(end, count)):
                self.lists[token] = shortlists.find(self.sample.listing.numbers[token])[0]

    def begin(self) -> cython.int:
        """Call it once the sample is drawn."""
        room: Py_ssize_t = 4 * self.kept.count * self.network.width
        self.sums = cast(p_float, self.sum_memory.reserve(room))
        self.warm(0)
        return 0

    def warm(self, position: Py_ssize_t) -> cython.void:
        """Start fetching this position's weights, and the whereabouts of the next one's."""
        bounds, features = self.kept.bounds, self.kept.features
        if position + 1 < self.kept.count:
            for entry in range(bounds[position + 1], bounds[position + 2]):
                prefetch(self.rows.rows + features[entry])
        if position < self.kept.count:
            self.rows.warm(features + bounds[position], bounds[position + 1] - bounds[position])

    def forward(
        self,
        token: Py_ssize_t,
        position: Py_ssize_t,
        allowed: pointer[cython.const[Candidates]],
        scored: pointer[Candidates],
    ) -> cython.void:
        """Set `scored`, whose scores may be changed and last until the next call."""
        sums = self.sums + position * self.network.width
        memset(sums, 0, 4 * self.network.width)
        start: Py_ssize_t = self.kept.bounds[position]
        count: Py_ssize_t = self.kept.bounds[position + 1] - start
        self.rows.add_up(self.kept.features + start, self.kept.values_of(position), count, sums)
        if self.sample.input_count:
            inputs = self.sample.inputs + position * self.sample.input_count
            self.network.project(inputs, 0, self.sample.input_count, sums)
        self.network.activate(sums)
        scored.states = NULL
        if self.shortlists is not None:
            self._list(self.lists[token], allowed, scored)
        self.network.score(sums, scored, address(self.scores[0]))

    def _list(
        self,
        shortlist: Shortlist,
        allowed: pointer[cython.const[Candidates]],
        listed: pointer[Candidates],
    ) -> cython.void:
        """The guessed states with their prior scores, and then the right ones that these lack."""
        guessed = self.shortlists.view(shortlist)
        states, priors = address(self.states[0]), address(self.priors[0])
        memcpy(states, guessed.states, 4 * guessed.count)
        memcpy(priors, guessed.scores, 4 * guessed.count)
        listed.count, listed.states, listed.scores = guessed.count, states, priors
        for rank in range(allowed.count):
            state: cython.int = allowed.states[rank]
            missing: cython.int = 1
            for place in range(guessed.count):
                missing &= states[place] != state
            if missing:
                states[listed.count] = state
                priors[listed.count] = self.shortlists.score_of(shortlist, state)
                listed.count += 1

    def backward(
        self,
        token: Py_ssize_t,
        position: Py_ssize_t,
        changes: pointer[cython.const[Change]],
        count: Py_ssize_t,
    ) -> cython.int:
        """Carry a token's changes back from its states to every weight that scored them."""
        if self.shortlists is not None:
            total: cython.float = 0
            for place in range(count):
                prior = self.shortlists.score_of(self.lists[token], changes[place].state)
                total += changes[place].amount * prior
            self.optimizer.update_prior(total)
        amounts, width = address(self.amounts[0]), self.network.width
        gradient = Gradient(address(self.units[0]), self._spread(changes, count), amounts, 0)
        if self.network.hidden:
            hidden = self.sums + position * width + self.network.units
            gradient.hidden_square = self._through_hidden(hidden, gradient.count)
            self.optimizer.update_hidden(hidden, amounts)
        if self.sample.input_count:
            inputs = self.sample.inputs + position * self.sample.input_count
            self.optimizer.update_vectors(inputs, amounts)
        start: Py_ssize_t = self.kept.bounds[position]
        size: Py_ssize_t = self.kept.bounds[position + 1] - start
        values = self.kept.values_of(position)
        self.optimizer.update_rows(self.kept.features + start, values, size, gradient)
        memset(amounts, 0, 4 * width)
        return 0

    def _spread(self, changes: pointer[cython.const[Change]], count: Py_ssize_t) -> Py_ssize_t:
        """Give each state's change to its parts. Returns how many `units` are touched."""
        amounts = address(self.amounts[0])
        for place in range(count):
            for part in range(self.network.parts.shape[1]):
                amounts[self.network.parts[changes[place].state, part]] += changes[place].amount
        for padding in range(self.unit_count, self.network.units):
            amounts[padding] = 0
        touched: Py_ssize_t = 0
        for unit in range(self.unit_count):
            self.units[touched] = unit
            touched += abs(amounts[unit]) > self.least
        return touched

    def _through_hidden(self, hidden: p_float, touched: Py_ssize_t) -> cython.float:
        """Rectify `hidden` and set its `amounts`. Returns the sum of their squares."""
        square: cython.float = 0
        for place in range(self.network.hidden):
            total: cython.float = 0
            for rank in range(touched):
                unit: cython.int = self.units[rank]
                total += self.network.hidden_weights[place, unit] * self.amounts[unit]
            total *= hidden[place] >= 0  # the layer starts at 0, so 0 counts as awake
            self.amounts[self.network.units + place] = total
            square += total * total
            hidden[place] = max(hidden[place], cast(cython.float, 0))
        return square
