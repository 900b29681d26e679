"""Evaluating a tagger, or sentences that another program tagged, against gold sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagsmith.core._numbering import number
from tagsmith.core.agreement import require_same_words, require_shared_tags
from tagsmith.core.comparison import Comparison
from tagsmith.core.metrics import Scores
from tagsmith.core.options import option
from tagsmith.core.pairs import Tagged, as_sentences
from tagsmith.core.sentence import Sentence, Tag
from tagsmith.core.spans import Scheme
from tagsmith.evaluation.calibration import BINS, Calibration, Reliability
from tagsmith.evaluation.run import Run
from tagsmith.evaluation.significance import Difference, difference
from tagsmith.formats.corpus import Corpus
from tagsmith.formats.tags import probabilities_at_span_starts
from tagsmith.model.decoding import Decoding
from tagsmith.model.tagger import Tagger

Candidate = Tagger | Iterable[Tagged]
"""A model, or the gold's sentences with predicted tags."""


@dataclass(frozen=True)
class Scoring(Decoding):
    """How to tag the gold's words and count what is right."""

    strict: bool = option(False, "Count only spans that are well formed in the gold's scheme.")
    scheme: str | None = option(
        None,
        "Be strict by this scheme, whatever the gold's seems.",
        choices=list(Scheme.__members__),
    )

    def tag(self, model: Tagger, gold: Sequence[Sentence]) -> list[list[str]]:
        return model.tag_many(gold, decoder=self.decoder, beam=self.beam)

    def compare(self, gold: Sequence[Sentence], predicted: Iterable[Sequence[Tag]]) -> Comparison:
        tags = [sentence.tags for sentence in gold]
        return Comparison(tags, predicted, strict=self.strict, scheme=self.scheme)


class Gold(list[Sentence]):
    """Sentences read once, with the column that their tags came from where it is known.

    A corpus that names no column is read by the `preferred` one, if it has that.
    """

    def __init__(self, sentences: Iterable[Tagged], preferred: str | None = None) -> None:
        if isinstance(sentences, Corpus) and preferred:
            sentences = sentences.preferring(preferred)
        super().__init__(as_sentences(sentences))
        self.column = sentences.column if isinstance(sentences, Corpus) else None


def remembered_column(*candidates: Candidate) -> str | None:
    return next((one.column for one in candidates if isinstance(one, Tagger) and one.column), None)


def evaluate(model: Candidate, sentences: Iterable[Tagged], **scoring: Any) -> Scores:
    """Score a model on gold sentences. The keywords are those of `Scoring`."""
    return run(model, Gold(sentences, remembered_column(model)), Scoring(**scoring)).scores


def compare(
    first: Candidate, second: Candidate, sentences: Iterable[Tagged], **scoring: Any
) -> Difference:
    """How much better the second model is than the first, and whether that may be chance."""
    gold = Gold(sentences, remembered_column(first, second))
    return difference(*(run(one, gold, Scoring(**scoring)).comparison for one in (first, second)))


def calibration(model: Tagger, sentences: Iterable[Tagged], *, bins: int = BINS) -> Calibration:
    """How well the probabilities of a model's best tags and spans match their accuracy."""
    gold = Gold(sentences, model.column)
    tags, probabilities = zip(*model.confidences(gold), strict=True) if gold else ((), ())
    comparison = Scoring().compare(gold, tags)
    require_shared_tags(comparison, model.tags, "the model")
    scored = comparison.scored
    tokens = Reliability.of(np.concatenate(probabilities)[scored], comparison.right[scored], bins)
    if not (spans := comparison.spans):
        return Calibration(tokens, None)
    annotated = list(model.annotate(gold, probabilities=True))
    claimed = probabilities_at_span_starts(annotated)[spans.predicted.starts]
    return Calibration(tokens, Reliability.of(claimed, spans.right, bins))


def run(candidate: Candidate, gold: Gold, scoring: Scoring, *, calibrate: bool = False) -> Run:
    if isinstance(candidate, str | Path):
        raise TypeError("expected a model, not its name; tagsmith.load(name) gives it")
    if not isinstance(candidate, Tagger):
        return _run_of_predictions(Gold(candidate), gold, scoring)
    comparison = scoring.compare(gold, scoring.tag(candidate, gold))
    require_shared_tags(comparison, candidate.tags, "the model")
    return Run(
        comparison,
        column=gold.column or candidate.column,
        known=known_words(candidate, gold),
        calibration=calibration(candidate, gold) if calibrate else None,
        history=candidate.history,
    )


def known_words(model: Tagger, sentences: Sequence[Sentence]) -> NDArray[np.bool_] | None:
    """For each token, whether the model saw its word in training. Feature dicts are no words."""
    if not isinstance(next((one.words[0] for one in sentences if one.words), ""), str):
        return None
    words: dict[str, int] = {}
    numbers = number([sentence.words for sentence in sentences], words)
    return model.knows_each(words)[numbers]


def _run_of_predictions(predicted: Sequence[Sentence], gold: Gold, scoring: Scoring) -> Run:
    require_same_words(gold, predicted)
    comparison = scoring.compare(gold, [sentence.tags for sentence in predicted])
    used = np.flatnonzero(np.bincount(comparison.predicted))
    require_shared_tags(comparison, [comparison.tags[tag] for tag in used], "the prediction")
    return Run(comparison, gold.column)
