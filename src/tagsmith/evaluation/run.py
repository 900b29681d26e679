"""One set of predictions for a gold corpus, with all that is known about how it came about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.comparison import Comparison
from tagsmith.core.metrics import Scores, Tally, count_scores
from tagsmith.evaluation.calibration import Calibration
from tagsmith.evaluation.parts import score_parts


@dataclass(frozen=True)
class Run:
    """`known[token]` says whether the model saw the word; `history` is its record of training."""

    comparison: Comparison
    column: str | None = None
    known: NDArray[np.bool_] | None = None
    calibration: Calibration | None = None
    history: Sequence[Mapping[str, float | None]] = ()

    @cached_property
    def scores(self) -> Scores:
        comparison = self.comparison
        by_column, by_feature = score_parts(comparison, self.column)
        scores = replace(count_scores(comparison), by_column=by_column, by_feature=by_feature)
        if self.known is None:
            return scores
        return replace(
            scores,
            known=Tally.of(comparison.right, comparison.scored & self.known),
            unknown=Tally.of(comparison.right, comparison.scored & ~self.known),
        )
