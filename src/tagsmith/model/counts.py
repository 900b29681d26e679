"""What an HMM learns: how often each tag went with each word, and followed each other tag."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.spans import Scheme, are_span_tags, detect_scheme
from tagsmith.core.sparse import Sparse


@dataclass(frozen=True, eq=False)
class HmmCounts:
    """`emissions[word, tag]` and `transitions[previous, following]`, where the edge comes last.

    Counts may be fractions. `frequencies[word]` also counts the uses that had no tag.
    """

    tags: tuple[str, ...]
    words: tuple[str, ...]
    emissions: Sparse
    transitions: Sparse
    frequencies: NDArray[np.float64]

    def check(self) -> None:
        """Raise `ValueError` unless the parts fit each other."""
        self.emissions.check(len(self.words), len(self.tags))
        self.transitions.check(len(self.tags) + 1, len(self.tags) + 1)
        values = np.concatenate([self.emissions.values, self.transitions.values])
        if not len(self.emissions.values) or not 0 < values.min() <= values.max() < 1e15:
            raise ValueError("the counts are missing or out of range")
        if self.frequencies.shape != (len(self.words),) or self.frequencies.min() < 0:
            raise ValueError("each word needs a frequency")

    def __add__(self, other: "HmmCounts") -> "HmmCounts":
        """The counts of the two corpora joined."""
        return _join([self, other], lambda word: word)

    def renamed(self, rename: Callable[[str], str]) -> "HmmCounts":
        """With words rewritten, those that become equal added up, and words and tags sorted."""
        return _join([self], rename)

    def scaled(self, factor: float) -> "HmmCounts":
        return replace(
            self,
            emissions=self.emissions._replace(values=self.emissions.values * factor),
            transitions=self.transitions._replace(values=self.transitions.values * factor),
            frequencies=self.frequencies * factor,
        )


def scheme_of(tags: Sequence[str], steps: Sparse) -> Scheme | None:
    """The span scheme of these tags, given how often each follows each other."""
    if not are_span_tags(tags):
        return None
    names = (*tags, None)
    entries = zip(steps.rows().tolist(), steps.columns.tolist(), steps.values.tolist(), strict=True)
    return detect_scheme({(names[first], names[second]): count for first, second, count in entries})


def _join(parts: Sequence[HmmCounts], rename: Callable[[str], str]) -> HmmCounts:
    tags = sorted({tag for part in parts for tag in part.tags})
    spellings = [list(map(rename, part.words)) for part in parts]
    words = sorted(set().union(*spellings))
    tag_numbers = {tag: number for number, tag in enumerate(tags)}
    word_numbers = {word: number for number, word in enumerate(words)}
    emissions, transitions, frequencies = [], [], np.zeros(len(words))
    for part, spelt in zip(parts, spellings, strict=True):
        tag_of = np.array([*map(tag_numbers.__getitem__, part.tags), len(tags)])
        word_of = np.array([*map(word_numbers.__getitem__, spelt)], np.int64)
        seen, steps = part.emissions, part.transitions
        emissions.append((word_of[seen.rows()], tag_of[seen.columns], seen.values))
        transitions.append((tag_of[steps.rows()], tag_of[steps.columns], steps.values))
        frequencies += np.bincount(word_of, part.frequencies, len(words))
    return HmmCounts(
        tuple(tags),
        tuple(words),
        Sparse.stacked(emissions, len(words)),
        Sparse.stacked(transitions, len(tags) + 1),
        frequencies,
    )
