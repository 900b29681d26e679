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
from cython import NULL, Py_ssize_t, address, cast, p_const_float, p_float, p_int, pointer, sizeof
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tagsmith.core._memory import Buffer, check_interrupt, prefetch
from cython.cimports.tagsmith.features._guesser import Shortlist, Shortlists
from cython.cimports.tagsmith.features._listing import TERM_BITS
from cython.cimports.tagsmith.lattice._posterior import Posterior
from cython.cimports.tagsmith.lattice._trellis import Candidates, Pruning, Trellis
from cython.cimports.tagsmith.learn._difference import Difference
from cython.cimports.tagsmith.learn._optimizer import Gradient
from cython.cimports.tagsmith.model._worker import Choices

from tagsmith.core._batch import check_bounds

_STALE_LINKS = cython.declare(Py_ssize_t, 32)  # sentences for which sums over parts are reused


class Trainer:
    def __init__(self, listing, optimizer, schedule, unit_count, seed):
        self.unit_count = min(unit_count, optimizer.network.units)
        self.listing = listing
        self.optimizer = optimizer
        self.network = self.optimizer.network
        self.right = Trellis(self.optimizer.transitions)
        self.predicted = Trellis(self.optimizer.transitions)
        self.right_beliefs = Posterior(self.right)
        self.predicted_beliefs = Posterior(self.predicted)
        self.difference = Difference(self.right_beliefs, self.predicted_beliefs, schedule.least)
        self.pruning = Pruning(schedule.slack, schedule.reach, schedule.beam)
        self.right_pruning = self.pruning
        self.margin = schedule.margin
        self.safe_lead = schedule.safe_lead
        self.longest_rest = schedule.longest_rest
        self.dropout = schedule.dropout
        self.vector_dropout = schedule.vector_dropout
        self.forgetting = schedule.forgetting
        self.random = seed
        self.input_count = len(self.network.vector_weights)
        self.list_memory = Buffer()
        self.active_memory = Buffer()
        self.bound_memory = Buffer()
        self.sum_memory = Buffer()
        self.scratch = Buffer()
        room: Py_ssize_t = self.network.states + self.network.width + 4
        self.priors = cast(p_float, self.scratch.reserve(24 * room))
        memset(self.priors, 0, 24 * room)
        self.scores = self.priors + room
        self.right_scores = self.scores + room
        self.amounts = self.right_scores + room
        self.states = cast(p_int, self.amounts + room)
        self.units = self.states + room

    def load(self, bounds, choices, gold, rival=None):
        check_bounds(bounds, self.listing.token_count)
        self.has_rival = rival is not None
        for rows in (gold, rival) if self.has_rival else (gold,):
            if len(rows) != self.listing.token_count or np.any(
                (rows < 0) | (rows >= choices.row_count)
            ):
                raise ValueError("each token needs a row of choices")
        self.bounds, self.gold, self.rival = bounds, gold, rival
        self.choices = Choices(choices, choices.row_count, self.network.states)
        self.streaks, self.rests = np.zeros((2, len(gold)), np.uint8)
        self.uses = np.zeros(self.listing.index.count + 1, np.uint8)  # after a 0 for vectors
        for entry in range(self.listing.size if self.forgetting else 0):
            place: Py_ssize_t = self.listing.features[entry] + 1
            if place > 0:
                self.uses[place] += self.uses[place] < 255
        self.network.rows.grow(self.listing.index.count)

    def list_candidates(self, shortlists: Shortlists, first: Py_ssize_t, end: Py_ssize_t):
        self.shortlists = shortlists
        room: Py_ssize_t = self.listing.token_count * sizeof(Shortlist)
        self.lists = cast(pointer[Shortlist], self.list_memory.reserve(room))
        with cython.nogil:
            for token in range(max(first, 0), min(end, self.listing.token_count)):
                self.lists[token] = shortlists.find(self.listing.numbers[token])[0]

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
        self._sweep(first, end - first)
        self.predicted.trace()
        return [self.predicted.path[token] for token in range(self.predicted.length)]

    def _learn(self, first: Py_ssize_t, length: Py_ssize_t) -> cython.double:
        self.right_pruning = self.pruning
        if not self._sweep(first, length):
            # Span rules can lead a pruned search among the right paths into a dead end.
            self.right_pruning = Pruning(1e9, 1e9, self.network.states)
            if not self._sweep(first, length):
                self.skipped += 1
                return 0
        if self.optimizer.adaptive:
            self.right_beliefs.forward()
            self.right_beliefs.backward()
            self.predicted_beliefs.forward()
            self.predicted_beliefs.backward()
        else:
            self.right_beliefs.trust_best_path()
            self.predicted_beliefs.trust_best_path()
        self.difference.take()
        for position in range(length):
            if self.difference.firsts[position + 1] > self.difference.firsts[position]:
                self._update(first + position, position)
        for place in range(self.difference.first_link, self.difference.size):
            change = self.difference.changes[place]
            self.optimizer.update_link(change.previous, change.state, change.amount)
        self._grant_rests(first, length)
        return max(self.predicted_beliefs.log_total - self.right_beliefs.log_total, 0.0)

    def _grant_rests(self, first: Py_ssize_t, length: Py_ssize_t) -> cython.void:
        firsts = self.predicted.firsts + 1
        for position in range(length):
            token: Py_ssize_t = first + position
            allowed = self.choices.row(self.gold[token])
            changes = self.difference.firsts + position
            safe: cython.int = (allowed.count == 1) & (changes[0] == changes[1])
            for node in range(firsts[position], firsts[position + 1]):
                rival = self.predicted.nodes[node]
                safe &= (rival.state == allowed.states[0]) | (rival.score < -self.safe_lead)
            if self.rests[token]:
                self.rests[token] -= 1
            else:
                self.streaks[token] = safe * min(self.streaks[token] + 1, self.longest_rest)
                self.rests[token] = self.streaks[token]

    def _sweep(self, first: Py_ssize_t, length: Py_ssize_t) -> cython.int:
        entries: Py_ssize_t = self.listing.bounds[first + length] - self.listing.bounds[first] + 1
        self.active = cast(p_int, self.active_memory.reserve(8 * entries))
        self.values = cast(p_float, self.active + entries) if self.listing.has_values else NULL
        self.active_bounds = cast(pointer[Py_ssize_t], self.bound_memory.reserve(8 * length + 8))
        self.active_bounds[0] = 0
        room: Py_ssize_t = 4 * length * (self.network.width + self.input_count)
        self.sums = cast(p_float, self.sum_memory.reserve(room))
        self.inputs = self.sums + length * self.network.width
        memset(self.sums, 0, room)
        self.right.begin(length, self.right_pruning)
        self.predicted.begin(length, self.pruning)
        for position in range(length):
            self.active_bounds[position + 1] = self.active_bounds[position]
            if not self.rests[first + position]:
                self._choose(first + position, position)
        for position in range(length):
            fetched = self.active_bounds[position + 1]
            ahead = self.active_bounds[min(position + 2, length)] - fetched
            self.network.rows.warm(self.active + fetched, ahead)
            token: Py_ssize_t = first + position
            allowed = self.choices.row(self.gold[token])
            if self.rests[token]:
                allowed.scores = self.amounts  # zeros
                if not (
                    self.right.advance(address(allowed))
                    and self.predicted.advance(address(allowed))
                ):
                    return 0
                continue
            scored = self._score(token, self._add_up(position), allowed)
            picked = self._pick(scored, allowed, self.margin)
            if not self.right.advance(address(picked)):
                return 0
            if self.has_rival:
                scored = self._pick(scored, self.choices.row(self.rival[token]), 0)
            if not self.predicted.advance(address(scored)):
                return 0
        return 1

    def _draw(self) -> cython.float:
        """A random number from 0 up to 1."""
        self.random = self.random * cast(uint64_t, 6364136223846793005) + 1
        return cast(cython.int, self.random >> 40) * cast(cython.float, 1.0 / (1 << 24))

    def _choose(self, token: Py_ssize_t, position: Py_ssize_t) -> cython.void:
        """Note in `active` and `inputs` the token's features that dropout spares.

        Besides dropout, all features rarer than a random count are left out together, with
        probability `forgetting / (forgetting + uses)`. That is how an unknown word looks.
        """
        chance = self._draw()
        rare = cast(cython.int, min(self.forgetting * chance / (1 - chance), 254))
        uses = address(self.uses[0])
        features = self.listing.features
        start: Py_ssize_t = self.active_bounds[position]
        size: Py_ssize_t = start
        for entry in range(self.listing.bounds[token], self.listing.bounds[token + 1]):
            feature: cython.int = features[entry]
            self.active[size] = feature
            if self.values:
                self.values[size] = self.listing.values[entry]
            common: cython.bint = uses[max(feature + 1, 0)] > rare if rare else feature >= 0
            size += (self._draw() >= self.dropout) & common
        self.active_bounds[position + 1] = size
        for entry in range(start, size):
            prefetch(self.network.rows.rows + self.active[entry])
        if self.input_count:
            inputs = self.inputs + position * self.input_count
            for entry in range(self.listing.bounds[token], self.listing.bounds[token + 1]):
                code: cython.int = ~features[entry]
                if code >= 0 and self._draw() >= self.vector_dropout:
                    term = self.listing.extractor.terms + (code & ((1 << TERM_BITS) - 1))
                    value: cython.float = self.listing.values[entry] if self.values else 1
                    self.network.read_vector(
                        code >> TERM_BITS, term.size, value, inputs + term.first
                    )

    def _add_up(self, position: Py_ssize_t) -> p_float:
        sums = self.sums + position * self.network.width
        start: Py_ssize_t = self.active_bounds[position]
        count: Py_ssize_t = self.active_bounds[position + 1] - start
        values: p_float = self.values + start if self.values else NULL
        self.network.rows.add_up(self.active + start, values, count, sums)
        if self.input_count:
            inputs = self.inputs + position * self.input_count
            self.network.project(inputs, 0, self.input_count, sums)
        self.network.activate(sums)
        return sums

    def _score(self, token: Py_ssize_t, sums: p_const_float, allowed: Candidates) -> Candidates:
        """Fill `scores`. A candidate list gains the right states that it lacks."""
        prior = Candidates(0, NULL, NULL)
        if self.shortlists is not None:
            listed = self.shortlists.view(self.lists[token])
            memcpy(self.states, listed.states, 4 * listed.count)
            memcpy(self.priors, listed.scores, 4 * listed.count)
            prior = Candidates(listed.count, self.states, self.priors)
            for rank in range(allowed.count):
                state: cython.int = allowed.states[rank]
                missing: cython.int = 1
                for place in range(listed.count):
                    missing &= listed.states[place] != state
                if missing:
                    self.states[prior.count] = state
                    self.priors[prior.count] = self.shortlists.score_of(self.lists[token], state)
                    prior.count += 1
        self.network.score(sums, address(prior), self.scores)
        return prior

    def _pick(self, scored: Candidates, allowed: Candidates, margin: cython.float) -> Candidates:
        """The allowed among the scored, if any are named. Their scores drop by `margin` in both."""
        if allowed.count == 0:
            return scored
        scores = cast(p_float, scored.scores)
        for rank in range(allowed.count):
            place: Py_ssize_t = allowed.states[rank]
            if scored.states:
                place = 0
                while place < scored.count - 1 and scored.states[place] != allowed.states[rank]:
                    place += 1
            scores[place] -= margin
            self.right_scores[rank] = scores[place]
        return Candidates(allowed.count, allowed.states, self.right_scores)

    def _update(self, token: Py_ssize_t, position: Py_ssize_t) -> cython.int:
        """Carry a token's changes back from its states to every weight that scored them."""
        amounts = self.amounts
        units = self.network.units
        width = self.network.width
        prior_amount: cython.float = 0
        changes = self.difference.changes
        for place in range(self.difference.firsts[position], self.difference.firsts[position + 1]):
            for part in range(self.network.parts.shape[1]):
                amounts[self.network.parts[changes[place].state, part]] += changes[place].amount
            if self.shortlists is not None:
                prior = self.shortlists.score_of(self.lists[token], changes[place].state)
                prior_amount += changes[place].amount * prior
        memset(amounts + self.unit_count, 0, 4 * (units - self.unit_count))  # the padding of parts
        count: Py_ssize_t = 0
        for unit in range(units):
            self.units[count] = unit
            count += abs(amounts[unit]) > self.difference.least
        if self.shortlists is not None and self.optimizer.adaptive:  # fixed steps would swamp it
            weight = address(self.network.prior_weight)
            self.optimizer.step(weight, address(self.optimizer.prior_memory), prior_amount)
            weight[0] = max(weight[0], 0.01)  # it also keeps the tags off the list behind

        square: cython.float = 0
        if self.network.hidden:
            hidden = self.sums + position * width + units
            for place in range(self.network.hidden):
                total: cython.float = 0
                for rank in range(count):
                    unit = self.units[rank]
                    total += self.network.hidden_weights[place, unit] * amounts[unit]
                # The layer starts at 0, so 0 counts as awake.
                amounts[units + place] = total * (hidden[place] >= 0)
                square += amounts[units + place] * amounts[units + place]
                hidden[place] = max(hidden[place], cast(cython.float, 0))
            weights = address(self.optimizer.hidden_weights[0, 0])
            memory = address(self.optimizer.hidden_memory[0, 0])
            rate = self.optimizer.hidden_rate
            self.optimizer.update_matrix(
                weights, memory, hidden, width - units, amounts, units, rate
            )
        if self.input_count:
            weights = address(self.optimizer.vector_weights[0, 0])
            memory = address(self.optimizer.vector_memory[0, 0])
            inputs = self.inputs + position * self.input_count
            rate = self.optimizer.vector_rate
            self.optimizer.update_matrix(
                weights, memory, inputs, self.input_count, amounts, width, rate
            )

        start = self.active_bounds[position]
        values: p_float = self.values + start if self.values else NULL
        size = self.active_bounds[position + 1] - start
        gradient = Gradient(self.units, count, amounts, square)
        self.optimizer.update_rows(self.active + start, values, size, gradient)
        memset(amounts, 0, 4 * width)
        return 0
