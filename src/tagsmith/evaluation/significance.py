"""How far a score could move on another sample of sentences, and whether two models differ.

Every score is a ratio of sums over sentences, `shares[sentence] = (part, whole)`. Sentences with
equal shares are drawn together, so resampling costs no more for a million tokens than for a few.
"""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.comparison import Comparison
from tagsmith.core.tables import Table

RESAMPLES = 2_000
LEVEL = 0.05

Shares = NDArray[np.int64]


class Interval(NamedTuple):
    """A score with its 95% bootstrap interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Difference:
    """The second model's headline score less the first's.

    `p_value` is the chance of so large a gap, either way, if the two were interchangeable.
    """

    measure: str
    first: float
    second: float
    gain: Interval
    p_value: float
    only_first_right: int
    only_second_right: int

    @property
    def significant(self) -> bool:
        return self.p_value < LEVEL

    @property
    def p_statement(self) -> str:
        """The resamples cannot tell apart values below one in a thousand."""
        return "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.2g}"

    def as_dict(self) -> dict[str, Any]:
        return {**asdict(self), "gain": self.gain._asdict(), "significant": self.significant}

    def table(self) -> Table:
        verdict = "significant" if self.significant else "not significant"
        return Table(
            f"Difference in {self.measure}: {verdict} ({self.p_statement})",
            ("first", "second", "gain", "95% from", "to"),
            [(self.first, self.second, *self.gain)],
        )

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def token_shares(comparison: Comparison, among: NDArray[np.bool_]) -> Shares:
    """The shares of the accuracy on some of the tokens."""
    counted = (comparison.right & among, comparison.scored & among)
    return np.column_stack([comparison.per_sentence(tokens) for tokens in counted])


def headline_shares(comparison: Comparison) -> dict[str, Shares]:
    """The shares of each overall score, the headline first."""
    tokens = token_shares(comparison, comparison.scored)
    right, total = tokens.T
    sentences = np.column_stack([(right == total) & (total > 0), total > 0]).astype(np.int64)
    if not (spans := comparison.spans):
        return {"accuracy": tokens, "sentence accuracy": sentences}
    correct, gold, predicted = (
        np.diff(np.searchsorted(starts, comparison.bounds))
        for starts in (spans.gold.starts[spans.found], spans.gold.starts, spans.predicted.starts)
    )
    return {
        "span F1": np.column_stack([2 * correct, gold + predicted]),
        "precision": np.column_stack([correct, predicted]),
        "recall": np.column_stack([correct, gold]),
        "accuracy": tokens,
        "sentence accuracy": sentences,
    }


def interval(shares: Shares) -> Interval:
    kinds, counts = np.unique(shares, axis=0, return_counts=True)
    return _interval(_ratio(counts @ kinds), _ratio(_resample(counts) @ kinds))


def difference(first: Comparison, second: Comparison) -> Difference:
    """A paired bootstrap for the interval, and a paired permutation test for the p-value."""
    first_shares, second_shares = headline_shares(first), headline_shares(second)
    measure = next(name for name in first_shares if name in second_shares)
    paired = np.hstack([first_shares[measure], second_shares[measure]])
    kinds, counts = np.unique(paired, axis=0, return_counts=True)
    totals = counts @ kinds
    gain = _gain(totals)
    swaps = np.random.default_rng(0).binomial(counts, 0.5, (RESAMPLES, len(counts)))
    by_chance = _gain(totals + swaps @ (kinds[:, [2, 3, 0, 1]] - kinds))
    as_large = int(np.count_nonzero(np.abs(by_chance) >= abs(gain) - 1e-12))
    return Difference(
        measure,
        first=float(_ratio(totals[:2])),
        second=float(_ratio(totals[2:])),
        gain=_interval(gain, _gain(_resample(counts) @ kinds)),
        p_value=(as_large + 1) / (RESAMPLES + 1),
        only_first_right=int(np.count_nonzero(first.right & second.wrong)),
        only_second_right=int(np.count_nonzero(second.right & first.wrong)),
    )


def _resample(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """`drawn[resample, kind]`: how often each kind of sentence comes up."""
    return np.random.default_rng(0).multinomial(counts.sum(), counts / counts.sum(), RESAMPLES)


def _ratio(sums: NDArray[np.int64]) -> NDArray[np.float64]:
    ratios: NDArray[np.float64] = sums[..., 0] / np.maximum(sums[..., 1], 1)
    return ratios


def _gain(sums: NDArray[np.int64]) -> NDArray[np.float64]:
    return _ratio(sums[..., 2:]) - _ratio(sums[..., :2])


def _interval(value: NDArray[np.float64], resampled: NDArray[np.float64]) -> Interval:
    low, high = np.quantile(resampled, [LEVEL / 2, 1 - LEVEL / 2]).tolist()
    return Interval(float(value), low, high)
