"""Column files: one token a row, with tabs, spaces, commas or semicolons between the cells."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import count, product, repeat
from typing import Any

import numpy as np

from tagsmith.core.batch import Strings
from tagsmith.core.errors import InputError
from tagsmith.core.sentence import BLANK, Column, Tag
from tagsmith.core.spans import OUTSIDE
from tagsmith.formats.block import Block, Reader, after_last_line
from tagsmith.formats.detect_layout import find_layout
from tagsmith.formats.dialect import SPACES
from tagsmith.formats.layout import Layout, numbered_openings, sentence_names
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.source import Chunk
from tagsmith.formats.strings import (
    Choice,
    Flags,
    Integers,
    Piece,
    edit,
    encode,
    join,
    sentence_bounds,
    splice,
    texts_of,
)
from tagsmith.formats.tag_cells import escaped, own_columns
from tagsmith.formats.tag_parser import TagParser
from tagsmith.formats.tags import LAST_COLUMN, Layer, Texts, parts_of, split_joined

Edit = tuple[Strings, list[Piece]]

# In the order of the kinds of fault in `_rows.pxd`.
_FAULTS = (
    "has {value} column{s}, {width} expected (separated by {separator})",
    "a quotation mark is never closed",
    "the row does not start with a word's ID; {value} expected",
    "the ID should be {value}; a word or a blank line is missing",
    "word {value} is missing from this range",
)


class ColumnsReader(Reader):
    format = "columns"
    has_columns = True

    def __init__(self, head: Chunk, options: ReadOptions) -> None:
        super().__init__(head, options)
        self.layout = self._find_layout(head)
        self._sample = head.first(1 << 13)
        self.is_csv = self.layout.dialect.is_csv
        self.column = self._tag_column()
        self.has_documents = b"-DOCSTART-" in head.data or b"# newdoc" in head.data
        self.parser = TagParser(
            self.tag_map,
            alternatives=bool(options.alternatives) and "+" not in (self.column or ""),
            blank_is_tag=self.column == "feats",
        )
        padding = re.escape(encode(self.layout.dialect.separator))
        self._last_blank_row = re.compile(rb"(?s:.*)\n[ \t\r%s]*\n" % padding)

    def _find_layout(self, head: Chunk) -> Layout:
        return find_layout(head, self.options)

    def _tag_column(self) -> str | None:
        column, preferred = self.options.column, self.options.preferred_column
        if column is None:
            return preferred if preferred and self.has_column(preferred) else self.default_column()
        try:
            indices = [self.index(part) for part in parts_of(column)]
        except KeyError as error:
            raise self.layout.missing(error.args[0], self.file) from None
        if self.layout.word in indices:
            cause = f"column {column} holds the words, not tags; columns count from 0"
            raise InputError(cause, self.file)
        return "+".join(self.canonical(part) for part in parts_of(column))

    def default_column(self) -> str | None:
        index = self.layout.default_tag_column()
        if index is None:
            return None
        return LAST_COLUMN if index == self.layout.width - 1 else str(index)

    def canonical(self, part: str) -> str:
        """The name under which a model remembers a column."""
        return part.strip()

    def index(self, part: str) -> int:
        return self.layout.index(part)

    def has_column(self, column: Column) -> bool:
        layout = self.layout
        try:
            indices = {self.index(part) for part in parts_of(column)}
        except KeyError:
            return False
        if column == LAST_COLUMN and self.default_column() != LAST_COLUMN:
            return False
        return not indices & {layout.word, layout.token_number, *layout.sentence_numbers}

    def cells_of(self, column: str) -> set[Hashable]:
        return set(map(self.index, parts_of(column)))

    def place(self, column: str | None, tags: Sequence[Tag]) -> str | None:
        if column == LAST_COLUMN and self.options.column is None:
            column = None  # the last of the file that the model learnt from, not of this one
        if column and self.has_column(column):
            return column
        if column and all(
            part.isdigit() and int(part) >= self.layout.width for part in parts_of(column)
        ):
            return None
        return self._column_holding(tags) or self.default_column()

    def _column_holding(self, tags: Sequence[Tag]) -> str | None:
        """The last column that is mostly filled with these tags.

        `O` fills most of any column of spans, so it counts only if nothing else tells.
        """
        block, known = self.scan(self._sample), {*tags}
        columns = [*filter(self.has_column, map(str, reversed(range(self.layout.width))))]
        for ignored, column in product((OUTSIDE, None), columns):
            cells = [cell for cell in block.column_texts(column) if cell != ignored]
            if 2 * sum(cell in known for cell in cells) > len(cells):
                return column
        return None

    def appended_to(self, original: Reader) -> str | None:
        if not isinstance(original, ColumnsReader) or original.format != self.format:
            return None
        count = min(self.layout.width - original.layout.width, len(parts_of(original.column or "")))
        return "+".join(map(str, range(-count, 0))) or None

    def cut(self, data: bytes) -> int:
        found = self._last_blank_row.match(data)
        if found and self.layout.blank_rows_divide:
            return found.end()
        if not self.layout.sentence_numbers and self.layout.token_number is None:
            return 0
        edges = self.scan(Chunk.of(data[: after_last_line(data)], self.file)).edges
        return int(edges[-2]) if len(edges) > 1 else 0

    def scan(self, chunk: Chunk) -> "ColumnsBlock":
        return ColumnsBlock(self, chunk)

    def notes(self) -> list[str]:
        layout = self.layout
        separator = layout.dialect.separator
        notes = [f"separated by {layout.dialect.name}"]
        notes += [f"title {title.strip(separator)!r}" for title in layout.titles]
        notes += ["a header row"] if layout.header else []
        notes += [f"sentence numbers in column {index}" for index in layout.sentence_numbers]
        return notes + ([f"words in column {layout.word}"] if layout.word else [])


class ColumnsBlock(Block):
    """Sentence `s`, with the comments above it, is the bytes `edges[s]` up to `edges[s + 1]`."""

    reader: ColumnsReader

    def __init__(self, reader: ColumnsReader, chunk: Chunk) -> None:
        self.layout = layout = reader.layout
        self.rows, sentences, faults = layout.scan(chunk, gaps=reader.options.gaps)
        bounds, self.edges, marks = sentences.T.copy()
        documents = marks.astype(bool)
        if layout.sentence_numbers or layout.token_number is not None:
            bounds, documents = self._renumber(bounds, documents)
        super().__init__(reader, chunk, layout.cells(self.rows, layout.word), bounds)
        self.opens_document = documents
        self.problems = [self._fault(*fault) for fault in faults.tolist()]
        self.problems += self._cell_faults()
        self._texts: dict[Column, list[str]] = {}

    def _renumber(self, bounds: Integers, documents: Flags) -> tuple[Integers, Flags]:
        """Divide the sentences as the file's numbering does."""
        opens = numbered_openings(self.layout, self.rows)
        opens[bounds[:-1][documents[:-1] | self.layout.blank_rows_divide]] = True
        renumbered = sentence_bounds(opens)
        edges = np.append(self.rows.starts, 0)
        edges[bounds] = self.edges
        self.edges = edges[renumbered]
        return renumbered, np.isin(renumbered, bounds[documents])

    def _fault(self, byte: int, kind: int, value: int) -> InputError:
        width, separator = self.layout.width, self.layout.dialect.name
        cause = _FAULTS[kind].format(
            value=value, s="s" * (value != 1), width=width, separator=separator
        )
        return self.chunk.error(cause, byte)

    def _cell_faults(self) -> Iterator[InputError]:
        layout = self.layout
        if layout.names or layout.dialect.is_csv:  # some corpora without either have empty words
            for token in np.flatnonzero(self.words.starts == self.words.ends).tolist():
                yield self.error("the word is empty", token)
        for index in layout.sentence_numbers:
            names, indices = sentence_names(layout, self.rows, index)
            numbered = np.array([bool(re.search(r"\d|^$", name)) for name in names], bool)[indices]
            for token in np.flatnonzero(~numbered & (2 * numbered.sum() > len(self))).tolist():
                yield self.error(f"{names[indices[token]][:80]!r} is not a sentence number", token)

    def error(self, cause: str, token: int) -> InputError:
        return self.chunk.error(cause, int(self.rows.starts[token]))

    def cells(self, part: str) -> Strings:
        return self.layout.cells(self.rows, self.reader.index(part))

    def column(self, column: Column) -> Strings:
        parts = [self.cells(part) for part in parts_of(column)]
        if len(parts) == 1:
            return parts[0]
        pieces: list[Piece] = []
        for part in parts:
            pieces += [edit(part, part.starts == part.ends, lambda _: BLANK), "|"]
        return join(pieces[:-1], len(self))

    def column_texts(self, column: Column) -> list[str]:
        if column not in self._texts:
            self._texts[column] = texts_of(self.column(column))
        return self._texts[column]

    def layer(self) -> Layer:
        if self.reader.column is None:
            return super().layer()
        return self.reader.parser.layer(self.column(self.reader.column))

    def sentence_columns(self) -> Iterator["RowColumns"]:
        return map(RowColumns, repeat(self), count())

    def excerpt(self, sentence: int) -> bytes:
        """The bytes of one sentence. The last one takes whatever follows it."""
        end = self.edges[sentence + 1] if sentence + 2 < len(self.edges) else None
        return self.chunk.data[self.edges[sentence] : end]

    def rewritten(self, layers: Sequence[Layer]) -> bytes:
        if self.reader.options.gaps and (missing := self._missing_cells()).any():
            return self._filled_out(missing).rewritten(layers)
        edits: dict[int, Edit] = {}
        added: list[Piece] = []
        for layer in layers:
            if layer.column is None or layer.is_new:
                for cells in own_columns(layer, self.layout.dialect):
                    added += [self._gap_before_new_column(), cells]
                continue
            parts = parts_of(layer.column)
            for part, texts in zip(parts, split_joined(layer.spelt(), layer.column), strict=True):
                edits[self.reader.index(part)] = self._edit(part, texts, layer)
        return self._spliced(edits, added)

    def _edit(self, part: str, texts: Texts, layer: Layer) -> Edit:
        places = self.layout.places(self.rows, self.reader.index(part))
        return places, [Choice(escaped(texts, self.layout.dialect), layer.indices)]

    def _gap_before_new_column(self) -> str:
        separator = self.layout.dialect.separator
        return "\t" if separator == SPACES and self.layout.width == 1 else separator

    def _spliced(self, edits: Mapping[int, Edit], added: list[Piece]) -> bytes:
        ordered = [edits[index] for index in sorted(edits)]
        if not added:
            return splice(self.chunk.data, ordered)
        starts = ends = self.rows.ends
        if self.layout.width == 1 and self.layout.dialect.separator != SPACES:  # an empty column
            following = np.frombuffer(self.chunk.data + b"\n", np.uint8)[ends]
            ends = ends + (following == ord(self.layout.dialect.separator))
        data = splice(self.chunk.data, [*ordered, (Strings(self.chunk.data, starts, ends), added)])
        if self.layout.header:
            gap = self._gap_before_new_column()
            names = [f"{gap}predicted{number or ''}" for number in range(len(added) // 2)]
            header = re.escape(encode(self.layout.header.rstrip(gap)))
            ending = b"(?=%s*\r*$)" % re.escape(encode(gap))
            data = re.sub(
                b"(?m)^" + header + ending, lambda row: row[0] + encode("".join(names)), data
            )
        return data

    def _missing_cells(self) -> Integers:
        """How many cells each row lacks."""
        split, width = self.layout.dialect.split, self.layout.width
        return np.array([max(width - len(split(row)), 0) for row in texts_of(self.rows)], np.int64)

    def _filled_out(self, missing: Integers) -> "ColumnsBlock":
        fillings = [(self.layout.dialect.separator + BLANK) * n for n in range(self.layout.width)]
        ends = self.rows._replace(starts=self.rows.ends)
        data = splice(ends.data, [(ends, [Choice(fillings, missing)])])
        return self.reader.scan(Chunk.of(data, self.chunk.file))


class RowColumns(Mapping[Column, Sequence[str]]):
    """A sentence's columns, cut from its block on first use."""

    __slots__ = ("block", "sentence")

    def __init__(self, block: ColumnsBlock, sentence: int) -> None:
        self.block = block
        self.sentence = sentence

    def __getitem__(self, column: Column) -> list[str]:
        bounds = self.block.bounds
        return self.block.column_texts(column)[bounds[self.sentence] : bounds[self.sentence + 1]]

    def __iter__(self) -> Iterator[Column]:
        names = self.block.layout.names or ("",) * len(self)
        return (name if self._finds(name, index) else index for index, name in enumerate(names))

    def _finds(self, name: str, index: int) -> bool:
        """Not where a name repeats, is a number, or reads as several joined by +."""
        try:
            return "+" not in name and self.block.reader.index(name) == index
        except KeyError:
            return False

    def __len__(self) -> int:
        return self.block.layout.width

    def __reduce__(self) -> tuple[Any, ...]:
        return _rescan, (self.block.reader, self.block.excerpt(self.sentence))


def _rescan(reader: ColumnsReader, data: bytes) -> RowColumns:
    return RowColumns(reader.scan(Chunk.of(data, reader.file)), 0)
