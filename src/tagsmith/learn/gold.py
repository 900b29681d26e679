"""The states that each token of the corpus may take, and the stretches that are learnt as one."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.spans import OUTSIDE, SpanReader, split_tag
from tagsmith.core.sparse import Sparse, bounds_of
from tagsmith.learn.examples import Examples
from tagsmith.model.states import States

_LONGEST = 400  # tokens; weights move once a sentence, so longer ones are learnt in pieces


class Gold(NamedTuple):
    """Token `t` may take the states `choices[rows[t]]`. Row 0 is empty, which allows any."""

    bounds: NDArray[np.int64]
    choices: Sparse
    rows: NDArray[np.int32]


def gold_of(examples: Examples, states: States, legal: NDArray[np.bool_] | None) -> Gold:
    choices = [
        [state for tag in tags for state in states.of_tag.get(tag, ())]
        for tags in examples.numbering.choices()
    ]
    rows = examples.labels.astype(np.int32)
    if legal is None:
        return Gold(
            _pieces(examples.bounds, np.ones(len(rows), bool)), Sparse.from_sets(choices), rows
        )
    exact = _span_states(examples, states)
    rows = np.where(exact >= 0, len(choices) + exact, rows).astype(np.int32)
    choices += [[state] for state in range(len(states))]
    opens = np.array([not row or legal[-1, row].any() for row in choices])
    closes = np.array([not row or legal[row, -1].any() for row in choices])
    bounds = _pieces(examples.bounds, opens[rows] & np.roll(closes[rows], 1))
    return _mended(Gold(bounds, Sparse.from_sets(choices), rows), states, legal)


def _pieces(bounds: NDArray[np.int64], can_start: NDArray[np.bool_]) -> NDArray[np.int64]:
    return np.union1d(bounds, np.fromiter(_cuts(bounds, can_start), np.int64))


def _cuts(bounds: NDArray[np.int64], can_start: NDArray[np.bool_]) -> Iterator[int]:
    for sentence in np.flatnonzero(np.diff(bounds) > 2 * _LONGEST):
        marks = range(bounds[sentence] + _LONGEST, bounds[sentence + 1], _LONGEST)
        for start, end in pairwise(marks):
            if can_start[start:end].any():
                yield start + int(can_start[start:end].argmax())


def _span_states(examples: Examples, states: States) -> NDArray[np.int64]:
    """Each token's state in the sentences that have one tag for every token, else -1.

    Spans are read as conlleval reads them, so a tag that breaks the scheme is mended.
    """
    choices = examples.numbering.choices()
    reader = SpanReader([tags[0] if len(tags) == 1 else OUTSIDE for tags in choices])
    kinds, starts, ends = reader.find(examples.labels, examples.bounds)
    # Of two states with one name, the second is for a span that touches another of its type.
    first = {name: state for state, name in reversed([*enumerate(states.names)])}
    last = {name: state for state, name in enumerate(states.names)}

    def states_of(prefix: str, among: dict[str, int]) -> NDArray[np.int64]:
        names = [f"{prefix}-{kind}" if kind else prefix for kind in reader.types]
        return np.array([among.get(name, -1) for name in names], np.int64)[kinds]

    exact = np.full(len(examples.labels), first.get(OUTSIDE, -1))
    lengths = ends - starts
    inside = np.repeat(starts - bounds_of(lengths)[:-1], lengths) + np.arange(lengths.sum())
    exact[inside] = np.repeat(states_of("I", first), lengths)
    exact[ends - 1] = states_of("E", first)
    exact[starts] = np.where(lengths == 1, states_of("S", first), states_of("B", first))
    touches = ~np.isin(starts, examples.bounds) & np.isin(starts, ends)
    touches[1:] &= kinds[1:] == kinds[:-1]
    touching = np.where(lengths == 1, states_of("S", last), states_of("B", last))
    exact[starts[touches]] = touching[touches]
    open_tokens = np.array([len(tags) != 1 for tags in choices])[examples.labels] | (exact < 0)
    partial = np.diff(bounds_of(open_tokens)[examples.bounds]) > 0
    exact[np.repeat(partial, np.diff(examples.bounds))] = -1
    return exact


def _mended(gold: Gold, states: States, legal: NDArray[np.bool_]) -> Gold:
    """Tags that leave no legal path keep only their span types or, if that fails too, nothing.

    That befalls just the run of tokens between two `O`s, since an `O` settles the path.
    """
    outside = states.names.index(OUTSIDE)
    allowed = gold.choices.to_dense(len(states)) > 0
    kinds = np.array([name if name == OUTSIDE else split_tag(name)[1] for name in states.names])
    allowed = np.vstack([allowed, allowed @ (kinds[:, None] == kinds)])
    masks = allowed | ~allowed.any(axis=1, keepdims=True)

    @cache
    def after(reachable: tuple[int, ...], row: int) -> tuple[int, ...]:
        return (*np.flatnonzero(legal[:, :-1][[*reachable]].any(axis=0) & masks[row]).tolist(),)

    @cache
    def fits(*run: int) -> bool:
        reachable: tuple[int, ...] = (outside,)
        for row in run:
            reachable = after(reachable, row)
        return any(legal[state, outside] for state in reachable)

    is_outside = (masks[:, outside] & (masks.sum(axis=1) == 1))[gold.rows]
    cuts = np.union1d(gold.bounds, np.flatnonzero(np.diff(is_outside)) + 1)
    rows = gold.rows.tolist()
    for start, end in pairwise(cuts.tolist()):
        if not is_outside[start] and not fits(*rows[start:end]):
            loose = [row + gold.choices.row_count for row in rows[start:end]]
            rows[start:end] = loose if fits(*loose) else [0] * len(loose)
    return Gold(gold.bounds, Sparse.from_dense(allowed), np.array(rows, np.int32))
