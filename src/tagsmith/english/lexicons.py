"""Words with their possible tags: the bundled lexicon, and users' own."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from types import MappingProxyType

from tagsmith.core.errors import InputError
from tagsmith.core.output import StrPath
from tagsmith.english.penn import PennTag

LEXICON_FILE = Path(__file__).with_name("data") / "lexicon.tsv.xz"
"""A line holds all tags, the tags from dictionaries alone, and the words that have just those."""

MOBY_TAGS = {"N": "NN", "h": "NN", "o": "NN", "p": "NNS", "V": "VB", "t": "VB", "i": "VB"}
MOBY_TAGS |= {"A": "JJ", "v": "RB", "C": "CC", "P": "IN", "!": "UH", "r": "PRP"}
MOBY_TAGS |= {"D": "DT", "I": "DT"}

# Moby's file has one slip, `cowardic\Ne`, so a line may have other letters after its first code.
_MOBY_LINE = rf"(.+)[\\×]([{''.join(MOBY_TAGS)}][A-Za-z!]*)"
_HEADER = r"(?i)(word|form|word.?form|token|term|entry)s?\t(.*\b)?(tag|[ux]?pos|label|part|class).*"


class Lexicon(Mapping[str, tuple[PennTag, ...]]):
    """English words, in their usual letter case, with their Penn tags, most likely first."""

    def __init__(self, *, corpora: bool = True) -> None:
        self._corpora = corpora

    @cached_property
    def without_corpora(self) -> "Lexicon":
        """What the dictionaries alone say.

        The whole lexicon knows the answers for the treebanks it was built from, so a model that
        took features from it while training on them would trust it too much.
        """
        return Lexicon(corpora=False)

    @cached_property
    def _entries(self) -> dict[str, tuple[PennTag, ...]]:
        import lzma

        entries: dict[str, tuple[PennTag, ...]] = {}
        with lzma.open(LEXICON_FILE, "rt", encoding="utf-8") as lines:
            for line in lines:
                all_tags, dictionary_tags, words = line.rstrip("\n").split("\t")
                if tags := (all_tags if self._corpora else dictionary_tags).split():
                    entries |= dict.fromkeys(words.split(" "), tuple(map(PennTag, tags)))
        return entries

    def __getitem__(self, word: str) -> tuple[PennTag, ...]:
        return self._entries[word]

    def __contains__(self, word: object) -> bool:
        return word in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


def load_lexicon(path: StrPath, encoding: str = "utf-8") -> Mapping[str, tuple[str, ...]]:
    """Read a table whose rows are a word and its tags, or Moby's part-of-speech file.

    Tags keep the file's order, and rows for the same word add up.
    """
    from tagsmith.formats.table import read_table

    rows = [row for row in read_table(path, encoding) if not _is_comment(row.cells)]
    is_moby = any(re.fullmatch(_MOBY_LINE, cells[-1]) for _, cells in rows[:2])
    if not is_moby:
        headers = [at for at, row in enumerate(rows[:5]) if re.match(_HEADER, "\t".join(row.cells))]
        has_title = bool(rows) and len(rows[0].cells) == 1 and " " in rows[0].cells[0]
        rows = rows[headers[0] + 1 if headers else has_title :]
    entries: dict[str, tuple[str, ...]] = {}
    for line, cells in rows:
        try:
            word, tags = _moby_entry(" ".join(cells)) if is_moby else _table_entry(cells)
        except InputError as error:
            raise InputError(error.cause, str(path), line) from None
        entries[word] = tuple(dict.fromkeys([*entries.get(word, ()), *tags]))
    if not entries:
        raise InputError("a lexicon needs rows of a word and its tags", str(path))
    return MappingProxyType(entries)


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
