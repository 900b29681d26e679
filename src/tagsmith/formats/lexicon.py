"""A user's lexicon: words with their possible tags, as a table or in Moby's notation."""

import re
from collections.abc import Iterator

from tagsmith.core.errors import InputError
from tagsmith.core.output import StrPath
from tagsmith.formats.table import (
    TAG_HEADINGS,
    WORD_HEADINGS,
    Row,
    columns_called,
    is_header,
    read_table,
)

MOBY_TAGS = {"N": "NN", "h": "NN", "o": "NN", "p": "NNS", "V": "VB", "t": "VB", "i": "VB"}
MOBY_TAGS |= {"A": "JJ", "v": "RB", "C": "CC", "P": "IN", "!": "UH", "r": "PRP"}
MOBY_TAGS |= {"D": "DT", "I": "DT"}

# Moby's file has one slip, `cowardic\Ne`, so a line may have other letters after its first code.
_MOBY_LINE = rf"(.+)[\\×]([{''.join(MOBY_TAGS)}][A-Za-z!]*)"


def read_lexicon(path: StrPath, encoding: str) -> dict[str, tuple[str, ...]]:
    """Tags keep the file's order, and rows for the same word add up."""
    rows = [row for row in read_table(path, encoding) if not _is_comment(row.cells)]
    is_moby = any(re.fullmatch(_MOBY_LINE, cells[-1]) for _, cells in rows[:2])
    entries: dict[str, tuple[str, ...]] = {}
    for line, cells in rows if is_moby else _words_then_tags(rows):
        try:
            word, tags = _moby_entry(" ".join(cells)) if is_moby else _table_entry(cells)
        except InputError as error:
            raise InputError(error.cause, str(path), line) from None
        entries[word] = tuple(dict.fromkeys([*entries.get(word, ()), *tags]))
    if not entries:
        raise InputError("a lexicon needs rows of a word and its tags", str(path))
    return entries


def _words_then_tags(rows: list[Row]) -> Iterator[Row]:
    """Without title and header, and without the columns that the header calls something else."""
    header = next((at for at, row in enumerate(rows[:8]) if is_header(row.cells)), None)
    if header is None:
        has_title = bool(rows) and len(rows[0].cells) == 1 and " " in rows[0].cells[0]
        yield from rows[has_title:]
        return
    names = rows[header].cells
    word, tags = columns_called(WORD_HEADINGS, names)[0], columns_called(TAG_HEADINGS, names)
    others = {at for at, name in enumerate(names) if at not in tags and (name or at < min(tags))}
    for line, cells in rows[header + 1 :]:
        if cells != names:  # as where two tables were joined
            listed = (cell for at, cell in enumerate(cells) if at not in others)
            yield Row(line, ["".join(cells[word : word + 1]), *listed])


def _is_comment(cells: list[str]) -> bool:
    """`#` alone may be a word, but not with lower-case text beside it."""
    return cells[0].startswith("# ") or (cells[0] == "#" and any(map(str.islower, cells[1:])))


def _moby_entry(line: str) -> tuple[str, list[str]]:
    entry = re.fullmatch(_MOBY_LINE, line)
    if not entry:
        raise InputError("a line of Moby's file is a word, a backslash and its codes")
    return entry[1], [MOBY_TAGS[code] for code in entry[2] if code in MOBY_TAGS]


def _table_entry(cells: list[str]) -> tuple[str, list[str]]:
    word, tags = cells[0], [tag for text in " ".join(cells[1:]).split() for tag in _split(text)]
    if not word or not tags:
        raise InputError("a row needs a word and at least one tag")
    if len({bool(re.fullmatch(r"\d[\d.]*", tag)) for tag in tags}) > 1:
        raise InputError("a number stands among the tags; remove the column of counts")
    return word, tags


def _split(text: str) -> list[str]:
    """`NN|VB` and `NN,VB` are two tags each, but `,` and `NOUN|Case=Nom` are one."""
    if "=" in text:
        return [text]
    return list(filter(None, re.split(r"(?<=\w)[|,;]|(?<=\w\$)[|,;]", text)))
