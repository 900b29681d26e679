"""What every format's reader gives: blocks of whole sentences, held as flat arrays."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, repeat
from typing import ClassVar

import numpy as np

from tagsmith.core._batch import label
from tagsmith.core.batch import Strings
from tagsmith.core.errors import InputError
from tagsmith.core.limits import MAX_SENTENCE_TOKENS, MAX_TOKEN_BYTES
from tagsmith.core.sentence import Column, Sentence, Tag
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.source import Chunk
from tagsmith.formats.strings import Flags, Integers, vocabulary
from tagsmith.formats.tags import Layer, parts_of

_LAST_BLANK_LINE = re.compile(rb"(?s:.*)\n[ \t\r]*\n")


def after_last_line(data: bytes) -> int:
    return data.rfind(b"\n") + 1


def after_last_blank_line(data: bytes) -> int:
    found = _LAST_BLANK_LINE.match(data)
    return found.end() if found else 0


class Reader:
    """Reads one file. It learns the file's layout from its head, and then never changes."""

    format: ClassVar[str] = ""
    tagged_format: ClassVar[str | None] = None  # what it becomes with tags, if it has no room
    column: str | None = None  # the column that tags come from
    has_columns: ClassVar[bool] = False  # and so can gain one
    keeps_bytes: ClassVar[bool] = True  # whether its blocks can be `rewritten`
    chunk_scale: ClassVar[int] = 1  # more where a token takes many bytes
    has_documents = False
    is_csv = False

    def __init__(self, head: Chunk, options: ReadOptions) -> None:
        self.file = head.file
        self.options = options
        tag_map = options.tag_map
        self.tag_map = tag_map if isinstance(tag_map, Mapping) else {}

    @property
    def has_tags(self) -> bool:
        return self.column is not None if self.has_columns else self.tagged_format is None

    def cut(self, data: bytes) -> int:
        """The last place in `data` where a sentence is sure to end, or 0."""
        return after_last_line(data)

    def scan(self, chunk: Chunk) -> "Block":
        raise NotImplementedError

    def has_column(self, column: Column) -> bool:
        """Whether the file has this column, as something other than its words."""
        return False

    def is_unfilled(self, column: str) -> bool:
        """Whether a column that the file has is only a place for tags, with none in it yet."""
        return False

    def cells_of(self, column: str) -> set[Hashable]:
        """What a column that the file has is made of, the same under any of its names."""
        return set(parts_of(column))

    def place(self, column: str | None, tags: Sequence[Tag]) -> str | None:
        """The column of this file that takes a model's tags; None for a new one."""
        return None

    def appended_to(self, original: "Reader") -> str | None:
        """The column of predictions, if this file is what `tag --append` made of the original."""
        return None

    def predicts(self) -> str | None:
        """The column that the first appended tags are predictions of, where the file says so."""
        return None

    def notes(self) -> list[str]:
        """What was found out about the file beyond its format, for the user to check."""
        return []


class Block:
    """Sentence `s` is tokens `bounds[s]` up to `bounds[s + 1]`.

    `opens_document[s]` marks a document's first sentence. It has one entry more, for a marker
    that follows the last sentence. Formats without markers give `document_names[s]` instead.
    """

    document_names: Sequence[Hashable] = ()
    words_may_hold_space: ClassVar[bool] = True  # or be empty

    def __init__(self, reader: Reader, chunk: Chunk, words: Strings, bounds: Integers) -> None:
        self.reader = reader
        self.chunk = chunk
        self.words = words
        self.bounds = bounds
        self.opens_document: Flags = np.zeros(len(bounds), bool)
        self.problems: list[InputError] = []

    def __len__(self) -> int:
        """The number of tokens."""
        return len(self.words.starts)

    def error(self, cause: str, token: int) -> InputError:
        return self.chunk.error(cause, int(self.words.starts[token]))

    def oversized(self) -> Iterator[InputError]:
        for token in np.flatnonzero(self.words.ends - self.words.starts > MAX_TOKEN_BYTES).tolist():
            yield self.error(
                f"a token is longer than the limit of {MAX_TOKEN_BYTES:,} bytes", token
            )
        for token in self.bounds[:-1][np.diff(self.bounds) > MAX_SENTENCE_TOKENS].tolist():
            cause = f"a sentence is longer than the limit of {MAX_SENTENCE_TOKENS:,} tokens"
            yield self.error(cause, token)

    def layer(self) -> Layer:
        """The tags that the file has."""
        return Layer.blank(len(self))

    def column(self, column: Column) -> Strings:
        """Each token's cell in a column; `KeyError` if there is no such column."""
        raise KeyError(column)

    def glued(self) -> Flags:
        """Which tokens have no space after them."""
        return np.zeros(len(self), bool)

    def paragraphs(self) -> Flags:
        """Which sentences open a paragraph."""
        return np.zeros(len(self.bounds) - 1, bool)

    def sentences(self, documents: Sequence[Hashable]) -> list[Sentence]:
        """The block's sentences; `documents[s]` is the document of each."""
        layer = self.layer()
        tags = label(layer.indices, self.bounds, layer.tags)
        texts, indices = vocabulary(self.words)  # repeated words share one string
        words = label(indices, self.bounds, texts)
        return Sentence.many(words, tags, self.sentence_columns(), documents)

    def sentence_columns(self) -> Iterable[Mapping[Column, Sequence[str]]]:
        return repeat({})

    def texts(self) -> Sequence[str | None]:
        """The raw text of each sentence, where the file gives it apart from the words."""
        return [None] * (len(self.bounds) - 1)

    def offsets(self) -> Integers | None:
        """`offsets[token, 2]`: where each token stands in the file, if that is raw text."""
        return None

    def rewritten(self, layers: Sequence[Layer]) -> bytes:
        """The block's own bytes with these tags in them."""
        raise NotImplementedError


class DocumentCounter:
    """Numbers the documents of blocks, taken in order. 0 stands for no document."""

    def __init__(self) -> None:
        self._count = 0
        self._is_within = False
        self._is_due = False  # the next sentence opens a document
        self._name: Hashable = None

    def begin(self, reader: Reader) -> None:
        """The next block is a file's first."""
        self._is_within, self._is_due, self._name = False, reader.has_documents, None

    def number(self, block: Block) -> Integers:
        """Each sentence's document. It also completes the block's `opens_document`."""
        opens, names = block.opens_document, block.document_names
        opens[0] |= self._is_due
        self._is_due = bool(opens[-1])
        if names:
            within = np.array([name is not None for name in names])
            opens[:-1] = within & [name != last for last, name in pairwise([self._name, *names])]
            self._name = names[-1]
        else:
            within = self._is_within | np.logical_or.accumulate(opens[:-1])
            self._is_within |= bool(opens[:-1].any())
        numbers: Integers = (self._count + np.cumsum(opens[:-1], dtype=np.int64)) * within
        self._count += int(opens[:-1].sum())
        return numbers
