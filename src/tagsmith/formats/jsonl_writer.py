"""Writes JSON Lines: one record for each sentence, with offsets into its own text."""

from collections.abc import Iterator, Sequence

import numpy as np

from tagsmith.core._batch import unpack
from tagsmith.core.sentence import Sentence
from tagsmith.formats.block import Block
from tagsmith.formats.records import Record, aligned, encode_json, spaced, span_objects, to_json
from tagsmith.formats.tags import Layer, new_key


def json_lines(block: Block, layers: Sequence[Layer], documents: list[int]) -> bytes:
    bounds = block.bounds.tolist()
    tagged = [(layer, layer.token_tags(), layer.are_spans) for layer in layers]
    lines = []
    for number, (sentence, start) in enumerate(_located(block)):
        tokens = slice(bounds[number], bounds[number + 1])
        record: Record = {
            "text": sentence.text,
            "words": sentence.words,
            "offsets": sentence.offsets,
        }
        for layer, tags, are_spans in tagged:
            record[new_key("tags", record)] = tags[tokens]
            if are_spans:
                spans = sentence.with_tags(tags[tokens], layer.span_probabilities(tokens))
                record[new_key("spans", record)] = span_objects(spans)
        if documents[number]:
            record["document"] = documents[number]
        if start is not None:
            record["start"] = start
        lines.append(f"{to_json(record)}\n")
    return encode_json("".join(lines))


def _located(block: Block) -> Iterator[tuple[Sentence, int | None]]:
    """Each sentence with a text and offsets in it, and where in a raw file that text starts."""
    rows = zip(
        unpack(block.words, block.bounds), block.texts(), block.bounds.tolist(), strict=False
    )
    offsets = block.offsets()
    if offsets is not None:
        starts = offsets[block.bounds[:-1], 0]
        offsets -= np.repeat(starts, np.diff(block.bounds))[:, None]
        for (words, text, first), start in zip(rows, starts.tolist(), strict=True):
            yield Sentence(words, offsets=offsets[first : first + len(words)], text=text), start
        return
    glued = block.glued().tolist()
    for words, text, first in rows:
        sentence = None if text is None else aligned(words, text)
        if sentence is None or sentence.offsets is None:
            sentence = spaced(words, glued[first : first + len(words)])
        yield sentence, None
