"""Finds the rows, cells and words of a block of UTF-8. Every loop runs without the GIL."""

import cython
import numpy as np
from cython.cimports.libc.string import memchr, memcmp

Text = cython.typedef(cython.p_const_uchar)
Size = cython.typedef(cython.Py_ssize_t)

TAB = cython.declare(cython.uchar, 9)
NEWLINE = cython.declare(cython.uchar, 10)
RETURN = cython.declare(cython.uchar, 13)
SPACE = cython.declare(cython.uchar, 32)
QUOTE = cython.declare(cython.uchar, 34)

# What `scan_rows` can find wrong with a line. `rows.FAULTS` words them in the same order.
WRONG_WIDTH = cython.declare(cython.int, 0)
OPEN_QUOTE = cython.declare(cython.int, 1)
NO_ID = cython.declare(cython.int, 2)
WRONG_ID = cython.declare(cython.int, 3)
MISSING_WORD = cython.declare(cython.int, 4)

# A space as separator stands for any run of spaces and tabs.
Dialect = cython.struct(separator=cython.uchar, quoted=cython.bint)


def survey(data: bytes):
    text: Text = data
    size: Size = len(data)
    lines: Size = 0
    continuations: Size = 0
    bits: cython.uchar = 0
    strip: Size = 0
    index: Size
    with cython.nogil:
        while strip < size:  # counters of one byte vectorise best, so empty them before they wrap
            strip_lines: cython.uchar = 0
            strip_continuations: cython.uchar = 0
            for index in range(strip, min(strip + 240, size)):
                strip_lines += text[index] == NEWLINE
                strip_continuations += text[index] & 0xC0 == 0x80
                bits |= text[index]
            lines += strip_lines
            continuations += strip_continuations
            strip += 240
    return lines, size - continuations, bits < 0x80


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_padding(byte: cython.uchar) -> cython.bint:
    return (byte == SPACE) | (byte == TAB)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _cell_end(text: Text, start: Size, end: Size, dialect: Dialect) -> Size:
    """Where the cell at `start` ends; past `end` if its quotation mark is never closed."""
    if dialect.separator == SPACE:
        while start < end and not _is_padding(text[start]):
            start += 1
        return start
    if dialect.quoted:
        while start < end and text[start] == SPACE:
            start += 1
        while start < end and text[start] == QUOTE:  # a doubled mark closes and opens again
            start += 1
            while start < end and text[start] != QUOTE:
                start += 1
            start += 1
    while start < end and text[start] != dialect.separator:
        start += 1
    return start


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _next_cell(text: Text, start: Size, end: Size, dialect: Dialect) -> Size:
    """Where the cell after the one at `start` begins; past `end` if there is none."""
    start = _cell_end(text, start, end, dialect) + 1
    if dialect.separator == SPACE:
        while start < end and _is_padding(text[start]):
            start += 1
    return start


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _count_cells(text: Text, start: Size, end: Size, dialect: Dialect) -> Size:
    """How many cells a line has, or -1 if a quotation mark is left open."""
    count: Size = 0
    index: Size
    if dialect.separator != SPACE and not dialect.quoted:
        for index in range(start, end):
            count += text[index] == dialect.separator
        return count + 1
    while start <= end:
        start = _next_cell(text, start, end, dialect)
        count += 1
    return count if start == end + 1 else -1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_blank(text: Text, start: Size, end: Size, dialect: Dialect) -> cython.bint:
    """Whether a line has only empty cells, as a spreadsheet saves an empty row."""
    quotes: Size = 0
    while start < end:
        if text[start] == dialect.separator:
            quotes = 0
        elif dialect.quoted and text[start] == QUOTE and quotes < 2:
            quotes += 1
        elif not _is_padding(text[start]):
            return False
        start += 1
    return quotes != 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _begins(
    text: Text, start: Size, end: Size, prefix: cython.p_const_char, size: Size
) -> cython.bint:
    return end - start >= size and memcmp(text + start, prefix, size) == 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_comment(
    text: Text, start: Size, end: Size, dialect: Dialect, width: Size, in_sentence: cython.bint
) -> cython.bint:
    """Whether a line that starts with `#` is a comment, and not the token `#` or `#rain`."""
    cells: Size = _count_cells(text, start, end, dialect)
    if dialect.separator == SPACE:
        third: Size = _next_cell(text, _next_cell(text, start, end, dialect), end, dialect)
        if _begins(text, third, end, "= ", 2) or _begins(text, start, end, "# new", 5):
            return True
        return cells != width and not in_sentence
    if start + 2 < end and text[start + 1] == SPACE:
        return not _is_padding(text[start + 2]) and text[start + 2] != dialect.separator
    return cells == 1 and width > 1 and not in_sentence


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _number(text: Text, position: cython.pointer[Size], end: Size) -> Size:
    """Read the digits at `position` and move it past them; -1 if there are none."""
    start: Size = position[0]
    value: Size = 0
    while position[0] < min(end, start + 9) and ord("0") <= text[position[0]] <= ord("9"):
        value = 10 * value + text[position[0]] - ord("0")
        position[0] += 1
    return value if position[0] > start else -1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_listed(text: Text, start: Size, end: Size, lines: Text, size: Size) -> cython.bint:
    """Whether the text is one of `lines`, each of which ends with a newline."""
    first: Size = 0
    index: Size
    for index in range(size):
        if lines[index] == NEWLINE:
            if (
                index - first == end - start
                and memcmp(lines + first, text + start, end - start) == 0
            ):
                return True
            first = index + 1
    return False


@cython.cclass
class _Rows:
    """The state of one pass of `scan_rows`."""

    starts: cython.longlong[::1]
    ends: cython.longlong[::1]
    sentences: cython.longlong[:, ::1]  # [sentence, (first row, first byte, opens a document)]
    faults: cython.longlong[:, ::1]  # [fault, (byte, kind, value)]
    row_count: Size
    sentence_count: Size
    fault_count: Size
    last_id: Size  # of the sentence's last word, in CoNLL-U
    range_end: Size  # the last word that a range such as 2-3 has promised
    range_byte: Size

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def complain(self, byte: Size, kind: cython.int, value: Size) -> cython.void:
        if self.fault_count < self.faults.shape[0]:
            self.faults[self.fault_count, 0] = byte
            self.faults[self.fault_count, 1] = kind
            self.faults[self.fault_count, 2] = value
            self.fault_count += 1

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def in_sentence(self) -> cython.bint:
        return self.row_count > self.sentences[self.sentence_count, 0]

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def end_sentence(self, byte: Size) -> cython.void:
        if self.last_id < self.range_end:
            self.complain(self.range_byte, MISSING_WORD, self.last_id + 1)
        self.last_id = self.range_end = 0
        if self.in_sentence():
            self.sentence_count += 1
            self.sentences[self.sentence_count, 0] = self.row_count
            self.sentences[self.sentence_count, 1] = byte
            self.sentences[self.sentence_count, 2] = False

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def is_word(self, text: Text, start: Size, end: Size) -> cython.bint:
        """Check a CoNLL-U row's ID. Ranges (`1-2`) and empty nodes (`1.1`) are not words."""
        position: Size = start
        mark: cython.uchar = 0
        second: Size = 0
        while position < end and (text[position] == SPACE or text[position] == QUOTE):
            position += 1
        first: Size = _number(text, cython.address(position), end)
        if position < end and (text[position] == ord("-") or text[position] == ord(".")):
            mark = text[position]
            position += 1
            second = _number(text, cython.address(position), end)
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


def scan_rows(
    data: bytes,
    line_count: Size,
    separator: cython.uchar,
    quoted: cython.bint,
    width: Size,
    conllu: cython.bint,
    gaps: cython.bint,
    headings: bytes,
):
    dialect: Dialect = Dialect(separator, quoted)
    text: Text = data
    size: Size = len(data)
    heading_text: Text = headings
    heading_size: Size = len(headings)
    starts, ends = np.empty((2, line_count + 1), np.int64)
    sentences, faults = np.empty((2, line_count + 3, 3), np.int64)
    sentences[0] = 0
    rows: _Rows = _Rows()
    rows.starts, rows.ends, rows.sentences, rows.faults = starts, ends, sentences, faults
    position: Size = 0
    with cython.nogil:
        while position < size and line_count >= 0:
            line_count -= 1
            start: Size = position
            newline: Text = cython.cast(Text, memchr(text + start, NEWLINE, size - start))
            end: Size = newline - text if newline else size
            position = min(end + 1, size)
            while end > start and text[end - 1] == RETURN:
                end -= 1
            if _is_blank(text, start, end, dialect):
                rows.end_sentence(position)
                continue
            if heading_size and _is_listed(text, start, end, heading_text, heading_size):
                continue
            if separator == SPACE:
                while _is_padding(text[start]):
                    start += 1
                while _is_padding(text[end - 1]):
                    end -= 1
            first: Size = start + (quoted and text[start] == QUOTE)
            if text[first] == ord("-") and _begins(text, first, end, "-DOCSTART-", 10):
                rows.end_sentence(start)
                rows.sentences[rows.sentence_count, 2] = True
                continue
            if text[first] == ord("#") and (
                conllu or _is_comment(text, first, end, dialect, width, rows.in_sentence())
            ):
                if _begins(text, first, end, "# newdoc", 8) or _begins(
                    text, first, end, "#newdoc", 7
                ):
                    rows.sentences[rows.sentence_count, 2] = True
                continue
            cells: Size = _count_cells(text, start, end, dialect)
            last: Size = end
            while cells > width and (text[last - 1] == separator or text[last - 1] == SPACE):
                last -= 1  # empty cells at the end of a row are not columns
                if text[last] == separator:
                    cells -= 1
                    end = last
            if cells < 0:
                rows.complain(start, OPEN_QUOTE, 0)
            elif cells > width or (cells < width and not gaps):
                rows.complain(start, WRONG_WIDTH, cells)
            if not conllu or rows.is_word(text, start, end):
                rows.starts[rows.row_count] = start
                rows.ends[rows.row_count] = end
                rows.row_count += 1
        rows.end_sentence(size)
    return (
        starts[: rows.row_count],
        ends[: rows.row_count],
        sentences[: rows.sentence_count + 1],
        faults[: rows.fault_count],
    )


def cut_column(rows, column: Size, separator: cython.uchar, quoted: cython.bint):
    dialect: Dialect = Dialect(separator, quoted)
    text: Text = rows.data
    row_starts: cython.const[cython.longlong][:] = rows.starts
    row_ends: cython.const[cython.longlong][:] = rows.ends
    result = np.empty((2, row_starts.shape[0]), np.int64)
    cells: cython.longlong[:, ::1] = result
    row: Size
    _: Size
    with cython.nogil:
        for row in range(row_starts.shape[0]):
            start: Size = row_starts[row]
            end: Size = row_ends[row]
            for _ in range(column):
                start = _next_cell(text, start, end, dialect)
            start = min(start, end)
            end = min(_cell_end(text, start, end, dialect), end)
            last: Size = end
            while last > start and text[last - 1] == SPACE:
                last -= 1
            if last > start:  # a cell of spaces alone stays as it is
                end = last
                while text[start] == SPACE:
                    start += 1
            cells[0, row] = start
            cells[1, row] = end
    return type(rows)(rows.data, result[0], result[1])


def find_attribute(cells, key: bytes):
    text: Text = cells.data
    starts: cython.const[cython.longlong][:] = cells.starts
    ends: cython.const[cython.longlong][:] = cells.ends
    prefix: cython.p_const_char = key
    size: Size = len(key)
    result = np.empty((2, starts.shape[0]), np.int64)
    values: cython.longlong[:, ::1] = result
    dialect: Dialect = Dialect(ord("|"), False)
    cell: Size
    with cython.nogil:
        for cell in range(starts.shape[0]):
            start: Size = starts[cell]
            end: Size = ends[cell]
            while start < end and not _begins(text, start, end, prefix, size):
                start = _next_cell(text, start, end, dialect)
            values[0, cell] = start + size if start < end else -1
            values[1, cell] = _cell_end(text, start, end, dialect) if start < end else -1
    return result[0], result[1]


def find_last(strings, needle: bytes):
    text: Text = strings.data
    starts: cython.const[cython.longlong][:] = strings.starts
    ends: cython.const[cython.longlong][:] = strings.ends
    sought: Text = needle
    size: Size = len(needle)
    result = np.empty(starts.shape[0], np.int64)
    places: cython.longlong[::1] = result
    string: Size
    with cython.nogil:
        for string in range(starts.shape[0]):
            place: Size = ends[string] - size
            while place >= starts[string] and (
                text[place] != sought[0] or (size > 1 and memcmp(text + place, sought, size))
            ):
                place -= 1
            places[string] = place if place >= starts[string] else -1
    return result


def split_words(data: bytes, brackets: cython.bint):
    text: Text = data
    size: Size = len(data)
    result = np.empty((3, size if brackets else size // 2 + 1), np.int64)
    words: cython.longlong[:, ::1] = result
    count: Size = 0
    line: Size = 0
    start: Size = 0
    index: Size
    with cython.nogil:
        for index in range(size + 1):
            byte: cython.uchar = text[index] if index < size else SPACE
            bracket: cython.bint = brackets and (byte == ord("(") or byte == ord(")"))
            if bracket or byte in (NEWLINE, RETURN) or _is_padding(byte):
                if start < index:
                    words[0, count], words[1, count], words[2, count] = start, index, line
                    count += 1
                if bracket:
                    words[0, count], words[1, count], words[2, count] = index, index + 1, line
                    count += 1
                start = index + 1
                line += byte == NEWLINE
    return result[0, :count], result[1, :count], result[2, :count]
