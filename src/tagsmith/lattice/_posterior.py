# cython: infer_types=True
"""Probabilities on a finished trellis: a softmax over its paths.

The forward pass gives the chance of each node's predecessor given the node,
`forward[previous] * factor / inflow[node]`. Going backward with those needs no second recurrence.
"""

import cython
from cython import Py_ssize_t, address, cast, declare, p_const_int, p_const_uchar, pointer, sizeof
from cython.cimports.libc.math import exp, log
from cython.cimports.tagsmith.core._memory import Buffer, check_interrupt
from cython.cimports.tagsmith.lattice._posterior import Belief
from cython.cimports.tagsmith.lattice._trellis import BUNDLE, Trellis


class Posterior:
    """`beliefs[node]` runs parallel to the trellis's nodes."""

    def __init__(self, trellis: Trellis):
        self.trellis = trellis
        self.memory = Buffer()

    def _factor(self, previous: Py_ssize_t, node: Py_ssize_t) -> cython.double:
        before = self.trellis.nodes[previous].state
        after = self.trellis.nodes[node].state
        if self.trellis.transitions.dense:
            return self.trellis.transitions.factors[before, after]
        return self.trellis.transitions.factor_of(self.trellis.link(before, after))

    def _row(self, previous: Py_ssize_t) -> cython.p_double:
        """The factors from a node to every state, where they are in a table; else NULL."""
        if not self.trellis.transitions.dense:
            return cython.NULL
        return address(self.trellis.transitions.factors[self.trellis.nodes[previous].state, 0])

    def _reserve(self) -> cython.int:
        count = self.trellis.firsts[self.trellis.columns]
        self.beliefs = cast(pointer[Belief], self.memory.reserve(count * sizeof(Belief)))
        self.beliefs[0] = Belief(1, 1, 1, 0)
        return 0

    def forward(self) -> cython.int:
        """Set `log_total`, the log of the sum over paths, and prepare for `backward`."""
        self._reserve()
        self.certain = False
        beliefs = self.beliefs
        firsts = self.trellis.firsts
        nodes = self.trellis.nodes
        sharpness = self.trellis.transitions.sharpness
        self.log_total = sharpness * self.trellis.offset
        scale = 1.0
        for column in range(1, self.trellis.length + 1):
            total = 1e-300
            self._flow_into(column)
            for node in range(firsts[column], firsts[column + 1]):
                own = min(max(sharpness * nodes[node].own, -400.0), 400.0)
                beliefs[node].forward = beliefs[node].inflow * exp(own)
                total += beliefs[node].forward
            inverse = 1 / total
            for node in range(firsts[column], firsts[column + 1]):
                beliefs[node].forward *= inverse
            if not 1e-20 < scale * total < 1e20:  # one logarithm serves many columns
                self.log_total += log(scale) + log(total)
                scale = total = 1.0
            scale *= total
            if column & 0x3FFF == 0:
                check_interrupt()
        self.log_total += log(scale)
        return 0

    def _flow_into(self, column: Py_ssize_t) -> cython.void:
        """Set the column's `inflow`s. In a table, several predecessors go in one pass."""
        beliefs, firsts, nodes = self.beliefs, self.trellis.firsts, self.trellis.nodes
        rows = declare(cython.p_double[BUNDLE])
        shares = declare(cython.double[BUNDLE])
        for node in range(firsts[column], firsts[column + 1]):
            beliefs[node].inflow = 1e-300
        previous: Py_ssize_t = firsts[column - 1]
        while self.trellis.transitions.dense and previous + BUNDLE <= firsts[column]:
            for rank in range(BUNDLE):
                rows[rank] = self._row(previous + rank)
                shares[rank] = beliefs[previous + rank].forward
            for node in range(firsts[column], firsts[column + 1]):
                inflow: cython.double = 0
                for rank in range(BUNDLE):
                    inflow += shares[rank] * rows[rank][nodes[node].state]
                beliefs[node].inflow += inflow
            previous += BUNDLE
        while previous < firsts[column]:
            share = beliefs[previous].forward
            row = self._row(previous)
            for node in range(firsts[column], firsts[column + 1]):
                factor = row[nodes[node].state] if row else self._factor(previous, node)
                beliefs[node].inflow += share * factor
            previous += 1

    def backward(self) -> cython.int:
        """Set each node's `probability`."""
        beliefs = self.beliefs
        firsts = self.trellis.firsts
        last = self.trellis.length
        for node in range(firsts[last], firsts[last + 1]):
            beliefs[node].probability = beliefs[node].forward
        for column in range(last - 1, 0, -1):
            if firsts[column + 1] - firsts[column] == 1:
                beliefs[firsts[column]].probability = 1
                continue
            for node in range(firsts[column + 1], firsts[column + 2]):
                beliefs[node].run = beliefs[node].probability / beliefs[node].inflow
            self._flow_out_of(column)
            if column & 0x3FFF == 0:
                check_interrupt()
        return 0

    def _flow_out_of(self, column: Py_ssize_t) -> cython.void:
        """Set the column's `probability`s from the next one's `run`s."""
        beliefs, firsts, nodes = self.beliefs, self.trellis.firsts, self.trellis.nodes
        rows = declare(cython.p_double[BUNDLE])
        onward = declare(cython.double[BUNDLE])
        previous: Py_ssize_t = firsts[column]
        while self.trellis.transitions.dense and previous + BUNDLE <= firsts[column + 1]:
            for rank in range(BUNDLE):
                rows[rank] = self._row(previous + rank)
                onward[rank] = 0
            for node in range(firsts[column + 1], firsts[column + 2]):
                for rank in range(BUNDLE):
                    onward[rank] += rows[rank][nodes[node].state] * beliefs[node].run
            for rank in range(BUNDLE):
                belief = beliefs + previous + rank
                belief.probability = belief.forward * onward[rank]
            previous += BUNDLE
        while previous < firsts[column + 1]:
            total: cython.double = 0
            row = self._row(previous)
            for node in range(firsts[column + 1], firsts[column + 2]):
                factor = row[nodes[node].state] if row else self._factor(previous, node)
                total += factor * beliefs[node].run
            beliefs[previous].probability = beliefs[previous].forward * total
            previous += 1

    def trust_best_path(self) -> cython.int:
        """Put all probability on the best path, as a perceptron does."""
        self._reserve()
        self.certain = True
        self.log_total = self.trellis.offset
        for node in range(1, self.trellis.firsts[self.trellis.columns]):
            self.beliefs[node].probability = 0
        best: Py_ssize_t = -1
        for column in range(self.trellis.length, 0, -1):
            best = self.trellis.best_before(column, best)
            self.beliefs[best].probability = 1
        return 0

    def link_probability(self, previous: Py_ssize_t, node: Py_ssize_t) -> cython.double:
        """The probability of passing through two nodes of neighbouring columns."""
        after = address(self.beliefs[node])
        if self.certain:
            return self.beliefs[previous].probability * after.probability
        share = self.beliefs[previous].forward * self._factor(previous, node) / after.inflow
        return share * after.probability

    def run_probability(
        self,
        start: Py_ssize_t,
        end: Py_ssize_t,
        kind: cython.int,
        kinds: p_const_int,
        joined: p_const_uchar,
    ) -> cython.double:
        """The probability that tokens `start` up to `end` are one whole run of this kind.

        States have `kinds[state]`, and `joined[previous, following]` says that a run goes on.
        """
        beliefs = self.beliefs
        nodes = self.trellis.nodes
        firsts = self.trellis.firsts
        stride = self.trellis.transitions.states + 1
        top = min(end + 1, self.trellis.length)
        for node in range(firsts[top], firsts[top + 1]):
            fits: cython.bint = top > end or kinds[nodes[node].state] == kind
            beliefs[node].run = beliefs[node].probability * fits
        total = 0.0
        for column in range(top - 1, start - 1, -1):
            must_join: cython.bint = start < column < end
            total = 0.0
            for previous in range(firsts[column], firsts[column + 1]):
                before = nodes[previous].state
                onward = 0.0
                if column == start or kinds[before] == kind:
                    for node in range(firsts[column + 1], firsts[column + 2]):
                        if joined[before * stride + nodes[node].state] == must_join:
                            share = self._factor(previous, node) / beliefs[node].inflow
                            onward += share * beliefs[node].run
                beliefs[previous].run = beliefs[previous].forward * onward
                total += beliefs[previous].run
        return min(total, 1.0)
