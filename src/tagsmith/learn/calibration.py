"""Margins and dropout distort scores. One factor, fitted on unseen sentences, mends that."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, takewhile

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.comparison import Comparison
from tagsmith.core.sentence import Sentence
from tagsmith.formats.tags import probabilities_at_span_starts
from tagsmith.model.parameters import Parameters
from tagsmith.model.tagger import Tagger

_Judged = tuple[NDArray[np.float64], NDArray[np.bool_]]
"""The probability of each answer, and whether it is right."""

_FACTORS = np.array([0.3, 0.6, 1.0, 2.0])
_TELLING_ERRORS = 5  # so many move the sharpness halfway to their own estimate
_MOST_TOKENS = 50_000


def with_sharpness(parameters: Parameters, sharpness: float) -> Parameters:
    assert parameters.weights is not None
    return replace(parameters, weights=replace(parameters.weights, sharpness=sharpness))


def fitted_sharpness(parameters: Parameters, unseen: Sequence[Sentence]) -> float:
    """That at which the model expects as many of its spans, or tags, to be wrong as are."""
    assert parameters.weights is not None
    usual = parameters.weights.sharpness
    if parameters.settings.textbook:
        return usual
    sizes = accumulate(map(len, unseen))
    unseen = unseen[: 1 + len([*takewhile(lambda size: size < _MOST_TOKENS, sizes)])]
    judge = _judge_spans if parameters.states.runs else _judge_tags
    doubts = []
    for factor in _FACTORS.tolist():
        probabilities, right = judge(Tagger(with_sharpness(parameters, usual * factor)), unseen)
        doubts.append(max((1 - probabilities).sum(), 1e-9))
    errors = int((~right).sum())
    log_factor = np.interp(-np.log(max(errors, 1)), -np.log(doubts), np.log(_FACTORS))
    return usual * float(np.exp(log_factor * errors / (errors + _TELLING_ERRORS)))


def _judge_tags(tagger: Tagger, gold: Sequence[Sentence]) -> _Judged:
    tags, probabilities = zip(*tagger.confidences(gold), strict=True)
    comparison = Comparison([sentence.tags for sentence in gold], tags)
    return np.concatenate(probabilities)[comparison.scored], comparison.right[comparison.scored]


def _judge_spans(tagger: Tagger, gold: Sequence[Sentence]) -> _Judged:
    tagged = list(tagger.annotate(gold, probabilities=True))
    spans = Comparison([each.tags for each in gold], [each.tags for each in tagged]).spans
    if spans is None:
        return np.zeros(0), np.zeros(0, bool)
    return probabilities_at_span_starts(tagged)[spans.predicted.starts], spans.right
