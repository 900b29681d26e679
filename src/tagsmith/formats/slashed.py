"""`word/TAG` files: a sentence a line as in Brown, or over lines as in the Penn Treebank."""

import re
from collections.abc import Sequence

import numpy as np

from tagsmith.core.batch import Strings
from tagsmith.core.errors import InputError
from tagsmith.formats._strings import find_last, split_words
from tagsmith.formats.block import Block, Reader, after_last_blank_line
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.source import Chunk, suffix_of
from tagsmith.formats.strings import (
    Choice,
    Flags,
    Integers,
    decode,
    edit,
    encode,
    equals,
    holds,
    select,
    sentence_bounds,
    splice,
    texts_of,
)
from tagsmith.formats.tag_parser import TagParser
from tagsmith.formats.tags import Layer, Texts, only_layer, per_tag_set

SLASH = "/"

_PENN_MARKUP = re.compile(rb"^ *(={5,}\s*$|\[ .* \])", re.MULTILINE)
_LAST_RULE = re.compile(rb"(?s:.*)\n *={5,}[ \r]*\n")
_NOTICE = re.compile(rb"^\*x\*.*\*x?\*? *\r?$", re.MULTILINE)
_CLOSING_TAGS = ("''", ")", "-RRB-", ".")


def without_notices(data: bytes) -> bytes:
    """Blank out the copyright lines that open Penn files. Every byte stays in its place."""
    return _NOTICE.sub(lambda line: b" " * len(line[0]), data) if b"*x*" in data else data


def escape_slashes(words: Strings, separator: str = SLASH) -> Strings:
    r"""The last slash divides word from tag, so only a word that holds `\/` needs an escape."""
    escape = f"\\{separator}"
    return edit(words, holds(words, [escape]), lambda word: word.replace(escape, f"\\{escape}"))


def unescape_slashes(words: Strings, separator: str = SLASH) -> Strings:
    escape = f"\\{separator}"
    return edit(words, holds(words, [escape]), lambda word: word.replace(escape, separator))


class SlashedReader(Reader):
    format = "slashed"

    def __init__(self, head: Chunk, options: ReadOptions) -> None:
        super().__init__(head, options)
        self.separator = options.separator or SLASH
        self.is_penn = suffix_of(head.file) == ".pos" or bool(_PENN_MARKUP.search(head.data[:8192]))
        alternatives = self.is_penn if options.alternatives is None else options.alternatives
        self.parser = TagParser(self.tag_map, alternatives=alternatives)

    def cut(self, data: bytes) -> int:
        if not self.is_penn:
            return super().cut(data)
        if end := after_last_blank_line(data):
            return end
        if rule := _LAST_RULE.match(data):
            return rule.end()
        block = self.scan(Chunk.of(data[: super().cut(data)], self.file))
        return int(block.places.starts[block.bounds[-2]]) if len(block.bounds) > 2 else 0

    def scan(self, chunk: Chunk) -> "SlashedBlock":
        return SlashedBlock(self, chunk)

    def notes(self) -> list[str]:
        return ["sentences run over lines" if self.is_penn else "a sentence a line"]


class SlashedBlock(Block):
    reader: SlashedReader
    words_may_hold_space = False

    def __init__(self, reader: SlashedReader, chunk: Chunk) -> None:
        data, separator = chunk.data, encode(reader.separator)
        starts, ends, lines = split_words(without_notices(data), False)
        marks = find_last(Strings(data, starts, ends), separator)
        opens = np.diff(lines, prepend=-1) > (1 if reader.is_penn else 0)
        if reader.is_penn:
            kept, opens = _without_markup(Strings(data, starts, ends), marks, opens)
            starts, ends, marks = starts[kept], ends[kept], marks[kept]
        self.places = Strings(data, starts, ends)
        bare = (marks <= starts) | self._ends_in_escape(marks, ends, separator)
        word_ends = np.where(bare, ends, marks)
        self.tag_cells = Strings(data, np.where(bare, ends, marks + len(separator)), ends)
        self._after_words = Strings(data, word_ends, ends)
        words = unescape_slashes(Strings(data, starts, word_ends), reader.separator)
        if reader.is_penn:
            opens |= _after_final_stops(words, self.tag_cells)
        super().__init__(reader, chunk, words, sentence_bounds(opens))
        if not reader.options.gaps:
            for token in np.flatnonzero(bare).tolist():
                item = decode(data[starts[token] : ends[token]])[:80]
                cause = f"{item} is not word{reader.separator}TAG; see --separator and --gaps"
                self.problems.append(self.error(cause, token))

    def _ends_in_escape(self, marks: Integers, ends: Integers, separator: bytes) -> Flags:
        r"""Which tokens are like `1\/2`, a word without a tag, and unlike `\/SYM`."""
        text = np.frombuffer(self.places.data + b" ", np.uint8)
        following = text[np.minimum(marks + len(separator), ends)]
        is_digit = (following >= ord("0")) & (following <= ord("9"))
        escaped: Flags = (marks > 0) & (text[marks - 1] == ord("\\")) & is_digit
        return escaped

    def error(self, cause: str, token: int) -> InputError:
        return self.chunk.error(cause, int(self.places.starts[token]))

    def layer(self) -> Layer:
        return self.reader.parser.layer(self.tag_cells)

    def rewritten(self, layers: Sequence[Layer]) -> bytes:
        suffixes = tag_suffixes(layers, self.reader.separator)
        return splice(self.chunk.data, [(self._after_words, [suffixes])])


def _without_markup(items: Strings, marks: Integers, opens: Flags) -> tuple[Flags, Flags]:
    """Which items are not chunk brackets or rules, and which of those open a sentence."""
    first = np.frombuffer(items.data, np.uint8)[items.starts]
    lengths = items.ends - items.starts
    rules = (marks < 0) & (first == ord("=")) & (lengths > 2)
    brackets = (lengths == 1) & ((first == ord("[")) | (first == ord("]")))
    kept = ~(rules | brackets)
    return kept, np.diff(np.cumsum(opens | rules)[kept], prepend=-1) > 0


def _after_final_stops(words: Strings, tags: Strings) -> Flags:
    """Which tokens follow a sentence's stop and the quotation marks or brackets that close it."""
    count = len(tags.starts)
    opens = np.zeros(count, bool)
    closes = np.logical_or.reduce([equals(tags, tag) for tag in _CLOSING_TAGS])
    others = np.append(np.flatnonzero(~closes), count)
    stops = np.flatnonzero(equals(tags, "."))
    following = others[others.searchsorted(stops)]
    stops, following = stops[following < count], following[following < count]
    # As in: "Why?" he asked.
    lower = np.array([word[:1].islower() for word in texts_of(select(words, following))], bool)
    goes_on = lower & (following > stops + 1) & ~equals(select(words, stops), ".")
    opens[following[~goes_on]] = True
    return opens


def tag_suffixes(layers: Sequence[Layer], separator: str) -> Choice:
    """`/TAG` for each token. A second one would be read back as the tag of `word/TAG`."""
    layer = only_layer(layers, f"word{separator}TAG")
    return Choice(_suffixes(layer.spelt(), separator), layer.indices)


@per_tag_set
def _suffixes(tags: Texts, separator: str) -> list[str]:
    for tag in tags:
        if separator in tag or re.search(r"[ \t\r\n]", tag):
            cause = f"the tag {tag!r} cannot be written as word{separator}TAG"
            raise InputError(f"{cause}; choose another --separator, or --to columns")
    return [separator + tag for tag in tags]
