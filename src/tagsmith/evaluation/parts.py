"""Scores for the parts of joined tags such as `NOUN|Case=Nom|Number=Sing`."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from tagsmith.core._numbering import number
from tagsmith.core.comparison import Comparison
from tagsmith.core.metrics import Counts, Tally, commonest_first, tag_pairs

_EMPTY = "_"

Feature = tuple[str, str]
"""A name and its value. A bare value, as in `Masc.Nom.Sg`, is its own name."""


def score_parts(
    comparison: Comparison, column: str | None
) -> tuple[dict[str, Tally], dict[str, Counts]]:
    """The accuracy of each column and the counts of each feature; nothing for simple tags."""
    names = column.split("+") if column and "+" in column else []
    if not names and not any("|" in tag.strip("|") or "=" in tag[1:] for tag in comparison.tags):
        return {}, {}
    rows = [_columns(tag, len(names)) for tag in comparison.tags]
    columns = list(zip_longest(*rows, fillvalue=_EMPTY))
    names = names or [f"part {place}" for place in range(1, len(columns) + 1)]
    by_column = {
        name: _column_tally(comparison, values)
        for name, values in zip(names, columns, strict=False)
        if len(columns) > 1
    }
    return by_column, _feature_counts(comparison, [_features(row) for row in rows])


def _columns(tag: str, count: int) -> list[str]:
    """Neighbouring `Name=Value` parts are one column, and the last of `count` takes any surplus."""
    columns: list[str] = []
    for part in tag.split("|"):
        if columns and (len(columns) == count or ("=" in part and "=" in columns[-1])):
            columns[-1] += f"|{part}"
        else:
            columns.append(part)
    return columns


def _column_tally(comparison: Comparison, values: Sequence[str]) -> Tally:
    numbers = number([values], {})
    return Tally.of(
        np.equal(numbers[comparison.gold], numbers[comparison.predicted]), comparison.scored
    )


def _features(columns: list[str]) -> frozenset[Feature]:
    features = set()
    for place, column in enumerate(columns):
        for part in column.split("|"):
            name, _, value = part.partition("=")
            if name and value:
                features.add((name, value))
            elif place:
                features.update(
                    (bare, bare) for bare in part.split(".") if bare not in ("", _EMPTY)
                )
    return frozenset(features)


def _feature_counts(
    comparison: Comparison, features: list[frozenset[Feature]]
) -> dict[str, Counts]:
    correct, gold, predicted = (Counter[str]() for _ in range(3))
    for gold_tag, predicted_tag, count in tag_pairs(comparison, comparison.scored):
        wanted, given = features[gold_tag], features[predicted_tag]
        for counter, found in ((correct, wanted & given), (gold, wanted), (predicted, given)):
            for name, _ in found:
                counter[name] += count
    return commonest_first(
        (name, Counts(correct[name], gold[name], predicted[name])) for name in gold + predicted
    )
