"""A sentence: words, their tags, and whatever else its source said about them."""

from collections.abc import Hashable, Mapping, Sequence
from types import MappingProxyType

Tag = str | frozenset[str] | None
"""One tag, a set of alternatives, or None for "not annotated"."""

Column = str | int
"""A column's name (`upos`, `misc:NER`, `upos+feats`) or its index from 0."""

_NO_COLUMNS: Mapping[Column, Sequence[str]] = MappingProxyType({})


class Sentence:
    """Words with their tags.

    `offsets` holds each word's (start, end) in the text it came from, `columns` the other columns
    of its file, and `document` any value shared by the sentences of one document.
    """

    __slots__ = ("columns", "document", "offsets", "tags", "words")

    def __init__(
        self,
        words: Sequence[str],
        tags: Sequence[Tag] | None = None,
        *,
        offsets: Sequence[tuple[int, int]] | None = None,
        columns: Mapping[Column, Sequence[str]] = _NO_COLUMNS,
        document: Hashable = None,
    ) -> None:
        self.words = list(words)
        self.tags: list[Tag] = [None] * len(self.words) if tags is None else list(tags)
        if len(self.tags) != len(self.words):
            raise ValueError(f"{len(self.words)} words but {len(self.tags)} tags")
        self.offsets = offsets
        self.columns = columns
        self.document = document

    def __len__(self) -> int:
        return len(self.words)
