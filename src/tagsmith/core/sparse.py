"""A matrix stored by rows, with only its non-zero entries. SciPy's is too slow to import."""

from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Sparse(NamedTuple):
    """Row `r` has the entries `bounds[r]` up to `bounds[r + 1]`."""

    bounds: NDArray[np.int64]
    columns: NDArray[np.int32]
    values: NDArray[np.floating[Any]]

    @classmethod
    def from_triples(
        cls, rows: ArrayLike, columns: ArrayLike, values: ArrayLike, row_count: int
    ) -> "Sparse":
        """Sums the values given for one place, and sorts each row by column."""
        places = np.asarray(rows, np.int64) << 32 | np.asarray(columns, np.int64)
        places, place_of = np.unique(places, return_inverse=True)
        sums = np.bincount(place_of, np.broadcast_to(values, place_of.shape), len(places))
        places, sums = places[sums != 0], sums[sums != 0].astype(np.float64)
        bounds = np.searchsorted(places >> 32, np.arange(row_count + 1))
        return cls(bounds, (places & 0xFFFFFFFF).astype(np.int32), sums)

    @classmethod
    def stacked(cls, triples: Iterable[Sequence[NDArray[Any]]], row_count: int) -> "Sparse":
        """The sum of several (rows, columns, values)."""
        rows, columns, values = map(np.concatenate, zip(*triples, strict=True))
        return cls.from_triples(rows, columns, values, row_count)

    @classmethod
    def from_dense(cls, matrix: NDArray[Any]) -> "Sparse":
        rows, columns = np.nonzero(matrix)
        return cls.from_triples(rows, columns, matrix[rows, columns], len(matrix))

    @classmethod
    def from_sets(cls, sets: Sequence[Collection[int]]) -> "Sparse":
        """Ones in the given columns of each row."""
        rows = [sorted({*columns}) if columns else () for columns in sets]
        columns = np.fromiter(chain.from_iterable(rows), np.int32)
        bounds = np.array([0, *accumulate(map(len, rows))], np.int64)
        return cls(bounds, columns, np.ones(len(columns)))

    @property
    def row_count(self) -> int:
        return len(self.bounds) - 1

    def rows(self) -> NDArray[np.int64]:
        """The row of each entry."""
        return np.repeat(np.arange(self.row_count), np.diff(self.bounds))

    def triples(self) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[Any]]:
        return self.rows(), self.columns, self.values

    def row_sums(self) -> NDArray[np.float64]:
        return np.bincount(self.rows(), self.values, self.row_count).astype(np.float64)

    def column_sums(self, column_count: int) -> NDArray[np.float64]:
        return np.bincount(self.columns, self.values, column_count).astype(np.float64)

    def take(self, rows: NDArray[np.integer[Any]]) -> "Sparse":
        """The given rows, in that order."""
        lengths = np.diff(self.bounds)[rows]
        bounds = bounds_of(lengths)
        entries = np.repeat(self.bounds[rows] - bounds[:-1], lengths) + np.arange(bounds[-1])
        return Sparse(bounds, self.columns[entries], self.values[entries])

    def transposed(self, column_count: int) -> "Sparse":
        return Sparse.from_triples(self.columns, self.rows(), self.values, column_count)

    def where(self, keep: NDArray[np.bool_]) -> "Sparse":
        """Only the entries that are marked."""
        return Sparse(bounds_of(keep)[self.bounds], self.columns[keep], self.values[keep])

    def to_dense(self, column_count: int) -> NDArray[np.float64]:
        matrix = np.zeros((self.row_count, column_count))
        matrix[self.rows(), self.columns] = self.values
        return matrix

    def check(self, row_count: int, column_count: int) -> None:
        """Raise `ValueError` unless this is a well-formed matrix of that shape."""
        bounds, columns, values = self
        if bounds.shape != (row_count + 1,) or bounds[0] != 0 or (bounds[1:] < bounds[:-1]).any():
            raise ValueError("a sparse matrix has bad row bounds")
        if columns.shape != (bounds[-1],) or values.shape != columns.shape:
            raise ValueError("a sparse matrix has the wrong number of entries")
        if len(columns) and not 0 <= columns.min() <= columns.max() < column_count:
            raise ValueError("a sparse matrix has a column out of range")


def bounds_of(lengths: ArrayLike) -> NDArray[np.int64]:
    """Where runs of these lengths start and end when laid end to end."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
