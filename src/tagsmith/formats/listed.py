"""A block made of `Sentence`s, for data that comes as objects rather than as bytes."""

from collections.abc import Hashable, Sequence
from itertools import pairwise

import numpy as np

from tagsmith.core._batch import pack
from tagsmith.core.batch import Strings
from tagsmith.core.errors import InputError
from tagsmith.core.sentence import Column, Sentence
from tagsmith.formats.block import Block, Reader
from tagsmith.formats.source import Chunk
from tagsmith.formats.strings import Flags
from tagsmith.formats.tags import Layer


class ListedBlock(Block):
    def __init__(self, reader: Reader, chunk: Chunk, sentences: list[Sentence]) -> None:
        super().__init__(reader, chunk, *pack(sentences))
        self.listed = sentences
        self.document_names = [sentence.document for sentence in sentences]

    def error(self, cause: str, token: int) -> InputError:
        return InputError(cause)

    def layer(self) -> Layer:
        return Layer.of([tag for sentence in self.listed for tag in sentence.tags])

    def column(self, column: Column) -> Strings:
        return pack([sentence.columns[column] for sentence in self.listed])[0]

    def glued(self) -> Flags:
        glued: list[bool] = []
        for sentence in self.listed:
            touching = [left[1] == right[0] for left, right in pairwise(sentence.offsets or ())]
            glued += touching + [False] * (len(sentence) - len(touching))
        return np.array(glued, bool)

    def texts(self) -> list[str | None]:
        return [source_text(sentence) for sentence in self.listed]

    def sentences(self, documents: Sequence[Hashable]) -> list[Sentence]:
        for sentence, document in zip(self.listed, documents, strict=True):
            sentence.document = document
        return self.listed


def source_text(sentence: Sentence) -> str | None:
    """The stretch of raw text from a sentence's first word to its last, where that is known."""
    if sentence.text is None or not sentence.offsets:
        return None
    start, end = sentence.offsets[0][0], sentence.offsets[-1][1]
    return sentence.text[start - sentence.text_start : end - sentence.text_start]
