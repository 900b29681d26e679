"""Tables that pass through a spreadsheet program, as .xlsx, .csv or .tsv. Text stays text."""

import os
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Any

from tagsmith.core.errors import InputError
from tagsmith.core.limits import MAX_WORKBOOK_BYTES
from tagsmith.core.output import StrPath
from tagsmith.formats.dialect import Dialect
from tagsmith.formats.source import suffix_of
from tagsmith.formats.stream import open_output
from tagsmith.formats.table import Row, read_table

Cell = str | int | float
"""A float is a share, shown in percent."""

_UNREADABLE = (".xls", ".xlsb", ".ods", ".numbers")
# What a spreadsheet would run, or turn into a number, date, time or truth value.
_CONVERTED = re.compile(
    r"'*(=|[-+@].|#[A-Z]|[^\w']{0,2}\d|[^\W\d]{3,9}[-/.]?\d{1,4}$"
    r"|(true|false|wahr|falsch|waar|onwaar|vrai|faux|vero|verdadero|falso)$)",
    re.IGNORECASE,
)


def guarded(text: str) -> str:
    """CSV has no types, so an apostrophe stands before what must not be converted."""
    return "'" + text if _CONVERTED.match(text) else text


def unguarded(cell: str) -> str:
    """Also for a workbook's cells, since it may have been saved from CSV."""
    return cell[1:] if cell[:1] == "'" and _CONVERTED.match(cell) else cell


def is_workbook(path: StrPath) -> bool:
    suffix = suffix_of(os.fspath(path))
    if suffix in _UNREADABLE:
        raise InputError(f"{suffix} files are not supported; use .xlsx, .csv or .tsv", str(path))
    return suffix in (".xlsx", ".xlsm")


def write_delimited(path: StrPath, rows: Sequence[Sequence[Cell]]) -> None:
    name = os.fspath(path)
    is_csv = suffix_of(name) == ".csv"
    dialect = Dialect("," if is_csv else "\t", quoted=True)

    def spelt(cell: Cell) -> str:
        if not isinstance(cell, str):
            return f"{cell:.1%}" if isinstance(cell, float) else str(cell)
        dialect_guards = is_csv and cell.startswith(tuple("=+-@"))
        return dialect.escape(cell if dialect_guards else guarded(cell))

    text = "".join(dialect.separator.join(map(spelt, row)) + "\n" for row in rows)
    with open_output(name) as write:
        write(text.encode("utf-8-sig" if is_csv else "utf-8"))  # the mark is for Excel


def read_sheet(name: str, encoding: str, is_wanted: Callable[[list[Row]], bool]) -> list[Row]:
    """The rows of a text file, or of a workbook's first wanted sheet, else of its first in use."""
    if not is_workbook(name):
        remedy = "name its encoding, as in --dictionary-encoding cp1252"
        return read_table(name, encoding, remedy=remedy)
    with open(name, "rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        try:
            sheets = [rows for rows in _sheets(file, name) if rows]
        except InputError:
            raise
        except Exception as error:  # openpyxl lets its parsers' errors through as they are
            raise InputError("this is not a readable .xlsx workbook", name) from error
    return next(filter(is_wanted, sheets), sheets[0] if sheets else [])


def _sheets(file: IO[bytes], name: str) -> Iterator[list[Row]]:
    from openpyxl import load_workbook

    if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_WORKBOOK_BYTES:
        raise InputError(f"the workbook unpacks to over {MAX_WORKBOOK_BYTES:,} bytes", name)
    books = [load_workbook(file, read_only=True, data_only=results) for results in (False, True)]
    for views in zip(*(book.worksheets for book in books), strict=True):
        for view in views:
            view.reset_dimensions()  # some programs state them wrongly
        rows = []
        for line, (typed, shown) in enumerate(zip(*(v.values for v in views), strict=True), 1):
            cells = list(map(_text, typed, shown))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(line, cells))
        yield rows


def _text(typed: Any, shown: Any) -> str:
    """A formula that gives text is that text. Any other, such as `=1+1`, was meant as a word."""
    value = shown if isinstance(shown, str) and not shown.startswith("#") else typed
    return "" if value is None else str(value).strip(" \t\r\n")
