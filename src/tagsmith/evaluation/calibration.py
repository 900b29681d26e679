"""Whether probabilities mean what they say: of the answers given 0.9, nine in ten are right."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tagsmith.core.metrics import ratio
from tagsmith.core.tables import Table

BINS = 10


class Bin(NamedTuple):
    """The answers with a probability from `low` up to `high`: its mean, and the share right."""

    low: float
    high: float
    answers: int
    probability: float
    accuracy: float


@dataclass(frozen=True)
class Reliability:
    """Probability against accuracy, in the bins that hold any answers."""

    bins: list[Bin]

    @classmethod
    def of(cls, probabilities: ArrayLike, right: ArrayLike, bins: int = BINS) -> "Reliability":
        """From each answer's probability and whether it was right, in bins of equal width."""
        if bins < 1:
            raise ValueError(f"bins must be at least 1, not {bins}")
        claimed = np.asarray(probabilities, np.float64)
        places = np.minimum((claimed * bins).astype(np.intp), bins - 1)
        answers, expected, correct = (
            np.bincount(places, weights, bins).tolist()
            for weights in (None, claimed, np.asarray(right, np.float64))
        )
        return cls(
            [
                Bin(at / bins, (at + 1) / bins, count, expected[at] / count, correct[at] / count)
                for at, count in enumerate(answers)
                if count
            ]
        )

    @property
    def error(self) -> float:
        """The expected calibration error: the gap between the two, averaged over answers."""
        gaps = sum(row.answers * abs(row.probability - row.accuracy) for row in self.bins)
        return ratio(gaps, sum(row.answers for row in self.bins))

    def as_dict(self) -> dict[str, Any]:
        return {"error": self.error, "bins": [row._asdict() for row in self.bins]}


@dataclass(frozen=True)
class Calibration:
    """The reliability of each chosen tag and, where tags are spans, of each predicted span."""

    tokens: Reliability
    spans: Reliability | None

    def as_dict(self) -> dict[str, Any]:
        return {"tokens": self.tokens.as_dict(), "spans": self.spans and self.spans.as_dict()}

    def tables(self) -> Iterator[Table]:
        for name, found in (("spans", self.spans), ("tokens", self.tokens)):
            if found:
                title = f"Calibration of {name}: expected error {100 * found.error:.2f} points"
                yield Table(title, ("from", "to", name, "probability", "accuracy"), found.bins)

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self.tables())
