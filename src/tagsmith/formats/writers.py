"""Writes any block in any format. All but JSON Lines are woven from whole columns at once."""

import codecs
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from tagsmith.core.batch import Strings
from tagsmith.core.errors import InputError
from tagsmith.core.sentence import BLANK
from tagsmith.core.spans import OUTSIDE
from tagsmith.formats import conllu
from tagsmith.formats.block import Block
from tagsmith.formats.dialect import Dialect
from tagsmith.formats.listed import ListedBlock
from tagsmith.formats.slashed import SLASH, escape_slashes, tag_suffixes
from tagsmith.formats.strings import (
    Choice,
    Flags,
    Integers,
    Piece,
    edit,
    equals,
    holds,
    join,
    select,
    spread,
    strings_of,
    texts_of,
)
from tagsmith.formats.tag_cells import escaped, own_columns
from tagsmith.formats.tags import Layer, new_key
from tagsmith.formats.trees import escape_brackets, leaf_labels

_MARKER = "-DOCSTART-"
_PADDED = re.compile(r" +[^ ]|.*[^ ] +$")
_NOT_A_ROW = re.compile(f"{_PADDED.pattern}|# |{_MARKER}")
_LONE_SURROGATE = re.compile(rb"\xed[\xa0-\xbf]")


class Part(NamedTuple):
    """A block on its way to the output, with the tags to write."""

    block: Block
    documents: Integers  # [sentence]; 0 for none
    first_sentence: int  # how many came before it
    layers: Sequence[Layer] = ()

    def tag_layers(self) -> Sequence[Layer]:
        """The layers, for a format in which every word has a place for a tag."""
        return self.layers or [Layer.blank(len(self.block))]


class Style(NamedTuple):
    """What the output's name and the options say beyond its format."""

    suffix: str = ""
    separator: str | None = None  # between a word and its tag


def _bare_words(block: Block, format: str) -> Strings:
    """The block's words, for a format in which any white space ends a word."""
    words = block.words
    if block.words_may_hold_space:
        _refuse(block, holds(words, " \t\r\n") | (words.starts == words.ends), format)
    return words


def _cell_words(block: Block, format: str) -> Strings:
    """The block's words, for cells between tabs, which lose the spaces around them."""
    words = block.words
    if block.words_may_hold_space:
        unwritable, doubtful = holds(words, "\t\r\n"), holds(words, [" ", _MARKER])
        pattern = _NOT_A_ROW if format == "columns" else _PADDED
        misread = [bool(pattern.match(word)) for word in texts_of(select(words, doubtful))]
        unwritable[doubtful] |= np.array(misread, bool)
        _refuse(block, unwritable, format)
    return words


def _refuse(block: Block, unwritable: Flags, format: str) -> None:
    for token in np.flatnonzero(unwritable)[:1].tolist():
        [word] = texts_of(select(block.words, slice(token, token + 1)))
        raise block.error(f"the word {word[:80]!r} cannot be written as {format}; jsonl can", token)


def _endings(block: Block, within: str, last: str) -> Choice:
    """What follows each token: one text within a sentence, another at its end."""
    is_last = np.zeros(len(block), bool)
    is_last[block.bounds[1:] - 1] = True
    return Choice([within, last], is_last)


def _before_sentences(block: Block, texts: Strings) -> Strings:
    return spread(texts, block.bounds[:-1], len(block))


def _positions(block: Block) -> Integers:
    return np.arange(len(block)) - np.repeat(block.bounds[:-1], np.diff(block.bounds))


def _sentence_numbers(part: Part) -> Strings:
    first = part.first_sentence + 1
    return strings_of(list(map(str, range(first, first + len(part.documents)))))


def _running_texts(block: Block, glued: Flags) -> Strings:
    """Each sentence's words, with a space wherever the source had any."""
    spaced = ~glued
    spaced[block.bounds[1:] - 1] = False
    data, starts, ends = join([block.words, Choice(["", " "], spaced)], len(block))
    return Strings(data, starts[block.bounds[:-1]], ends[block.bounds[1:] - 1])


def _text(part: Part, style: Style) -> bytes:
    block = part.block
    made = texts_of(_running_texts(block, block.glued()))
    texts = [
        " ".join((given or own).split()) for given, own in zip(block.texts(), made, strict=True)
    ]
    opens = block.paragraphs() | block.opens_document[:-1]
    opens[0] &= part.first_sentence > 0
    return join([Choice(["", "\n"], opens), strings_of(texts), "\n"], len(texts)).data


def _lines(part: Part, style: Style) -> bytes:
    block = part.block
    return join([_bare_words(block, "lines"), _endings(block, " ", "\n")], len(block)).data


def _slashed(part: Part, style: Style) -> bytes:
    block, separator = part.block, style.separator or SLASH
    words = escape_slashes(_bare_words(block, f"word{separator}TAG"), separator)
    end = "\n\n" if style.suffix == ".pos" else "\n"  # there a sentence may run over lines
    tags = tag_suffixes(part.tag_layers(), separator)
    return join([words, tags, _endings(block, " ", end)], len(block)).data


def _trees(part: Part, style: Style) -> bytes:
    block = part.block
    words = escape_slashes(_bare_words(block, "trees"))
    words = edit(words, holds(words, "()"), escape_brackets)
    opening = Choice([" (", "(S ("], _positions(block) == 0)
    pieces: list[Piece] = [opening, leaf_labels(part.tag_layers()), " ", words]
    return join([*pieces, _endings(block, ")", "))\n")], len(block)).data


def _columns(part: Part, style: Style) -> bytes:
    if style.suffix == ".csv":
        return _csv(part)
    block = part.block
    words = _cell_words(block, "columns")
    if not part.layers:
        _bare_words(block, "a single column")
    cells = [column for layer in part.layers for column in own_columns(layer, Dialect("\t"))]
    pieces: list[Piece] = [words, *(piece for column in cells for piece in ("\t", column))]
    # The marker is a custom of entity corpora. Tools for other tags would take it for a word.
    marked = block.opens_document[:-1] & (block.reader.format != "text")
    if marked.any() and any(layer.are_spans for layer in part.layers):
        marker = "\t".join([_MARKER] + [OUTSIDE] * len(cells)) + "\n\n"
        pieces.insert(0, _before_sentences(block, Choice(["", marker], marked).strings()))
    return join([*pieces, _endings(block, "\n", "\n\n")], len(block)).data


def _csv(part: Part) -> bytes:
    """A table for a spreadsheet, where sorting and filtering would lose blank rows."""
    block, dialect = part.block, Dialect(",", quoted=True)
    words = block.words
    _refuse(block, holds(words, "\r\n") | (words.starts == words.ends), "CSV")
    words = edit(words, holds(words, "\"', \t=+-@;"), dialect.escape)
    numbers = select(_sentence_numbers(part), np.cumsum(_positions(block) == 0) - 1)
    cells = [column for layer in part.tag_layers() for column in own_columns(layer, dialect)]
    pieces: list[Piece] = [",", words, *(piece for column in cells for piece in (",", column))]
    rows = join([numbers, *pieces, "\n"], len(block)).data
    if part.first_sentence:
        return rows
    names = ["sentence", "word"]
    for _ in cells:
        names.append(new_key("tag", names))
    return f"{','.join(names)}\n".encode("utf-8-sig") + rows  # Excel needs the mark


def _conllu(part: Part, style: Style) -> bytes:
    block, glued = part.block, part.block.glued()
    words = _cell_words(block, "conllu")
    words = edit(words, words.starts == words.ends, lambda _: BLANK)
    cells: dict[str, Choice] = {}
    layers = [
        layer._replace(column=conllu.conllu_column(layer.column, layer.tags), is_new=False)
        for layer in part.layers
    ]
    for layer in conllu.placed(layers):
        name, texts = layer.column or "", layer.spelt()
        if key := conllu.attribute_key(name):
            values = conllu.attribute_values(texts)
            texts = tuple("" if value == BLANK else f"|{key}={value}" for value in values)
        cells[name] = Choice(escaped(texts, Dialect("\t")), layer.indices)
    positions = _positions(block)
    numbers = Choice([f"{number + 1}\t" for number in range(positions.max() + 1)], positions)
    pieces: list[Piece] = [_before_sentences(block, _conllu_comments(part, glued)), numbers, words]
    for name in conllu.NAMES[2:-1]:
        pieces += ["\t", cells.pop(name, BLANK)]
    pieces += ["\t", _misc([*cells.values()], glued), _endings(block, "\n", "\n\n")]
    return join(pieces, len(block)).data


def _conllu_comments(part: Part, glued: Flags) -> Strings:
    block = part.block
    pieces: list[Piece] = [
        Choice(["", "# newdoc\n"], block.opens_document[:-1]),
        Choice(["", "# newpar\n"], block.paragraphs()),
        *("# sent_id = ", _sentence_numbers(part)),
        *("\n# text = ", _running_texts(block, glued), "\n"),
    ]
    return join(pieces, len(part.documents))


def _misc(attributes: list[Choice], glued: Flags) -> Piece:
    """Each attribute is empty or `|KEY=value`."""
    if not attributes:
        return Choice([BLANK, "SpaceAfter=No"], glued)
    joined = join([*attributes, Choice(["", "|SpaceAfter=No"], glued)], len(glued))
    joined = join([joined, Choice(["", f"|{BLANK}"], equals(joined, ""))], len(glued))
    return joined._replace(starts=joined.starts + 1)


def _jsonl(part: Part, style: Style) -> bytes:
    from tagsmith.formats.jsonl_writer import json_lines

    return json_lines(part.block, part.layers, part.documents.tolist())


_WRITERS: dict[str, Callable[[Part, Style], bytes]] = {
    "text": _text,
    "lines": _lines,
    "conllu": _conllu,
    "columns": _columns,
    "slashed": _slashed,
    "trees": _trees,
    "jsonl": _jsonl,
}


def render(part: Part, format: str, style: Style) -> bytes:
    if not len(part.block):
        return b""
    data = _WRITERS[format](part, style)
    if isinstance(part.block, ListedBlock) and _LONE_SURROGATE.search(data):
        raise InputError(f"a lone surrogate cannot be written as {format}; jsonl can")
    if not part.first_sentence and data.startswith(codecs.BOM_UTF8) and style.suffix != ".csv":
        return codecs.BOM_UTF8 + data  # a reader drops the first, and the word keeps its own
    return data
