"""Bracketed trees, as in the Penn Treebank. Only the leaves and their tags are read."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from tagsmith.core.batch import Strings
from tagsmith.core.errors import InputError
from tagsmith.core.limits import MAX_TREE_DEPTH
from tagsmith.core.sentence import BLANK, Tag
from tagsmith.formats._strings import split_words
from tagsmith.formats.block import Block, Reader
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.slashed import unescape_slashes, without_notices
from tagsmith.formats.source import Chunk
from tagsmith.formats.strings import (
    Choice,
    Flags,
    Integers,
    edit,
    equals,
    holds,
    select,
    sentence_bounds,
    splice,
    texts_of,
)
from tagsmith.formats.tag_parser import TagParser
from tagsmith.formats.tags import Layer, only_layer

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPED_BRACKET = re.compile("|".join(_BRACKETS))
_TRACE = "-NONE-"
_PHRASE_LABEL = re.compile(r"(NP|VP|PP|ADJP|ADVP|SBAR|S)-[A-Z]{3}.*")


def escape_brackets(text: str) -> str:
    return text.replace("(", "-LRB-").replace(")", "-RRB-")


class _LeafParser(TagParser):
    def __missing__(self, cell: str) -> Tag:
        """Treebanks slip: a tag may carry a trace's index (`NNS-4`), or be a phrase's label."""
        tag = BLANK if _PHRASE_LABEL.fullmatch(cell) else re.sub(r"(?<=[A-Z$])-\d+$", "", cell)
        return super().__missing__(tag)


def _depths(opening: Flags, closing: Flags) -> Integers:
    """The depth after each item. A closing bracket too many leaves it at 0."""
    depths = np.cumsum(opening.astype(np.int64) - closing)
    return depths - np.minimum.accumulate(np.minimum(depths, 0))


class TreesReader(Reader):
    format = "trees"

    def __init__(self, head: Chunk, options: ReadOptions) -> None:
        super().__init__(head, options)
        self.parser = _LeafParser(self.tag_map, alternatives=options.alternatives is not False)

    def cut(self, data: bytes) -> int:
        text = np.frombuffer(without_notices(data), np.uint8)
        brackets = np.flatnonzero((text == ord("(")) | (text == ord(")")))
        opening = text[brackets] == ord("(")
        depths = _depths(opening, ~opening)
        if len(depths) and depths[-1] > MAX_TREE_DEPTH:
            return len(data)  # so that the refusal comes at once
        closed = brackets[depths == 0]
        return int(closed[-1]) + 1 if len(closed) else 0

    def scan(self, chunk: Chunk) -> "TreesBlock":
        return TreesBlock(self, chunk)


class TreesBlock(Block):
    reader: TreesReader
    words_may_hold_space = False

    def __init__(self, reader: TreesReader, chunk: Chunk) -> None:
        starts, ends, _ = split_words(without_notices(chunk.data), True)
        items = Strings(chunk.data, starts, ends)
        first = np.frombuffer(chunk.data, np.uint8)[starts]
        opening, closing = first == ord("("), first == ord(")")
        depths = _depths(opening, closing)
        atoms = ~opening & ~closing
        leaves = np.flatnonzero(opening[:-3] & atoms[1:-2] & atoms[2:-1] & closing[3:]) + 2
        stray = atoms.copy()
        stray[1:] &= ~opening[:-1]
        stray[leaves] = False

        leaves = leaves[~equals(select(items, leaves - 1), _TRACE)]
        self.tag_cells = select(items, leaves - 1)
        words = unescape_slashes(select(items, leaves))
        words = edit(words, holds(words, ["B-"]), _unescape_brackets)
        roots = opening & (depths == 1)
        opens = np.diff(np.cumsum(roots)[leaves], prepend=-1) > 0
        super().__init__(reader, chunk, words, sentence_bounds(opens))
        self.problems += _stray_words(chunk, select(items, stray))
        self.problems += _bracket_faults(chunk, starts, opening, closing, depths)

    def error(self, cause: str, token: int) -> InputError:
        return self.chunk.error(cause, int(self.tag_cells.starts[token]))

    def layer(self) -> Layer:
        return self.reader.parser.layer(self.tag_cells)

    def rewritten(self, layers: Sequence[Layer]) -> bytes:
        return splice(self.chunk.data, [(self.tag_cells, [leaf_labels(layers)])])


def _stray_words(chunk: Chunk, items: Strings) -> Iterator[InputError]:
    for text, byte in zip(texts_of(items), items.starts.tolist(), strict=True):
        if not text.isspace():  # some treebanks indent with no-break spaces
            yield chunk.error(f"{text[:80]} is not in a leaf (TAG word)", byte)


def _bracket_faults(
    chunk: Chunk, starts: Integers, opening: Flags, closing: Flags, depths: Integers
) -> Iterator[InputError]:
    for byte in starts[closing & (np.diff(depths, prepend=0) == 0)].tolist():
        yield chunk.error("a closing bracket has no opening one", byte)
    if len(depths) and depths.max() > MAX_TREE_DEPTH:
        cause = f"the tree is deeper than the limit of {MAX_TREE_DEPTH:,} levels"
        yield chunk.error(cause, starts[np.argmax(depths > MAX_TREE_DEPTH)])
    elif len(depths) and depths[-1]:
        yield chunk.error("the tree is never closed", starts[opening & (depths == 1)][-1])


def _unescape_brackets(word: str) -> str:
    return _ESCAPED_BRACKET.sub(lambda found: _BRACKETS[found[0]], word)


def leaf_labels(layers: Sequence[Layer]) -> Choice:
    layer = only_layer(layers, "a tree")
    labels = [escape_brackets(tag) for tag in layer.spelt()]
    for label in labels:
        if re.search(r"[ \t\r\n]", label):
            raise InputError(f"the tag {label!r} cannot be written in a tree; use --to columns")
    return Choice(labels, layer.indices)
