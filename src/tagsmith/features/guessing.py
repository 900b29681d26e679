"""Estimates `P(tag | word)` from counts, backing off from the word to its ending and shape."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.sparse import Sparse
from tagsmith.features._guesser import Guesser


class Level(NamedTuple):
    """One step of the back-off, with Witten-Bell smoothing of the given strength.

    `by_type` counts each word once, since unseen words are like the many rare ones. Only words
    seen more than `above` and at most `up_to` times count.
    """

    template: str
    smoothing: float
    by_type: bool = False
    above: float = 0
    up_to: float = inf


LAST_LEVEL = Level("bias", 0)
_SPELLING_SMOOTHING = 2.0


class Cut(NamedTuple):
    """Candidates are a word's `longest` likeliest tags within `ratio` of the first; 0 is all."""

    longest: int = 0
    ratio: float = 0.0
    penalty: float = 0.0  # for a tag off the list


def word_levels(smoothing: float, *, lowercase: bool) -> list[Level]:
    texts = ["lower[0]"] if lowercase else ["word[0]", "lower[0]"]
    return [Level(text, smoothing) for text in texts]


def spelling_levels(*, lowercase: bool, lexicon: bool) -> list[Level]:
    case = [] if lowercase else ["case[0]"]
    always = [*case, "lexicon[0]"] if lexicon else case
    endings = [[*always, f"suffix{size}[0]"] for size in range(5, 0, -1)]
    shape = [] if lowercase else [["shape[0]"]]
    steps = [*endings, *([always] if lexicon else []), *shape, *([case] if case else [])]
    return [
        Level("surface[0]", 0.1, by_type=True),
        *(Level("+".join(parts), _SPELLING_SMOOTHING, by_type=True) for parts in steps),
    ]


def build_guesser(
    levels: Sequence[Level],
    keys: NDArray[np.uint64],
    emissions: Sparse,
    bias: NDArray[np.float64],
    cut: Cut,
    rules: Mapping[int, int] | None = None,
) -> Guesser:
    """From `keys[word, level]` and `emissions[word, state]`.

    `rules` gives the state for a key of which the counts say nothing.
    """
    words, totals = emissions.rows(), emissions.row_sums()
    _, same_word = np.unique(keys[:, 0], return_inverse=True)
    seen = np.bincount(same_word, totals)[same_word]
    all_keys, triples, strengths = [], [], []
    row_count = 0
    for number, level in enumerate(levels):
        counted = (keys[:, number] != 0) & (seen > level.above) & (seen <= level.up_to)
        level_keys, rows = np.unique(keys[counted, number], return_inverse=True)
        row_of = np.zeros(len(keys), np.int64)
        row_of[counted] = row_count + rows
        entries = counted[words]
        values = emissions.values[entries]
        if level.by_type:
            values = values / totals[words[entries]]
        triples.append((row_of[words[entries]], emissions.columns[entries], values))
        all_keys.append(level_keys)
        strengths.append(np.full(len(level_keys), level.smoothing))
        row_count += len(level_keys)
    for key, state in (rules or {}).items():
        if not any((level_keys == np.uint64(key)).any() for level_keys in all_keys):
            triples.append((np.array([row_count]), np.array([state], np.int32), np.ones(1)))
            all_keys.append(np.array([key], np.uint64))
            strengths.append(np.array([1e-4]))
            row_count += 1

    counts = Sparse.stacked(triples, row_count)
    unseen = np.concatenate(strengths) * variety_of(counts)
    wholes = counts.row_sums() + unseen
    weights = counts._replace(values=counts.values / wholes[counts.rows()])
    if cut.ratio:
        weights = weights.where(weights.values > cut.ratio / 2)
    shares = tag_shares(emissions, len(bias))
    return Guesser(np.concatenate(all_keys), weights, unseen / wholes, np.log(shares), bias, *cut)


def variety_of(counts: Sparse) -> NDArray[np.float64]:
    """Witten-Bell's number of outcomes in each row. A sliver of a count is a sliver of one."""
    return counts._replace(values=np.minimum(counts.values, 1)).row_sums()


def tag_shares(emissions: Sparse, count: int) -> NDArray[np.float64]:
    totals = np.maximum(emissions.column_sums(count), 1e-9)
    return np.asarray(totals / totals.sum())
