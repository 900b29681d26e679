# cython: infer_types=True
"""The one sweep that every decoder and learner starts from.

It runs Viterbi's recurrence a token at a time, and keeps the states that pruning lets through.
No slack gives the best path, a beam of one gives the greedy path, and a wide slack gives the
graph on which probabilities and n-best lists are worked out.
"""

import cython
from cython import (
    Py_ssize_t,
    address,
    cast,
    declare,
    p_const_float,
    p_float,
    p_int,
    pointer,
    sizeof,
)
from cython.cimports.libc.string import memset
from cython.cimports.tagsmith.core._memory import Buffer, check_interrupt
from cython.cimports.tagsmith.lattice._transitions import Transitions
from cython.cimports.tagsmith.lattice._trellis import Candidates, Memo, Node, Pruning

_NO_PATH = declare(cython.float, -1e25)
_MEMOS = declare(Py_ssize_t, 1 << 15)


class Trellis:
    """Column `c` holds `nodes[firsts[c]:firsts[c + 1]]`. Column 0 is the start; token 0 is next.

    The last column's scores include the step to the sentence's end. One thread uses it at a time.
    """

    def __init__(self, transitions: Transitions):
        self.transitions = transitions
        self.node_memory = Buffer()
        self.column_memory = Buffer()
        self.path_memory = Buffer()
        self.scratch = Buffer()
        self.memo_memory = Buffer()
        width: Py_ssize_t = transitions.stride + 4
        self.totals = cast(p_float, self.scratch.reserve(5 * width * sizeof(cython.float)))
        self.links = self.totals + width
        self.near_scores = self.links + width
        self.near_states = cast(p_int, self.near_scores + width)
        self.kept = self.near_states + width
        self.version = 1
        if not transitions.dense:
            self.memos = cast(pointer[Memo], self.memo_memory.reserve(_MEMOS * sizeof(Memo)))
            memset(self.memos, 0, _MEMOS * sizeof(Memo))

    def begin(self, length: Py_ssize_t, pruning: Pruning) -> cython.int:
        self.length = length
        self.pruning = pruning
        room: Py_ssize_t = length + 2
        self.firsts = cast(pointer[Py_ssize_t], self.column_memory.reserve(room * 8))
        self.path = cast(p_int, self.path_memory.reserve(room * sizeof(cython.int)))
        self.nodes = cast(pointer[Node], self.node_memory.reserve(sizeof(Node)))
        self.nodes[0] = Node(self.transitions.states, 0, 0)
        self.firsts[0] = 0
        self.firsts[1] = self.columns = 1
        self.offset = 0
        return 0

    def advance(self, candidates: Candidates) -> cython.int:
        """Add a token's column. Returns 0, and adds none, if no path reaches any candidate."""
        if not self.transitions.dense:
            candidates = self._within_reach(candidates)
        own = self._extend(candidates)
        best = maximum(self.totals, candidates.count)
        if best < _NO_PATH:
            return 0
        count = self._survivors(candidates, best)
        if count > self.pruning.beam:
            count = self._narrow(count)

        first = self.firsts[self.columns]
        room: Py_ssize_t = (first + count) * sizeof(Node)
        if room > self.node_memory.capacity:
            self.nodes = cast(pointer[Node], self.node_memory.reserve(room))
        for rank in range(count):
            chosen = self.kept[rank]
            node = address(self.nodes[first + rank])
            node.state = candidates.states[chosen] if candidates.states else chosen
            node.score = self.totals[chosen] - best
            node.own = own[chosen] - best
        self.offset += best
        self.columns += 1
        self.firsts[self.columns] = first + count
        if self.columns & 0x3FFF == 0:
            check_interrupt()
        return count > 0

    def _within_reach(self, candidates: Candidates) -> Candidates:
        floor = maximum(candidates.scores, candidates.count) - self.pruning.reach
        count: Py_ssize_t = 0
        for place in range(candidates.count):
            self.near_states[count] = candidates.states[place] if candidates.states else place
            self.near_scores[count] = candidates.scores[place]
            count += candidates.scores[place] >= floor
        return Candidates(count, self.near_states, self.near_scores)

    def _extend(self, candidates: Candidates) -> p_const_float:
        """Set `totals[candidate]` to its best path's score. Returns the token's share of each."""
        count = candidates.count
        totals = self.totals
        links = self.links
        first = self.firsts[self.columns - 1]
        row: p_const_float = links
        for previous in range(first, self.firsts[self.columns]):
            node = self.nodes[previous]
            if candidates.states:
                for place in range(count):
                    links[place] = self.link(node.state, candidates.states[place])
            else:
                row = address(self.transitions.table[node.state, 0])
            if previous == first:
                for place in range(count):
                    totals[place] = node.score + row[place]
            else:
                for place in range(count):
                    totals[place] = max(totals[place], node.score + row[place])
        own: p_const_float = candidates.scores
        if self.columns == self.length:
            for place in range(count):
                state: cython.int = candidates.states[place] if candidates.states else place
                links[place] = own[place] + self.link(state, self.transitions.states)
            own = links
        for place in range(count):
            totals[place] += own[place]
        return own

    def _survivors(self, candidates: Candidates, best: cython.float) -> Py_ssize_t:
        """List in `kept` the candidates that can still come within the slack of the best path."""
        totals = self.totals
        kept = self.kept
        floor = best - self.pruning.slack
        count: Py_ssize_t = 0
        if not (self.transitions.bounded and self.columns < self.length and self.pruning.beam > 1):
            for place in range(candidates.count):
                kept[count] = place
                count += totals[place] >= floor
            return count
        leader = position_of(totals, candidates.count, best)
        if candidates.states:
            gains = address(self.transitions.gains[candidates.states[leader], 0])
            for place in range(candidates.count):
                kept[count] = place
                count += totals[place] + gains[candidates.states[place]] >= floor
            return count
        gains = address(self.transitions.gains[leader, 0])
        rivals: cython.int = -1
        for place in range(candidates.count):
            rivals += totals[place] + gains[place] >= floor
        if rivals == 0:  # as for most tokens, and that count was vectorised
            kept[0] = leader
            return 1
        for place in range(candidates.count):
            kept[count] = place
            count += totals[place] + gains[place] >= floor
        return count

    def _narrow(self, count: Py_ssize_t) -> Py_ssize_t:
        """Cut `kept` to the beam by insertion, best first. Ties go to the earlier candidate."""
        size: Py_ssize_t = 0
        for rank in range(count):
            chosen = self.kept[rank]
            place = size
            while place > 0 and self.totals[self.kept[place - 1]] < self.totals[chosen]:
                if place < self.pruning.beam:
                    self.kept[place] = self.kept[place - 1]
                place -= 1
            if place < self.pruning.beam:
                self.kept[place] = chosen
                size = min(size + 1, self.pruning.beam)
        return size

    def link(self, previous: cython.int, following: cython.int) -> cython.float:
        """The transition's score. Sums over parts are remembered, since few pairs are common."""
        if self.transitions.dense:
            if following == self.transitions.states:
                return self.transitions.ends[previous]
            return self.transitions.table[previous, following]
        memo = address(self.memos[(cast(Py_ssize_t, previous) * 7919 + following) & (_MEMOS - 1)])
        if memo.previous != previous or memo.following != following or memo.version != self.version:
            memo[0] = Memo(
                previous, following, self.version, self.transitions.score(previous, following)
            )
        return memo.score

    def forget_links(self) -> cython.void:
        """Call it after the transitions have changed."""
        self.version = self.version % 2000000000 + 1

    def best_before(self, column: Py_ssize_t, node: Py_ssize_t) -> Py_ssize_t:
        """The node in `column` from which the best path reaches `node`, which is in the next.

        A `node` of -1 is the sentence's end.
        """
        choice = self.firsts[column]
        if self.firsts[column + 1] - choice == 1:
            return choice
        best: cython.float = -3e38
        for previous in range(self.firsts[column], self.firsts[column + 1]):
            score = self.nodes[previous].score
            if node >= 0:
                score += self.link(self.nodes[previous].state, self.nodes[node].state)
            choice = previous if score > best else choice
            best = max(best, score)
        return choice

    def trace(self) -> cython.void:
        """Set `path[token]` to the states of the best path."""
        node: Py_ssize_t = -1
        for column in range(self.length, 0, -1):
            node = self.best_before(column, node)
            self.path[column - 1] = self.nodes[node].state


def maximum(values: p_const_float, count: Py_ssize_t) -> cython.float:
    best: cython.float = -3e38
    for place in range(count):
        best = max(best, values[place])
    return best


def position_of(values: p_const_float, count: Py_ssize_t, value: cython.float) -> Py_ssize_t:
    """A place that holds the value, or 0."""
    # Adding up the places that match vectorises, and is right unless there are several.
    matches: cython.int = 0
    total: cython.int = 0
    place: cython.int
    for place in range(cast(cython.int, count)):
        match: cython.int = -cast(cython.int, values[place] == value)
        matches -= match
        total += place & match
    if matches <= 1:
        return total
    for place in range(count):
        if values[place] == value:
            return place
    return 0
