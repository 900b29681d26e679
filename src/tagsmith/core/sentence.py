"""A sentence: words, their tags, and whatever else its source said about them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.spans import are_span_tags, find_spans

Tag = str | frozenset[str] | None
"""One tag, a set of alternatives, or None for "not annotated"."""

Column = str | int
"""A column's name (`upos`, `misc:NER`, `upos+feats`) or its index from 0."""

Offsets = Sequence[tuple[int, int]]
"""Each word's (start, end) in characters."""

BLANK = "_"
"""How files write "not annotated"."""

ALWAYS_TAGGED = frozenset({"upos", "xpos"})
"""The columns in which a blank is never a value."""

_NO_COLUMNS: Mapping[Column, Sequence[str]] = {}


def spell(tag: Tag) -> str:
    if tag is None:
        return BLANK
    return tag if isinstance(tag, str) else "|".join(sorted(tag))


@lru_cache(maxsize=4096)
def _spell_spans(tags: frozenset[Tag]) -> bool:
    return are_span_tags(tag for tag in tags if isinstance(tag, str))


class Span(NamedTuple):
    """Tokens `start` up to `end`. `offsets` is their (start, end) in characters, where known."""

    type: str
    start: int
    end: int
    offsets: tuple[int, int] | None
    text: str
    probability: float | None = None


class Sentence:
    """Words with their tags.

    `offsets` holds each word's (start, end) in the text it came from. `text` is that text, or the
    part of it from `text_start` on. `columns` has every column of the sentence's file, and
    `document` is any value shared by the sentences of one document. A model sets `has_span_tags`,
    since one sentence's tags may not show it: a bare `I` could be a part of speech.
    """

    __slots__ = (
        "_offsets",
        "columns",
        "document",
        "has_span_tags",
        "span_probabilities",
        "tags",
        "text",
        "text_start",
        "words",
    )

    def __init__(
        self,
        words: Sequence[str],
        tags: Sequence[Tag] | None = None,
        *,
        offsets: Offsets | NDArray[np.int64] | None = None,
        columns: Mapping[Column, Sequence[str]] = _NO_COLUMNS,
        document: Hashable = None,
        text: str | None = None,
        text_start: int = 0,
        span_probabilities: Sequence[float] | None = None,
    ) -> None:
        if isinstance(words, str) or isinstance(tags, str):
            raise TypeError("a Sentence takes lists of words and tags; `tokenize` splits a string")
        self.words = [*words]
        self.tags: list[Tag] = [None] * len(self.words) if tags is None else [*tags]
        if len(self.tags) != len(self.words):
            raise ValueError(f"{len(self.words)} words but {len(self.tags)} tags")
        if offsets is not None and len(offsets) != len(self.words):
            raise ValueError(f"{len(self.words)} words but {len(offsets)} offsets")
        self._offsets = offsets
        self.columns = columns
        self.document = document
        self.text = text
        self.text_start = text_start
        self.span_probabilities = span_probabilities
        self.has_span_tags = span_probabilities is not None

    @classmethod
    def many(
        cls,
        words: Iterable[list[str]],
        tags: Iterable[list[Tag]],
        columns: Iterable[Mapping[Column, Sequence[str]]],
        documents: Iterable[Hashable],
    ) -> list["Sentence"]:
        """For readers: takes their lists unchecked and uncopied, which is much quicker."""
        sentences = []
        for row in zip(words, tags, columns, documents, strict=False):
            one = cls.__new__(cls)
            one.words, one.tags, one.columns, one.document = row
            one._offsets = one.text = one.span_probabilities = None
            one.text_start, one.has_span_tags = 0, False
            sentences.append(one)
        return sentences

    @property
    def offsets(self) -> Offsets | None:
        if isinstance(self._offsets, np.ndarray):  # tuples cost as much as tokenizing, so they wait
            self._offsets = list(zip(*self._offsets.T.tolist(), strict=True))
        return self._offsets

    @offsets.setter
    def offsets(self, offsets: Offsets | None) -> None:
        self._offsets = offsets

    @property
    def spans(self) -> list[Span]:
        """The entities or chunks that the tags spell out; none where the tags are plain."""
        if not (self.has_span_tags or _spell_spans(frozenset(self.tags))):
            return []
        found = find_spans(self.tags)
        probabilities = self.span_probabilities
        return [
            self._span(*span, None if probabilities is None else float(probabilities[number]))
            for number, span in enumerate(found)
        ]

    def _span(self, kind: str, start: int, end: int, probability: float | None) -> Span:
        offsets, text = None, " ".join(self.words[start:end])
        if self.offsets is not None:
            offsets = (self.offsets[start][0], self.offsets[end - 1][1])
            if self.text is not None:
                text = self.text[offsets[0] - self.text_start : offsets[1] - self.text_start]
        return Span(kind, start, end, offsets, text, probability)

    def with_tags(
        self, tags: Sequence[Tag], span_probabilities: Sequence[float] | None = None
    ) -> "Sentence":
        """A copy with other tags."""
        return Sentence(
            self.words,
            tags,
            offsets=self._offsets,
            columns=self.columns,
            document=self.document,
            text=self.text,
            text_start=self.text_start,
            span_probabilities=span_probabilities,
        )

    def __len__(self) -> int:
        return len(self.words)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sentence):
            return NotImplemented
        return self.words == other.words and self.tags == other.tags

    def __repr__(self) -> str:
        if all(tag is None for tag in self.tags):
            return f"Sentence({self.words!r})"
        return f"Sentence({self.words!r}, {self.tags!r})"

    def _repr_html_(self) -> str:
        from tagsmith.core.display import sentence_html

        return sentence_html(self)
