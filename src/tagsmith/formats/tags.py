"""The tags of a block as one array, and joined tags divided into their columns."""

from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagsmith.core._numbering import number
from tagsmith.core.errors import InputError
from tagsmith.core.sentence import BLANK, Column, Sentence, Tag, spell
from tagsmith.core.spans import are_span_tags

LAST_COLUMN = "-1"

Texts = tuple[str, ...]

per_tag_set = lru_cache(maxsize=32)
"""For work that goes through a model's whole tag set, which every block would ask for again."""


def parts_of(column: Column) -> list[str]:
    return str(column).split("+")


def new_key(name: str, taken: Container[str]) -> str:
    """`tags`, or else `tags2`, `tags3` and so on."""
    key, number = name, 1
    while key in taken:
        number += 1
        key = f"{name}{number}"
    return key


class Layer(NamedTuple):
    """One tag for each token of a block: token `t` has `tags[indices[t]]`.

    `probabilities[token]` is that of the span which starts at the token, and NaN where none does.
    """

    tags: tuple[Tag, ...]
    indices: NDArray[np.int32]
    column: str | None = None  # where the tags belong, if that is known
    is_new: bool = False  # the file gains a column for them
    probabilities: NDArray[np.float64] | None = None

    @classmethod
    def of(cls, tags: Sequence[Tag]) -> "Layer":
        numbers: dict[Tag, int] = {}
        indices = number([tags], numbers).astype(np.int32)
        return cls(tuple(numbers), indices)

    @classmethod
    def blank(cls, count: int) -> "Layer":
        return cls((None,), np.zeros(count, np.int32))

    def with_probabilities(self, sentences: Sequence[Sentence]) -> "Layer":
        """With the span probabilities that the layer's sentences have."""
        if all(sentence.span_probabilities is None for sentence in sentences):
            return self
        return self._replace(probabilities=probabilities_at_span_starts(sentences))

    def span_probabilities(self, tokens: slice) -> list[float] | None:
        if self.probabilities is None:
            return None
        chances = self.probabilities[tokens]
        return chances[~np.isnan(chances)].tolist() or None

    @property
    def are_spans(self) -> bool:
        return _are_spans(self.tags)

    def spelt(self) -> Texts:
        return _spelt(self.tags)

    def token_tags(self) -> list[Tag]:
        return list(map(self.tags.__getitem__, self.indices.tolist()))

    def token_texts(self) -> list[str]:
        return list(map(self.spelt().__getitem__, self.indices.tolist()))


def probabilities_at_span_starts(sentences: Sequence[Sentence]) -> NDArray[np.float64]:
    """For each token; NaN where no span starts."""
    probabilities, first = np.full(sum(map(len, sentences)), np.nan), 0
    for sentence in sentences:
        for span in sentence.spans:
            probabilities[first + span.start] = span.probability
        first += len(sentence)
    return probabilities


def only_layer(layers: Sequence[Layer], format: str) -> Layer:
    if len(layers) > 1:
        raise InputError(f"{format} has room for one tag a word; write several --to columns")
    return layers[0]


def plain_tags(tags: Iterable[Tag]) -> set[str]:
    return {tag for tag in tags if isinstance(tag, str)}


@per_tag_set
def _spelt(tags: tuple[Tag, ...]) -> Texts:
    return tuple(map(spell, tags))


@per_tag_set
def _are_spans(tags: tuple[Tag, ...]) -> bool:
    return are_span_tags(plain_tags(tags))


@per_tag_set
def split_joined(tags: Texts, column: str) -> list[Texts]:
    """The parts of joined tags as `[column][tag]`."""
    names = parts_of(column)
    rows = [_divided(tag.split("|"), names) for tag in tags]
    return [tuple(row[index] for row in rows) for index in range(len(names))]


def _divided(parts: list[str], names: list[str]) -> list[str]:
    """Of the parts left over, FEATS takes those like `Case=Nom`, and XPOS or the last the rest."""
    widths = [1] * len(names)
    spare = max(len(parts) - len(names), 0)
    if "feats" in names:
        features = max(sum("=" in part for part in parts) - 1, 0) if "xpos" in names else spare
        widths[names.index("feats")] += min(features, spare)
        spare -= min(features, spare)
    widths[names.index("xpos") if "xpos" in names else len(names) - 1] += spare
    rest = iter(parts)
    return ["|".join(islice(rest, width)) or BLANK for width in widths]
