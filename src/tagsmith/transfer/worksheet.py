"""The words of a text that are most worth labelling, as a table to fill in."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tagsmith.core.errors import InputError
from tagsmith.core.output import StrPath
from tagsmith.core.sentence import Sentence
from tagsmith.core.sparse import bounds_of
from tagsmith.model.tagger import Tagger
from tagsmith.transfer.arrays import Indices, numbered
from tagsmith.transfer.dictionary import (
    Dictionaries,
    Entry,
    dictionary_of,
    gather,
    read_entries,
)
from tagsmith.transfer.sheets import Cell, is_workbook, write_delimited
from tagsmith.transfer.tagset import TagMap, TagReader
from tagsmith.transfer.target import Text, sentences_of
from tagsmith.transfer.vocabulary import folded

DEFAULT_TOP = 300
EXAMPLES = 3
EXAMPLE_REACH = 4  # words on each side
MIN_GUESS_SHARE = 0.2
MAX_WORD_LENGTH = 200
HEADER = (
    "word",
    "frequency",
    "share",
    "guess",
    "tag",
    *(f"example {n + 1}" for n in range(EXAMPLES)),
)

# No cell of a spreadsheet holds these.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Line(NamedTuple):
    """`share` is the part of the text that this word and those above it make up."""

    word: str
    frequency: int
    share: float
    guess: tuple[str, ...]
    tags: tuple[str, ...]
    examples: tuple[str, ...]


def worksheet(
    model: Tagger,
    sentences: Text,
    output: StrPath | None = None,
    *,
    top: int = DEFAULT_TOP,
    dictionary: Dictionaries = None,
    tag_map: TagMap = None,
    dictionary_encoding: str = "utf-8",
) -> list[Line]:
    """The `top` most frequent words that have no tags yet, and all the words that have.

    Answers come from the model's dictionary, from `dictionary` and from the file at `output`,
    whose added columns are kept as well.
    """
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    reader = TagReader(model.tags, tag_map)
    answers = gather(model.dictionary, dictionary, reader, dictionary_encoding)
    earlier = _earlier_entries(output, reader, dictionary_encoding)
    answers = gather(answers, dictionary_of(earlier), TagReader(model.tags), dictionary_encoding)
    noted = [entry for entry in earlier if _notes(entry)]

    text = _TaggedText(model, list(sentences_of(sentences)))
    kept = dict.fromkeys([*answers, *(entry.word for entry in noted)])
    lines = [
        line._replace(tags=tuple(sorted(answers.get(line.word, ()))))
        for line in text.lines(list(kept), top)
    ]
    if output is not None:
        _write(output, lines, noted, model.tags, text)
    return lines


def _earlier_entries(output: StrPath | None, reader: TagReader, encoding: str) -> list[Entry]:
    if output is None or not os.path.isfile(output) or not os.path.getsize(output):
        return []
    entries = read_entries(output, reader, encoding)
    if not any(entry.tags or entry.cells for entry in entries):
        raise InputError("this file is not a worksheet, so it is not replaced", os.fspath(output))
    return entries


def _notes(entry: Entry) -> dict[str, str]:
    return {name: cell for name, cell in entry.cells.items() if cell and name.lower() not in HEADER}


class _TaggedText:
    def __init__(self, model: Tagger, sentences: Sequence[Sentence]) -> None:
        self._words = [word for sentence in sentences for word in sentence.words]
        self.tags = [tag for tags in model.tag_many(sentences) for tag in tags]
        self._bounds = bounds_of([*map(len, sentences)])
        keys, word_of = numbered(folded(self._words))
        self._number = {key: number for number, key in enumerate(keys)}
        self._frequencies = np.bincount(word_of)
        self._tokens = np.split(np.argsort(word_of, kind="stable"), self._frequencies.cumsum()[:-1])

    def lines(self, kept: Sequence[str], top: int) -> Iterator[Line]:
        """Most frequent first: the words `kept`, in their own spelling, and `top` others."""
        spellings: dict[int | None, list[str]] = {}
        for word, key in zip(kept, folded(kept), strict=True):
            spellings.setdefault(self._number.get(key), []).append(word)
        covered = 0
        for number in np.argsort(-self._frequencies, kind="stable").tolist():
            tokens = self._tokens[number]
            words = spellings.get(number, [])
            if top and not words:
                [(word, _)] = Counter(self._words[token] for token in tokens).most_common(1)
                words = [word] if word == _printable(word).strip(" ") != "" else []
                top -= len(words)
            covered += len(tokens) * bool(words)
            for word in words:
                yield self._line(word, tokens, covered)
        for word in spellings.get(None, []):
            yield Line(word, 0, covered / len(self._words), (), (), ())

    def _line(self, word: str, tokens: Indices, covered: int) -> Line:
        tags = [self.tags[token] for token in tokens]
        ranked = Counter(tags).most_common()
        guess = [
            tag for tag, count in ranked if count >= min(MIN_GUESS_SHARE * len(tags), ranked[0][1])
        ]
        # One example of each guess, then others from all over the text.
        spread = tokens[:: max(len(tokens) // (2 * EXAMPLES), 1)][::-1][: 4 * EXAMPLES]
        shown = [*(tokens[tags.index(tag)] for tag in guess), *spread]
        examples = tuple(dict.fromkeys(map(self._example, shown)))[:EXAMPLES]
        return Line(word, len(tokens), covered / len(self._words), tuple(guess), (), examples)

    def _example(self, token: int) -> str:
        sentence = int(self._bounds.searchsorted(token, "right"))
        start = max(self._bounds[sentence - 1], token - EXAMPLE_REACH)
        end = min(self._bounds[sentence], token + EXAMPLE_REACH + 1)
        words = list(map(_printable, self._words[start:end]))
        words[token - start] = f"[{words[token - start]}]"
        return " ".join(words)

    def typical_words(self) -> dict[str, str]:
        words: dict[str, list[str]] = {}
        for (tag, word), _ in Counter(zip(self.tags, self._words, strict=True)).most_common():
            words.setdefault(tag, []).append(word)
        return {tag: "  ".join(map(_printable, some[:8])) for tag, some in words.items()}


def _printable(word: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", word[:MAX_WORD_LENGTH])


def _write(
    output: StrPath,
    lines: Sequence[Line],
    noted: Sequence[Entry],
    tags: Sequence[str],
    text: _TaggedText,
) -> None:
    notes = {entry.word: _notes(entry) for entry in noted}
    added = list(dict.fromkeys(name for cells in notes.values() for name in cells))
    join = (" " if any("|" in tag for tag in tags) else "|").join
    rows: list[Sequence[Cell]] = [[*HEADER, *added]]
    for word, frequency, share, guess, answer, examples in lines:
        padded = [*examples, *[""] * EXAMPLES][:EXAMPLES]
        own = [_UNPRINTABLE.sub(" ", notes.get(word, {}).get(name, "")) for name in added]
        rows.append([_printable(word), frequency, share, join(guess), join(answer), *padded, *own])
    if is_workbook(output):
        from tagsmith.transfer.workbook import write_workbook

        typical = text.typical_words()
        legend = [[tag, typical.get(tag, "")] for tag in tags]
        write_workbook(output, rows, [["tag", "often guessed for"], *legend])
    else:
        write_delimited(output, rows)
