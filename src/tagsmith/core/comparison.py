"""Gold and predicted tags side by side as flat arrays, from which every score is counted."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagsmith.core._numbering import number
from tagsmith.core.errors import InputError
from tagsmith.core.sentence import BLANK, Tag
from tagsmith.core.spans import Scheme, SpanArrays, SpanReader, are_span_tags, closest_scheme
from tagsmith.core.sparse import bounds_of


class SpanMatches(NamedTuple):
    """Which gold spans were `found` and which predicted spans are `right`."""

    types: list[str]
    gold: SpanArrays
    predicted: SpanArrays
    found: NDArray[np.bool_]
    right: NDArray[np.bool_]
    strict: Scheme | None


class Comparison:
    """`gold[token]` and `predicted[token]` index `tags`; sentence `s` starts at `bounds[s]`.

    Where gold lists alternatives, it takes the predicted one if that is among them. Where it is
    not annotated, it copies the prediction and `scored[token]` is false. A missing prediction
    is `BLANK`.
    """

    def __init__(
        self,
        gold: Iterable[Sequence[Tag]],
        predicted: Iterable[Sequence[Tag]],
        *,
        strict: bool = False,
        scheme: str | None = None,
    ) -> None:
        gold, predicted = list(gold), list(predicted)
        self.bounds = _shared_bounds(gold, predicted)
        numbers: dict[Tag, int] = {}
        gold_numbers, predicted_numbers = number(gold, numbers), number(predicted, numbers)
        values = list(numbers)
        self.tags = sorted({_one_tag(value) for value in values})
        places = {tag: place for place, tag in enumerate(self.tags)}
        indices = np.array([places[_one_tag(value)] for value in values], np.intp)
        self.gold, self.predicted = indices[gold_numbers], indices[predicted_numbers]
        self.scored: NDArray[np.bool_] = gold_numbers != numbers.get(None, -1)
        self.gold[~self.scored] = self.predicted[~self.scored]
        is_ambiguous = np.array([isinstance(value, frozenset) for value in values], bool)
        for token in np.flatnonzero(is_ambiguous[gold_numbers]):
            alternatives = values[gold_numbers[token]]
            if isinstance(alternatives, frozenset) and (
                self.tags[self.predicted[token]] in alternatives
            ):
                self.gold[token] = self.predicted[token]
        self.right: NDArray[np.bool_] = self.scored & (self.gold == self.predicted)
        self.wrong = self.scored & ~self.right
        self._strict = strict or scheme is not None
        self._scheme = Scheme.parse(scheme) if scheme else None

    def per_sentence(self, marked: NDArray[np.bool_]) -> NDArray[np.int64]:
        """How many tokens of each sentence are marked."""
        return np.diff(np.searchsorted(np.flatnonzero(marked), self.bounds))

    @cached_property
    def spans(self) -> SpanMatches | None:
        """None for plain tags. A span that lies wholly on unannotated tokens is left out."""
        if not are_span_tags(set(self.tags) - {BLANK}):
            return None
        strict = (self._scheme or self._gold_scheme()) if self._strict else None
        reader = SpanReader(self.tags)
        gold = self._annotated(reader.find(self.gold, self.bounds, strict))
        predicted = self._annotated(reader.find(self.predicted, self.bounds, strict))
        found, right = self._among(gold, predicted), self._among(predicted, gold)
        return SpanMatches(reader.types, gold, predicted, found, right, strict)

    def _annotated(self, spans: SpanArrays) -> SpanArrays:
        if self.scored.all():
            return spans
        scored_before = bounds_of(self.scored)
        return spans.where(scored_before[spans.ends] > scored_before[spans.starts])

    def _among(self, spans: SpanArrays, others: SpanArrays) -> NDArray[np.bool_]:
        stride = len(self.gold) + 1
        starting_here = np.zeros(stride, np.int64)
        starting_here[others.starts] = others.types * stride + others.ends
        among: NDArray[np.bool_] = starting_here[spans.starts] == spans.types * stride + spans.ends
        return among

    def _gold_scheme(self) -> Scheme:
        edge, gap = len(self.tags), len(self.tags) + 1
        path = np.insert(np.where(self.scored, self.gold, gap), self.bounds, edge)
        pairs, counts = np.unique(path[:-1] * (gap + 1) + path[1:], return_counts=True)
        names = [*self.tags, None]
        scheme = closest_scheme(
            {
                (names[previous], names[following]): times
                for previous, following, times in zip(*divmod(pairs, gap + 1), counts, strict=True)
                if gap not in (previous, following)
            }
        )
        # Gold with no two touching spans looks like IO, though a prediction may need IOB1's B.
        return Scheme.IOB1 if scheme is Scheme.IO else scheme


def _one_tag(value: Tag) -> str:
    """The tag under which a token is counted when the prediction does not settle it."""
    if value is None:
        return BLANK
    if isinstance(value, frozenset):
        return min(value)
    if not isinstance(value, str):
        raise TypeError(f"a tag is a str, a frozenset of them or None, not {value!r}")
    return value


def _shared_bounds(gold: list[Sequence[Tag]], predicted: list[Sequence[Tag]]) -> NDArray[np.int64]:
    if any(issubclass(kind, str) for kind in set(map(type, chain(gold, predicted)))):
        raise TypeError('expected a list of tags for each sentence, as in [["DT", "NN"], ["UH"]]')
    if len(gold) != len(predicted):
        raise InputError(f"{len(gold)} gold sentences but {len(predicted)} predicted")
    lengths, others = (np.fromiter(map(len, side), np.int64) for side in (gold, predicted))
    for index in np.flatnonzero(lengths != others)[:1]:
        raise InputError(
            f"sentence {index + 1} has {lengths[index]} gold tags but {others[index]} predicted"
        )
    return bounds_of(lengths)
