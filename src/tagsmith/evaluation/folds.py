"""Cross-validation: every sentence is tagged once, by a model that did not train on it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.errors import InputError
from tagsmith.core.metrics import SHOWN_ROWS, Scores, count_scores
from tagsmith.core.options import check_choices, option
from tagsmith.core.sentence import Sentence
from tagsmith.core.tables import Table
from tagsmith.core.workers import Progress, map_in_order
from tagsmith.evaluation.run import Run
from tagsmith.evaluation.scoring import Gold, Scoring, known_words
from tagsmith.model.tagger import Tagger

SPLITS = ("sentences", "documents", "blocks")


@dataclass(frozen=True)
class Folding:
    """How to share the sentences out."""

    folds: int = option(10, "How many parts to split the corpus into.", parse=int, short="-k")
    split: str = option(
        "sentences",
        "Deal out single sentences or whole documents at random, or cut into blocks.",
        choices=SPLITS,
    )

    def __post_init__(self) -> None:
        if self.folds < 2:
            raise InputError(f"cross-validation needs at least 2 folds, not {self.folds}")
        check_choices(self)

    def assign(self, sentences: Sequence[Sentence]) -> NDArray[np.int64]:
        """The fold of each sentence. It ignores the training seed, so that runs are comparable."""
        sizes = [1] * len(sentences)
        if self.split == "documents":
            sizes = [len(list(run)) for _, run in groupby(sentences, lambda one: one.document)]
        if len(sizes) < self.folds:
            unit = "documents" if self.split == "documents" else "sentences"
            raise InputError(f"{self.folds} folds need as many {unit}, but there are {len(sizes)}")
        folds = np.arange(len(sizes)) * self.folds // len(sizes)
        if self.split != "blocks":
            np.random.RandomState(0).shuffle(folds)  # the one generator that NumPy never changes
        return np.repeat(folds, sizes)


@dataclass(frozen=True, repr=False)
class CrossValidation(Scores):
    """The scores of all the folds' predictions together, and those of each fold."""

    folds: Sequence[Scores] = ()

    def as_dict(self) -> dict[str, Any]:
        brief = ("accuracy", "precision", "recall", "f1", "tokens", "errors", "error_rate")
        folds = [{key: fold[key] for key in brief} for fold in map(Scores.as_dict, self.folds)]
        return {**super().as_dict(), "folds": folds}

    def tables(self, top: int = SHOWN_ROWS) -> Iterator[Table]:
        named = [*((str(number), fold) for number, fold in enumerate(self.folds, 1)), ("all", self)]
        headers = ["fold", "errors", "tokens", "error rate"]
        headers += ["precision", "recall", "span F1"] if self.spans else []
        rows: list[Any] = [
            (
                *(name, fold.tokens.errors, fold.tokens.total, fold.tokens.error_rate),
                *((fold.precision, fold.recall, fold.f1) if self.spans else ()),
            )
            for name, fold in named
        ]
        yield Table("Cross-validation", headers, rows)
        yield from super().tables(top)


def cross_validate(
    train: Callable[[list[Sentence]], Tagger],
    gold: Gold,
    folding: Folding,
    scoring: Scoring,
    threads: int = 1,
    progress: Progress | None = None,
) -> CrossValidation:
    assigned = folding.assign(gold)
    tests = [list(compress(gold, (assigned == fold).tolist())) for fold in range(folding.folds)]

    def predict(fold: int) -> tuple[list[list[str]], NDArray[np.bool_] | None, Scores]:
        model = train(list(compress(gold, (assigned != fold).tolist())))
        tags = scoring.tag(model, tests[fold])
        scores = count_scores(scoring.compare(tests[fold], tags))
        return tags, known_words(model, tests[fold]), scores

    results = map_in_order(predict, range(folding.folds), threads, progress)
    tags, known, folds = zip(*results, strict=True)
    together = scoring.compare(list(chain(*tests)), chain(*tags))
    has_words = all(fold is not None for fold in known)
    scores = Run(together, gold.column, np.concatenate(known) if has_words else None).scores
    return CrossValidation(**vars(scores), folds=folds)
