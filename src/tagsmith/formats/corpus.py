"""Files and folders as a stream of sentences."""

import os
import re
import shutil
import weakref
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from tagsmith.core.errors import InputError
from tagsmith.core.output import StrPath
from tagsmith.core.sentence import Sentence
from tagsmith.formats.block import (
    Block,
    DocumentCounter,
    Reader,
    after_last_blank_line,
    after_last_line,
)
from tagsmith.formats.detect import NOT_TEXT, detect_format, format_of_name
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.source import (
    STANDARD_INPUT,
    Chunk,
    Source,
    compressed,
    is_pipe,
    open_input,
    suffix_of,
)
from tagsmith.formats.tag_parser import load_tag_map

# Each is imported when a file needs it.
_READERS = {
    "text": "text.TextReader",
    "lines": "text.LinesReader",
    "conllu": "conllu.ConlluReader",
    "columns": "columns.ColumnsReader",
    "slashed": "slashed.SlashedReader",
    "trees": "trees.TreesReader",
    "jsonl": "jsonl.JsonlReader",
}
_READ_BY_LINE = ("lines", "jsonl", "slashed", "trees")
_ABOUT_THE_CORPUS = re.compile(
    r"(readme|licen[cs]e|copying|contents|contributing|changelog|citation)([._-].*)?"
    r"|cats\.txt|thumbs\.db|desktop\.ini|__macosx|[.~].*|.*(~|\.bak)",
    re.IGNORECASE,
)


class Input(NamedTuple):
    """An open file and the reader made for it."""

    source: Source
    reader: Reader

    def chunks(self) -> Iterator[Chunk]:
        by_line = self.source.is_terminal and self.reader.format == "text"
        cut = after_last_line if by_line else self.reader.cut
        return self.source.chunks(cut, self.reader.chunk_scale)

    def scan(self, chunk: Chunk) -> Block:
        """The chunk's block, or its first problem as an error. Threads may call this."""
        for error in chunk.encoding_errors():
            raise error
        block = self.reader.scan(chunk)
        if problems := [*block.problems, *block.oversized()]:
            raise min(problems, key=lambda problem: problem.line or 0)
        return block


class _Copy:
    """A pipe can be read only once, so it goes to a file that lives as long as this object."""

    def __init__(self, pipe: str) -> None:
        from tempfile import mkdtemp

        folder = mkdtemp()
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self.path = os.path.join(folder, "copy")
        # Closed at once: Windows may refuse to open a file that is still open.
        with open_input(pipe) as stream, open(self.path, "wb") as file:
            shutil.copyfileobj(stream, file)


class Corpus:
    """The sentences of files and folders, read afresh on each iteration."""

    def __init__(self, paths: StrPath | Iterable[StrPath], options: ReadOptions) -> None:
        given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        self.paths = [os.fspath(path) for path in given]
        for path in self.paths:
            if path != STANDARD_INPUT and not os.path.exists(path):
                raise InputError("there is no such file or folder", path)
        if isinstance(options.tag_map, str | os.PathLike):
            options = replace(options, tag_map=load_tag_map(options.tag_map))
        self.options = options
        self.passed_over: list[str] = []  # files in folders that are not part of the corpus
        self._copies: dict[str, _Copy] = {}

    @cached_property
    def files(self) -> list[str]:
        return [
            file
            for path in self.paths
            for file in (self._files_in(path) if os.path.isdir(path) else [path])
        ]

    @cached_property
    def first_reader(self) -> Reader:
        if not self.files:
            raise InputError("no file was given")
        with self.open(self.files[0]) as opened:
            return opened.reader

    @property
    def format(self) -> str:
        return self.first_reader.format

    @property
    def column(self) -> str | None:
        """The column that tags come from. In a column file, `-1` is the last."""
        return self.first_reader.column

    def preferring(self, column: str | None) -> "Corpus":
        """The same corpus with its tags from `column`, if it has that and none was asked for."""
        return self.with_options(preferred_column=column)

    def with_options(self, **changes: Any) -> "Corpus":
        """The same files read another way, also if one is a pipe that was read already."""
        other = Corpus(self.paths, replace(self.options, **changes))
        other._copies = self._copies
        return other

    def check_inputs(self, inputs: Iterable[str]) -> None:
        """Refuse input columns that give the tags away, or that nobody has filled in."""
        reader = self.first_reader
        present = [name for name in inputs if reader.has_column(name)]
        given = {cell for name in present for cell in reader.cells_of(name)}
        if given and self.column and reader.cells_of(self.column) <= given:
            cause = f"--inputs {','.join(present)} holds the very tags to learn; "
            raise InputError(cause + "columns count from 0, and -c chooses the tags", reader.file)
        for name in filter(reader.is_unfilled, present):
            raise InputError(f"the input column {name} is blank; tag it first", reader.file)

    def __iter__(self) -> Iterator[Sentence]:
        for file in self.files:
            with self.open(file) as opened:
                counter = DocumentCounter()
                counter.begin(opened.reader)
                for block in map(opened.scan, opened.chunks()):
                    yield from block.sentences(_documents(block, counter))

    def __repr__(self) -> str:
        return f"Corpus({self.paths!r})"

    @contextmanager
    def open(self, path: str, *, once: bool = False) -> Iterator[Input]:
        """Open one of `files`. A pipe that is needed only `once` is read as its data comes."""
        if suffix_of(path) in NOT_TEXT and not self.options.format:
            raise InputError("this is not a text file; unpack it, or save it as text or CSV", path)
        with self._source(path, once=once) as source:
            source.extend_head(lambda head: self._is_enough(source, head))
            format = self.options.format or detect_format(source.name, source.head, self.options)
            if 4 * source.head.count(0, 0, 400) > len(source.head[:400]) > 8:
                cause = "this is not UTF-8 text; name its encoding, as in --encoding utf-16"
                raise InputError(cause, source.name, 1)
            if format in ("conllu", "columns", "jsonl"):
                source.complete_first_line()
            whole_lines = (
                source.head if source.ended else source.head[: source.head.rfind(b"\n") + 1]
            )
            module, _, name = _READERS[format].partition(".")
            kind = getattr(import_module(f"tagsmith.formats.{module}"), name)
            reader = kind(Chunk.of(whole_lines, source.name), self.options)
            if source.is_terminal or not (self.options.needs_documents and reader.has_documents):
                source.patience = 0
            yield Input(source, reader)

    def _is_enough(self, source: Source, head: bytes) -> bool:
        """Whether to stop waiting for a pipe and settle its format."""
        if not head.strip() or not source.is_paused:
            return False
        format = self.options.format or detect_format(source.name, head, self.options)
        by_line = format in _READ_BY_LINE or (source.is_terminal and format == "text")
        rows = re.sub(rb"(?m)^-DOCSTART-.*", b"", head).lstrip()
        return by_line or after_last_blank_line(rows) > 0

    @contextmanager
    def _source(self, path: str, *, once: bool = False) -> Iterator[Source]:
        is_fleeting = path == STANDARD_INPUT or not os.path.isfile(path)
        if is_fleeting and not once and path not in self._copies:
            self._copies[path] = _Copy(path)
        copy = self._copies.get(path)
        with open_input(copy.path if copy else path) as raw, compressed(raw, path, "rb") as stream:
            name = "standard input" if path == STANDARD_INPUT else path
            yield Source(name, stream, self.options, live=stream is raw and is_pipe(raw))

    def _files_in(self, folder: str) -> list[str]:
        """A folder's corpus files, sorted: no README, and no raw text beside tagged text."""
        found = sorted(path for path in Path(folder).rglob("*") if path.is_file())
        files = [
            str(path)
            for path in found
            if not any(map(_ABOUT_THE_CORPUS.fullmatch, path.relative_to(folder).parts))
            and suffix_of(path.name) not in NOT_TEXT
        ]
        if self.options.format not in ("text", "lines") and not self.options.prefer_text:
            files = list(filter(self._is_annotated, files)) or files
        if not files:
            raise InputError("the folder holds no corpus files", folder)
        self.passed_over += sorted({*map(str, found)} - {*files})
        return files

    def _is_annotated(self, path: str) -> bool:
        if format_of_name(path):
            return True
        with self._source(path) as source:
            return detect_format(path, source.head, self.options) != "text"


def _documents(block: Block, counter: DocumentCounter) -> list[Hashable]:
    numbers = counter.number(block).tolist()
    names = {number: (block.chunk.file, number) for number in {*numbers} - {0}}
    return [*map(names.get, numbers)]
