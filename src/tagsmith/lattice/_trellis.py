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
from cython.cimports.tagsmith.core._memory import Buffer, check_interrupt
from cython.cimports.tagsmith.lattice._transitions import Transitions
from cython.cimports.tagsmith.lattice._trellis import (
    BUNDLE,
    ONE,
    Candidates,
    Memo,
    Node,
    Offer,
    Pruning,
)

from tagsmith.lattice.scores import LEAST_POSSIBLE

_NO_PATH = declare(cython.float, LEAST_POSSIBLE)
_WORST = declare(cython.float, -3e38)
_MEMOS = declare(Py_ssize_t, 1 << 15)


class Trellis:
    """Column `c` holds `nodes[firsts[c]:firsts[c + 1]]`. Column 0 is the start; token 0 is next.

    The last column's scores include the step to the sentence's end. One thread uses it at a time.

    `favourite` may point at a guess of the next column's only state, or at -1. A right guess saves
    time, a wrong one is put right, and neither changes a result.
    """

    def __init__(self, transitions: Transitions):
        self.transitions = transitions
        self.node_memory = Buffer()
        self.column_memory = Buffer()
        self.path_memory = Buffer()
        self.scratch = Buffer()
        self.memo_memory = Buffer()
        width: Py_ssize_t = transitions.stride + 4
        self.totals = cast(p_float, self.scratch.zeros(8 * width * sizeof(cython.float)))
        self.spare = self.totals + width
        self.arrivals = self.spare + width
        self.closing = self.arrivals + width
        self.no_gains = self.closing + width
        self.near_scores = self.no_gains + width
        self.near_states = cast(p_int, self.near_scores + width)
        self.kept = self.near_states + width
        self.version = 1
        if not transitions.dense:
            self.memos = cast(pointer[Memo], self.memo_memory.zeros(_MEMOS * sizeof(Memo)))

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

    def advance(self, candidates: Offer) -> cython.int:
        """Add a token's column. Returns 0, and adds none, if no path reaches any candidate."""
        if not self.transitions.dense:
            near = self._within_reach(candidates)
            candidates = address(near)
        arrivals = self._arrivals(candidates)
        own = self._with_ends(candidates) if self.columns == self.length else candidates.scores
        totals = self.totals
        best: cython.float = _WORST
        count: Py_ssize_t = 1
        favourite: cython.int = self.favourite[0] if self.favourite else -1
        if favourite >= 0 and self._wins(candidates, arrivals, favourite):
            self.kept[0] = favourite
            best = arrivals[favourite] + own[favourite]
            totals[favourite] = best
        else:
            for place in range(candidates.count):
                totals[place] = arrivals[place] + own[place]
                best = max(best, totals[place])
            count = self._survivors(candidates, best)
            if count > self.pruning.beam:
                count = self._narrow(count)
        if best < _NO_PATH:
            return 0
        if self.favourite and self._can_bound():
            self.favourite[0] = self.kept[0] if count == 1 else -1
        self._add_column(candidates, count, own, best)
        return count > 0

    def _add_column(
        self, candidates: Offer, count: Py_ssize_t, own: p_const_float, best: cython.float
    ) -> cython.int:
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
        return 0

    def _within_reach(self, candidates: Offer) -> Candidates:
        floor = maximum(candidates.scores, candidates.count) - self.pruning.reach
        count: Py_ssize_t = 0
        for place in range(candidates.count):
            self.near_states[count] = candidates.states[place] if candidates.states else place
            self.near_scores[count] = candidates.scores[place]
            count += candidates.scores[place] >= floor
        return Candidates(count, self.near_states, self.near_scores)

    def _arrivals(self, candidates: Offer) -> p_const_float:
        """The best score with which a path arrives at each candidate, before its own."""
        first, end = self.firsts[self.columns - 1], self.firsts[self.columns]
        arrivals = self.arrivals
        if candidates.states:
            for place in range(candidates.count):
                arrivals[place] = _WORST
            for previous in range(first, end):
                node = self.nodes[previous]
                for place in range(candidates.count):
                    link = self.link(node.state, candidates.states[place])
                    arrivals[place] = max(arrivals[place], node.score + link)
            return arrivals
        # Most columns have a single node, whose score is 0, so that its row is the answer.
        best: p_const_float = address(self.transitions.table[self.nodes[first].state, 0])
        rows = declare(p_const_float[BUNDLE])
        scores = declare(cython.float[BUNDLE])
        lead: cython.float = self.nodes[first].score
        previous = first + 1
        while previous < end:
            for rank in range(BUNDLE):
                node = self.nodes[min(previous + rank, end - 1)]
                rows[rank] = address(self.transitions.table[node.state, 0])
                scores[rank] = node.score
            # Two buffers take turns, or the compiler would not vectorise.
            arrivals = self.spare if best == self.arrivals else self.arrivals
            for place in range(candidates.count // 4 * 4):
                arrival: cython.float = lead + best[place]
                for rank in range(BUNDLE):
                    arrival = max(arrival, scores[rank] + rows[rank][place])
                arrivals[place] = arrival
            best, lead = arrivals, 0
            previous += BUNDLE
        return best

    def _with_ends(self, candidates: Offer) -> p_const_float:
        """The last token's own scores include the step to the sentence's end."""
        closing, own = self.closing, candidates.scores
        if not candidates.states:
            ends = address(self.transitions.ends[0])
            for state in range(candidates.count // 4 * 4):
                closing[state] = own[state] + ends[state]
            return closing
        edge = self.transitions.states
        for place in range(candidates.count):
            last: cython.int = candidates.states[place]
            if self.transitions.dense:
                closing[place] = own[place] + self.transitions.ends[last]
            else:
                closing[place] = own[place] + self._remembered(last, edge)
        return closing

    def _can_bound(self) -> cython.bint:
        return self.transitions.bounded and self.columns < self.length and self.pruning.beam > 1

    def _wins(self, candidates: Offer, arrivals: p_const_float, state: cython.int) -> cython.bint:
        """Whether this state would be the only survivor. It takes one pass, not three."""
        if candidates.states or not self._can_bound():
            return False
        own = candidates.scores
        gains = address(self.transitions.gains[state, 0])
        floor: cython.float = arrivals[state] + own[state] - self.pruning.slack
        reach = self.pruning.reach
        count: cython.int = 0
        for rival in range(candidates.count // 4 * 4):
            count += arrivals[rival] + own[rival] + min(gains[rival], reach) >= floor
        return count == 1

    def _survivors(self, candidates: Offer, best: cython.float) -> Py_ssize_t:
        """List in `kept` the candidates that can still come within the slack of the best path."""
        totals = self.totals
        kept = self.kept
        floor = best - self.pruning.slack
        leader = position_of(totals, candidates.count, best)
        gains = self.no_gains
        if self._can_bound():
            state: cython.int = candidates.states[leader] if candidates.states else leader
            gains = address(self.transitions.gains[state, 0])
        count: Py_ssize_t = 0
        if candidates.states:
            for place in range(candidates.count):
                kept[count] = place
                count += totals[place] + gains[candidates.states[place]] >= floor
            return count
        # Most tokens keep the leader and at most one rival, which a vectorised sum then names.
        tally: cython.int = 0
        reach = self.pruning.reach
        for state in range(cast(cython.int, candidates.count) // 4 * 4):
            survives: cython.int = totals[state] + min(gains[state], reach) >= floor
            tally += (ONE + state) & -survives
        if tally < 3 * ONE:
            rival: cython.int = tally % ONE - leader if tally >= 2 * ONE else leader
            kept[0], kept[1] = min(leader, rival), max(leader, rival)
            return tally // ONE
        for place in range(candidates.count):
            kept[count] = place
            count += totals[place] + min(gains[place], reach) >= floor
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
        """The score of a step to a state, which is not the sentence's edge."""
        if self.transitions.dense:
            return self.transitions.table[previous, following]
        return self._remembered(previous, following)

    def _remembered(self, previous: cython.int, following: cython.int) -> cython.float:
        """Sums over parts are kept, since few pairs are common."""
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

        A `node` of -1 is the sentence's end. `arrivals` is left with the score by way of each.
        """
        first = self.firsts[column]
        following: cython.int = self.nodes[node].state if node >= 0 else -1
        choice = first
        best: cython.float = _WORST
        for previous in range(first, self.firsts[column + 1]):
            score: cython.float = self.nodes[previous].score
            if node >= 0:
                score += self.link(self.nodes[previous].state, following)
            self.arrivals[previous - first] = score
            choice = previous if score > best else choice
            best = max(best, score)
        return choice

    def trace(self) -> cython.void:
        """Set `path[token]` to the states of the best path."""
        node: Py_ssize_t = -1
        for column in range(self.length, 0, -1):
            is_alone: cython.bint = self.firsts[column + 1] - self.firsts[column] == 1
            node = self.firsts[column] if is_alone else self.best_before(column, node)
            self.path[column - 1] = self.nodes[node].state


def maximum(values: p_const_float, count: Py_ssize_t) -> cython.float:
    best: cython.float = _WORST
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
