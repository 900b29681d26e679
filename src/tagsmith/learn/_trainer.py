# cython: infer_types=True
"""The training loop of both the CRF and the perceptron.

A sentence fills two trellises with the same scores: one holds the right paths (many, where tags
are missing or ambiguous) and one holds all. The CRF moves from the expected features of the second
to those of the first. The perceptron does the same with just the best path of each.

A token whose right tag has no rival close behind rests for some epochs: it is held to that tag, and
its features are not summed. Between two others that rest, it is left out of the trellises.
"""

import cython
import numpy as np
from cython import Py_ssize_t, address, cast, declare, p_float, pointer
from cython.cimports.libc.stdint import int64_t
from cython.cimports.tagsmith.core._memory import Buffer, check_interrupt
from cython.cimports.tagsmith.lattice._posterior import Posterior
from cython.cimports.tagsmith.lattice._trellis import Candidates, Pruning, Trellis
from cython.cimports.tagsmith.learn._difference import Difference
from cython.cimports.tagsmith.model._worker import Choices

from tagsmith.core._batch import check_bounds
from tagsmith.core.errors import InputError
from tagsmith.lattice.scores import UNLIMITED

_STALE_LINKS = declare(Py_ssize_t, 32)  # sentences for which sums over parts are reused
_UNLIMITED = declare(cython.float, UNLIMITED)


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
        self.unrivalled_rest = schedule.unrivalled_rest
        self.margin = schedule.margin
        self.safe_lead = schedule.safe_lead
        self.longest_rest = schedule.longest_rest
        self.picked_scores = np.zeros(self.layers.network.states, np.float32)
        self.token_memory = Buffer()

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
                first, end = self.bounds[order[step]], self.bounds[order[step] + 1]
                loss += self._learn(first, end)
                self.optimizer.clock += 1
                if step % _STALE_LINKS == _STALE_LINKS - 1 or step == count - 1:
                    self.right.forget_links()
                    self.predicted.forget_links()
                unchecked += end - first
                if unchecked > 0x2000:
                    unchecked = 0
                    check_interrupt()
        return loss

    def decode(self, sentence: Py_ssize_t):
        first, end = np.asarray(self.bounds)[sentence : sentence + 2].tolist()
        self._fill(first, end)
        self.predicted.trace()
        return [self.predicted.path[token] for token in range(self.predicted.length)]

    def _learn(self, first: Py_ssize_t, end: Py_ssize_t) -> cython.double:
        self._fill(first, end)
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
        for position in range(self.length):
            count = firsts[position + 1] - firsts[position]
            if count:
                token = self.tokens[position]
                self.layers.backward(token, position, changes + firsts[position], count)
        for place in range(self.difference.first_link, self.difference.size):
            change = changes[place]
            self.optimizer.update_link(change.previous, change.state, change.amount)
        self._grant_rests()
        return max(self.predicted_beliefs.log_total - self.right_beliefs.log_total, 0.0)

    def _fill(self, first: Py_ssize_t, end: Py_ssize_t) -> cython.int:
        """Fill both trellises."""
        self._choose_tokens(first, end)
        self.sample.begin(self.length)
        for position in range(self.length):
            if self.rests[self.tokens[position]]:
                self.sample.skip()
            else:
                self.sample.add(self.tokens[position])
        self.layers.begin()
        # Pruning can lead into a dead end, where span rules meet a token that is held to its tag.
        unpruned = Pruning(_UNLIMITED, _UNLIMITED, self.layers.network.states)
        if self._sweep(self.pruning) or self._sweep(unpruned):
            return 0
        with cython.gil:
            raise InputError("the scores have overflowed; scale the features' values down")

    def _choose_tokens(self, first: Py_ssize_t, end: Py_ssize_t) -> cython.int:
        """List in `tokens` those that the trellises need, and count down the others' rests."""
        self.tokens = cast(pointer[Py_ssize_t], self.token_memory.reserve(8 * (end - first)))
        self.length = 0
        run: Py_ssize_t = 0  # of resting tokens, up to this one
        for token in range(first, end):
            run = run + 1 if self.rests[token] else 0
            if run == 0:
                self.sample.warm(token)
            elif run > 2 and self._may_follow(self.tokens[self.length - 2], token):
                self.length -= 1
                self.rests[token - 1] -= 1
            self.tokens[self.length] = token
            self.length += 1
        return 0

    def _may_follow(self, previous: Py_ssize_t, following: Py_ssize_t) -> cython.bint:
        """Whether span rules allow the state of one resting token right after another's."""
        before = self.choices.row(self.gold[previous]).states[0]
        after = self.choices.row(self.gold[following]).states[0]
        return self.right.link(before, after) > -_UNLIMITED

    def _sweep(self, pruning: Pruning) -> cython.int:
        self.right.begin(self.length, pruning)
        self.predicted.begin(self.length, pruning)
        for position in range(self.length):
            self.layers.warm(position + 1)
            if not self._advance(self.tokens[position], position):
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

    def _grant_rests(self) -> cython.void:
        """Each safe epoch in a row lengthens a token's rest; more so if it had no rival at all."""
        firsts = self.predicted.firsts + 1
        for position in range(self.length):
            token = self.tokens[position]
            if self.rests[token]:
                self.rests[token] -= 1
                continue
            allowed = self.choices.row(self.gold[token])
            changes = self.difference.firsts + position
            safe: cython.int = (allowed.count == 1) & (changes[0] == changes[1])
            for node in range(firsts[position], firsts[position + 1]):
                rival = self.predicted.nodes[node]
                safe &= (rival.state == allowed.states[0]) | (rival.score < -self.safe_lead)
            alone: cython.bint = firsts[position + 1] - firsts[position] == 1
            earned: cython.int = self.unrivalled_rest if alone else 1
            self.streaks[token] = safe * min(self.streaks[token] + earned, self.longest_rest)
            self.rests[token] = self.streaks[token]
