"""How likely a spelling is: as a respelt source word, and as a word in its own right."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.sparse import bounds_of
from tagsmith.transfer._edits import respell
from tagsmith.transfer.arrays import Floats, Indices, groups_of, shares, sums_by

END = 0
MAX_ALPHABET = 100  # rarer letters share one number
MAX_CONTEXTS = 20_000  # and so do rarer letter triples

# Smoothing, in letters: how much evidence it takes to outweigh the coarser estimate.
HISTORY_SMOOTHING = 10
LETTER_SMOOTHING = 7
CONTEXT_SMOOTHING = 35
SHARPNESS = 1.5  # respelling favours the likelier edits


class Letters(NamedTuple):
    """Words laid end to end as code points, each closed by `END`.

    `rows` numbers each letter: by its context in a source word, by itself in a target word.
    """

    bounds: NDArray[np.int64]
    points: NDArray[np.int32]
    rows: NDArray[np.int32]


def _laid_out(words: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    text = "".join(word + chr(END) for word in words)
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)
    return bounds_of([len(word) + 1 for word in words]), points


def _ranks(values: Indices, limit: int) -> NDArray[np.int32]:
    """Each value's rank by frequency, at most `limit`."""
    _, number_of, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    return np.minimum(ranks, limit).astype(np.int32)[number_of]


def log_likelihoods(words: Sequence[str], weights: Floats, *, leave_out: bool = False) -> Floats:
    """log P(word) by letter trigrams, learnt from the same words with the given weights.

    With `leave_out`, no letter counts as evidence for itself.
    """
    bounds, points = _laid_out(words)
    counts = np.repeat(weights, np.diff(bounds))
    own = counts * leave_out
    letters = np.unique(points, return_inverse=True)[1]
    previous = np.roll(points, 1)
    chances = np.full(len(points), 1 / (letters.max() + 1))
    for history in (0 * points, previous, groups_of(previous, np.roll(points, 2) * (previous > 0))):
        grams = groups_of(history, letters)
        chances = (np.bincount(grams, counts)[grams] - own + HISTORY_SMOOTHING * chances) / (
            np.bincount(history, counts)[history] - own + HISTORY_SMOOTHING
        )
    return np.add.reduceat(np.log(chances), bounds[:-1])


class Correspondences:
    """A stochastic edit distance, in which a letter's fate depends on the letters beside it."""

    def __init__(self, sources: Sequence[str], targets: Sequence[str]) -> None:
        bounds, points = _laid_out(targets)
        self._targets = Letters(bounds, points, _ranks(points, MAX_ALPHABET))
        self._alphabet = points[np.unique(self._targets.rows, return_index=True)[1]]
        alphabet = shares(np.bincount(self._targets.rows, points != END))

        bounds, points = _laid_out(sources)
        with_left = groups_of(points, np.roll(points, 1))
        with_right = groups_of(points, np.roll(points, -1) * (points != END))
        contexts = _ranks(groups_of(with_left, with_right), MAX_CONTEXTS) + 1
        contexts[(contexts > MAX_CONTEXTS) & (points == END)] = 0
        _, example, rows = np.unique(contexts, return_index=True, return_inverse=True)
        self._sources = Letters(bounds, points, rows.astype(np.int32))
        self._coarser = [
            np.unique(level[example], return_inverse=True)[1]
            for level in (points, with_left, with_right)
        ]

        # At first a letter is mostly copied. The columns are those of `respell`.
        within = np.concatenate([[0.075, 0.75], 0.1125 * alphabet, 0.0625 * alphabet])
        at_end = np.concatenate([[0.9, 0], 0 * alphabet, 0.1 * alphabet])
        self._untaught = np.where((points[example] == END)[:, None], at_end, within)
        self._edits = self._untaught

    def probabilities(self, source_of: Indices, target_of: Indices) -> Floats:
        """P(target word | source word) for each pair."""
        return respell(self._sources, self._targets, source_of, target_of, self._edits)[0]

    def learn(self, source_of: Indices, target_of: Indices, weights: Floats) -> None:
        """Re-estimate the edits from pairs that are related with the given probabilities."""
        _, used = respell(self._sources, self._targets, source_of, target_of, self._edits, weights)
        alone, left, right = (sums_by(groups, used)[groups] for groups in self._coarser)
        alone = shares(alone + LETTER_SMOOTHING * self._untaught)
        left, right = (shares(side + CONTEXT_SMOOTHING * alone) for side in (left, right))
        self._edits = shares(left * right / np.maximum(alone, 1e-30))

    def respelt(self, random: np.random.Generator) -> list[str]:
        """Each source word as the target might spell it, with at most one insertion a letter."""
        size = len(self._alphabet)
        edits, (_, points, rows) = shares(self._edits**SHARPNESS), self._sources

        def drawn(table: Floats) -> Indices:
            ladder = shares(table).cumsum(1) + np.arange(len(table))[:, None]
            steps = ladder.ravel().searchsorted(rows + random.random(len(rows)))
            result: Indices = np.clip(steps - rows * table.shape[1], 0, table.shape[1] - 1)
            return result

        nothing = np.full(2 + size, -1)
        inserted = np.append(nothing, self._alphabet)[drawn(edits)]
        edit = drawn(edits[:, : 2 + size])
        written = np.where(edit == 1, points, np.append(nothing[:2], self._alphabet)[edit])
        letters = np.stack([inserted, written], 1)
        letters[letters == END] = -1
        letters[points == END, 1] = END
        text = letters[letters >= 0].astype(np.int32).tobytes().decode("utf-32-le", "surrogatepass")
        return text.split(chr(END))[:-1]
