# cython: infer_types=True
"""Moves weights along a gradient. Each weight has a memory beside it.

For the CRF the memory is AdaGrad's sum of squares. For the perceptron it is the sum of changes
times the `clock`, from which the average over all sentences follows at the end.
"""

import cython
import numpy as np
from cython import Py_ssize_t, address, p_const_float, p_float, pointer
from cython.cimports.libc.math import sqrtf
from cython.cimports.tagsmith.features._rows import DENSE, Cell, Row
from cython.cimports.tagsmith.learn._optimizer import Gradient


class Optimizer:
    def __init__(self, network, rows, transitions, matrices, schedule):
        self.network = network
        self.rows = rows
        self.transitions = transitions
        self.adaptive = schedule.is_crf
        self.learns_edges = not schedule.textbook
        self.rate = schedule.rate
        self.damping = schedule.damping
        self.least_new = schedule.least_new
        self.vector_rate = schedule.vector_rate
        self.hidden_rate = schedule.hidden_rate
        self.inner_rate = schedule.inner_rate
        self.link_rate = schedule.link_rate
        self.paces = np.zeros(0, np.float32)
        self.vector_weights, self.hidden_weights = matrices
        start = schedule.matrix_damping if schedule.is_crf else 0
        self.vector_memory, self.hidden_memory = [np.full_like(each, start) for each in matrices]
        self.scaled = np.zeros(network.width, np.float32)
        size = self.transitions.states + 1
        self.pair_memory = np.zeros(0, np.float32)
        if not self.transitions.dense:
            size = len(self.transitions.part_scores)
            self.pair_memory = np.zeros_like(self.transitions.pair_scores)
        self.link_memory = np.zeros((size, size), np.float32)

    def _step(
        self, weight: p_float, memory: p_float, amount: cython.float, pace: cython.float
    ) -> cython.void:
        """`pace` scales the learning rate."""
        if self.adaptive:
            memory[0] += amount * amount
            weight[0] += self.rate * pace * amount / sqrtf(memory[0] + self.damping)
        else:
            weight[0] += self.rate * pace * amount
            memory[0] += self.clock * self.rate * pace * amount

    def update_prior(self, amount: cython.float) -> cython.void:
        if self.adaptive:  # a perceptron's fixed steps would swamp it
            weight = address(self.network.prior_weight)
            self._step(weight, address(self.prior_memory), amount, 1)
            weight[0] = max(weight[0], 0.01)  # it also keeps the tags off the list behind

    def update_rows(
        self,
        features: cython.p_const_int,
        values: p_const_float,
        count: Py_ssize_t,
        gradient: Gradient,
    ) -> cython.int:
        """Only dense rows reach the hidden layer, and they have one memory for all of it."""
        width = self.rows.width
        units = self.network.units
        for place in range(count):
            value: cython.float = values[place] if values else 1
            feature: cython.int = features[place]
            pace: cython.float = self.paces[feature] if feature < self.paces.shape[0] else 1
            row = self.rows.rows + feature
            done: Py_ssize_t = 0
            while done < gradient.count and row.capacity != DENSE:
                unit: cython.int = gradient.units[done]
                if abs(gradient.amounts[unit]) < self.least_new and row.size == 0:
                    done += 1
                else:
                    done += self._update_sparse(row, unit, value * gradient.amounts[unit], pace)
            if row.capacity != DENSE:
                continue
            weights = self.rows.block + row.start * self.rows.pitch
            memories = weights + width
            for rank in range(done, gradient.count):
                unit = gradient.units[rank]
                self._step(weights + unit, memories + unit, value * gradient.amounts[unit], pace)
            if width > units:
                memories[units] += value * value * gradient.hidden_square
                size: cython.float = self.rate * pace / sqrtf(memories[units] + self.damping)
                for column in range(units, width):
                    weights[column] += size * value * gradient.amounts[column]
        return 0

    def _update_sparse(
        self, row: pointer[Row], column: cython.int, amount: cython.float, pace: cython.float
    ) -> cython.int:
        """Returns 0, and changes no weight, if the row had to be moved first."""
        cells = self.rows.cells + row.start
        place: Py_ssize_t = 0
        while place < row.size and cells[place].column != column:
            place += 1
        if place == row.size:
            if row.size and abs(amount) < self.least_new:
                return 1
            if row.size == row.capacity:
                self.rows.make_room(row, max(2, 2 * row.size))
                return 0
            cells[place] = Cell(column, 0, 0)
            row.size += 1
        self._step(address(cells[place].weight), address(cells[place].memory), amount, pace)
        return 1

    def update_vectors(self, inputs: p_const_float, amounts: p_const_float) -> cython.void:
        weights, memory = address(self.vector_weights[0, 0]), address(self.vector_memory[0, 0])
        count, width = self.vector_weights.shape[0], self.network.width
        self._update_matrix(weights, memory, inputs, count, amounts, width, self.vector_rate)

    def update_hidden(self, hidden: p_const_float, amounts: p_const_float) -> cython.void:
        weights, memory = address(self.hidden_weights[0, 0]), address(self.hidden_memory[0, 0])
        count, width = self.network.hidden, self.network.units
        self._update_matrix(weights, memory, hidden, count, amounts, width, self.hidden_rate)

    def _update_matrix(
        self,
        weights: p_float,
        memory: p_float,
        inputs: p_const_float,
        count: Py_ssize_t,
        amounts: p_const_float,
        width: Py_ssize_t,
        rate: cython.float,
    ) -> cython.void:
        """Add the outer product. AdaGrad keeps one memory for all of a column's weights."""
        scaled = address(self.scaled[0])
        for column in range(width):
            scaled[column] = rate * amounts[column]
        if self.adaptive:
            square: cython.float = 0
            for place in range(count):
                square += inputs[place] * inputs[place]
            for column in range(width):
                memory[column] += square * amounts[column] * amounts[column]
                scaled[column] /= sqrtf(memory[column])
            for column in range(self.network.units, width):
                scaled[column] *= self.inner_rate
        for place in range(count):
            if inputs[place] != 0:
                size: cython.float = self.rate * inputs[place]
                for column in range(width):
                    weights[place * width + column] += size * scaled[column]
                if not self.adaptive:
                    size *= self.clock
                    for column in range(width):
                        memory[place * width + column] += size * scaled[column]

    def update_link(
        self, previous: cython.int, following: cython.int, amount: cython.float
    ) -> cython.void:
        edge = self.transitions.states
        if self.transitions.dense:
            if self.learns_edges or (previous != edge and following != edge):
                score = self.transitions.score(previous, following)
                memory = address(self.link_memory[previous, following])
                self._step(address(score), memory, amount, 1)
                self.transitions.assign(previous, following, score)
            return
        pair = self.transitions.find_pair(previous, following)
        if pair >= 0:
            memory = address(self.pair_memory[pair])
            self._step(address(self.transitions.pair_scores[pair]), memory, amount, 1)
        bounds = address(self.transitions.part_bounds[0])
        for left in range(bounds[previous], bounds[previous + 1]):
            scores = address(self.transitions.part_scores[self.transitions.parts[left], 0])
            memory = address(self.link_memory[self.transitions.parts[left], 0])
            for right in range(bounds[following], bounds[following + 1]):
                part: cython.int = self.transitions.parts[right]
                self._step(scores + part, memory + part, amount, self.link_rate)

    def export(self, memory_scale):
        pairs = np.zeros(0, np.float32)
        if self.transitions.dense:
            edge = self.transitions.states
            table, ends = np.asarray(self.transitions.table), np.asarray(self.transitions.ends)
            links = np.column_stack([table[:, :edge], ends[: edge + 1]])
        else:
            links = np.asarray(self.transitions.part_scores)
            pairs = np.asarray(self.transitions.pair_scores)
        scale = np.float32(memory_scale)
        return (
            np.asarray(self.vector_weights) + scale * np.asarray(self.vector_memory),
            links + scale * np.asarray(self.link_memory),
            pairs + scale * np.asarray(self.pair_memory),
            self.network.prior_weight + memory_scale * self.prior_memory,
        )
