"""From the text of a cell to its tag, and from tags to a column that can be written."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagsmith.core._numbering import number
from tagsmith.core.batch import Strings
from tagsmith.core.errors import InputError
from tagsmith.core.output import StrPath
from tagsmith.core.sentence import BLANK, Column, Sentence, Tag, spell
from tagsmith.core.spans import are_span_tags, split_tag
from tagsmith.formats.strings import vocabulary
from tagsmith.formats.table import read_table

_SOURCE_NAMES = ("from", "old", "source", "original")  # in the header of a tag map
_REMEMBERED_TAGS = 1 << 16

Texts = tuple[str, ...]

per_tag_set = lru_cache(maxsize=32)
"""For work that goes through a model's whole tag set, which every block would ask for again."""


def parts_of(column: Column) -> list[str]:
    return str(column).split("+")


class TagParser(dict[str, Tag]):
    """`parser[cell]` is the cell's tag. Each distinct cell is worked out once."""

    def __init__(
        self,
        tag_map: Mapping[str, str | None],
        *,
        alternatives: bool = False,
        blank_is_tag: bool = False,
    ) -> None:
        self._tag_map = tag_map
        self._alternatives = alternatives
        self._blank_is_tag = blank_is_tag
        self.blank: Tag = None  # what a blank cell stands for

    def __missing__(self, cell: str) -> Tag:
        if len(self) > _REMEMBERED_TAGS:
            self.clear()
        tag = self[cell] = self._parse(cell.strip(" "))
        return tag

    def layer(self, cells: Strings) -> "Layer":
        texts, indices = vocabulary(cells)
        return Layer(tuple(self[text] for text in texts), indices)

    def _parse(self, text: str) -> Tag:
        if not text or (not self._blank_is_tag and set(text.split("|")) == {BLANK}):
            return self.blank
        whole = [text] if text in self._tag_map else self._split(text)
        mapped = [self._map(tag) for tag in whole]
        tags = {tag for each in mapped if each for tag in self._split(each)}
        if not all(mapped):
            return None
        return tags.pop() if len(tags) == 1 else frozenset(tags)

    def _split(self, text: str) -> list[str]:
        parts = [part.strip(" ") for part in text.split("|")]
        return parts if self._alternatives and all(parts) and "=" not in text else [text]

    def _map(self, tag: str) -> str | None:
        if tag in self._tag_map:
            target = self._tag_map[tag]
            return None if target == BLANK else target
        prefix, kind = split_tag(tag)
        if prefix and kind in self._tag_map:  # a row for PER serves B-PER and I-PER
            target = self._tag_map[kind]
            if target in (None, "", BLANK):
                return None
            return target if target == "O" else f"{prefix}-{target}"
        return tag


def load_tag_map(path: StrPath) -> dict[str, str]:
    """A table's first two columns. A header row is harmless, since it names no real tag."""
    tag_map: dict[str, str] = {}
    is_reversed = False
    for line, cells in read_table(path):
        if cells[0].startswith("# ") or (len(cells) == 1 and not tag_map):
            continue  # a comment, or a title
        if len(cells) == 1 or not cells[0] or not cells[1]:
            cause = "a row needs a tag and the tag to read it as (_ for not annotated)"
            raise InputError(cause, str(path), line)
        is_reversed |= not tag_map and cells[1].lower() in _SOURCE_NAMES
        old, new = cells[1::-1] if is_reversed else cells[:2]
        if tag_map.setdefault(old, new) != new:
            cause = f"{old} is mapped to both {tag_map[old]} and {new}"
            raise InputError(cause, str(path), line)
    if not tag_map:
        raise InputError("a tag map needs two columns: a tag, and the tag to read it as", str(path))
    return tag_map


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
        probabilities, first = np.full(len(self.indices), np.nan), 0
        for sentence in sentences:
            for span in sentence.spans:
                probabilities[first + span.start] = span.probability
            first += len(sentence)
        return self._replace(probabilities=probabilities)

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
