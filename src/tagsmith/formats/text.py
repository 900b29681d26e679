"""Input without tags: raw text, and one tokenized sentence a line."""

from collections.abc import Hashable, Sequence

import numpy as np

from tagsmith.core._batch import unpack
from tagsmith.core.batch import Strings
from tagsmith.core.sentence import Sentence
from tagsmith.formats._scan import split_words
from tagsmith.formats.block import Block, Reader
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.slashed import SLASH, tag_pieces
from tagsmith.formats.source import Chunk
from tagsmith.formats.strings import Flags, bounds_of, decode, holds, splice
from tagsmith.formats.tags import Layer


class LinesReader(Reader):
    format = "lines"
    tagged_format = "slashed"

    def scan(self, chunk: Chunk) -> "LinesBlock":
        starts, ends, lines = split_words(chunk.data, False)
        bounds = bounds_of(np.diff(lines, prepend=-1) > 0)
        return LinesBlock(self, chunk, Strings(chunk.data, starts, ends), bounds)


class LinesBlock(Block):
    def rewritten(self, layers: Sequence[Layer]) -> bytes | None:
        """Each line with its tags, so that the output has the input's line numbers."""
        separator = self.reader.options.separator or SLASH
        if holds(self.words, [f"\\{separator}"]).any():
            return None  # the words themselves need escaping
        after_words = Strings(self.chunk.data, self.words.ends, self.words.ends)
        return splice(self.chunk.data, [(after_words, tag_pieces(layers, separator))])


class TextReader(Reader):
    format = "text"
    tagged_format = "columns"
    has_documents = True

    def __init__(self, head: Chunk, options: ReadOptions) -> None:
        super().__init__(head, options)
        self.tokenizer = options.tokenizer()

    def cut(self, data: bytes) -> int:
        return self.tokenizer.cut(data)

    def scan(self, chunk: Chunk) -> "TextBlock":
        return TextBlock(self, chunk)


class TextBlock(Block):
    def __init__(self, reader: TextReader, chunk: Chunk) -> None:
        self.tokens = reader.tokenizer.scan(chunk.data)
        super().__init__(reader, chunk, self.tokens.batch.words, self.tokens.batch.bounds)

    def glued(self) -> Flags:
        return np.append(self.words.ends[:-1] == self.words.starts[1:], False)[: len(self)]

    def paragraphs(self) -> Flags:
        return self.tokens.paragraphs

    def sentences(self, documents: Sequence[Hashable]) -> list[Sentence]:
        text, text_start = decode(self.chunk.data), self.chunk.offset
        offsets = list(zip(*(self.tokens.offsets + text_start).T.tolist(), strict=True))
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
