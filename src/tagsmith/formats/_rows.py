"""Finds the rows and sentences of a column file, and what is wrong with them, without the GIL."""

import cython
import numpy as np
from cython import address, bint, cast, pointer, uchar
from cython.cimports.libc.string import memchr, memcmp
from cython.cimports.tagsmith.formats._cells import (
    NEWLINE,
    QUOTE,
    RETURN,
    SPACE,
    Bytes,
    Size,
    Table,
    begins,
    count_cells,
    is_padding,
    next_cell,
)
from cython.cimports.tagsmith.formats._rows import (
    MISSING_WORD,
    NO_ID,
    OPEN_QUOTE,
    WRONG_ID,
    WRONG_WIDTH,
)


def scan_rows(
    data: bytes,
    line_count: Size,
    separator: uchar,
    quoted: bint,
    width: Size,
    conllu: bint,
    gaps: bint,
    headings: bytes,
):
    text: Bytes = data
    size: Size = len(data)
    starts, ends = np.empty((2, line_count + 1), np.int64)
    sentences, faults = np.empty((2, line_count + 3, 3), np.int64)
    sentences[0] = 0
    scanner: Scanner = Scanner()
    scanner.table = Table(text, size, separator, quoted)
    scanner.width, scanner.conllu, scanner.gaps = width, conllu, gaps
    scanner.headings, scanner.heading_size = headings, len(headings)
    scanner.starts, scanner.ends = starts, ends
    scanner.sentences, scanner.faults = sentences, faults
    start: Size = 0
    with cython.nogil:
        while start < size and line_count >= 0:
            line_count -= 1
            newline: Bytes = cast(Bytes, memchr(text + start, NEWLINE, size - start))
            end: Size = newline - text if newline else size
            following: Size = min(end + 1, size)
            while end > start and text[end - 1] == RETURN:
                end -= 1
            scanner.line(start, end, following)
            start = following
        scanner.end_sentence(size)
    return (
        starts[: scanner.row_count],
        ends[: scanner.row_count],
        sentences[: scanner.sentence_count + 1],
        faults[: scanner.fault_count],
    )


class Scanner:
    """The state of one pass of `scan_rows`."""

    def line(self, start, end, following):
        table: pointer[Table] = address(self.table)
        text: Bytes = table.text
        if self.is_blank(start, end):
            self.end_sentence(following)
            return
        if self.heading_size and self.is_heading(start, end):
            return
        if table.separator == SPACE:
            while is_padding(text[start]):
                start += 1
            while is_padding(text[end - 1]):
                end -= 1
        first: Size = start + (table.quoted and text[start] == QUOTE)
        if text[first] == ord("-") and begins(table, first, end, "-DOCSTART-"):
            self.end_sentence(start)
            self.sentences[self.sentence_count, 2] = True
        elif text[first] != ord("#") or not (self.conllu or self.is_comment(first, end)):
            self.row(start, end)
        elif begins(table, first, end, "# newdoc") or begins(table, first, end, "#newdoc"):
            self.sentences[self.sentence_count, 2] = True

    def is_blank(self, start, end):
        """Whether a line has only empty cells, as a spreadsheet saves an empty row."""
        quotes: Size = 0
        while start < end:
            byte: uchar = self.table.text[start]
            if byte == self.table.separator:
                quotes = 0
            elif self.table.quoted and byte == QUOTE and quotes < 2:
                quotes += 1
            elif not is_padding(byte):
                return False
            start += 1
        return quotes != 1

    def is_heading(self, start, end):
        first: Size = 0
        index: Size
        for index in range(self.heading_size):
            if self.headings[index] == NEWLINE:
                fits: bint = index - first == end - start
                if (
                    fits
                    and memcmp(self.headings + first, self.table.text + start, end - start) == 0
                ):
                    return True
                first = index + 1
        return False

    def is_comment(self, start, end):
        """Whether a line that starts with `#` is a comment, and not the token `#` or `#rain`."""
        table: pointer[Table] = address(self.table)
        text: Bytes = table.text
        cells: Size = count_cells(table, start, end)
        if table.separator == SPACE:
            third: Size = next_cell(table, next_cell(table, start, end), end)
            if begins(table, third, end, "= ") or begins(table, start, end, "# new"):
                return True
            return cells != self.width and not self.in_sentence()
        if start + 2 < end and text[start + 1] == SPACE:
            return not is_padding(text[start + 2]) and text[start + 2] != table.separator
        return cells == 1 and self.width > 1 and not self.in_sentence()

    def row(self, start, end):
        text: Bytes = self.table.text
        separator: uchar = self.table.separator
        cells: Size = count_cells(address(self.table), start, end)
        last: Size = end
        while cells > self.width and (text[last - 1] == separator or text[last - 1] == SPACE):
            last -= 1  # empty cells at the end of a row are not columns
            if text[last] == separator:
                cells -= 1
                end = last
        if cells < 0:
            self.complain(start, OPEN_QUOTE, 0)
        elif cells > self.width or (cells < self.width and not self.gaps):
            self.complain(start, WRONG_WIDTH, cells)
        if not self.conllu or self.is_word(start, end):
            self.starts[self.row_count] = start
            self.ends[self.row_count] = end
            self.row_count += 1

    def is_word(self, start, end):
        """Check a CoNLL-U row's ID. Ranges (`1-2`) and empty nodes (`1.1`) are not words."""
        text: Bytes = self.table.text
        position: Size = start
        mark: uchar = 0
        second: Size = 0
        while position < end and (text[position] == SPACE or text[position] == QUOTE):
            position += 1
        first: Size = self.number(address(position), end)
        if position < end and (text[position] == ord("-") or text[position] == ord(".")):
            mark = text[position]
            position += 1
            second = self.number(address(position), end)
        if min(first, second) < 0 or (position < end and text[position] > QUOTE):
            self.complain(start, NO_ID, self.last_id + 1)
            self.last_id += 1
            return False
        if mark == ord("."):
            return False
        if first != self.last_id + 1:
            self.complain(start, WRONG_ID, self.last_id + 1)
        if mark:
            self.last_id, self.range_end, self.range_byte = first - 1, second, start
            return False
        self.last_id = first
        return True

    def number(self, position, end):
        """Read the digits at `position` and move it past them; -1 if there are none."""
        text: Bytes = self.table.text
        start: Size = position[0]
        value: Size = 0
        while position[0] < min(end, start + 9) and ord("0") <= text[position[0]] <= ord("9"):
            value = 10 * value + text[position[0]] - ord("0")
            position[0] += 1
        return value if position[0] > start else -1

    def in_sentence(self):
        return self.row_count > self.sentences[self.sentence_count, 0]

    def end_sentence(self, byte):
        if self.last_id < self.range_end:
            self.complain(self.range_byte, MISSING_WORD, self.last_id + 1)
        self.last_id = self.range_end = 0
        if self.in_sentence():
            self.sentence_count += 1
            self.sentences[self.sentence_count, 0] = self.row_count
            self.sentences[self.sentence_count, 1] = byte
            self.sentences[self.sentence_count, 2] = False

    def complain(self, byte, kind, value):
        if self.fault_count < self.faults.shape[0]:
            self.faults[self.fault_count, 0] = byte
            self.faults[self.fault_count, 1] = kind
            self.faults[self.fault_count, 2] = value
            self.fault_count += 1
