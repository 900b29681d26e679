"""Scores for the parts of joined tags such as `NOUN|Case=Nom|Number=Sing`."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from tagsmith.core._numbering import number
from tagsmith.core.comparison import Comparison
from tagsmith.core.metrics import Counts, Tally, commonest_first, tag_pairs
from tagsmith.core.sentence import BLANK
from tagsmith.formats.tags import split_joined

Feature = tuple[str, str]
"""A name and its value. A bare value, as in `Masc.Nom.Sg`, is its own name."""


def score_parts(
    comparison: Comparison, column: str | None
) -> tuple[dict[str, Tally], dict[str, Counts]]:
    """The accuracy of each column and the counts of each feature; nothing for simple tags."""
    names = column.split("+") if column and "+" in column else []
    if not names and not any("|" in tag.strip("|") or "=" in tag[1:] for tag in comparison.tags):
        return {}, {}
    if names:
        columns = split_joined(tuple(comparison.tags), "+".join(names))
    else:
        columns = list(zip_longest(*map(_columns, comparison.tags), fillvalue=BLANK))
        names = [f"part {place}" for place in range(1, len(columns) + 1)]
    by_column = {
        name: _column_tally(comparison, values)
        for name, values in zip(names, columns, strict=True)
        if len(columns) > 1
    }
    return by_column, _feature_counts(comparison, [*map(_features, zip(*columns, strict=True))])


def _columns(tag: str) -> list[str]:
    """Where nobody says what was joined, neighbouring `Name=Value` parts are one column."""
    columns: list[str] = []
    for part in tag.split("|"):
        if columns and "=" in part and "=" in columns[-1]:
            columns[-1] += f"|{part}"
        else:
            columns.append(part)
    return columns


def _column_tally(comparison: Comparison, values: Sequence[str]) -> Tally:
    numbers = number([values], {})
    return Tally.of(
        np.equal(numbers[comparison.gold], numbers[comparison.predicted]), comparison.scored
    )


def _features(columns: Sequence[str]) -> frozenset[Feature]:
    features = set()
    for place, column in enumerate(columns):
        for part in column.split("|"):
            name, _, value = part.partition("=")
            if name and value:
                features.add((name, value))
            elif place:
                features.update((bare, bare) for bare in part.split(".") if bare not in ("", BLANK))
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
