"""Counts words and tags in one pass, holding only the counts."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagsmith.core._numbering import number
from tagsmith.core.errors import InputError
from tagsmith.core.limits import MAX_TAGS
from tagsmith.core.sentence import Sentence, Tag
from tagsmith.core.sparse import Sparse, bounds_of
from tagsmith.model.counts import HmmCounts

_SENTENCES_AT_ONCE = 4096
_EDGE = object()


class Labels:
    """Numbers whatever stands in `Sentence.tags`: tags, sets of alternatives, and None as 0."""

    def __init__(self) -> None:
        self.numbers: dict[Any, int] = {None: 0, _EDGE: 1}

    def number(self, sentences: Sequence[Sentence]) -> NDArray[np.intp]:
        try:
            numbers = number([sentence.tags for sentence in sentences], self.numbers)
        except TypeError:
            raise TypeError("a tag must be a str, a frozenset of alternatives or None") from None
        if len(self.numbers) > 2 * MAX_TAGS:
            self.tags()
        return numbers

    def choices(self) -> list[list[str]]:
        """The tags that each label allows."""
        return [[], [], *map(_choices, islice(self.numbers, 2, None))]

    def tags(self) -> list[str]:
        tags = sorted({tag for choices in self.choices() for tag in choices})
        if len(tags) > MAX_TAGS:
            raise InputError(f"there are over {MAX_TAGS:,} different tags; is it the right column?")
        return tags

    def shares(self, tags: Sequence[str]) -> Sparse:
        """`shares[label, tag]`: alternatives share a count equally. The edge comes last."""
        numbers = {tag: place for place, tag in enumerate(tags)}
        rows = [[numbers[tag] for tag in choices] for choices in self.choices()]
        ones = Sparse.from_sets([[], [len(tags)], *rows[2:]])
        return ones._replace(values=1 / np.diff(ones.bounds)[ones.rows()])


def _choices(label: Tag) -> list[str]:
    tags = label if isinstance(label, frozenset) else [label]
    for tag in tags:
        if not isinstance(tag, str):
            raise TypeError(f"a tag must be a str, not {type(tag).__name__}")
    return sorted(map(str, tags))


def label_pairs(labels: NDArray[np.intp], bounds: NDArray[np.int64]) -> tuple[Any, Any]:
    """The label before and after each step of each sentence, edges included."""
    edged = np.insert(labels, np.unique(bounds), 1)
    return edged[:-1], edged[1:]


def spread(seen: Sparse, shares: Sparse) -> Sparse:
    """From counts by row and label to counts by row and tag."""
    spread = shares.take(seen.columns)
    entries = spread.rows()
    values = spread.values * seen.values[entries]
    return Sparse.from_triples(seen.rows()[entries], spread.columns, values, seen.row_count)


def tag_steps(label_steps: Sparse, shares: Sparse, tag_count: int) -> Sparse:
    arriving = spread(label_steps, shares).transposed(tag_count + 1)
    return spread(arriving, shares).transposed(tag_count + 1)


def count(sentences: Iterable[Sentence], lowercase: bool = False) -> HmmCounts:
    """A token without a tag adds to its word's frequency and to nothing else."""
    words: dict[str, int] = {}
    labels = Labels()
    seen = steps = Sparse.from_sets([])
    stream = iter(sentences)
    while some := list(islice(stream, _SENTENCES_AT_ONCE)):
        try:
            word_numbers = number([sentence.words for sentence in some], words)
        except TypeError:
            raise TypeError("an HMM learns from words, not from features") from None
        label_numbers = labels.number(some)
        pairs = label_pairs(label_numbers, bounds_of([*map(len, some)]))
        seen = _added(seen, word_numbers, label_numbers, len(words))
        steps = _added(steps, *pairs, len(labels.numbers))
    if not set(map(type, words)) <= {str, np.str_}:
        raise TypeError("a word must be a str")
    tags = labels.tags()
    shares = labels.shares(tags)
    emissions, transitions = spread(seen, shares), tag_steps(steps, shares, len(tags))
    counts = HmmCounts(tuple(tags), tuple(words), emissions, transitions, seen.row_sums())
    return counts.renamed(str.lower if lowercase else str)


def _added(counts: Sparse, rows: NDArray[Any], columns: NDArray[Any], row_count: int) -> Sparse:
    return Sparse.stacked([counts.triples(), (rows, columns, np.ones(len(rows)))], row_count)
