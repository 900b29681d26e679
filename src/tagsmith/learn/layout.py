"""How a corpus's tags are learnt: in which states, under which span rules, with lists or not."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.errors import InputError
from tagsmith.learn.states import plain_states, span_states
from tagsmith.learn.warm import kept_scheme, require_related_tags
from tagsmith.model.counts import HmmCounts, scheme_of
from tagsmith.model.parameters import Parameters
from tagsmith.model.states import DENSE_TAGS, MAX_DENSE_STATES, States


class Layout(NamedTuple):
    """`legal[previous, following]` holds the span rules, with the sentence's edge last.

    `listed` says that the tags are so many that each token gets a list of candidates.
    """

    states: States
    legal: NDArray[np.bool_] | None = None
    listed: bool = False


def layout_of(
    counts: HmmCounts, old: Parameters | None, *, textbook: bool, takes_dicts: bool
) -> Layout:
    """`counts` are the corpus's alone, but name the old model's tags too."""
    sums = counts.emissions.column_sums(len(counts.tags)).tolist()
    frequencies = dict(zip(counts.tags, sums, strict=True))
    scheme = None if textbook else scheme_of(counts.tags, counts.transitions)
    listed = len(counts.tags) > DENSE_TAGS and not (scheme or textbook or takes_dicts)
    if old and old.weights:
        used = {tag: count for tag, count in frequencies.items() if count}
        scheme = None if textbook else kept_scheme(old.states, [*used], counts, scheme)
        require_related_tags(old.states.tags, used)
        listed = old.weights.pairs is not None
    if not listed and len(counts.tags) > MAX_DENSE_STATES:
        raise InputError(
            f"{len(counts.tags):,} tags need candidate lists, which go by the words; the "
            f"textbook perceptron, feature dicts and --init from a small set take at most "
            f"{MAX_DENSE_STATES:,}"
        )
    if scheme:
        return Layout(*span_states(counts.tags, scheme))
    if textbook:
        return Layout(States.plain(counts.tags))
    return Layout(plain_states(frequencies, listed=listed), listed=listed)
