"""What word order and capitals say about the target's tags: EM, anchored to its priors."""

import numpy as np

from tagsmith.lattice._expectations import expectations
from tagsmith.transfer.arrays import Floats, Indices, groups_of, shares, sums_by
from tagsmith.transfer.target import Target
from tagsmith.transfer.vocabulary import PUNCTUATION, Vocabulary

UNTELLING, LOWER, CAPITAL = range(3)

# What the priors are worth, in tokens. Unanchored, EM drifts to classes that are not the tags.
WORD_ANCHOR = 25
TRANSITION_ANCHOR = 10_000
CASE_ANCHOR = 2
SLACK = 8  # in log odds: a tag further behind its token's best is dropped


class Context:
    """Tokens of one form, case and choice of tags are one *use*, and share a row of scores."""

    def __init__(
        self, target: Target, words: Vocabulary, transitions: Floats, capitals: Floats
    ) -> None:
        """`transitions` are the source's counts; `capitals[tag]` is its share of capitals."""
        cases = _cases(target, words)
        self._use_of = groups_of(target.form_of, target.choice_of * 3 + cases)
        _, example, self._sizes = np.unique(self._use_of, return_index=True, return_counts=True)
        self.forms, self._cases = target.form_of[example], cases[example]
        self.words = words.word_of[self.forms]
        self._allowed = target.choices[target.choice_of[example]]
        self._bounds = target.bounds
        self._frequencies = np.maximum(words.frequencies, 1)[:, None]

        worth = min(TRANSITION_ANCHOR, transitions.sum() + 1)
        self._anchor = worth * shares(transitions.sum(1) + 5)[:, None] * shares(transitions + 0.1)
        self.transitions = self._anchor
        # The target may not share the source's habit of capitalising, as German does its nouns.
        capitals = np.clip(capitals, 0.02, 0.95)
        self._case_odds = np.array(
            [np.ones_like(capitals), np.maximum(1 - capitals, 0.5), capitals]
        )
        self.counts = np.zeros(self._allowed.shape)

    def word_counts(self) -> Floats:
        return sums_by(self.words, self.counts, len(self._frequencies))

    def assume(self, priors: Floats) -> None:
        """Count each use by its word's `priors[word, tag]`, whatever stands around it."""
        self.counts = shares(self._chances(priors)) * self._sizes[:, None]

    def reestimate(self, priors: Floats) -> None:
        """One round of EM."""
        # Leaving one token out keeps a rare word from confirming its own first guess.
        others = self.word_counts() * (1 - 1 / self._frequencies)
        chances = self._chances(shares(others + WORD_ANCHOR * priors))
        with np.errstate(divide="ignore"):
            scores = np.log(chances / shares(self.transitions.sum(1)[:-1]))
        _, self.counts, links = expectations(
            scores, self._use_of, self._bounds, np.log(shares(self.transitions)), SLACK
        )
        self.transitions = links + self._anchor
        by_case = sums_by(self._cases, self.counts, 3)[LOWER:]
        usual = shares(by_case.sum(1) + 1)[:, None]
        self._case_odds[LOWER:] = shares((by_case + CASE_ANCHOR * usual).T).T

    def _chances(self, beliefs: Floats) -> Floats:
        result: Floats = (
            (beliefs[self.words] + 1e-12) * self._case_odds[self._cases] * self._allowed
        )
        return result


def _cases(target: Target, words: Vocabulary) -> Indices:
    """Each token's case, which tells nothing at the start or after marks that call for capitals."""
    cases = np.array(
        [LOWER * form[:1].islower() + CAPITAL * form[:1].isupper() for form in target.forms]
    )
    cases = cases[target.form_of]
    previous = np.roll(words.word_of[target.form_of], 1)
    previous[target.bounds[:-1]] = len(words)
    capitals, lower = (
        np.bincount(previous, cases == case, len(words) + 1) for case in (CAPITAL, LOWER)
    )
    calls_for_capital = (capitals > lower) & np.append(words.kinds >= PUNCTUATION, True)
    return np.where(calls_for_capital[previous], UNTELLING, cases)
