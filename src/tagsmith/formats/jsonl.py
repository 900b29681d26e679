"""JSON Lines: on each line an object with words and tags, or with a text and character spans."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from string import digits
from typing import Any, NamedTuple

from tagsmith.core.errors import InputError
from tagsmith.core.sentence import BLANK, Column, Sentence, Tag, spell
from tagsmith.core.spans import are_span_tags, split_tag
from tagsmith.formats import records
from tagsmith.formats.block import Reader
from tagsmith.formats.listed import ListedBlock
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.records import (
    SPAN_KEYS,
    TAG_KEYS,
    WORD_KEYS,
    Record,
    encode_json,
    first_key,
    to_json,
)
from tagsmith.formats.source import Chunk
from tagsmith.formats.strings import decode
from tagsmith.formats.tag_parser import TagParser
from tagsmith.formats.tags import Layer, new_key, parts_of, plain_tags, split_joined

_NOT_COLUMNS = (*WORD_KEYS, "offsets")


def _parse(line: str) -> Record:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        why = "too large"
        if isinstance(error, json.JSONDecodeError):
            why = f"{error.msg}, column {error.colno}"
        raise InputError(f"the line is not one JSON object ({why})") from None
    if not isinstance(record, dict):
        raise InputError('the line must be a JSON object, such as {"words": [], "tags": []}')
    return record


def _sample(head: Chunk) -> Iterator[Record]:
    for line in head.data.decode().split("\n"):
        try:
            yield _parse(line)
        except InputError:  # reported with its line once the file is read
            continue


def _tag_key(record: Record) -> str | None:
    """The key of a record's tags, or else of its spans."""
    lists = {key: value for key, value in record.items() if isinstance(value, list)}
    return first_key(lists, TAG_KEYS) or _span_key(lists)


def _span_key(record: Record) -> str | None:
    return next((key for key in SPAN_KEYS if records.is_span_list(record.get(key))), None)


class JsonlReader(Reader):
    format = "jsonl"
    has_columns = True

    def __init__(self, head: Chunk, options: ReadOptions) -> None:
        super().__init__(head, options)
        self.parser = TagParser(self.tag_map, alternatives=bool(options.alternatives))
        self.alternatives_parser = TagParser(self.tag_map, alternatives=True)
        self.lists: dict[str, Any] = {}  # an example of each list that the records hold
        for record in _sample(head):
            for key, value in record.items():
                if isinstance(value, list) and key not in _NOT_COLUMNS and not self.lists.get(key):
                    self.lists[key] = value
        self.span_key = _span_key(self.lists)
        preferred = options.preferred_column
        if options.column is not None:
            self.column = str(options.column)
            if self.column in SPAN_KEYS:
                self.lists.setdefault(self.column, [])  # the first records may have no spans
            if head.data.strip() and not self.has_column(self.column):
                cause = f"there is no list {self.column}; the records have {', '.join(self.lists)}"
                raise InputError(cause if self.lists else "the records have no tags", self.file)
        elif preferred and self.has_column(preferred):
            self.column = preferred
        else:
            self.column = _tag_key(self.lists)

    def has_column(self, column: Column) -> bool:
        return all(part in self.lists for part in parts_of(column))

    def appended_to(self, original: Reader) -> str | None:
        added = [
            key
            for key in self.lists
            if key.rstrip(digits) in ("tags", "spans") and not original.has_column(key)
        ]
        if original.format != self.format:  # then "tags" is the gold, if more of its kind follow
            kinds = {
                key: are_span_tags(plain_tags(self.lists[key]))
                for key in added
                if key.startswith("tags")
            }
            added = [key for key, are_spans in kinds.items() if are_spans == kinds.get("tags")]
        return added[-1] if added else None

    def place(self, column: str | None, tags: Sequence[Tag]) -> str | None:
        if column and self.has_column(column):
            return column
        if are_span_tags(plain_tags(tags)):
            return self.column if self.column in (*SPAN_KEYS, "tags", "ner_tags", "ner") else None
        return None if self.column in (self.span_key, "ner_tags", "ner") else self.column

    def scan(self, chunk: Chunk) -> "JsonlBlock":
        return JsonlBlock(self, chunk)

    def read(self, record: Record) -> tuple[Sentence, list[int]]:
        """All of a record's words as one sentence, and the tokens at which to divide it."""
        whole = records.given_words(record)
        divisions: list[int] = []
        if whole is None:
            parts = self.options.tokenizer()(record["text"])
            divisions = list(accumulate(map(len, parts)))[:-1]
            words = [word for part in parts for word in part.words]
            offsets = [pair for part in parts for pair in part.offsets or ()]
            whole = Sentence(words, offsets=offsets, text=record["text"])
        whole.columns = _RecordColumns(record, whole, self)
        if self.column and self.options.needs_tags:
            whole.tags = self._tags(record, whole, self.column)
        elif self.options.needs_tags and (late := _tag_key(record)):
            raise InputError(f'the first records have no "{late}"; read it with -c {late}')
        within_spans = (tag if isinstance(tag, str) else "" for tag in whole.tags)
        continued = [split_tag(tag)[0] == "I" for tag in within_spans] if divisions else []
        return whole, [token for token in divisions if not continued[token]]

    def _tags(self, record: Record, whole: Sentence, column: str) -> list[Tag]:
        if any(record.get(part) is None for part in parts_of(column)):
            if column not in SPAN_KEYS and not self.options.gaps:
                raise InputError(f'the record has no "{column}"; --gaps reads it as not annotated')
            return whole.tags
        tags = list(map(self.parser.__getitem__, whole.columns[column]))
        values = record.get(column, ())
        if list in map(type, values) and not records.is_span_list(values):
            for token, value in enumerate(values):
                if isinstance(value, list):
                    tags[token] = self.alternatives_parser["|".join(value)]
        return tags


class _RecordColumns(Mapping[Column, Sequence[str]]):
    """A record's lists as columns, cut to one of its sentences."""

    def __init__(
        self, record: Record, whole: Sentence, reader: JsonlReader, part: slice = slice(None)
    ) -> None:
        self._record, self._whole, self._reader, self._part = record, whole, reader, part

    def within(self, part: slice) -> "_RecordColumns":
        return _RecordColumns(self._record, self._whole, self._reader, part)

    def __getitem__(self, column: Column) -> list[str]:
        columns = [self._cells(key)[self._part] for key in parts_of(column)]
        if len(columns) == 1:
            return columns[0]
        return ["|".join(cell or BLANK for cell in row) for row in zip(*columns, strict=True)]

    def _cells(self, key: str) -> list[str]:
        value = self._record[key]
        if records.is_span_list(value) and (value or key.rstrip(digits) in SPAN_KEYS):
            return records.span_tags(value, self._whole, widen=self._reader.options.widen_spans)
        return records.cells(self._record, key, len(self._whole))

    def __iter__(self) -> Iterator[Column]:
        return (key for key in self._reader.lists if key in self._record)

    def __len__(self) -> int:
        return sum(1 for _ in self)


class _Line(NamedTuple):
    number: int  # within the chunk
    record: Record
    whole: Sentence
    sentences: range


class JsonlBlock(ListedBlock):
    reader: JsonlReader

    def __init__(self, reader: JsonlReader, chunk: Chunk) -> None:
        self._lines = decode(chunk.data).split("\n")
        self._records: list[_Line] = []
        sentences: list[Sentence] = []
        problems = []
        for number, line in enumerate(self._lines):
            if not line.strip():
                continue
            try:
                record = _parse(line)
                whole, divisions = reader.read(record)
            except InputError as error:
                problems.append(InputError(error.cause, chunk.file, chunk.line + number))
                continue
            name = record.get("document")
            whole.document = name and to_json(name)
            if name is None and not first_key(record, WORD_KEYS):
                whole.document = chunk.line + number  # one text is one document
            first = len(sentences)
            sentences += _divided(whole, divisions)
            self._records.append(_Line(number, record, whole, range(first, len(sentences))))
        super().__init__(reader, chunk, sentences)
        self.problems = problems

    def error(self, cause: str, token: int) -> InputError:
        sentence = int(self.bounds.searchsorted(token, "right")) - 1
        number = next(line.number for line in self._records if sentence in line.sentences)
        return InputError(cause, self.chunk.file, self.chunk.line + number)

    def rewritten(self, layers: Sequence[Layer]) -> bytes:
        changes: list[Record] = [{} for _ in self._records]
        bounds = self.bounds.tolist()
        for layer in layers:
            tags, are_spans = layer.token_tags(), layer.are_spans
            column = None if layer.is_new else layer.column
            for line, change in zip(self._records, changes, strict=True):
                tokens = slice(bounds[line.sentences.start], bounds[line.sentences.stop])
                tagged = line.whole.with_tags(tags[tokens], layer.span_probabilities(tokens))
                self._change(change, line.record, tagged, column, are_spans=are_spans)
        lines = self._lines.copy()
        for line, change in zip(self._records, changes, strict=True):
            lines[line.number] = records.with_values(lines[line.number], change)
        return encode_json("\n".join(lines))

    def _change(
        self,
        change: Record,
        record: Record,
        tagged: Sentence,
        column: str | None,
        *,
        are_spans: bool,
    ) -> None:
        """Note the values that put one layer's tags into a record."""
        reader, has_words = self.reader, first_key(record, WORD_KEYS)
        taken = {*reader.lists, *change}
        if are_spans and (column == reader.span_key if column else not has_words):
            self._set_spans(change, column or new_key("spans", taken), tagged)
            return
        if not has_words:
            change |= {"words": tagged.words, "offsets": tagged.offsets}
        parts = parts_of(column) if column else [new_key("tags", taken)]
        if len(parts) == 1:
            change[parts[0]] = tagged.tags
        else:
            spelt = tuple(map(spell, tagged.tags))
            change |= zip(parts, split_joined(spelt, "+".join(parts)), strict=True)
        if are_spans and column == "tags" and reader.span_key:
            self._set_spans(change, reader.span_key, tagged)  # they say the same
        elif tagged.span_probabilities:
            self._set_spans(change, new_key("spans", taken), tagged)

    def _set_spans(self, change: Record, key: str, tagged: Sentence) -> None:
        if tagged.offsets is None:
            tagged = records.spaced(tagged.words).with_tags(tagged.tags, tagged.span_probabilities)
        like = self.reader.lists.get(key, ())
        change[key] = records.restyled(records.span_objects(tagged), like)


def _divided(whole: Sentence, divisions: list[int]) -> list[Sentence]:
    if not divisions:
        return [whole] if whole.words else []
    assert isinstance(whole.columns, _RecordColumns)
    return [
        Sentence(
            whole.words[part],
            whole.tags[part],
            offsets=whole.offsets and whole.offsets[part],
            columns=whole.columns.within(part),
            document=whole.document,
            text=whole.text,
        )
        for part in (slice(*pair) for pair in pairwise([0, *divisions, len(whole)]))
    ]
