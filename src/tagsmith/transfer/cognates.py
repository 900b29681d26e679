"""Which source word each target word is a respelling of."""

import unicodedata

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import Matcher

from tagsmith.core.sparse import Sparse
from tagsmith.transfer.arrays import Floats, Indices, distinct, shares
from tagsmith.transfer.clues import Frequencies
from tagsmith.transfer.spelling import Correspondences, log_likelihoods
from tagsmith.transfer.vocabulary import Vocabulary

NEAREST = 50
FARTHEST = 0.5  # the share of two words' letters that they do not have in common
FUNCTION_WORDS = 150  # too short for edit distance to find, so frequent words try them all
TAG_SMOOTHING = 0.2  # in uses of the source word
TRUST_IN_FREQUENT = 0.1  # offsets the many tokens of context that speak for a frequent word
WORTH_LEARNING = 0.02
HOPELESS = 1e-5  # a pair with less of its word's odds is not weighed again


class Cognates:
    """Pairs of a source and a target word, with the odds that they are related."""

    def __init__(
        self,
        source: Vocabulary,
        source_counts: Floats,
        target: Vocabulary,
        frequencies: Frequencies,
        *,
        only_equal: bool,
    ) -> None:
        target_of, source_of = (_equal if only_equal else _similar)(source, target)
        alike = source.kinds[source_of] == target.kinds[target_of]
        self._source_of, self._target_of = source_of[alike], target_of[alike]
        self._chances = frequencies.chances(self._source_of, self._target_of)
        self.spelling = Correspondences(source.spellings, target.spellings)
        self._own_spelling = np.exp(
            log_likelihoods(target.spellings, np.ones(len(target)), leave_out=True)
        )
        self._trust = 1 + TRUST_IN_FREQUENT * np.log(np.maximum(target.frequencies, 1))

        # A source word's tags are its own few, and a share of the usual ones.
        totals = source_counts.sum(1) + TAG_SMOOTHING
        self._usual = shares(shares(source_counts).sum(0))
        self._usual_share = (TAG_SMOOTHING / totals)[self._source_of]
        own = Sparse.from_dense(source_counts / totals[:, None]).take(self._source_of)
        self._own_pair, self._own_share = own.rows(), own.values
        self._own_place = self._target_of[self._own_pair] * len(self._usual) + own.columns
        self._odds = np.zeros(len(self._chances))
        self._weigh(np.arange(len(self._chances)))

    def _weigh(self, pairs: Indices) -> None:
        targets = self._target_of[pairs]
        ratios = self.spelling.probabilities(self._source_of[pairs], targets)
        ratios = np.minimum(ratios / self._own_spelling[targets], 1e30)
        self._odds[:] = 0
        self._odds[pairs] = self._chances[pairs] * ratios ** self._trust[targets]

    def votes(self) -> Floats:
        """`votes[word, tag]`, summed over the word's pairs."""
        usual = np.bincount(self._target_of, self._odds * self._usual_share, len(self._trust))
        votes = np.outer(usual, self._usual)
        own = np.bincount(self._own_place, self._odds[self._own_pair] * self._own_share, votes.size)
        return votes + own.reshape(votes.shape)

    def learn(self, fit: Floats, unrelated: Floats) -> None:
        """Learn correspondences, trusting a pair more if its tags `fit[word, tag]` the text.

        `unrelated[word]` is the weight of the word's having no pair.
        """
        own = self._own_share * fit.ravel()[self._own_place]
        usual = self._usual_share * (fit @ self._usual)[self._target_of]
        weights = self._odds * (usual + np.bincount(self._own_pair, own, len(usual)))
        totals = np.bincount(self._target_of, weights, len(fit)) + unrelated
        weights /= np.maximum(totals, 1e-300)[self._target_of]
        likely = weights > WORTH_LEARNING
        self.spelling.learn(self._source_of[likely], self._target_of[likely], weights[likely])
        self._weigh(np.flatnonzero(weights > HOPELESS))


def _equal(source: Vocabulary, target: Vocabulary) -> tuple[Indices, Indices]:
    numbers = {spelling: number for number, spelling in enumerate(source.spellings)}
    source_of = np.array([numbers.get(spelling, -1) for spelling in target.spellings])
    return np.flatnonzero(source_of >= 0), source_of[source_of >= 0]


def _similar(source: Vocabulary, target: Vocabulary) -> tuple[Indices, Indices]:
    # The search breaks ties by position, so frequent words go first.
    sources, targets = (np.argsort(-each.frequencies, kind="stable") for each in (source, target))
    choices = [_unaccented(source.spellings[number]) for number in sources]
    queries = list(map(_unaccented, target.spellings))
    matcher = Matcher(choices, Indel.normalized_distance)
    nearest = matcher.topk(queries, NEAREST, score_cutoff=FARTHEST).indices
    similar = np.nonzero(nearest >= 0)[0] * len(source) + sources[nearest[nearest >= 0]]
    frequent = targets[: 2 * FUNCTION_WORDS, None] * len(source) + sources[:FUNCTION_WORDS]
    return np.divmod(distinct(np.append(similar, frequent)), len(source))


def _unaccented(spelling: str) -> str:
    return "".join(letter for letter in spelling if not unicodedata.combining(letter))
