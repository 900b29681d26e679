"""From the text of a cell to its tag, through the tag map."""

from collections.abc import Mapping

from tagsmith.core.batch import Strings
from tagsmith.core.errors import InputError
from tagsmith.core.output import StrPath
from tagsmith.core.sentence import BLANK, Tag
from tagsmith.core.spans import OUTSIDE, split_tag
from tagsmith.formats.strings import vocabulary
from tagsmith.formats.table import read_table
from tagsmith.formats.tags import Layer

_SOURCE_NAMES = ("from", "old", "source", "original")  # in the header of a tag map
_REMEMBERED_TAGS = 1 << 16


class TagParser(dict[str, Tag]):
    """`parser[cell]` is the cell's tag. Each distinct cell is worked out once."""

    def __init__(
        self,
        tag_map: Mapping[str, str | None],
        *,
        alternatives: bool = False,
        blank_is_tag: bool = False,
    ) -> None:
        self._tag_map = tag_map
        self._alternatives = alternatives
        self._blank_is_tag = blank_is_tag
        self.blank: Tag = None  # what a blank cell stands for

    def __missing__(self, cell: str) -> Tag:
        if len(self) > _REMEMBERED_TAGS:
            self.clear()
        tag = self[cell] = self._parse(cell.strip(" "))
        return tag

    def layer(self, cells: Strings) -> Layer:
        texts, indices = vocabulary(cells)
        return Layer(tuple(self[text] for text in texts), indices)

    def _parse(self, text: str) -> Tag:
        if not text or (not self._blank_is_tag and set(text.split("|")) == {BLANK}):
            return self.blank
        whole = [text] if text in self._tag_map else self._split(text)
        mapped = [self._map(tag) for tag in whole]
        tags = {tag for each in mapped if each for tag in self._split(each)}
        if not all(mapped):
            return None
        return tags.pop() if len(tags) == 1 else frozenset(tags)

    def _split(self, text: str) -> list[str]:
        parts = [part.strip(" ") for part in text.split("|")]
        return parts if self._alternatives and all(parts) and "=" not in text else [text]

    def _map(self, tag: str) -> str | None:
        if tag in self._tag_map:
            target = self._tag_map[tag]
            return None if target == BLANK else target
        prefix, kind = split_tag(tag)
        if prefix and kind in self._tag_map:  # a row for PER serves B-PER and I-PER
            target = self._tag_map[kind]
            if target in (None, "", BLANK):
                return None
            return target if target == OUTSIDE else f"{prefix}-{target}"
        return tag


def load_tag_map(path: StrPath) -> dict[str, str]:
    """A table's first two columns. A header row is harmless, since it names no real tag."""
    tag_map: dict[str, str] = {}
    is_reversed = False
    for line, cells in read_table(path):
        if cells[0].startswith("# ") or (len(cells) == 1 and not tag_map):
            continue  # a comment, or a title
        if len(cells) == 1 or not cells[0] or not cells[1]:
            cause = "a row needs a tag and the tag to read it as (_ for not annotated)"
            raise InputError(cause, str(path), line)
        is_reversed |= not tag_map and cells[1].lower() in _SOURCE_NAMES
        old, new = cells[1::-1] if is_reversed else cells[:2]
        if tag_map.setdefault(old, new) != new:
            cause = f"{old} is mapped to both {tag_map[old]} and {new}"
            raise InputError(cause, str(path), line)
    if not tag_map:
        raise InputError("a tag map needs two columns: a tag, and the tag to read it as", str(path))
    return tag_map
