"""A gazetteer's file: a name on each line, perhaps as one column of a table."""

import os
from itertools import islice

from tagsmith.core.errors import InputError
from tagsmith.core.output import StrPath
from tagsmith.formats.dialect import SPACES, find_dialect
from tagsmith.formats.source import suffix_of
from tagsmith.formats.table import columns_called, read_table
from tagsmith.formats.text_lines import text_lines

_HEADINGS = ("names?", "entity", "terms?")
_HEADER_WITHIN = 8  # rows


def read_names(path: StrPath) -> list[str]:
    """The column called `name`, or else the first."""
    file = os.fspath(path)
    rows = [row.cells for row in read_table(file, separator=_separator(file))]
    first, column = _first_name(rows)
    names = [name for cells in rows[first:] for name in cells[column : column + 1] if name]
    if not names:
        raise InputError("a gazetteer needs a name on each line", file)
    return names


def _separator(file: str) -> str:
    """Spaces never separate, and commas and semicolons only in a .csv file."""
    if suffix_of(file) != ".csv":
        return "\t"
    found = find_dialect("".join(islice(text_lines(file), 1000)), file).separator
    return "," if found == SPACES else found


def _first_name(rows: list[list[str]]) -> tuple[int, int]:
    """Its row and column. `name` is no heading amid a plain list, or in a column of types."""
    for number, cells in enumerate(rows[:_HEADER_WITHIN]):
        for at in columns_called(_HEADINGS, cells):
            recurs = any(row[at : at + 1] == [cells[at]] and row != cells for row in rows)
            if not recurs and (number == 0 or len(cells) > 1):
                return number + 1, at
    return 0, 0
