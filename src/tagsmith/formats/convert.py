"""Converting corpora, and writing `Sentence`s."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, pairwise

from tagsmith.core.errors import InputError
from tagsmith.core.output import StrPath
from tagsmith.core.pairs import as_sentences
from tagsmith.core.sentence import Sentence, spell
from tagsmith.core.spans import Scheme, find_spans, split_tag
from tagsmith.formats.block import Block, DocumentCounter, Reader
from tagsmith.formats.columns import RowColumns
from tagsmith.formats.conllu import conllu_column
from tagsmith.formats.corpus import Corpus
from tagsmith.formats.listed import ListedBlock
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.source import Chunk
from tagsmith.formats.stream import Job, Target, open_output, rewrite
from tagsmith.formats.tags import Layer
from tagsmith.formats.writers import Part, Style, render

_SENTENCES_AT_ONCE = 2_000


def convert(corpus: Corpus, target: Target, scheme: Scheme | None = None) -> None:
    """Write the corpus in the target's format, with its spans in `scheme` if one is given."""
    rewrite(corpus, target, partial(_with_own_tags, target, scheme))


def _with_own_tags(target: Target, scheme: Scheme | None, job: Job) -> Iterator[Part]:
    reader = job.opened.reader
    if scheme and not reader.has_tags:
        raise InputError(f"read as {reader.format}, it has no tags to change", reader.file)
    if not reader.has_tags or (job.keeps_bytes and not scheme and not reader.tag_map):
        yield from job.parts
        return
    column = reader.column
    settles = not job.keeps_bytes and target.format_for(reader) == "conllu"
    for part in job.parts:
        layer = _in_scheme(part.block, scheme) if scheme else part.block.layer()
        if settles and any(layer.tags):  # once, since a later block may hold other tags
            column, settles = conllu_column(column, layer.tags), False
        yield part._replace(layers=[layer._replace(column=column)])


def _in_scheme(block: Block, scheme: Scheme) -> Layer:
    tags = block.layer().token_tags()
    for tag in dict.fromkeys(tags):
        if tag is not None and not (isinstance(tag, str) and split_tag(tag)[0]):
            cause = f"{spell(tag)} is not a span tag; choose the column with -c"
            raise block.error(cause, tags.index(tag))
    changed: list[str] = []
    for start, end in pairwise(block.bounds.tolist()):
        changed += scheme.encode(find_spans(tags[start:end]), end - start)
    return Layer.of([old and new for old, new in zip(tags, changed, strict=True)])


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
