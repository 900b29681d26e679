"""Small tables, such as tag maps and dictionaries, as editors and spreadsheets save them."""

import csv
import io
import re
from typing import NamedTuple

from tagsmith.core.errors import InputError
from tagsmith.core.output import StrPath
from tagsmith.formats.dialect import Dialect, find_dialect
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.source import Source, compressed, open_input


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_table(path: StrPath, encoding: str = "utf-8", separator: str | None = None) -> list[Row]:
    """The rows of a TSV, CSV or space-separated file, without blank rows or trailing blank cells.

    Titles and headers are rows like any other: only the caller knows what they look like.
    """
    name = str(path)
    with open_input(name) as raw, compressed(raw, name, "rb") as stream:
        source = Source(name, stream, ReadOptions(encoding=encoding), live=False)
        [chunk] = source.chunks(lambda data: 0)
    for error in chunk.encoding_errors():
        raise error
    text = chunk.data.decode()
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
        return [Row(number, dialect.split(line.rstrip("\r"))) for number, line in lines]
    stream = io.StringIO(text, newline="")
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
