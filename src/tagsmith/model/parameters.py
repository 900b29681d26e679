"""What was learnt, as plain data: this is what a model file holds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.sparse import Sparse
from tagsmith.features.plan import Plan
from tagsmith.model.counts import HmmCounts
from tagsmith.model.settings import Settings
from tagsmith.model.states import States

FeatureFunction = Callable[[Sequence[str], int], Any]
"""Given a sentence's words and a position, returns that token's features as CRFsuite takes them."""


@dataclass(frozen=True, eq=False)
class Weights:
    """A perceptron's or CRF's weights. The feature hashed to `keys[f]` has the row `rows[f]`.

    `links` scores pairs of states, the sentence's edge last; for a large tag set it scores pairs
    of their basic parts, and `pairs` adds to that for the whole tags seen together. `peaks` is the
    most that each template adds to a column, or None where nothing may be rounded. Scores times
    `sharpness` are log probabilities. Only the heaviest features have `names`.
    """

    keys: NDArray[np.uint64]
    rows: Sparse
    vector_weights: NDArray[np.float32]
    hidden_weights: NDArray[np.float32]
    links: NDArray[np.float32]
    pairs: Sparse | None
    peaks: NDArray[np.float32] | None
    prior_weight: float
    sharpness: float
    names: Mapping[int, str]


@dataclass(frozen=True, eq=False)
class Parameters:
    """An HMM has only `counts`. Other models have `weights`, and counts if they list candidates.

    `known` has the sorted hashes of the training words.
    """

    settings: Settings
    states: States
    plan: Plan
    known: NDArray[np.uint64]
    counts: HmmCounts | None = None
    weights: Weights | None = None
    column: str | None = None
    groups: tuple[str, ...] = ()
    trained_on: Mapping[str, int] = field(default_factory=dict)
    history: Sequence[Mapping[str, float | None]] = ()
    dictionary: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    needs_function: bool = False
    feature_function: FeatureFunction | None = None
