"""From a corpus to an output, block by block: the path of `tag`, `convert` and `tokenize`."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO, NamedTuple

from tagsmith.core.errors import InputError
from tagsmith.core.output import StrPath, atomic_output
from tagsmith.core.workers import Workers
from tagsmith.formats.block import DocumentCounter, Reader
from tagsmith.formats.corpus import Corpus, Input
from tagsmith.formats.detect import CERTAIN_SUFFIXES, LIKELY_SUFFIXES
from tagsmith.formats.options import require_format
from tagsmith.formats.source import compressed, suffix_of
from tagsmith.formats.writers import Part, Style, render

Render = Callable[[Part], bytes]


class Target(NamedTuple):
    """Where to write, and as what. Without a format each file keeps its own."""

    path: StrPath = "-"
    format: str | None = None
    adds_tags: bool = False
    view: Render | None = None  # for people to read, in place of any format

    @property
    def suffix(self) -> str:
        return suffix_of(os.fspath(self.path))

    def named_format(self) -> str | None:
        """The format that was asked for, or that the name stands for."""
        require_format(self.format)
        if self.format or self.suffix in CERTAIN_SUFFIXES:
            return self.format or CERTAIN_SUFFIXES[self.suffix]
        # People call any tagged file .tag, .pos or .conll.
        return (
            None if self.adds_tags and self.suffix != ".tsv" else LIKELY_SUFFIXES.get(self.suffix)
        )

    def format_for(self, reader: Reader) -> str:
        named = self.named_format() if self.suffix != suffix_of(reader.file) else self.format
        format = named or (self.adds_tags and reader.tagged_format) or reader.format
        if self.adds_tags and format in ("text", "lines"):
            raise InputError(f"the format {format} has no place for tags; try --to slashed")
        return format

    def keeps_bytes(self, reader: Reader, format: str) -> bool:
        """Whether the output is the input's own bytes, changed only where the tags are."""
        if self.view or format != ((self.adds_tags and reader.tagged_format) or reader.format):
            return False
        if format == "columns" and self.suffix != suffix_of(reader.file) and self.named_format():
            return reader.keeps_bytes and reader.is_csv == (self.suffix == ".csv")
        return reader.keeps_bytes


class Job(NamedTuple):
    """One file of a corpus that is being rewritten."""

    opened: Input
    parts: Iterator[Part]
    keeps_bytes: bool
    workers: Workers


Annotate = Callable[[Job], Iterator[Part]]
"""Gives a file's parts their layers."""


def pauses(part: Part) -> bool:
    return part.block.chunk.pauses


@contextmanager
def open_output(path: StrPath) -> Iterator[Callable[[bytes], None]]:
    """A function that writes to the output, compressed if its name says so."""

    def write(stream: BinaryIO, data: bytes) -> None:
        stream.write(data)
        if stream is raw:
            raw.flush()

    with atomic_output(path) as raw, compressed(raw, os.fspath(path), "wb") as stream:
        yield partial(write, stream)


def rewrite(
    corpus: Corpus, target: Target, annotate: Annotate | None = None, threads: int = 1
) -> None:
    """Write every file of the corpus to one output, in the format that the first one settles."""
    files = corpus.files  # before the output's draft appears in a folder
    numbering = _Numbering()
    format = restore = None
    gap = b""
    with open_output(target.path) as write, Workers(threads) as workers:
        for file in files:
            with corpus.open(file, once=True) as opened:
                reader = opened.reader
                if len(files) > 1 and opened.source.ended and not opened.source.head.strip():
                    continue
                format = format or target.format_for(reader)
                keeps_bytes = target.keeps_bytes(reader, format)
                restore = restore or (opened.source.restorer() if keeps_bytes else bytes)
                parts = numbering.parts(opened, workers)
                if annotate:
                    parts = annotate(Job(opened, parts, keeps_bytes, workers))
                style = Style(target.suffix, _between_word_and_tag(reader))
                as_bytes = target.view or partial(_as_bytes, format, style, keeps_bytes)
                tail = b""
                for data in filter(None, workers.map(as_bytes, parts, pauses)):
                    write(restore(gap + data))
                    gap, tail = b"", (tail + data[-4:])[-4:]
                gap = _missing_line_ends(tail, reader.format) if keeps_bytes and tail else gap


def _between_word_and_tag(reader: Reader) -> str | None:
    """The --separator is for the output unless it divides the input's columns."""
    separator = reader.options.separator
    is_for_input = reader.format == "columns" and separator in ("\t", " ", ",", ";")
    return None if is_for_input else separator


def _as_bytes(format: str, style: Style, keeps_bytes: bool, part: Part) -> bytes:
    if keeps_bytes:
        return part.block.rewritten(part.layers) if part.layers else part.block.chunk.data
    return render(part, format, style)


def _missing_line_ends(tail: bytes, format: str) -> bytes:
    """What keeps a file's last sentence apart from the next file's first."""
    needed = 1 if format in ("lines", "jsonl", "trees") else 2
    present = len(re.findall(rb"\n(?=[\r\n]*\Z)", tail))
    return (b"\r\n" if b"\r" in tail else b"\n") * (needed - present)


class _Numbering:
    """Counts sentences and documents across the files of one output."""

    def __init__(self) -> None:
        self._sentences = 0
        self._documents = DocumentCounter()

    def parts(self, opened: Input, workers: Workers) -> Iterator[Part]:
        self._documents.begin(opened.reader)
        for block in workers.map(opened.scan, opened.chunks(), lambda chunk: chunk.pauses):
            documents = self._documents.number(block)
            yield Part(block, documents, self._sentences)
            self._sentences += len(documents)
