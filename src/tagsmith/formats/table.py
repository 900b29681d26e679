"""Small tables, such as tag maps and dictionaries, as editors and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Sequence
from typing import NamedTuple

from tagsmith.core.errors import InputError
from tagsmith.core.output import StrPath
from tagsmith.formats.dialect import Dialect, find_dialect
from tagsmith.formats.text_lines import SAVE_AS_UTF8, text_lines

WORD_HEADINGS = ("words?", "forms?", "wordforms?", "tokens?", "type", "wordtype", "terms?", "entry")
TAG_HEADINGS = ("tags?", "pos", "upos", "xpos", "parts?ofspeech", "labels?", r"\w*(tags?|class)")


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_table(
    path: StrPath, encoding: str = "utf-8", separator: str | None = None, remedy: str = SAVE_AS_UTF8
) -> list[Row]:
    """The rows of a TSV, CSV or space-separated file, without blank rows or trailing blank cells.

    Titles and headers are rows like any other: only the caller knows what they look like.
    """
    name = str(path)
    text = "".join(text_lines(path, encoding, remedy))
    dialect = find_dialect(text, name, separator)
    rows = []
    for line, cells in _split_rows(text, dialect, name):
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(line, cells))
    return rows


def _split_rows(text: str, dialect: Dialect, name: str) -> list[Row]:
    if not dialect.quoted:
        lines = enumerate(text.split("\n"), 1)
        return [Row(number, dialect.split(line)) for number, line in lines]
    stream = io.StringIO(text)
    reader = csv.reader(stream, delimiter=dialect.separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if any(re.search(f"\n.*{dialect.separator}.*\n", cell) for cell in cells):
                raise InputError("a quotation mark is never closed", name, line)
            rows.append(Row(line, [dialect.unguard(cell.strip(" ")) for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(str(error), name, line) from None
    return rows


def columns_called(headings: Sequence[str], cells: Sequence[str]) -> list[int]:
    """The columns of a header row that match the patterns, those of the earlier patterns first."""
    names = [*map(heading_of, cells)]
    found = (at for each in headings for at, name in enumerate(names) if re.fullmatch(each, name))
    return list(dict.fromkeys(found))


def heading_of(cell: str) -> str:
    """`tag` for `Tag 1`."""
    return "".join(filter(str.isalpha, cell.lower()))


def is_header(cells: Sequence[str]) -> bool:
    return bool(columns_called(WORD_HEADINGS, cells) and columns_called(TAG_HEADINGS, cells))
