"""Lays a saved model's weights out for more training, perhaps with more tags."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.errors import InputError
from tagsmith.core.spans import OUTSIDE, Scheme, are_span_tags, split_tag
from tagsmith.core.sparse import Sparse
from tagsmith.lattice.scores import LEAST_POSSIBLE
from tagsmith.learn.states import span_states
from tagsmith.model.counts import HmmCounts
from tagsmith.model.parameters import Parameters, Weights
from tagsmith.model.states import States

_WHOLE_SET = 5  # tags, or span types
_LEAST_SHARED = 0.1  # of the tokens
_MOST_SLIPS = 0.05  # of the steps into, within and out of spans


def require_related_tags(old_tags: Sequence[str], frequencies: Mapping[str, float]) -> None:
    """New tags are welcome, but a whole set of them is another task's, or the wrong column."""
    has_spans = are_span_tags(old_tags)

    def label(tag: str) -> str:
        return split_tag(tag)[1] if has_spans else tag

    known = set(map(label, old_tags))
    tags = sorted(frequencies.keys() - {OUTSIDE}, key=lambda tag: (-frequencies[tag], tag))
    new = [*dict.fromkeys(label(tag) for tag in tags if label(tag) not in known)]
    shared = sum(frequencies[tag] for tag in tags if label(tag) in known)
    if len(new) >= _WHOLE_SET and shared < _LEAST_SHARED * sum(map(frequencies.__getitem__, tags)):
        raise InputError(
            "the model to go on from and the corpus share almost no tags: it lacks "
            f"{' '.join(new[:_WHOLE_SET])}; choose the corpus's column with --column, rename its "
            "tags with --tag-map, or train without --init"
        )


def kept_scheme(
    old: States, new_tags: Sequence[str], counts: HmmCounts, found: Scheme | None
) -> Scheme | None:
    """The old model's span scheme. A few new sentences may fit others as well, such as `found`."""
    has_spans = are_span_tags(old.tags)
    if has_spans != are_span_tags(new_tags) and not set(new_tags) <= set(old.tags):
        raise InputError("the model to go on from and the corpus differ: only one has span tags")
    fitting = [
        scheme
        for scheme in Scheme
        if has_spans and _identities(span_states(old.tags, scheme)[0]) == _identities(old)
    ]
    if not fitting or found in fitting:
        return found if fitting else None
    scheme, names = fitting[0], (*counts.tags, OUTSIDE)
    steps = [(names[a], names[b], n) for a, b, n in zip(*counts.transitions.triples(), strict=True)]
    slips = sum(count for *pair, count in steps if not scheme.allows(*pair))
    in_spans = sum(count for *pair, count in steps if pair != [OUTSIDE, OUTSIDE])
    if slips > _MOST_SLIPS * in_spans or not all(split_tag(tag)[0] for tag in new_tags):
        raise InputError(
            f"the model to go on from writes spans in {scheme.name}, and the corpus does not; "
            f"convert --scheme {scheme.name} rewrites it"
        )
    return scheme


def carried_over(old: Parameters, blank: Weights, states: States) -> Weights:
    """`blank`, with each old weight at the place that its unit or state now has."""
    weights, before = old.weights, old.states
    assert weights is not None
    hidden = len(weights.hidden_weights)
    columns = np.full(before.unit_width + hidden, -1)
    columns[: len(before.units)] = _places(_units(before), _units(states))
    columns[before.unit_width :] = states.unit_width + np.arange(hidden)
    kept = np.flatnonzero(columns >= 0)
    rows = weights.rows._replace(columns=columns[weights.rows.columns].astype(np.int32))

    vector_weights, hidden_weights = blank.vector_weights.copy(), blank.hidden_weights.copy()
    vector_weights[:, columns[kept]] = weights.vector_weights[:, kept]
    units = kept[kept < before.unit_width]
    hidden_weights[:] = 0
    hidden_weights[:, columns[units]] = weights.hidden_weights[:, units]

    moved = _places([*_identities(before), None], [*_identities(states), None])
    linked, pairs = moved, None
    if weights.pairs is not None and blank.pairs is not None:
        basic = [[*each.units[: each.basic_units], None] for each in (before, states)]
        linked = _places(*basic)
        pairs = blank.pairs._replace(values=_pair_scores(weights.pairs, blank.pairs, moved))
    links, both = blank.links.copy(), np.flatnonzero(linked >= 0)
    old_links = weights.links[np.ix_(both, both)]
    links[np.ix_(linked[both], linked[both])] = np.where(old_links > LEAST_POSSIBLE, old_links, 0)
    return replace(
        weights,
        rows=rows.where(rows.columns >= 0),
        vector_weights=vector_weights,
        hidden_weights=hidden_weights,
        links=links,
        pairs=pairs,
    )


def _units(states: States) -> list[str]:
    """A whole tag's unit has one name, whether or not the set has parts."""
    return (
        [f"={unit}" for unit in states.units] if states.units == states.names else [*states.units]
    )


def _identities(states: States) -> list[tuple[str, str]]:
    return [(name, states.tags[tag]) for name, tag in zip(states.names, states.tag_of, strict=True)]


def _places(old: Sequence[Hashable], new: Sequence[Hashable]) -> NDArray[np.int64]:
    places = {name: place for place, name in enumerate(new)}
    return np.array([places.get(name, -1) for name in old], np.int64)


def _pair_scores(old: Sparse, new: Sparse, moved: NDArray[np.int64]) -> NDArray[Any]:
    """Every old pair is among the new, since the counts were added."""
    scores = np.zeros(len(new.values), np.float32)
    places = np.searchsorted(
        new.rows() << 32 | new.columns, moved[old.rows()] << 32 | moved[old.columns]
    )
    scores[places] = old.values
    return scores
