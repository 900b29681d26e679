"""Word vectors, cut to their principal components and stored at four bits a number."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.errors import InputError
from tagsmith.features._types import ROW_BITS
from tagsmith.features.wordlists import keys_of

MAX_DIMENSIONS = 128
MAX_WORDS = 1 << ROW_BITS
_SAMPLE = 50_000  # the components come from the first words, which are the commonest
_LEVELS = 16
_LARGEST = 1e15  # so that squares fit a float32


@dataclass(frozen=True, eq=False)
class Vectors:
    """The word hashed to `keys[i]` has its row in the low `ROW_BITS` of `values[i]`.

    The high bits say how rare that spelling is: four times the log2 of its rank in the source.
    A byte of `codes[row]` holds two components, each `levels[code] * scales[component]`.
    """

    keys: NDArray[np.uint64]
    values: NDArray[np.int32]
    codes: NDArray[np.uint8]
    levels: NDArray[np.float32]
    scales: NDArray[np.float32]

    def __post_init__(self) -> None:
        shapes = [array.shape for array in (self.values, self.codes, self.levels, self.scales)]
        count, half = len(self.codes), len(self.scales) // 2
        if self.keys.ndim != 1 or shapes != [
            self.keys.shape,
            (count, half),
            (_LEVELS,),
            (2 * half,),
        ]:
            raise ValueError("the arrays of the vectors do not fit each other")
        if not half or self.values.min() < 0 or (self.values % (1 << ROW_BITS)).max() >= count:
            raise ValueError("the vectors are empty, or have a row out of range")

    @property
    def dimensions(self) -> int:
        return len(self.scales)

    @classmethod
    def compress(cls, words: Sequence[str], matrix: NDArray[np.floating[Any]]) -> "Vectors":
        """From `matrix[word, dimension]`, commonest word first. Equal vectors share a row."""
        if not np.abs(matrix).max() < _LARGEST:
            raise InputError(f"the numbers of a vector must be within ±{_LARGEST:g}")
        keys, ranks = np.unique(keys_of(words[:MAX_WORDS]), return_index=True)
        seen: dict[bytes, int] = {}
        first_with = np.array([seen.setdefault(row.tobytes(), at) for at, row in enumerate(matrix)])
        kept, rows = np.unique(first_with[ranks], return_inverse=True)
        rarity = (4 * np.log2(ranks + 10)).astype(np.int32)
        points = matrix[kept].astype(np.float32)
        points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-12)
        points -= points[:_SAMPLE].mean(axis=0)
        sample = points[:_SAMPLE].astype(np.float64)
        axes = np.linalg.eigh(sample.T @ sample)[1][:, ::-1][:, :MAX_DIMENSIONS]
        points = points @ np.pad(axes, [(0, 0), (0, axes.shape[1] % 2)]).astype(np.float32)
        spreads = points[:_SAMPLE].std(axis=0)
        spreads[spreads < 1e-4 * spreads.max()] = 0
        points /= np.where(spreads > 0, spreads, np.inf)
        levels = _fit_levels(points[:2000].ravel())
        codes = np.searchsorted((levels[1:] + levels[:-1]) / 2, points).astype(np.uint8)
        # Half whitened, to a length of one: weak components count, but less than strong ones.
        scales = np.sqrt(spreads / max(spreads.sum(), 1e-12))
        return cls(
            keys,
            (rarity << ROW_BITS | rows).astype(np.int32),
            np.ascontiguousarray(codes[:, ::2] | codes[:, 1::2] << 4),
            levels.astype(np.float32),
            scales.astype(np.float32),
        )


def _fit_levels(numbers: NDArray[np.floating[Any]]) -> NDArray[np.float64]:
    """Lloyd's algorithm: each level moves to the mean of the numbers that are nearest to it."""
    levels = np.linspace(-2.7, 2.7, _LEVELS)
    for _ in range(20):
        nearest = np.searchsorted((levels[1:] + levels[:-1]) / 2, numbers)
        counts = np.bincount(nearest, minlength=_LEVELS)
        levels = (np.bincount(nearest, numbers, _LEVELS) + levels) / (counts + 1)
    return levels
