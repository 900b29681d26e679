"""`tagsmith.write`: `Sentence`s to a file of any format."""

from collections.abc import Iterable, Sequence
from itertools import islice

from tagsmith.core.output import StrPath
from tagsmith.core.pairs import as_sentences
from tagsmith.core.sentence import Sentence
from tagsmith.formats.block import Block, DocumentCounter, Reader
from tagsmith.formats.columns import RowColumns
from tagsmith.formats.conllu import conllu_column
from tagsmith.formats.listed import ListedBlock
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.source import Chunk
from tagsmith.formats.stream import Target, open_output
from tagsmith.formats.writers import Part, Style, render

_SENTENCES_AT_ONCE = 2_000


def write(
    sentences: Iterable[Sentence],
    path: StrPath,
    format: str | None = None,
    *,
    column: str | None = None,
    separator: str | None = None,
) -> None:
    """Write sentences to a file that appears whole or not at all.

    The format is that of the file's name, or else `columns`. `column` is where CoNLL-U takes the
    tags; sentences that were read from CoNLL-U keep their comments and other columns.
    """
    target = Target(path, format)
    format = target.named_format() or "columns"
    column = column or getattr(sentences, "column", None)
    style = Style(target.suffix, ReadOptions(separator=separator).separator)
    nowhere = Chunk(b"", "")
    reader, documents, count = Reader(nowhere, ReadOptions()), DocumentCounter(), 0
    stream = (sentence for sentence in as_sentences(sentences) if sentence.words)
    with open_output(path) as write_bytes:
        while batch := list(islice(stream, _SENTENCES_AT_ONCE)):
            block = ListedBlock(reader, nowhere, batch)
            layer = block.layer()
            if format == "conllu" and any(layer.tags):
                column = conllu_column(column, layer.tags)
            layer = layer._replace(column=column).with_probabilities(batch)
            part = Part(block, documents.number(block), count, [layer])
            rows = _original_rows(batch) if format == "conllu" else None
            if rows:
                write_bytes(rows.rewritten([layer] * any(layer.tags)))
            else:
                write_bytes(render(part, format, style))
            count += len(batch)


def _original_rows(sentences: Sequence[Sentence]) -> Block | None:
    """The CoNLL-U that the sentences were read from, if they all were and still have its words."""
    excerpts = []
    for sentence in sentences:
        rows = sentence.columns
        if not isinstance(rows, RowColumns) or not rows.block.layout.conllu:
            return None
        if rows["form"] != sentence.words:
            return None
        excerpts.append(rows.block.excerpt(rows.sentence).strip(b"\r\n\t ").replace(b"\r\n", b"\n"))
        reader = rows.block.reader
    return reader.scan(Chunk.of(b"\n\n".join([*excerpts, b""]), reader.file))
