"""What the rows and columns of a column file are, and how to cut them out of a chunk."""

import re
from dataclasses import dataclass
from functools import lru_cache
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.batch import Strings
from tagsmith.core.errors import InputError
from tagsmith.core.sentence import Column
from tagsmith.formats._cells import cut_column
from tagsmith.formats._rows import scan_rows
from tagsmith.formats.dialect import Dialect
from tagsmith.formats.source import Chunk
from tagsmith.formats.strings import (
    Flags,
    Integers,
    edit,
    encode,
    holds,
    vocabulary,
)

_OTHER_NAME = re.compile(
    r"(note|comment|remark|lemma|source|annotator|(\w+ )?id|index|start|end)s?|"
)


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    width: int
    names: tuple[str, ...] = ()
    header: str | None = None  # the header row as it stands in the file
    titles: tuple[str, ...] = ()
    word: int = 0
    sentence_numbers: tuple[int, ...] = ()  # columns that change with the sentence
    token_number: int | None = None  # a column that counts tokens
    blank_rows_divide: bool = True
    conllu: bool = False

    def scan(self, chunk: Chunk, *, gaps: bool) -> tuple[Strings, Integers, Integers]:
        """The chunk's rows, with its sentences and faults as `scan_rows` gives them."""
        headings = "".join(f"{line}\n" for line in (*self.titles, self.header) if line)
        separator, quoted = ord(self.dialect.separator), self.dialect.quoted
        starts, ends, sentences, faults = scan_rows(
            chunk.data,
            chunk.newlines,
            separator,
            quoted,
            self.width,
            self.conllu,
            gaps,
            encode(headings),
        )
        return Strings(chunk.data, starts, ends), sentences, faults

    def places(self, rows: Strings, index: int) -> Strings:
        """A column's cells as they stand in the file."""
        return cut_column(rows, index, ord(self.dialect.separator), self.dialect.quoted)

    def cells(self, rows: Strings, index: int) -> Strings:
        cells = self.places(rows, index)
        if self.dialect.quoted:
            return edit(cells, holds(cells, "\"'"), self.dialect.unescape)
        return cells

    def index(self, column: Column) -> int:
        """The index of a column that is given by its name or index; `KeyError` if there is none."""
        name = str(column).strip()
        if re.fullmatch(r"-?[0-9]{1,9}", name):
            if -self.width <= int(name) < self.width:
                return int(name) % self.width
        elif name and plain_name(name) in (names := [plain_name(each) for each in self.names]):
            return names.index(plain_name(name))
        raise KeyError(column)

    def missing(self, column: Column, file: str) -> InputError:
        known = ", ".join(filter(None, self.names)) or f"numbered from 0 to {self.width - 1}"
        return InputError(f"there is no column {column}; the columns are {known}", file)

    def default_tag_column(self) -> int | None:
        """The last column, passing over those that are known not to hold tags."""
        taken = (self.word, self.token_number, *self.sentence_numbers)
        free = [index for index in range(self.width) if index not in taken]
        likely = [
            i for i in free if not (self.names and _OTHER_NAME.fullmatch(plain_name(self.names[i])))
        ]
        return max(likely or free, default=None)


@lru_cache(maxsize=256)
def plain_name(name: str) -> str:
    return name.strip().lower().replace("_", " ")


def sentence_names(
    layout: Layout, rows: Strings, index: int
) -> tuple[list[str], NDArray[np.int32]]:
    """A numbering's distinct cells, spelt alike where they mean the same, and each row's."""
    names, indices = vocabulary(layout.cells(rows, index))
    return [normalize("NFKC", name).removesuffix(".0") for name in names], indices


def numbered_openings(layout: Layout, rows: Strings) -> Flags:
    """Which rows open a sentence, going by the columns that number sentences and tokens."""
    opens = np.zeros(len(rows.starts), bool)
    for index in layout.sentence_numbers:
        names, indices = sentence_names(layout, rows, index)
        same = {name: number for number, name in enumerate(names)} | {"": -1}
        numbers = np.array([same[name] for name in names], int)[indices]
        filled = np.flatnonzero(numbers >= 0)
        opens[filled[1:]] |= numbers[filled[1:]] != numbers[filled[:-1]]
    if layout.token_number is not None:
        counts = layout.cells(rows, layout.token_number)
        digits = np.frombuffer(counts.data + b" ", np.uint8)[counts.starts]
        single = counts.ends - counts.starts == 1
        zero, one = single & (digits == ord("0")), single & (digits == ord("1"))
        opens[1:] |= zero[1:] | (one[1:] & ~zero[:-1])
    return opens
