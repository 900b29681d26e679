"""One JSON object as words and tags, under the names that annotation tools give them."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from typing import Any

from tagsmith.core.errors import InputError
from tagsmith.core.sentence import Offsets, Sentence
from tagsmith.core.spans import Scheme, TokenSpan
from tagsmith.text.custom import split_with

Record = dict[str, Any]

WORD_KEYS = ("words", "tokens")
TAG_KEYS = ("tags", "labels", "ner_tags", "ner", "upos", "pos_tags", "pos", "xpos", "chunk_tags")
SPAN_KEYS = ("spans", "entities", "label", "labels", "ents", "annotations")

_START_KEYS = ("start", "start_offset", "start_char", "begin")
_END_KEYS = ("end", "end_offset", "end_char")
_TYPE_KEYS = ("label", "type", "tag", "entity_group", "entity")
_BETWEEN_VALUES = re.compile(r"[ \t\r,:]*")

_value_at = json.JSONDecoder().raw_decode
to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=sorted).encode


def encode_json(text: str) -> bytes:
    """A lone surrogate becomes the escape that JSON has for it."""
    return text.encode(errors="backslashreplace")


def with_values(line: str, values: Record) -> str:
    """A line's object with these values set, and every other character as it was."""
    unset = dict(values)
    pieces, kept, end = [], 0, line.index("{") + 1
    while line[start := _next_value(line, end)] != "}":
        key, end = _value_at(line, start)
        start = _next_value(line, end)
        end = _value_at(line, start)[1]
        if key in values:
            pieces += [line[kept:start], to_json(values[key])]
            unset.pop(key, None)
            kept = end
    added = [f", {to_json(key)}: {to_json(value)}" for key, value in unset.items()]
    return "".join([*pieces, line[kept:end], *added, line[end:]])


def _next_value(line: str, position: int) -> int:
    return _BETWEEN_VALUES.match(line, position).end()  # type: ignore[union-attr]


def first_key(record: Mapping[str, Any], keys: Sequence[str]) -> str | None:
    return next((key for key in keys if key in record), None)


def is_span_list(value: object) -> bool:
    """Whether a value lists spans. A list of names is one token's alternative tags."""
    return isinstance(value, list) and all(
        isinstance(item, dict) or (isinstance(item, list) and int in map(type, item))
        for item in value
    )


def given_words(record: Record) -> Sentence | None:
    """The record's words with their offsets in its text, or None if it has only a text."""
    key, text = first_key(record, WORD_KEYS), record.get("text")
    if key is None:
        if not isinstance(text, str):
            raise InputError('the record needs "words", "tokens" or a "text"')
        return None
    words, offsets = record[key], record.get("offsets")
    if isinstance(words, list) and words and all(isinstance(word, dict) for word in words):
        if all("start" in word and "end" in word for word in words):
            offsets = [[word["start"], word["end"]] for word in words]
        words = [word.get("text") for word in words]
    if not isinstance(words, list) or not set(map(type, words)) <= {str}:
        raise InputError(f'"{key}" must be a list of strings')
    if not isinstance(text, str):
        return Sentence(words)
    if offsets is None:
        return aligned(words, text)
    return Sentence(words, offsets=_checked(offsets, len(words), len(text)), text=text)


def aligned(words: list[str], text: str) -> Sentence:
    """The words with their offsets, if they can all be found in the text."""
    [sentence] = split_with(lambda _: [words], text)
    return sentence


def spaced(words: list[str], glued: Sequence[bool] | None = None) -> Sentence:
    """The words with offsets in a text made from them."""
    pieces, offsets, start = [], [], 0
    for position, word in enumerate(words):
        pieces.append(
            word if position == len(words) - 1 or (glued and glued[position]) else f"{word} "
        )
        offsets.append((start, start + len(word)))
        start += len(pieces[-1])
    return Sentence(words, offsets=offsets, text="".join(pieces))


def _checked(offsets: Any, count: int, length: int) -> Offsets:
    try:
        pairs = [(start, end) for start, end in offsets]
    except (TypeError, ValueError):
        pairs = []
    flat = [0, *(edge for pair in pairs for edge in pair), length]
    if len(pairs) != count or set(map(type, flat)) != {int} or flat != sorted(flat):
        raise InputError('each word needs offsets [start, end], in order and within the "text"')
    return pairs


def cells(record: Record, key: str, count: int) -> list[str]:
    """One of the record's lists as a column of texts."""
    values = record[key]
    if not isinstance(values, list) or len(values) != count:
        raise InputError(f'"{key}" must be a list with one entry for each of the {count} words')
    return values if set(map(type, values)) <= {str} else [_cell(value, key) for value in values]


def _cell(value: object, key: str) -> str:
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return "|".join(value)
    if value is not None and not isinstance(value, str | int):
        raise InputError(f'"{key}" holds {str(value)[:80]}, which is not a tag')
    return "" if value is None else str(value)


def span_tags(spans: Any, sentence: Sentence, *, widen: bool) -> list[str]:
    """IOB2 tags for character spans."""
    if sentence.text is None:
        sentence = spaced(sentence.words)
    text, offsets = sentence.text or "", sentence.offsets
    if offsets is None:
        raise InputError('the words are not all in the "text", so spans need their "offsets"')
    starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
    found: list[TokenSpan] = []
    for start, end, kind in sorted(set(map(_span, spans))):
        first, after = bisect_right(ends, start), bisect_left(starts, end)
        name = f"the {kind} span {start}-{end} {text[start:end][:80]!r}"
        if not 0 <= start < end <= len(text):
            raise InputError(f"{name} is not within the text's {len(text)} characters")
        if first >= after:
            raise InputError(f"{name} holds no word")
        if not widen and (starts[first] < start or ends[after - 1] > end):
            whole = text[starts[first] : ends[after - 1]][:80]
            raise InputError(f"{name} misses token edges; --widen-spans makes it {whole!r}")
        if found and found[-1][2] > first:
            raise InputError(f"{name} overlaps another, and a token has only one tag")
        found.append((kind, first, after))
    return Scheme.IOB2.encode(found, len(sentence))


def _span(item: Any) -> tuple[int, int, str]:
    parts = item
    if isinstance(item, dict):
        parts = [item.get(first_key(item, keys)) for keys in (_START_KEYS, _END_KEYS, _TYPE_KEYS)]
    if list(map(type, parts)) != [int, int, str]:
        raise InputError(f"a span needs a start, an end and a label, unlike {str(item)[:80]}")
    return parts[0], parts[1], parts[2]


def span_objects(sentence: Sentence) -> list[Record]:
    """The spans of a sentence that has offsets, as they are written."""
    objects = []
    for span in sentence.spans:
        start, end = span.offsets or (0, 0)
        written = {"start": start, "end": end, "label": span.type, "text": span.text}
        if span.probability is not None:
            written["probability"] = round(span.probability, 6)
        objects.append(written)
    return objects


def restyled(spans: list[Record], like: Sequence[Any]) -> list[Any]:
    """The spans in the shape that the file gives its own."""
    if not like:
        return spans
    if isinstance(like[0], list):
        keys = ("start", "end", "label", "probability")
        return [[span[key] for key in keys if key in span] for span in spans]
    names = {keys[0]: first_key(like[0], keys) for keys in (_START_KEYS, _END_KEYS, _TYPE_KEYS)}
    return [{names.get(key) or key: value for key, value in span.items()} for span in spans]
