# cython: infer_types=True
"""Expected counts over a corpus: the E-step of Baum-Welch."""

import cython
import numpy as np
from cython import NULL, Py_ssize_t, address
from cython.cimports.libc.stdint import int64_t
from cython.cimports.tagsmith.lattice._posterior import Posterior
from cython.cimports.tagsmith.lattice._transitions import Transitions
from cython.cimports.tagsmith.lattice._trellis import Candidates, Pruning, Trellis

from tagsmith.core._batch import check_bounds
from tagsmith.lattice.scores import IMPOSSIBLE


def expectations(scores, rows, bounds, transitions, slack: cython.float = 10.0):
    row_count, states = scores.shape
    table: Transitions = Transitions.from_table(transitions)
    check_bounds(bounds, len(rows))
    if table.states != states or (len(rows) and not 0 <= rows.min() <= rows.max() < row_count):
        raise ValueError("the scores, rows and transitions do not fit each other")
    padded = np.zeros((row_count, table.stride), np.float32)
    padded[:, :states] = np.maximum(scores, IMPOSSIBLE)
    state_counts = np.zeros((row_count, states))
    link_counts = np.zeros((states + 1, states + 1))

    own: cython.float[:, ::1] = padded
    row_of: cython.const[int64_t][::1] = np.ascontiguousarray(rows, np.int64)
    firsts: cython.const[int64_t][::1] = bounds
    by_row: cython.double[:, ::1] = state_counts
    by_link: cython.double[:, ::1] = link_counts
    trellis: Trellis = Trellis(table)
    posterior: Posterior = Posterior(trellis)
    log_likelihood = 0.0
    for sentence in range(len(firsts) - 1):
        first: Py_ssize_t = firsts[sentence]
        length: Py_ssize_t = firsts[sentence + 1] - first
        trellis.begin(length, Pruning(slack, slack, table.states))
        for token in range(first, first + length):
            candidates = Candidates(table.stride, NULL, address(own[row_of[token], 0]))
            if not trellis.advance(address(candidates)):
                break
        if length and trellis.columns > length:
            posterior.forward()
            posterior.backward()
            log_likelihood += posterior.log_total
            _count(posterior, row_of[first : first + length], by_row, by_link)
    return log_likelihood, state_counts, link_counts


@cython.cfunc
def _count(
    posterior: Posterior,
    row_of: cython.const[int64_t][::1],
    by_row: cython.double[:, ::1],
    by_link: cython.double[:, ::1],
) -> cython.void:
    nodes = posterior.trellis.nodes
    firsts = posterior.trellis.firsts
    edge = posterior.trellis.transitions.states
    for column in range(1, len(row_of) + 1):
        for node in range(firsts[column], firsts[column + 1]):
            state = nodes[node].state
            by_row[row_of[column - 1], state] += posterior.beliefs[node].probability
            for previous in range(firsts[column - 1], firsts[column]):
                by_link[nodes[previous].state, state] += posterior.link_probability(previous, node)
            if column == len(row_of):
                by_link[state, edge] += posterior.beliefs[node].probability
