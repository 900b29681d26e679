"""A file or pipe as chunks of UTF-8, each cut where a sentence ends."""

import codecs
import os
import select
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import PurePath
from typing import BinaryIO

import numpy as np

from tagsmith.core.errors import InputError
from tagsmith.core.limits import MAX_LINE_BYTES, MAX_SENTENCE_BYTES
from tagsmith.formats._strings import survey
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.strings import Integers, encode

STANDARD_INPUT = "-"
COMPRESSORS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}

_NAME_THE_ENCODING = "name the file's encoding, as in --encoding latin-1 or utf-16"

CHUNK_BYTES = 1 << 18  # enough to hide Python's cost for each chunk, little enough to stay in cache
# A pipe that is silent for so long is waiting for its answer:
HEAD_SECONDS = 0.02  # while its format is being found out
DOCUMENT_SECONDS = 0.25  # within a document or a huge sentence


def suffix_of(name: str) -> str:
    """`.conllu` for `train.CONLLU.xz`."""
    path = PurePath(name.lower())
    return (path.with_suffix("") if path.suffix in COMPRESSORS else path).suffix


def compressed(stream: BinaryIO, name: str, mode: str) -> AbstractContextManager[BinaryIO]:
    """`stream` seen through the compression that the file's name calls for."""
    module = COMPRESSORS.get(PurePath(name).suffix.lower())
    return import_module(module).open(stream, mode) if module else nullcontext(stream)


def open_input(path: str) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else open(path, "rb")


@dataclass(frozen=True)
class Chunk:
    """Whole sentences of a file, from line `line` and character `offset` on."""

    data: bytes
    file: str
    line: int = 1
    offset: int = 0
    newlines: int = 0
    beyond_ascii: bytes = b""  # the stretches of the data that are not ASCII
    pauses: bool = False  # the file ends here, or the pipe waits

    @classmethod
    def of(cls, data: bytes, file: str) -> "Chunk":
        """For a look ahead. Wrong bytes become `?`: they are reported once the file is read."""
        newlines, _, beyond_ascii = survey(data)
        if not _is_utf8(beyond_ascii):
            data = data.decode(errors="surrogateescape").encode(errors="replace")
        return cls(data, file, newlines=newlines, pauses=True)

    def first(self, size: int) -> "Chunk":
        """The lines that start within `size` bytes."""
        return Chunk.of(self.data[: self.data.find(b"\n", size) + 1 or None], self.file)

    def error(self, cause: str, byte: int) -> InputError:
        return InputError(cause, self.file, self.line + int(self._line_ends.searchsorted(byte)))

    @cached_property
    def _line_ends(self) -> Integers:
        return np.flatnonzero(np.frombuffer(self.data, np.uint8) == ord("\n"))

    def encoding_errors(self) -> Iterator[InputError]:
        """One error for each line that is not UTF-8."""
        if not _is_utf8(self.beyond_ascii):
            for number, line in enumerate(self.data.split(b"\n"), self.line):
                try:
                    line.decode()
                except UnicodeDecodeError as error:
                    yield InputError(undecodable(error, "UTF-8"), self.file, number)


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def undecodable(error: UnicodeError, encoding: str, remedy: str = _NAME_THE_ENCODING) -> str:
    what = f"byte 0x{error.object[error.start]:02x}" if type(error) is UnicodeDecodeError else "it"
    return f"{what} is not {encoding}; {remedy}"


class Source:
    """An open input. `head` holds its beginning, from which the format is found out."""

    def __init__(self, name: str, stream: BinaryIO, options: ReadOptions, *, live: bool) -> None:
        self.name = name
        self.is_terminal = live and stream.isatty()
        self.ended = False
        self._stream = stream
        self._live = live
        self.is_paused = False
        self.patience = DOCUMENT_SECONDS if options.needs_documents else HEAD_SECONDS
        self._encoding = options.encoding
        self._decoder = None if options.is_utf8 else codecs.getincrementaldecoder(self._encoding)()
        self._lines_decoded = 0
        self._ends_lines_with_return = False
        self.head = b""
        while not self.ended and b"\n" not in self.head and len(self.head) < CHUNK_BYTES:
            self.head += self._read(CHUNK_BYTES)
        self._mark = codecs.BOM_UTF8 if self.head.startswith(codecs.BOM_UTF8) else b""
        self.head = self.head[len(self._mark) :]
        self._ends_lines_with_return = b"\n" not in self.head and b"\r" in self.head[:-1]
        if self._ends_lines_with_return:
            self.head = self.head.replace(b"\r", b"\n")

    def extend_head(self, is_enough: Callable[[bytes], bool]) -> None:
        while not self.ended and len(self.head) < CHUNK_BYTES // 2 and not is_enough(self.head):
            self.head += self._read(CHUNK_BYTES)

    def complete_first_line(self) -> None:
        while not self.ended and b"\n" not in self.head:
            self.head = self._extended(self.head)

    def chunks(self, cut: Callable[[bytes], int], scale: int = 1) -> Iterator[Chunk]:
        """The whole input. `cut` gives the last place where data may be divided, or 0."""
        data, line, offset = self.head, 1, 0
        while True:
            end = len(data) if self.ended else cut(data)
            if end or self.is_paused or self.ended:
                whole, data = data[:end], data[end:]
                newlines, characters, beyond_ascii = survey(whole)
                pauses = self.is_paused or self.ended
                yield Chunk(whole, self.name, line, offset, newlines, beyond_ascii, pauses)
                line, offset = line + newlines, offset + characters
            if self.ended:
                return
            if len(data) > MAX_SENTENCE_BYTES:
                cause = f"no sentence ends within the limit of {MAX_SENTENCE_BYTES:,} bytes"
                raise InputError(cause, self.name, line)
            data = self._extended(data, line, scale)

    def _extended(self, data: bytes, line: int = 1, scale: int = 1) -> bytes:
        """`data`, which starts at `line`, and what follows it. Growth keeps the time linear."""
        room = MAX_LINE_BYTES - (len(data) - data.rfind(b"\n") - 1)
        if room < 0:
            cause = f"the line is longer than the limit of {MAX_LINE_BYTES:,} bytes"
            raise InputError(cause, self.name, line + data.count(b"\n"))
        size = max(scale * CHUNK_BYTES, len(data) // 2)
        return data + self._read(min(size, room + 1), in_huge_sentence=len(data) > CHUNK_BYTES)

    def restorer(self) -> Callable[[bytes], bytes]:
        """Turns UTF-8 back into this file's encoding and line ends, chunk after chunk."""
        encoder = self._decoder and codecs.getincrementalencoder(self._encoding)()
        marks = [self._mark]

        def restore(data: bytes) -> bytes:
            if marks:
                data = marks.pop() + data
            if self._ends_lines_with_return:
                data = data.replace(b"\n", b"\r")
            try:
                return encoder.encode(data.decode()) if encoder else data
            except UnicodeEncodeError as error:
                cause = f"{error.object[error.start]!r} cannot be written in {self._encoding}"
                raise InputError(cause, self.name) from None

        return restore

    def _read(self, size: int, *, in_huge_sentence: bool = False) -> bytes:
        patience = DOCUMENT_SECONDS if in_huge_sentence else self.patience
        try:
            data = self._read_available(size, patience) if self._live else self._read_fully(size)
        except Exception as error:  # gzip, lzma and bz2 share no type for damaged data
            raise InputError(f"cannot be read: {error}", self.name) from error
        if self._decoder:
            try:
                data = encode(self._decoder.decode(data, self.ended))
            except UnicodeError as error:
                line = self._lines_decoded + data.count(b"\n", 0, getattr(error, "start", 0)) + 1
                raise InputError(undecodable(error, self._encoding), self.name, line) from None
            self._lines_decoded += data.count(b"\n")
        return data.replace(b"\r", b"\n") if self._ends_lines_with_return else data

    def _read_fully(self, size: int) -> bytes:
        data = self._stream.read(size)
        self.ended = len(data) < size
        return data

    def _read_available(self, size: int, patience: float) -> bytes:
        """What a pipe holds, up to the point where its writer pauses."""
        parts = []
        self.is_paused = False
        while size > 0 and not self.is_paused and not self.ended:
            parts.append(os.read(self._stream.fileno(), size))
            size -= len(parts[-1])
            self.ended = not parts[-1]
            # Windows cannot wait on a pipe.
            waiting = os.name == "posix" and select.select([self._stream], [], [], patience)[0]
            self.is_paused = not waiting
        return b"".join(parts)


def is_pipe(stream: BinaryIO) -> bool:
    """Whether the stream is a pipe, terminal or socket: read once, and slow to arrive."""
    try:
        return not stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except OSError:  # a stream in memory
        return False
