"""Tables of counts and shares."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]
Key = TypeVar("Key", bound=Hashable)


def shares(counts: NDArray[Any]) -> Floats:
    """Each row divided by its sum. A row of zeros stays so."""
    sums = counts.sum(-1, keepdims=True)
    result: Floats = counts / np.where(sums > 0, sums, 1)
    return result


def sums_by(groups: Indices, rows: Floats, group_count: int = 0) -> Floats:
    """`sums[group, column]` over the rows of each group."""
    width = rows.shape[1]
    group_count = group_count or int(groups.max(initial=-1)) + 1
    places = groups.astype(np.int64)[:, None] * width + np.arange(width)
    sums = np.bincount(places.ravel(), rows.ravel(), group_count * width)
    return sums.astype(np.float64, copy=False).reshape(group_count, width)


def numbered(keys: Iterable[Key]) -> tuple[list[Key], Indices]:
    """The distinct keys in order of appearance, and the number of each key given."""
    numbers: dict[Key, int] = {}
    number_of = np.fromiter((numbers.setdefault(key, len(numbers)) for key in keys), np.int64)
    return list(numbers), number_of


def groups_of(first: Indices, second: Indices) -> Indices:
    """Numbers from 0 that are equal where both arrays are."""
    return np.unique(first.astype(np.int64) << 32 | second, return_inverse=True)[1]


def distinct(values: Indices) -> Indices:
    """Sorted. Asking for counts makes NumPy sort, which for millions is faster than its hashing."""
    return np.unique(values, return_counts=True)[0]
