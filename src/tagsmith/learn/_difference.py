# cython: infer_types=True
"""Expected counts among the right paths, less those among all paths: the gradient of the scores."""

import cython
from cython import Py_ssize_t, cast, pointer, sizeof
from cython.cimports.tagsmith.core._memory import Buffer
from cython.cimports.tagsmith.lattice._posterior import Posterior
from cython.cimports.tagsmith.learn._difference import Change


class Difference:
    """Token `t` has `changes[firsts[t]:firsts[t + 1]]`; those from `first_link` on are of links.

    Changes smaller than `least` are left out, so most tokens have none.
    """

    def __init__(self, right: Posterior, predicted: Posterior, least: cython.float):
        self.right = right
        self.predicted = predicted
        self.least = least
        self.change_memory = Buffer()
        self.first_memory = Buffer()

    def take(self) -> cython.int:
        length = self.right.trellis.length
        firsts = cast(pointer[Py_ssize_t], self.first_memory.reserve(8 * length + 16))
        self.firsts = firsts
        self.size = firsts[0] = 0
        for token in range(length):
            self._add_states(self.right, 1, token + 1, firsts[token])
            self._add_states(self.predicted, -1, token + 1, firsts[token])
            self._drop_small(firsts[token])
            firsts[token + 1] = self.size
        self.first_link = firsts[length + 1] = self.size
        for token in range(length + 1 if self.size else 0):
            if firsts[token + 1] > firsts[max(token - 1, 0)] or self.least == 0:
                start = self.size
                self._add_links(self.right, 1, token + 1, start)
                self._add_links(self.predicted, -1, token + 1, start)
                self._drop_small(start)
        return 0

    def _add_states(
        self, side: Posterior, sign: cython.float, column: Py_ssize_t, start: Py_ssize_t
    ) -> cython.int:
        for node in range(side.trellis.firsts[column], side.trellis.firsts[column + 1]):
            if side.beliefs[node].probability > self.least:
                amount = sign * side.beliefs[node].probability
                self._add(start, Change(0, side.trellis.nodes[node].state, amount))
        return 0

    def _add_links(
        self, side: Posterior, sign: cython.float, column: Py_ssize_t, start: Py_ssize_t
    ) -> cython.int:
        """The links into a column. The one after the last is the sentence's end."""
        nodes = side.trellis.nodes
        firsts = side.trellis.firsts
        for previous in range(firsts[column - 1], firsts[column]):
            if side.beliefs[previous].probability <= self.least:
                continue
            if column > side.trellis.length:
                amount = sign * side.beliefs[previous].probability
                edge = side.trellis.transitions.states
                self._add(start, Change(nodes[previous].state, edge, amount))
                continue
            for node in range(firsts[column], firsts[column + 1]):
                if side.beliefs[node].probability > self.least:
                    amount = sign * side.link_probability(previous, node)
                    self._add(start, Change(nodes[previous].state, nodes[node].state, amount))
        return 0

    def _add(self, start: Py_ssize_t, change: Change) -> cython.int:
        for place in range(start, self.size):
            other = self.changes + place
            if other.state == change.state and other.previous == change.previous:
                other.amount += change.amount
                return 0
        self.size += 1
        if self.size * sizeof(Change) >= cast(cython.size_t, self.change_memory.capacity):
            room: Py_ssize_t = self.size * sizeof(Change)
            self.changes = cast(pointer[Change], self.change_memory.reserve(room))
        self.changes[self.size - 1] = change
        return 0

    def _drop_small(self, start: Py_ssize_t) -> cython.void:
        """The losses that stay grow to match the gains, or all scores would drift upward."""
        end = self.size
        self.size = start
        gains: cython.float = 0
        losses: cython.float = 0
        for place in range(start, end):
            change = self.changes[place]
            if abs(change.amount) > self.least:
                self.changes[self.size] = change
                self.size += 1
                gains += max(change.amount, 0)
                losses += max(-change.amount, 0)
        if gains == 0 or (losses == 0 and gains < 0.3):  # at first, every loss is small
            self.size = start
        for place in range(start, self.size):
            if self.changes[place].amount < 0:
                self.changes[place].amount *= gains / losses
