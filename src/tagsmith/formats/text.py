"""Input without tags: raw text, and one tokenized sentence a line."""

from collections.abc import Hashable, Sequence

import numpy as np

from tagsmith.core._batch import unpack
from tagsmith.core.batch import Strings
from tagsmith.core.sentence import Sentence
from tagsmith.formats._strings import split_words
from tagsmith.formats.block import Block, Reader
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.slashed import SLASH, escape_slashes, tag_suffixes
from tagsmith.formats.source import Chunk
from tagsmith.formats.strings import (
    Flags,
    Integers,
    Piece,
    decode,
    sentence_bounds,
    splice,
    texts_of,
)
from tagsmith.formats.tags import Layer


class LinesReader(Reader):
    format = "lines"
    tagged_format = "slashed"

    def scan(self, chunk: Chunk) -> "LinesBlock":
        starts, ends, lines = split_words(chunk.data, False)
        bounds = sentence_bounds(np.diff(lines, prepend=-1) > 0)
        return LinesBlock(self, chunk, Strings(chunk.data, starts, ends), bounds)


class LinesBlock(Block):
    words_may_hold_space = False

    def rewritten(self, layers: Sequence[Layer]) -> bytes:
        """Each line with its tags, so that the output has the input's line numbers."""
        separator = self.reader.options.separator or SLASH
        pieces: list[Piece] = [
            escape_slashes(self.words, separator),
            tag_suffixes(layers, separator),
        ]
        return splice(self.chunk.data, [(self.words, pieces)])


class TextReader(Reader):
    format = "text"
    tagged_format = "columns"
    has_documents = True
    keeps_bytes = False

    def __init__(self, head: Chunk, options: ReadOptions) -> None:
        super().__init__(head, options)
        self.tokenizer = options.tokenizer()

    def cut(self, data: bytes) -> int:
        return self.tokenizer.cut(data)

    def scan(self, chunk: Chunk) -> "TextBlock":
        return TextBlock(self, chunk)


class TextBlock(Block):
    words_may_hold_space = False

    def __init__(self, reader: TextReader, chunk: Chunk) -> None:
        self.tokens = reader.tokenizer.scan(chunk.data)
        super().__init__(reader, chunk, self.tokens.batch.words, self.tokens.batch.bounds)

    def glued(self) -> Flags:
        return np.append(self.words.ends[:-1] == self.words.starts[1:], False)[: len(self)]

    def paragraphs(self) -> Flags:
        return self.tokens.paragraphs

    def texts(self) -> list[str]:
        data, starts, ends = self.words
        return texts_of(Strings(data, starts[self.bounds[:-1]], ends[self.bounds[1:] - 1]))

    def offsets(self) -> Integers:
        return self.tokens.offsets + self.chunk.offset

    def sentences(self, documents: Sequence[Hashable]) -> list[Sentence]:
        text, text_start = decode(self.chunk.data), self.chunk.offset
        offsets = self.offsets()
        return [
            Sentence(
                words,
                offsets=offsets[start : start + len(words)],
                document=document,
                text=text,
                text_start=text_start,
            )
            for words, start, document in zip(
                unpack(self.words, self.bounds), self.bounds.tolist(), documents, strict=False
            )
        ]
