"""Scores. They hold counts and derive ratios, which run from 0 to 1."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.comparison import Comparison
from tagsmith.core.sentence import Tag
from tagsmith.core.spans import Scheme
from tagsmith.core.tables import Table

KEPT_CONFUSIONS = 100
SHOWN_CONFUSIONS = 10
SHOWN_ROWS = 60


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


class Tally(NamedTuple):
    """How many of some tokens or sentences were right."""

    correct: int
    total: int

    @classmethod
    def of(cls, right: NDArray[np.bool_], among: NDArray[np.bool_]) -> "Tally":
        return cls(int(np.count_nonzero(right & among)), int(np.count_nonzero(among)))

    @property
    def accuracy(self) -> float:
        return ratio(self.correct, self.total)

    @property
    def errors(self) -> int:
        return self.total - self.correct

    @property
    def error_rate(self) -> float:
        return ratio(self.errors, self.total)

    def as_dict(self) -> dict[str, float]:
        return {"accuracy": self.accuracy, **self._asdict()}


class Counts(NamedTuple):
    """How often something is in the gold, in the prediction, and in both."""

    correct: int
    gold: int
    predicted: int

    @property
    def precision(self) -> float:
        return ratio(self.correct, self.predicted)

    @property
    def recall(self) -> float:
        return ratio(self.correct, self.gold)

    @property
    def f1(self) -> float:
        return ratio(2 * self.correct, self.gold + self.predicted)

    def as_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **self._asdict()}


class Confusion(NamedTuple):
    gold: str
    predicted: str
    tokens: int


@dataclass(frozen=True, repr=False)
class Scores:
    """Precision, recall and F1 count spans where tags are spans, and else equal the accuracy.

    `known` and `unknown` split the tokens by whether the model saw their word in training.
    `by_column` and `by_feature` are filled for joined tags. Mappings list the commonest first.
    """

    tokens: Tally
    sentences: Tally
    by_tag: Mapping[str, Counts]
    confusions: Sequence[Confusion]
    spans: Counts | None = None
    by_type: Mapping[str, Counts] = field(default_factory=dict)
    strict: Scheme | None = None
    known: Tally | None = None
    unknown: Tally | None = None
    by_column: Mapping[str, Tally] = field(default_factory=dict)
    by_feature: Mapping[str, Counts] = field(default_factory=dict)

    @property
    def accuracy(self) -> float:
        return self.tokens.accuracy

    @property
    def sentence_accuracy(self) -> float:
        return self.sentences.accuracy

    @property
    def precision(self) -> float:
        return self.spans.precision if self.spans else self.accuracy

    @property
    def recall(self) -> float:
        return self.spans.recall if self.spans else self.accuracy

    @property
    def f1(self) -> float:
        return self.spans.f1 if self.spans else self.accuracy

    @property
    def headline(self) -> float:
        """The one number to compare models by, which `measure` names."""
        return self.f1

    @property
    def measure(self) -> str:
        return "span F1" if self.spans else "accuracy"

    def as_dict(self) -> dict[str, Any]:
        """Everything, ready for JSON."""
        return {
            "accuracy": self.accuracy,
            "precision": self.precision,
            "recall": self.recall,
            "f1": self.f1,
            "tokens": self.tokens.total,
            "errors": self.tokens.errors,
            "error_rate": self.tokens.error_rate,
            "sentences": self.sentences.total,
            "sentence_accuracy": self.sentence_accuracy,
            "known": self.known and self.known.as_dict(),
            "unknown": self.unknown and self.unknown.as_dict(),
            "spans": self.spans and self.spans.as_dict(),
            "strict": self.strict and self.strict.name,
            "by_type": {name: counts.as_dict() for name, counts in self.by_type.items()},
            "by_column": {name: tally.as_dict() for name, tally in self.by_column.items()},
            "by_feature": {name: counts.as_dict() for name, counts in self.by_feature.items()},
            "by_tag": {name: counts.as_dict() for name, counts in self.by_tag.items()},
            "confusions": [confusion._asdict() for confusion in self.confusions],
        }

    def tables(self, top: int = SHOWN_ROWS) -> Iterator[Table]:
        """The scores for reading, with the `top` commonest tags, types and features."""
        if self.spans:
            title = f"Spans, strict {self.strict.name}" if self.strict else "Spans"
            yield counts_table(title, "type", {"all types": self.spans, **self.by_type}, top + 1)
        tallies = {
            "tokens": self.tokens,
            "known words": self.known,
            "unknown words": self.unknown,
            "sentences": self.sentences,
            **{f"column {name}": tally for name, tally in self.by_column.items()},
        }
        rows = [
            (name, tally.accuracy if tally.total else None, tally.errors, tally.total)
            for name, tally in tallies.items()
            if tally
        ]
        yield Table("Accuracy", ("of", "accuracy", "errors", "total"), rows)
        if self.by_feature:
            yield counts_table("Features", "feature", self.by_feature, top)
        yield counts_table("Tags", "tag", self.by_tag, top)
        if self.confusions:
            yield Table("Top confusions", Confusion._fields, self.confusions[:SHOWN_CONFUSIONS])

    def __repr__(self) -> str:
        names = ("precision", "recall", "f1", "accuracy") if self.spans else ("accuracy",)
        ratios = ", ".join(f"{name}={getattr(self, name):.4f}" for name in names)
        return f"<{type(self).__name__} {ratios}, tokens={self.tokens.total}>"

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self.tables())


def counts_table(title: str, heading: str, rows: Mapping[str, Counts], top: int) -> Table:
    return Table(
        title if len(rows) <= top else f"{title}: the first {top:,} rows of {len(rows):,}",
        (heading, "precision", "recall", "F1", "gold", "predicted"),
        [
            (name or "untyped", row.precision, row.recall, row.f1, row.gold, row.predicted)
            for name, row in islice(rows.items(), top)
        ],
    )


def score(
    gold: Iterable[Sequence[Tag]],
    predicted: Iterable[Sequence[Tag]],
    *,
    strict: bool = False,
    scheme: str | None = None,
) -> Scores:
    """Score one list of predicted tags for each list of gold tags.

    Spans are counted as conlleval does. With `strict`, a span counts only if it is well formed in
    the gold's scheme; `scheme` does the same for the one it names. A gold None is not scored, and
    any tag of a gold frozenset is right.
    """
    return count_scores(Comparison(gold, predicted, strict=strict, scheme=scheme))


def count_scores(comparison: Comparison) -> Scores:
    scored, right, spans = comparison.scored, comparison.right, comparison.spans
    gold, predicted = comparison.gold, comparison.predicted
    by_type = {}
    if spans:
        found = spans.gold.types[spans.found]
        by_type = _counts_by(spans.types, found, spans.gold.types, spans.predicted.types)
    return Scores(
        tokens=Tally.of(right, scored),
        sentences=Tally.of(
            comparison.per_sentence(comparison.wrong) == 0, comparison.per_sentence(scored) > 0
        ),
        by_tag=_counts_by(comparison.tags, gold[right], gold[scored], predicted[scored]),
        confusions=confusions(comparison, KEPT_CONFUSIONS),
        spans=spans and Counts(int(spans.found.sum()), len(spans.found), len(spans.right)),
        by_type=by_type,
        strict=spans.strict if spans else None,
    )


def tag_pairs(comparison: Comparison, tokens: NDArray[np.bool_]) -> list[tuple[int, int, int]]:
    """(gold, predicted, count) for each pair of tags on these tokens, the commonest first."""
    size = len(comparison.tags)
    codes = comparison.gold[tokens] * size + comparison.predicted[tokens]
    pairs, counts = np.unique(codes, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    columns = (pairs // size, pairs % size, counts)
    return list(zip(*(column[order].tolist() for column in columns), strict=True))


def confusions(comparison: Comparison, top: int) -> list[Confusion]:
    tags = comparison.tags
    pairs = tag_pairs(comparison, comparison.wrong)[:top]
    return [Confusion(tags[gold], tags[predicted], count) for gold, predicted, count in pairs]


def commonest_first(rows: Iterable[tuple[str, Counts]]) -> dict[str, Counts]:
    present = [(name, counts) for name, counts in rows if any(counts)]
    return dict(sorted(present, key=lambda row: (-row[1].gold, -row[1].predicted, row[0])))


def _counts_by(names: Sequence[str], *occurrences: NDArray[np.int64]) -> dict[str, Counts]:
    """`occurrences` are the correct, gold and predicted items, each as an index into `names`."""
    columns = (np.bincount(items, minlength=len(names)).tolist() for items in occurrences)
    return commonest_first(zip(names, map(Counts, *columns), strict=True))
