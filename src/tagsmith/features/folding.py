"""Which templates are summed ahead for each word, and at what precision."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagsmith.features._windows import Source
from tagsmith.features.plan import Plan

_STEPS = 32000  # what the limits of all slots add up to, so that no 16-bit sum overflows


class Layout(NamedTuple):
    """A slot is a place from which a word is seen: a source and an offset. Each has a row of sums.

    `templates` go into the rows `template_slots`, those of n-grams last, and the vector templates
    `terms` into `term_slots`. A row is in units of `step`, and stays within its slot's limit.
    """

    sources: NDArray[np.int32]
    offsets: NDArray[np.int32]
    limits: NDArray[np.float32]
    step: float
    templates: NDArray[np.int32]
    template_slots: NDArray[np.int32]
    terms: NDArray[np.int32]
    term_slots: NDArray[np.int32]


class Division(NamedTuple):
    """`unfolded` templates are looked up at each token. `near` ends with any slot of sentences."""

    unfolded: NDArray[np.int32]
    near: Layout
    mentions: Layout


def divide(plan: Plan, peaks: NDArray[np.float32] | None) -> Division:
    """`peaks` has the most that each template adds to a column, the vector templates last.

    Without them nothing is folded or rounded.
    """
    templates = [*plan.keyed_templates, *plan.vector_templates]
    places = [template.slot for template in templates]
    if peaks is None:
        if any(
            each.scope != Source.TOKEN or each.has_ngrams or each.is_vector for each in templates
        ):
            raise ValueError("mentions, bags, vectors and n-grams must be folded")
        places, peaks = [None] * len(places), np.zeros(len(places), np.float32)
    slots = sorted(set(filter(None, places)), reverse=True)

    def layout(of_mentions: bool) -> Layout:
        own = [slot for slot in slots if (slot[0] == Source.MENTION) == of_mentions]
        slot_of = np.array([own.index(place) if place in own else -1 for place in places], np.int32)
        keyed, of_vectors = np.split(slot_of, [len(plan.keyed_templates)])
        chosen = sorted(np.flatnonzero(keyed >= 0), key=lambda number: templates[number].has_ngrams)
        terms = np.flatnonzero(of_vectors >= 0).astype(np.int32)
        limits = np.bincount(slot_of + 1, np.abs(peaks), len(own) + 1)[1:]
        step = max(float(limits.sum()), 1e-9) / _STEPS
        sources, offsets = np.array(own, np.int32).reshape(-1, 2).T.copy()
        return Layout(
            sources,
            offsets,
            (limits / step).astype(np.float32),
            step,
            np.array(chosen, np.int32),
            keyed[chosen],
            terms,
            of_vectors[terms],
        )

    unfolded = [number for number, place in enumerate(places) if place is None]
    return Division(np.array(unfolded, np.int32), layout(False), layout(True))
