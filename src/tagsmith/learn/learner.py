"""Weights in the making: the parts that training changes, and their export as `Weights`."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.sparse import Sparse
from tagsmith.features._listing import Listing
from tagsmith.features._network import Network
from tagsmith.features._rows import Rows
from tagsmith.features._spelling import Attribute
from tagsmith.features.plan import Plan
from tagsmith.learn._layers import Layers
from tagsmith.learn._optimizer import Optimizer
from tagsmith.learn._sample import Sample
from tagsmith.learn._trainer import Trainer
from tagsmith.learn.schedule import Schedule
from tagsmith.model.engine import transitions_of
from tagsmith.model.naming import Namer
from tagsmith.model.parameters import Weights
from tagsmith.model.states import States

_NAMED_FEATURES = 1000
_PIECES = (Attribute.PREFIX, Attribute.SUFFIX, Attribute.NGRAMS)
_HALF_PRECISION = 6e4
_NGRAMS_AT_PEAK = 10  # of a word's many n-grams, no more add up at their template's peak


def blank_weights(
    plan: Plan, states: States, schedule: Schedule, pairs: Sparse | None, seed: int
) -> Weights:
    """All 0, but for the random hidden layer. `pairs` lists the pairs of a large tag set."""
    hidden = np.zeros(((schedule.hidden + 7) // 8 * 8, states.unit_width), np.float32)
    random = np.random.RandomState(seed).standard_normal((len(hidden), len(states.units)))
    hidden[:, : len(states.units)] = schedule.hidden_start * random
    size = len(states) if pairs is None else states.basic_units
    return Weights(
        keys=np.zeros(0, np.uint64),
        rows=Sparse.from_sets([]),
        vector_weights=np.zeros((plan.vector_inputs, sum(hidden.shape)), np.float32),
        hidden_weights=hidden,
        links=np.zeros((size + 1, size + 1), np.float32),
        pairs=pairs and pairs._replace(values=np.zeros(len(pairs.values), np.float32)),
        peaks=None,
        prior_weight=schedule.prior_weight,
        sharpness=schedule.sharpness,
        names={},
    )


class Learner:
    """Dropout hides a share of the features in training, so exported weights shrink by as much."""

    def __init__(
        self,
        plan: Plan,
        listing: Listing,
        states: States,
        start: Weights,
        schedule: Schedule,
        seed: int,
    ) -> None:
        self._plan, self._listing, self._start, self._schedule = plan, listing, start, schedule
        self._kept = 1 - schedule.dropout
        self._vectors_kept = np.float32(1 - schedule.vector_dropout)
        rows = start.rows._replace(values=start.rows.values.astype(np.float32) / self._kept)
        self._hidden_weights = start.hidden_weights.copy()
        matrices = (start.vector_weights / self._vectors_kept, self._hidden_weights)
        self._rows = Rows(matrices[0].shape[1], rows)
        network = Network(plan.vectors, *matrices, states.parts, start.prior_weight)
        transitions = transitions_of(states, start.links, start.pairs, 1)
        self._optimizer = Optimizer(network, self._rows, transitions, matrices, schedule)
        if schedule.piece_rate != 1:
            of_pieces = [each.uses(*_PIECES) for each in plan.keyed_templates]
            paces = np.where([*of_pieces, False], schedule.piece_rate, 1)
            self._optimizer.paces = paces.astype(np.float32)[listing.templates()]
        sample = Sample(listing, network, schedule, seed)
        self.layers = Layers(sample, self._optimizer, len(states.units), schedule.least)
        self.trainer = Trainer(self.layers, schedule)

    def weights(self, *, averaged: bool = True, namer: Namer | None = None) -> Weights:
        """A perceptron's are `averaged` over every sentence so far."""
        schedule, listing = self._schedule, self._listing
        memory_scale = -1 / max(self._optimizer.clock, 1) if averaged and not schedule.is_crf else 0
        rows, sizes = self._rows.export(self._kept, self._kept * memory_scale, schedule.least_kept)
        vector_weights, links, pair_scores, prior_weight = self._optimizer.export(memory_scale)
        keys = np.empty(listing.index.count, np.uint64)
        listing.index.write_keys(keys)
        used = np.flatnonzero(np.diff(rows.bounds))
        exact = schedule.textbook or self._plan.described or sizes.max(initial=0) > _HALF_PRECISION
        values = rows.values.copy() if exact else rows.values.astype(np.float16)
        pairs = self._start.pairs
        return replace(
            self._start,
            keys=keys[used],
            rows=Sparse(np.append(rows.bounds[used], len(values)), rows.columns.copy(), values),
            vector_weights=vector_weights * self._vectors_kept,
            hidden_weights=self._hidden_weights.copy(),
            links=links,
            pairs=pairs and pairs._replace(values=pair_scores),
            peaks=None if schedule.textbook else self._peaks(sizes, vector_weights),
            prior_weight=prior_weight,
            names={} if namer is None else self._names(namer, keys, used, sizes[used]),
        )

    def _peaks(
        self, sizes: NDArray[np.float32], vector_weights: NDArray[np.float32]
    ) -> NDArray[np.float32]:
        plan = self._plan
        keyed = np.zeros(len(plan.keyed_templates) + 1, np.float32)
        np.maximum.at(keyed, self._listing.templates(), sizes)
        repeats = [_NGRAMS_AT_PEAK if each.has_ngrams else 1 for each in plan.keyed_templates]
        # Vectors are about one long, and none points right along a column.
        lengths = [
            1.5 * np.linalg.norm(vector_weights[first : first + size], axis=0).max()
            for *_, first, size in plan.vector_terms.tolist()
        ]
        peaks = np.concatenate([keyed[:-1] * repeats, lengths])
        return (peaks if self._start.peaks is None else peaks + self._start.peaks).astype(
            np.float32
        )

    def _names(
        self,
        namer: Namer,
        keys: NDArray[np.uint64],
        used: NDArray[np.intp],
        sizes: NDArray[np.float32],
    ) -> dict[int, str]:
        count = min(_NAMED_FEATURES, len(used))
        heaviest = np.sort(np.argpartition(-sizes, count - 1)[:count]) if count else used
        inherited = self._start.names
        names = {
            place: inherited.get(feature) or namer.name(feature, int(keys[feature]))
            for place, feature in zip(heaviest.tolist(), used[heaviest].tolist(), strict=True)
        }
        return {place: name for place, name in names.items() if name}
