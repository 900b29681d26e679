from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.batch import Batch, Given
from tagsmith.core.sparse import Sparse
from tagsmith.model.engine import Engine, Search
from tagsmith.model.feeding import Words

_Result = TypeVar("_Result")

class Worker:
    """A row of `allowed[token]` lists the states that the token may take; an empty row, any."""

    def __init__(self, engine: Engine) -> None: ...
    def best(
        self, batch: Batch | list[str], given: Given | None, allowed: Sparse | None, search: Search
    ) -> NDArray[np.int32]:
        """Each token's state on the best path."""
    def weigh(
        self,
        batch: Batch | list[str],
        given: Given | None,
        allowed: Sparse | None,
        search: Search,
        runs: tuple[NDArray[np.int32], NDArray[np.uint8]] | None,
    ) -> tuple[NDArray[np.int32], Sparse, NDArray[np.float64]]:
        """The best states, `marginals[token, state]`, and at a span's start its probability.

        Other tokens have -1 there.
        """
    def table(
        self,
        batch: Batch | list[str],
        given: Given | None,
        allowed: Sparse | None,
        search: Search,
        tag_of: NDArray[np.int32],
        tag_count: int,
    ) -> NDArray[np.float64]:
        """One sentence's `marginals[token, tag]`."""
    def guess(self, words: list[str], start: int) -> NDArray[np.float64]:
        """`P[word, state]` by the guess templates from `start` on."""
    def rank(
        self,
        batch: Batch | list[str],
        given: Given | None,
        allowed: Sparse | None,
        search: Search,
        wanted: int,
    ) -> tuple[list[tuple[list[str], float]], float]:
        """One sentence's best paths with log probabilities, and how far the last is behind."""

class Pool:
    def __init__(self, engine: Engine) -> None: ...
    def run(self, method: Callable[..., _Result], *arguments: Any) -> _Result:
        """Call a method of `Worker`. One that fails midway is dropped, with its caches."""
    def tag(self, words: Words) -> list[str]:
        """The usual search on a sentence that needs only its words."""
