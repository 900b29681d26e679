"""Margins and dropout make scores too sure of themselves. One factor, fitted on dev, mends that."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, takewhile

import numpy as np

from tagsmith.core.comparison import Comparison
from tagsmith.core.sentence import Sentence
from tagsmith.model.parameters import Parameters
from tagsmith.model.tagger import Tagger

_FACTORS = np.array([0.4, 0.7, 1.0, 2.0])
_FEWEST_ERRORS = 30
_MOST_TOKENS = 50_000


def calibrated(parameters: Parameters, dev: Sequence[Sentence]) -> Parameters:
    """With the sharpness at which the best tags' mean probability equals their accuracy."""
    weights = parameters.weights
    assert weights is not None
    sizes = accumulate(map(len, dev))
    dev = dev[: 1 + len([*takewhile(lambda size: size < _MOST_TOKENS, sizes)])]

    def with_factor(factor: float) -> Parameters:
        return replace(parameters, weights=replace(weights, sharpness=weights.sharpness * factor))

    doubts = []
    for factor in _FACTORS.tolist():
        tags, probabilities = zip(*Tagger(with_factor(factor)).confidences(dev), strict=True)
        comparison = Comparison([sentence.tags for sentence in dev], tags)
        doubts.append(max((1 - np.concatenate(probabilities)[comparison.scored]).sum(), 1e-9))
    errors = comparison.wrong.sum()
    if errors < _FEWEST_ERRORS or parameters.settings.textbook:
        return parameters
    return with_factor(float(np.exp(np.interp(-np.log(errors), -np.log(doubts), np.log(_FACTORS)))))
