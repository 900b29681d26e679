"""Words with their possible tags, from a mapping or from a table that someone filled in."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tagsmith.core.errors import InputError
from tagsmith.core.output import StrPath
from tagsmith.formats.table import (
    TAG_HEADINGS,
    WORD_HEADINGS,
    Row,
    columns_called,
    heading_of,
    is_header,
)
from tagsmith.transfer.sheets import read_sheet, unguarded
from tagsmith.transfer.tagset import TagReader
from tagsmith.transfer.vocabulary import folded

Dictionary = dict[str, frozenset[str]]
DictionarySource = StrPath | Mapping[str, Iterable[str] | str]
Dictionaries = DictionarySource | Sequence[DictionarySource] | None

_HEADER_HINT = " (if the row is a header, call its columns word and tag)"


class Entry(NamedTuple):
    """A row of a table. `cells` has all of it, by the names in the header."""

    word: str
    tags: frozenset[str]
    cells: Mapping[str, str]


def gather(
    earlier: Mapping[str, Iterable[str]], given: Dictionaries, reader: TagReader, encoding: str
) -> Dictionary:
    """One dictionary of several. For a word that two of them have, the later one holds."""
    dictionary = {word: frozenset(tags) for word, tags in earlier.items()}
    sources = [given] if isinstance(given, str | os.PathLike | Mapping) else given or []
    for source in sources:
        if isinstance(source, Mapping):
            later = _checked(source, reader)
        else:
            later = dictionary_of(read_entries(source, reader, encoding))
            if not later:
                cause = "no word has a tag; a dictionary has a column of words and one of tags"
                raise InputError(cause, os.fspath(source))
        replaced = zip(dictionary.items(), look_up(later, dictionary), strict=True)
        dictionary = dict(entry for entry, tags in replaced if not tags) | later
    return dictionary


def look_up(dictionary: Dictionary, forms: Iterable[str]) -> list[frozenset[str]]:
    """Each form's tags: its own entry, or else those that differ only in case or normal form."""
    shared: dict[int, frozenset[str]] = defaultdict(frozenset)
    for key, tags in zip(folded(dictionary), dictionary.values(), strict=True):
        shared[key] |= tags
    forms = list(forms)
    keys = folded(forms)
    return [dictionary.get(form) or shared[key] for form, key in zip(forms, keys, strict=True)]


def dictionary_of(entries: Iterable[Entry]) -> Dictionary:
    dictionary: Dictionary = {}
    for word, tags, _ in entries:
        if tags:
            dictionary[word] = dictionary.get(word, tags) | tags
    return dictionary


def _checked(given: Mapping[str, Iterable[str] | str], reader: TagReader) -> Dictionary:
    entries = []
    for word, tags in given.items():
        if not isinstance(word, str):
            raise TypeError(f"a dictionary's words must be str, not {type(word).__name__}")
        try:
            entries.append(Entry(word, reader.read(tags or ()), {}))
        except InputError as error:
            raise InputError(f"dictionary entry {word!r}: {error}") from None
    return dictionary_of(entries)


def read_entries(path: StrPath, reader: TagReader, encoding: str) -> list[Entry]:
    """The rows below the header. Without one, the columns are told apart by what they hold."""
    name = os.fspath(path)
    rows = read_sheet(name, encoding, lambda rows: _header(rows, reader) is not None)
    header = _header(rows, reader)
    if header is None:
        names: list[str] = []
        word_column, tag_columns = _columns_by_content(rows, reader)
    else:
        names, rows = rows[header].cells, rows[header + 1 :]
        word_column, tag_columns = _columns_by_name(names)
    entries: list[Entry] = []
    for line, cells in rows:
        if cells == names:
            continue  # two tables were joined
        cells = [*map(unguarded, cells)] if names else cells
        word, *texts = (cells[at] if at < len(cells) else "" for at in (word_column, *tag_columns))
        try:
            tags = reader.read(texts)
        except InputError as error:
            hint = "" if names or any(entry.tags for entry in entries) else _HEADER_HINT
            raise InputError(f"row {line}, {word!r}: {error}{hint}", name) from None
        if tags and not word:
            raise InputError(f"row {line} has a tag but no word", name)
        if word:
            entries.append(Entry(word, tags, dict(zip(names, cells, strict=False))))
    return entries


def _header(rows: Sequence[Row], reader: TagReader) -> int | None:
    for number, row in enumerate(rows[:50]):
        if is_header(row.cells):
            return number
        if len(row.cells) > 1 and row.cells[1] and reader.knows(row.cells[1]):
            break  # the entries have begun, and a later `type POS` is one of them
    return None


def _columns_by_name(cells: Sequence[str]) -> tuple[int, list[int]]:
    """`Tag 1` and `Tag 2` both hold tags, but of `upos` and `xpos` only one can."""
    tags = columns_called(TAG_HEADINGS, cells)
    alike = [at for at in tags if heading_of(cells[at]) == heading_of(cells[tags[0]])]
    return columns_called(WORD_HEADINGS, cells)[0], alike


def _columns_by_content(rows: Sequence[Row], reader: TagReader) -> tuple[int, list[int]]:
    """The first column that is neither tags nor numbers, and those that mostly hold tags."""
    columns: dict[int, list[str]] = defaultdict(list)
    for _, cells in rows:
        for at, cell in enumerate(cells if len(cells) > 1 else ()):
            if cell:
                columns[at].append(cell)
    used = sorted(columns)
    tagged = [at for at in used if 2 * sum(map(reader.knows, columns[at])) >= len(columns[at])]
    wordly = [at for at in used if at not in tagged and not all(map(str.isdecimal, columns[at]))]
    if tagged and wordly and (wordly[0] < tagged[0] or len(tagged) == 1):
        return wordly[0], tagged
    word, *later = used or [0]  # the words are themselves numbers or the names of tags
    return word, [at for at in tagged if at != word] or later[:1]
