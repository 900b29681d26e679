"""The worksheet as an .xlsx file, laid out for typing in."""

from collections.abc import Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from tagsmith.core.output import StrPath, atomic_output
from tagsmith.transfer.sheets import Cell, guarded

Rows = Sequence[Sequence[Cell]]

_MAX_WIDTH = 60


def write_workbook(path: StrPath, words: Rows, tags: Rows) -> None:
    """Both tables have a header. The `tag` column of `words` offers the first column of `tags`."""
    book = Workbook()
    book.remove(book.worksheets[0])
    sheet = _add_sheet(book, "Words", words)
    _add_sheet(book, "Tags", tags)
    column = get_column_letter(words[0].index("tag") + 1)
    sheet.column_dimensions[column].width = 16
    for cell in sheet[column][1:]:
        cell.fill = PatternFill("solid", fgColor="FFF9DB")
    # Only an offer: NOUN|VERB is not on the list.
    offer = DataValidation("list", f"Tags!$A$2:$A${len(tags)}", allow_blank=True)
    offer.add(f"{column}2:{column}{max(len(words), 2)}")
    sheet.add_data_validation(offer)
    with atomic_output(path) as output:
        book.save(output)


def _add_sheet(book: Workbook, title: str, rows: Rows) -> Any:
    sheet = book.create_sheet(title)
    for line, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            if isinstance(value, str) and value.startswith("'"):
                value = guarded(value)  # or reading would take its own apostrophe for a guard
            cell = sheet.cell(line, column, None if value == "" else value)
            if isinstance(value, str):
                cell.data_type, cell.number_format = "s", "@"  # also after it is edited
            elif isinstance(value, float):
                cell.number_format = "0.0%"
    for heading, values in zip(sheet[1], zip(*rows, strict=True), strict=True):
        heading.font = Font(bold=True)
        width = max(6 if isinstance(value, float) else len(str(value)) for value in values)
        sheet.column_dimensions[heading.column_letter].width = min(width + 2, _MAX_WIDTH)
    sheet.freeze_panes = "B2"
    return sheet
