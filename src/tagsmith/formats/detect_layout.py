"""Finds out, from the head of a column file, what its rows and columns are."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from tagsmith.core.batch import Strings
from tagsmith.core.errors import InputError
from tagsmith.core.limits import MAX_COLUMNS
from tagsmith.core.sentence import Column
from tagsmith.formats.dialect import SPACES, find_dialect, sample_lines, usual_width
from tagsmith.formats.layout import Layout, numbered_openings, plain_name
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.source import Chunk, suffix_of
from tagsmith.formats.strings import (
    Flags,
    select,
    texts_of,
)

_WORD_NAME = re.compile(r"(word|token|form|word ?form|text|orth|surface|wort|mot|palabra|woord)s?")
_TAG_NAME = re.compile(
    r"(\w+[ -])?(tag|label)s?|[ux]?pos(tag)?|ner?|chunk|entity|class|category|iob2?|bio|gold"
    r"|predicted|prediction|annotation|part[ -]of[ -]speech|feats|morph\w*|lemma|wortart"
)
_SENTENCE_NAME = re.compile(
    r"(sent(ence)?|satz)[ .-]?(id|idx|index|no\.?|nr\.?|num(ber)?|#)?|s ?id"
)
_NUMBERING = re.compile(r"[^\s,]{0,40}?(: | )?\d+(\.0)?")
_HEADER_WITHIN = 8  # rows
_FEW_COLUMNS = 30


def find_layout(head: Chunk, options: ReadOptions) -> Layout:
    text = head.data.decode()
    if options.separator and not (len(options.separator) == 1 and options.separator.isascii()):
        raise InputError("the --separator of a column file is one ASCII character", head.file)
    dialect = find_dialect(text, head.file, options.separator)
    lines = [line for line in sample_lines(text) if any(dialect.split(line))]
    layout = _with_headings(Layout(dialect, usual_width(lines, dialect)[0]), lines, head, options)
    if declared := re.search(r"^# global\.columns = (.+)", text[:2000], re.MULTILINE):
        names = tuple(declared[1].split())
        layout = replace(layout, names=names, width=len(names))
    if options.gaps and not layout.names:
        widths = [len(dialect.split(line)) for line in lines if line[0] != "#"]
        layout = replace(layout, width=max([2, *widths]))
    layout = _without_far_empty_columns(layout, text, head.file)
    rows, sentences, _ = layout.scan(head, gaps=True)
    while layout.width > 1 + options.gaps and _is_empty_column(layout, rows):
        layout = replace(layout, width=layout.width - 1, names=layout.names[: layout.width - 1])
    opens = np.zeros(len(rows.starts) + 1, bool)
    opens[sentences[:, 0]] = True
    sample = select(rows, slice(2000))
    layout = _with_roles(layout, sample, opens[: len(sample.starts)], head.file, options)
    if not layout.names:
        _refuse_doubtful(layout, sample, head, options)
    return layout


def _without_far_empty_columns(layout: Layout, text: str, file: str) -> Layout:
    """A spreadsheet may save thousands of them, which are too many to look at one by one."""
    if layout.width <= _FEW_COLUMNS:
        return layout
    lines = (line.rstrip(f"{layout.dialect.separator} \r") for line in text.split("\n"))
    width = min(layout.width, max(len(layout.dialect.split(line)) for line in lines))
    if width > MAX_COLUMNS:
        raise InputError(f"there are more columns than the limit of {MAX_COLUMNS:,}", file)
    return replace(layout, width=width, names=layout.names[:width])


def _is_empty_column(layout: Layout, rows: Strings) -> bool:
    if len(layout.names) == layout.width and layout.names[-1]:
        return False
    cells = layout.cells(rows, layout.width - 1)
    return bool(np.all(cells.starts == cells.ends))


def _with_headings(layout: Layout, lines: list[str], head: Chunk, options: ReadOptions) -> Layout:
    """The layout with the file's header row and the titles above it."""
    rows = [layout.dialect.split(line) for line in lines]
    if options.header is False or not rows:
        return layout
    number = _header_row(rows, layout, head.file)
    if number is None and options.header:
        number = next((n for n, cells in enumerate(rows) if _is_full(cells, layout)), 0)
    if number is not None:
        names, titles = tuple(rows[number]), tuple(lines[:number])
        width = max(len(names), layout.width if len(rows) > number + 3 else 0)
        names += ("",) * (width - len(names))
        return replace(layout, width=width, names=names, header=lines[number], titles=titles)
    if layout.dialect.separator != SPACES and _is_title(rows[0], rows, layout):
        return replace(layout, titles=(lines[0],))
    return layout


def _header_row(rows: list[list[str]], layout: Layout, file: str) -> int | None:
    for number, cells in enumerate(rows[:_HEADER_WITHIN]):
        if _is_header(cells, rows[number + 1 :], file):
            return number
        if layout.width > 1 and _is_full(cells, layout) and not _is_title(cells, rows, layout):
            break  # the data has begun
    return None


def _is_full(cells: list[str], layout: Layout) -> bool:
    return len(cells) == layout.width and sum(map(bool, cells)) >= min(2, layout.width)


def _is_title(cells: list[str], rows: list[list[str]], layout: Layout) -> bool:
    """Whether a row is a lone phrase, or is just above a header, in a file of single words."""
    if layout.dialect.separator == SPACES:
        return cells is rows[0] and len(rows) > 1 and _is_header(rows[1], rows[2:], "")
    if layout.width == 1 or any(cells[1:]) or cells[0].startswith("#"):
        return cells[0].lower() == "sep="
    phrases = sum(" " in row[0] and not any(row[1:]) for row in rows)
    return cells[0].lower().startswith("sep=") or (" " in cells[0] and phrases == 1 < len(rows))


def _is_header(cells: list[str], below: list[list[str]], file: str) -> bool:
    names = [plain_name(cell) for cell in cells]
    words = any(map(_WORD_NAME.fullmatch, names))
    if len(cells) == 1:
        return words and suffix_of(file) in (".csv", ".tsv") and all(len(row) == 1 for row in below)
    if any(map(_SENTENCE_NAME.fullmatch, names)) and words:
        return True
    for index, name in enumerate(names):
        recurs = any(row[index : index + 1] == [cells[index]] and row != cells for row in below)
        # `'s POS` is a token and its tag, but nothing is tagged `tag`.
        telling = words or name in ("tag", "tags", "label", "labels")
        if (index or words) and telling and _TAG_NAME.fullmatch(name) and not recurs:
            return True
    return words and "id" in names


def _with_roles(
    layout: Layout, rows: Strings, opens: Flags, file: str, options: ReadOptions
) -> Layout:
    """The layout with its word column and the numberings before it."""
    names = [*map(plain_name, layout.names)]

    def find(given: Column | None, pattern: re.Pattern[str]) -> int | None:
        if given is None:
            named = [i for i, name in enumerate(names) if pattern.fullmatch(name)]
            return min(named, key=lambda index: names[index] == "text", default=None)
        try:
            return layout.index(given)
        except KeyError:
            raise layout.missing(given, file) from None

    word = find(options.word_column, _WORD_NAME)
    sentence = find(options.sentence_column, _SENTENCE_NAME)
    numbers = [] if sentence is None else [sentence]
    token_number = None
    for index in range(layout.width - 1 if word is None else word):
        if index == sentence:
            continue
        cells = texts_of(layout.cells(rows, index))
        # Two columns are a word and its tag, unless the numbering is past doubt.
        enough = word is not None or len(cells) >= (2 if layout.width - index > 2 else 8)
        if enough and _numbers_sentences(cells, opens):
            numbers.append(index)
        elif enough and _counts_tokens(cells):
            token_number = index
        elif word is None:
            break
    if word is None:
        free = (i for i in range(layout.width) if i not in (*numbers, token_number))
        word = next(free, 0)
    layout = replace(layout, word=word, sentence_numbers=tuple(numbers), token_number=token_number)
    # Where numbers alone end some sentences, an empty row is only an empty row.
    changes = numbered_openings(layout, rows)
    named = sentence is not None
    return replace(layout, blank_rows_divide=not (named or (changes & ~opens).any()))


def _numbers_sentences(cells: list[str], opens: Flags) -> bool:
    """`1 1 2 2`, or `1 _ 2 _` with blanks, but not `1 2 1 2`."""
    if not cells or not cells[0] or not all(_NUMBERING.fullmatch(cell) for cell in cells if cell):
        return False
    runs = Counter(cell for cell, _ in groupby(filter(None, cells)))
    continued = [
        cell in (previous, "")
        for (previous, cell), opening in zip(pairwise(cells), opens[1:], strict=True)
        if not opening
    ]
    return 3 * sum(continued) >= len(continued) > 0 and (
        max(runs.values()) == 1 or 2 * sum(continued) > len(continued)
    )


def _counts_tokens(cells: list[str]) -> bool:
    if not cells or not all(re.fullmatch(r"[0-9]{1,9}([-.][0-9]+)?", cell) for cell in cells):
        return False
    numbers = [int(cell) for cell in cells if cell.isdigit()]
    steps = [after == before + 1 or after <= 1 for before, after in pairwise(numbers)]
    return bool(numbers) and (numbers[0] <= 1 or len(steps) > 8) and sum(steps) >= 0.9 * len(steps)


def _is_code(cell: str) -> bool:
    return cell.isupper() or cell.startswith(("B-", "I-"))


def _refuse_doubtful(layout: Layout, rows: Strings, head: Chunk, options: ReadOptions) -> None:
    """Without a header, stop where the first row may be one, or the tags seem to come first."""
    column = layout.default_tag_column()
    if column is None or len(rows.starts) < 4:
        return
    words, tags = (texts_of(layout.cells(rows, index)) for index in (layout.word, column))
    is_name = re.fullmatch(r"[^\W\d]{3}[\w ]*", tags[0]) and not tags[0].isupper()
    if options.header is None and is_name and "".join(tags[1:]).isupper():
        cause = f"{tags[0]!r} may be a tag or a column's name; say --header or --no-header"
        raise head.error(cause, int(rows.starts[0]))
    coded_words, coded_tags = (sum(map(_is_code, cells)) for cells in (words, tags))
    is_reversed = coded_words > 0.6 * len(words) > 3 * coded_tags and len({*words}) < len({*tags})
    if options.word_column is None and is_reversed:
        cause = f"column {layout.word} looks like tags; say where the words are with --word-column"
        raise InputError(cause, head.file)
