# cython: infer_types=True
"""The training loop of both the CRF and the perceptron.

A sentence fills two trellises with the same scores: one holds the right paths (many, where tags
are missing or ambiguous) and one holds all. The CRF moves from the expected features of the second
to those of the first. The perceptron does the same with just the best path of each.

A token whose right tag has no rival close behind rests for some epochs: it is held to that tag, and
its features are not summed.
"""

import cython
import numpy as np
from cython import Py_ssize_t, address, cast, declare, p_float, pointer
from cython.cimports.libc.stdint import int64_t
from cython.cimports.tagsmith.core._memory import check_interrupt
from cython.cimports.tagsmith.lattice._posterior import Posterior
from cython.cimports.tagsmith.lattice._trellis import Candidates, Pruning, Trellis
from cython.cimports.tagsmith.learn._difference import Difference
from cython.cimports.tagsmith.model._worker import Choices

from tagsmith.core._batch import check_bounds
from tagsmith.core.errors import InputError

_STALE_LINKS = declare(Py_ssize_t, 32)  # sentences for which sums over parts are reused
_UNLIMITED = declare(cython.float, 1e9)


class Trainer:
    def __init__(self, layers, schedule):
        self.layers = layers
        self.sample = self.layers.sample
        self.optimizer = self.layers.optimizer
        self.right = Trellis(self.optimizer.transitions)
        self.predicted = Trellis(self.optimizer.transitions)
        self.right_beliefs = Posterior(self.right)
        self.predicted_beliefs = Posterior(self.predicted)
        self.difference = Difference(self.right_beliefs, self.predicted_beliefs, schedule.least)
        self.pruning = Pruning(schedule.slack, schedule.reach, schedule.beam)
        self.margin = schedule.margin
        self.safe_lead = schedule.safe_lead
        self.longest_rest = schedule.longest_rest
        self.picked_scores = np.zeros(self.layers.network.states, np.float32)

    def load(self, bounds, choices, gold, rival=None):
        token_count = self.sample.listing.token_count
        check_bounds(bounds, token_count)
        self.has_rival = rival is not None
        for rows in (gold, rival) if self.has_rival else (gold,):
            if len(rows) != token_count or np.any((rows < 0) | (rows >= choices.row_count)):
                raise ValueError("each token needs a row of choices")
        self.bounds, self.gold, self.rival = bounds, gold, rival
        self.choices = Choices(choices, choices.row_count, self.layers.network.states)
        self.streaks, self.rests = np.zeros((2, token_count), np.uint8)
        self.sample.count_uses()
        self.optimizer.rows.grow(self.sample.listing.index.count)

    def run(
        self, order: cython.const[int64_t][::1], first_rate: cython.float, last_rate: cython.float
    ):
        count: Py_ssize_t = len(order)
        if count and not 0 <= np.min(order) <= np.max(order) < len(self.bounds) - 1:
            raise IndexError("there is no such sentence")
        loss = 0.0
        unchecked: Py_ssize_t = 0  # tokens
        with cython.nogil:
            for step in range(count):
                self.optimizer.rate = first_rate + (last_rate - first_rate) * step / count
                first: Py_ssize_t = self.bounds[order[step]]
                loss += self._learn(first, self.bounds[order[step] + 1] - first)
                self.optimizer.clock += 1
                if step % _STALE_LINKS == _STALE_LINKS - 1 or step == count - 1:
                    self.right.forget_links()
                    self.predicted.forget_links()
                unchecked += self.bounds[order[step] + 1] - first
                if unchecked > 0x2000:
                    unchecked = 0
                    check_interrupt()
        return loss

    def decode(self, sentence: Py_ssize_t):
        first, end = np.asarray(self.bounds)[sentence : sentence + 2].tolist()
        self._fill(first, end - first)
        self.predicted.trace()
        return [self.predicted.path[token] for token in range(self.predicted.length)]

    def _learn(self, first: Py_ssize_t, length: Py_ssize_t) -> cython.double:
        self._fill(first, length)
        if self.optimizer.adaptive:
            self.right_beliefs.forward()
            self.right_beliefs.backward()
            self.predicted_beliefs.forward()
            self.predicted_beliefs.backward()
        else:
            self.right_beliefs.trust_best_path()
            self.predicted_beliefs.trust_best_path()
        self.difference.take()
        changes, firsts = self.difference.changes, self.difference.firsts
        for position in range(length):
            count = firsts[position + 1] - firsts[position]
            if count:
                self.layers.backward(first + position, position, changes + firsts[position], count)
        for place in range(self.difference.first_link, self.difference.size):
            change = changes[place]
            self.optimizer.update_link(change.previous, change.state, change.amount)
        self._grant_rests(first, length)
        return max(self.predicted_beliefs.log_total - self.right_beliefs.log_total, 0.0)

    def _fill(self, first: Py_ssize_t, length: Py_ssize_t) -> cython.int:
        """Fill both trellises."""
        self.sample.begin(length)
        for token in range(first, first + length):
            if not self.rests[token]:
                self.sample.warm(token)
        for token in range(first, first + length):
            if self.rests[token]:
                self.sample.skip()
            else:
                self.sample.add(token)
        self.layers.begin()
        # Pruning can lead into a dead end, where span rules meet a token that is held to its tag.
        unpruned = Pruning(_UNLIMITED, _UNLIMITED, self.layers.network.states)
        if self._sweep(first, length, self.pruning) or self._sweep(first, length, unpruned):
            return 0
        with cython.gil:
            raise InputError("the scores have overflowed; scale the features' values down")

    def _sweep(self, first: Py_ssize_t, length: Py_ssize_t, pruning: Pruning) -> cython.int:
        self.right.begin(length, pruning)
        self.predicted.begin(length, pruning)
        for position in range(length):
            self.layers.warm(position + 1)
            if not self._advance(first + position, position):
                return 0
        return 1

    def _advance(self, token: Py_ssize_t, position: Py_ssize_t) -> cython.int:
        """Add a token to both trellises. Returns 0 at a dead end."""
        allowed = self.choices.row(self.gold[token])
        if self.rests[token]:
            self.picked_scores[0] = 0
            allowed.scores = address(self.picked_scores[0])
            return self.right.advance(address(allowed)) and self.predicted.advance(address(allowed))
        scored = declare(Candidates)
        self.layers.forward(token, position, address(allowed), address(scored))
        self._pick(address(scored), address(allowed), self.margin)
        if not self.right.advance(address(allowed)):
            return 0
        if not self.has_rival:
            return self.predicted.advance(address(scored))
        allowed = self.choices.row(self.rival[token])
        self._pick(address(scored), address(allowed), 0)
        return self.predicted.advance(address(allowed))

    def _pick(
        self,
        scored: pointer[cython.const[Candidates]],
        allowed: pointer[Candidates],
        margin: cython.float,
    ) -> cython.void:
        """Give the allowed their scores, lowered by `margin` in both. None named means all."""
        if allowed.count == 0:
            allowed[0] = scored[0]
            return
        scores = cast(p_float, scored.scores)
        for rank in range(allowed.count):
            place: Py_ssize_t = allowed.states[rank]
            if scored.states:
                place = 0
                while place < scored.count - 1 and scored.states[place] != allowed.states[rank]:
                    place += 1
            scores[place] -= margin
            self.picked_scores[rank] = scores[place]
        allowed.scores = address(self.picked_scores[0])

    def _grant_rests(self, first: Py_ssize_t, length: Py_ssize_t) -> cython.void:
        firsts = self.predicted.firsts + 1
        for position in range(length):
            token: Py_ssize_t = first + position
            if self.rests[token]:
                self.rests[token] -= 1
                continue
            allowed = self.choices.row(self.gold[token])
            changes = self.difference.firsts + position
            safe: cython.int = (allowed.count == 1) & (changes[0] == changes[1])
            for node in range(firsts[position], firsts[position + 1]):
                rival = self.predicted.nodes[node]
                safe &= (rival.state == allowed.states[0]) | (rival.score < -self.safe_lead)
            self.streaks[token] = safe * min(self.streaks[token] + 1, self.longest_rest)
            self.rests[token] = self.streaks[token]
