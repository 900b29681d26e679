"""What a word's frequency, affixes and neighbours say about its tags.

`beliefs[word, tag]` is the current guess at each target word. No word is evidence for itself.
"""

import numpy as np

from tagsmith.transfer.arrays import Floats, Indices, distinct, numbered, shares, sums_by
from tagsmith.transfer.vocabulary import KINDS, Vocabulary

BANDS_PER_UNIT = 8  # of log frequency, in which related words differ by about 1

SUFFIX_LENGTHS, SUFFIX_WEIGHT = (1, 2, 3, 4, 5), 0.7
PREFIX_LENGTHS, PREFIX_WEIGHT = (2, 3, 4), 0.5
AFFIX_SMOOTHING = 4
SOURCE_AFFIX_WEIGHT = 0.2  # of a source word, against a target word

NEIGHBOUR_SMOOTHING = 5
NEIGHBOUR_WEIGHT = 0.3
MAX_EVIDENCE = 3  # in log odds


class Frequencies:
    """Which source words a target word may stand for, going by its kind and frequency alone."""

    def __init__(self, source: Vocabulary, target: Vocabulary, *, ignored: bool) -> None:
        self._source, self._target = source, target
        expected = shares(source.frequencies) * target.frequencies.sum()
        self._source_bands, self._target_bands = (
            np.rint(BANDS_PER_UNIT * np.log(2 * counts) * (not ignored)).astype(np.int64)
            for counts in (expected + 0.5, np.maximum(target.frequencies, 1))
        )
        bands = np.arange(max(self._source_bands.max(), self._target_bands.max()) + 1)
        self._closeness = np.exp(-0.5 * ((bands[:, None] - bands) / BANDS_PER_UNIT) ** 2) + 1e-6

    def tags(self, source_tags: Floats) -> Floats:
        """P(tag | kind, frequency) of each target word."""
        return shares(self._weighed(source_tags) + 1e-7 * shares(source_tags.sum(0)) + 1e-12)

    def chances(self, source_of: Indices, target_of: Indices) -> Floats:
        """P(source word | kind, frequency) for each pair."""
        totals = self._weighed(np.ones((len(self._source), 1)))[target_of, 0]
        closeness = self._closeness[self._target_bands[target_of], self._source_bands[source_of]]
        result: Floats = closeness / totals
        return result

    def _weighed(self, rows: Floats) -> Floats:
        """For each target word, the rows of the source words of its kind, summed by closeness."""
        band_count = len(self._closeness)
        groups = self._source.kinds * band_count + self._source_bands
        sums = sums_by(groups, rows, len(KINDS) * band_count).reshape(len(KINDS), band_count, -1)
        result: Floats = (self._closeness @ sums)[self._target.kinds, self._target_bands]
        return result


class Affixes:
    """Learnt from the source's words and, ever more, from the target's own."""

    def __init__(self, source: Vocabulary, source_tags: Floats, target: Vocabulary) -> None:
        def level(part: slice, shortest: int) -> tuple[Indices, Floats]:
            """Each target word's group, and the source's evidence about each group."""
            _, groups = numbered(
                (kind, word[part]) if len(word) >= shortest else (side, kind, word)
                for side, words in enumerate((target, source))
                for kind, word in zip(words.kinds.tolist(), words.spellings, strict=True)
            )
            own, others = np.split(groups, [len(target)])
            count = int(own.max()) + 1
            shared = others < count
            return own, SOURCE_AFFIX_WEIGHT * sums_by(others[shared], source_tags[shared], count)

        self._kinds = level(slice(0), 0)
        self._chains = [
            (SUFFIX_WEIGHT, [level(slice(-size, None), size + 1) for size in SUFFIX_LENGTHS]),
            (PREFIX_WEIGHT, [level(slice(size), size + 2) for size in PREFIX_LENGTHS]),
        ]

    def odds(self, beliefs: Floats) -> Floats:
        """How much likelier each word's affixes make each tag."""
        kinds, counts = self._kinds
        usual = shares(counts + sums_by(kinds, beliefs) + 1e-3)[kinds]
        odds = np.ones_like(beliefs)
        for weight, levels in self._chains:
            guess = usual
            for groups, counts in levels:
                others = np.maximum((counts + sums_by(groups, beliefs))[groups] - beliefs, 0)
                guess = shares(others + AFFIX_SMOOTHING * guess)
            odds *= (guess / usual) ** weight
        return odds


class Neighbours:
    """Words that stand beside the same word tend to share a tag, which tag pairs cannot see."""

    def __init__(self, word_of: Indices, bounds: Indices, word_count: int) -> None:
        pairs = np.delete(word_of[:-1] * word_count + word_of[1:], bounds[1:-1] - 1)
        self._pairs = np.divmod(distinct(pairs), word_count)

    def odds(self, beliefs: Floats) -> Floats:
        """How much likelier each word's neighbours make each tag."""
        count = len(beliefs)
        usual = shares(beliefs.sum(0) + 1)
        evidence = np.zeros_like(beliefs)
        for words, beside in (self._pairs, self._pairs[::-1]):
            # Neighbours are far from independent, so n of them count as the root of n.
            weights = NEIGHBOUR_WEIGHT / np.sqrt(np.maximum(np.bincount(words, None, count), 1))
            totals = np.bincount(beside)[beside] - 1 + NEIGHBOUR_SMOOTHING
            for tag, share in enumerate(usual):
                own = beliefs[:, tag][words]
                others = np.maximum(np.bincount(beside, own)[beside] - own, 0)
                ratios = (others / share + NEIGHBOUR_SMOOTHING) / totals
                evidence[:, tag] += weights * np.bincount(words, np.log(ratios), count)
        result: Floats = np.exp(np.clip(evidence, -MAX_EVIDENCE, MAX_EVIDENCE))
        return result
