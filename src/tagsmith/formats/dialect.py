"""How a line divides into cells, and finding that out from a file's first lines."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from tagsmith.formats.source import suffix_of

SPACES = " "  # as a separator: any run of spaces and tabs

_SEPARATOR_NAMES = {"\t": "tabs", SPACES: "spaces", ",": "commas", ";": "semicolons"}
_QUOTED = re.compile(r' *"(?:[^"]|"")*" *')
_LONE_QUOTE = re.compile(r'"(?<![^\t\n]")(?=[\t\r\n]|\Z)')
_REMARK = re.compile(r'"?(-DOCSTART-|# +(new(doc|par)|\S+ =|\S+ \S+ \S+ \S+ \S))')
_FORMULA = re.compile(r"'*(=|[-+@].)")
_SAMPLE_LINES = 300


class Dialect(NamedTuple):
    """How a line divides into cells."""

    separator: str
    quoted: bool = False

    def split(self, line: str) -> list[str]:
        if self.separator == SPACES:
            return re.findall(r"[^ \t]+", line)
        if self.quoted and '"' in line and len(line) < csv.field_size_limit():
            rows = csv.reader(
                [line.replace("\r", " ")], delimiter=self.separator, skipinitialspace=True
            )
            return [cell.strip(" ") for cell in next(rows)]
        return [cell.strip(" ") for cell in line.split(self.separator)]

    @property
    def name(self) -> str:
        return _SEPARATOR_NAMES.get(self.separator, self.separator)

    @property
    def is_csv(self) -> bool:
        return self.separator in ",;"

    def unescape(self, cell: str) -> str:
        """The text that a cell of the file stands for."""
        if self.quoted and _QUOTED.fullmatch(cell):
            cell = cell.strip(" ")[1:-1].replace('""', '"')
        return self.unguard(cell)

    def unguard(self, cell: str) -> str:
        """Without the apostrophe that `escape` put before a formula."""
        return cell[1:] if self.is_csv and cell[:1] == "'" and _FORMULA.match(cell) else cell

    def escape(self, text: str) -> str:
        """The cell for a text. In CSV an apostrophe keeps a spreadsheet from running `=1+1`."""
        if self.is_csv and _FORMULA.match(text):
            text = "'" + text
        if self.quoted and (set(text) & {'"', "\t", self.separator} or text != text.strip(" ")):
            return '"' + text.replace('"', '""') + '"'
        return text


def sample_lines(text: str) -> list[str]:
    """The first lines that are neither blank nor plainly comments."""
    lines = (line.rstrip("\r") for line in text.split("\n", 4 * _SAMPLE_LINES)[: 4 * _SAMPLE_LINES])
    kept = (line for line in lines if line.strip(" \t") and not _REMARK.match(line))
    return list(islice(kept, _SAMPLE_LINES))


def usual_width(lines: Sequence[str], dialect: Dialect) -> tuple[int, float]:
    """The most common number of cells, and the share of the lines that have it."""
    widths = Counter(len(dialect.split(line)) for line in lines if line[0] != "#")
    widths = widths or Counter(len(dialect.split(line)) for line in lines)
    if not widths:
        return 1, 0.0
    [(width, count)] = widths.most_common(1)
    return width, count / widths.total()


def find_dialect(text: str, name: str, separator: str | None = None) -> Dialect:
    """Tabs where the text has them; else commas, semicolons or spaces, whichever fit best."""
    lines = sample_lines(text)
    if separator is None:
        rows = [line for line in lines if line[0] != "#" or "\t" in line]
        others = [line for line in rows if "\t" not in line]
        is_csv = suffix_of(name) == ".csv"
        rivals = [line for line in others if re.search("[,;]" if is_csv else " ", line)]
        tolerated = len(rows) / (10 if is_csv else 2)
        has_tabs = len(others) < len(rows) and (not rivals or len(others) <= tolerated)
        separator = "\t" if has_tabs else _best_separator(lines, is_csv=is_csv)
    if separator == "\t":
        return Dialect(separator, _has_quoted_cells(text))
    return Dialect(separator, quoted=separator in ",;")


def _best_separator(lines: Sequence[str], *, is_csv: bool) -> str:
    def fit(separator: str) -> tuple[float, int, bool]:
        width, share = usual_width(lines, Dialect(separator, quoted=True))
        if separator == SPACES:  # but `owl, NN` is not two words
            padded = all(re.search(r"\S[,;] ", line) for line in lines)
            return (0.3 if width == 1 else round(share, 1)) - 0.5 * is_csv, width, not padded
        return (0.0 if width == 1 else round(share, 1)), width, False

    best = max([",", ";", SPACES], key=fit)
    return best if is_csv or fit(best)[0] > 0.5 else SPACES


def _has_quoted_cells(text: str) -> bool:
    """Whether a spreadsheet saved these tab-separated lines, and put cells in quotation marks."""
    if '"' not in text or _LONE_QUOTE.search(text):
        return False
    lines = [line for line in text.split("\n") if '"' in line and not line.startswith("# ")]
    cells = [cell for line in lines for cell in line.rstrip("\r").split("\t")]
    quoted = [cell for cell in cells if '"' in cell]
    if not quoted or not all(map(_QUOTED.fullmatch, quoted)):
        return False
    # A word such as "hello" proves nothing; these were quoted for a reason, or as a rule.
    needed = any(re.search(r'[",;]', cell[1:-1]) for cell in quoted)
    bare_words = any('"' not in cell and re.search(r"[^\W\d]", cell) for cell in cells)
    return needed or (len(quoted) > len(lines) and not bare_words)
