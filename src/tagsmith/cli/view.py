"""Tags for people to read at a terminal: in colour, each under its word."""

import os
import shutil
import zlib
from collections.abc import Iterator, Sequence
from itertools import pairwise

import click
from rich.cells import cell_len

from tagsmith.core.sentence import BLANK
from tagsmith.core.spans import OUTSIDE, split_tag
from tagsmith.formats.strings import texts_of
from tagsmith.formats.tags import Layer
from tagsmith.formats.writers import Part

_COLOURS = ("cyan", "green", "yellow", "magenta", "blue", "red")
# A file's control characters must not reach the terminal as commands.
_VISIBLE = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], "\ufffd")


def aligned(part: Part) -> bytes:
    rows = [texts_of(part.block.words), *map(_labels, part.layers)]
    tokens = [[cell.translate(_VISIBLE) for cell in cells] for cells in zip(*rows, strict=True)]
    width = shutil.get_terminal_size().columns
    sentences = (tokens[start:end] for start, end in pairwise(part.block.bounds.tolist()))
    text = "".join(_drawn(line) for sentence in sentences for line in _wrapped(sentence, width))
    return (click.unstyle(text) if os.environ.get("NO_COLOR") else text).encode(errors="replace")


def _labels(layer: Layer) -> list[str]:
    labels = layer.token_texts()
    if layer.probabilities is None:
        return labels
    pairs = zip(labels, layer.probabilities.tolist(), strict=True)
    return [f"{label} {chance:.0%}" if chance >= 0 else label for label, chance in pairs]


def _wrapped(tokens: list[list[str]], width: int) -> Iterator[list[list[str]]]:
    start = used = 0
    for position, cells in enumerate(tokens):
        needed = max(map(cell_len, cells)) + 1
        if used and used + needed > width + 1:
            yield tokens[start:position]
            start, used = position, 0
        used += needed
    yield tokens[start:]


def _drawn(tokens: Sequence[Sequence[str]]) -> str:
    rows = [""] * len(tokens[0])
    for cells in tokens:
        width = max(map(cell_len, cells)) + 1
        for number, cell in enumerate(cells):
            rows[number] += (_coloured(cell) if number else cell) + " " * (width - cell_len(cell))
    return "".join(f"{row.rstrip(' ')}\n" for row in rows) + "\n"


def _coloured(label: str) -> str:
    if label in (OUTSIDE, BLANK):
        return click.style(label, dim=True)
    kind = split_tag(label.partition(" ")[0])[1]
    return click.style(label, _COLOURS[zlib.crc32(kind[:2].encode()) % len(_COLOURS)])
