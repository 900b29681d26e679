"""Splits text into sentences of tokens without ever rewriting it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.batch import Batch, Strings
from tagsmith.core.sentence import Sentence
from tagsmith.text._characters import character_offsets, slice_sentences
from tagsmith.text._sentences import WEIGHT_COUNT, find_sentences
from tagsmith.text._words import find_words
from tagsmith.text.conventions import Conventions

_UP_TO_LAST_BLANK_LINE = re.compile(rb"(?s).*(?=\n[ \t\r]*\n)")


class Tokens(NamedTuple):
    """`batch` indexes the bytes that were scanned. `paragraphs[sentence]` is true after a blank
    line, and for a sentence that starts at the very first byte."""

    batch: Batch
    paragraphs: NDArray[np.bool_]

    @property
    def offsets(self) -> NDArray[np.int64]:
        """`offsets[token, 2]`: where each token starts and ends, in characters."""
        return character_offsets(*self.batch.words)


class Tokenizer:
    """Rules for words and a linear model for sentence ends. Threads can share one."""

    def __init__(
        self, conventions: Conventions, weights: NDArray[np.int8], abbreviations: Iterable[str] = ()
    ) -> None:
        if weights.shape != (WEIGHT_COUNT,):
            raise ValueError(f"a sentence model has {WEIGHT_COUNT} weights, not {weights.size}")
        self._table = conventions.table(abbreviations)
        self._weights = weights

    def __call__(self, text: str) -> list[Sentence]:
        """The sentences of one document, with each word's offsets in `text`."""
        if not isinstance(text, str):
            raise TypeError(f"expected text as a str, not {type(text).__name__}")
        text = str(text)  # kernels take no subclasses, such as NumPy's
        tokens = self.scan(text.encode(errors="surrogatepass"))
        offsets, bounds = tokens.offsets, tokens.batch.bounds
        document = object()
        return [
            Sentence(words, offsets=offsets[at : at + len(words)], text=text, document=document)
            for words, at in zip(
                slice_sentences(text, offsets, bounds), bounds.tolist(), strict=False
            )
        ]

    def scan(self, data: bytes) -> Tokens:
        """Tokenize UTF-8 without the GIL, and without making an object for each token."""
        starts, ends, keys = find_words(data, self._table)
        bounds, paragraphs = find_sentences(starts, ends, keys, self._weights)
        count = bounds[-1]
        return Tokens(Batch(Strings(data, starts[:count], ends[:count]), bounds), paragraphs)

    def cut(self, data: bytes) -> int:
        """A late place to cut a stream so that its parts, scanned apart, give the same sentences.

        `data` runs from the previous cut to any byte. The result is 0 when more must be read.
        """
        paragraphs = _UP_TO_LAST_BLANK_LINE.match(data)
        if paragraphs and paragraphs.end():
            return paragraphs.end()
        (_, starts, ends), bounds, *_ = self.scan(data).batch
        spaced = np.flatnonzero(starts[1:] > ends[:-1]) + 1
        # What follows the last space may be unfinished, so it cannot vouch for a sentence end.
        settled = np.intersect1d(bounds, spaced[:-1], assume_unique=True)
        return int(ends[settled[-1] - 1]) if len(settled) else 0
