"""A training corpus as flat arrays: each token's features, and the states that it may take."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.errors import InputError
from tagsmith.core.sentence import Sentence
from tagsmith.core.spans import OUTSIDE, SpanReader
from tagsmith.core.sparse import Sparse, bounds_of
from tagsmith.features._listing import Listing
from tagsmith.learn.hmm import Labels, label_pairs, tag_steps
from tagsmith.model.feeding import Feeder
from tagsmith.model.states import States

_LONGEST = 400  # tokens; weights move once a sentence, so longer ones are learnt in pieces


class Examples:
    """`labels[token]` numbers what `Sentence.tags` held, and `shares[label, tag]` spells it out."""

    def __init__(self, sentences: Iterable[Sentence], feeder: Feeder, listing: Listing) -> None:
        numbering = Labels()
        labels, lengths = [np.zeros(0, np.intp)], [np.zeros(0, np.int64)]
        for some, batch, given in feeder.batches(sentences):
            listing.extractor.load(batch, given)
            listing.extend()
            labels.append(numbering.number(cast("list[Sentence]", some)))
            lengths.append(np.diff(batch.bounds))
        self.labels = np.concatenate(labels)
        self.bounds = np.unique(bounds_of(np.concatenate(lengths)))
        self.types = listing.types()
        self.numbering = numbering
        self.tags = numbering.tags()
        if not self.tags:
            raise InputError("no token has a tag to learn from")

    def steps(self, tags: Sequence[str]) -> Sparse:
        """How often each tag follows each other. The edge comes last."""
        shares = self.numbering.shares(tags)
        pairs = Sparse.from_triples(*label_pairs(self.labels, self.bounds), 1, shares.row_count)
        return tag_steps(pairs, shares, len(tags))

    def tagged(self, bounds: NDArray[np.int64]) -> NDArray[np.int64]:
        """The stretches between these bounds that have something to teach."""
        return np.flatnonzero(np.diff(bounds_of(self.labels > 0)[bounds]))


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
    can_start = np.ones(len(rows), bool)
    if legal is not None:
        exact = _span_states(examples, states)
        rows = np.where(exact >= 0, len(choices) + exact, rows).astype(np.int32)
        choices += [[state] for state in range(len(states))]
        opens = np.array([not row or legal[-1, row].any() for row in choices])
        closes = np.array([not row or legal[row, -1].any() for row in choices])
        can_start[1:] = opens[rows[1:]] & closes[rows[:-1]]
    cuts = np.fromiter(_cuts(examples.bounds, can_start), np.int64)
    return Gold(np.union1d(examples.bounds, cuts), Sparse.from_sets(choices), rows)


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
