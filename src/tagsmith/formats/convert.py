"""Changes a corpus's format, span scheme or tags."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from tagsmith.core.errors import InputError
from tagsmith.core.sentence import spell
from tagsmith.core.spans import Scheme, find_spans, split_tag
from tagsmith.formats.block import Block
from tagsmith.formats.conllu import conllu_column
from tagsmith.formats.corpus import Corpus
from tagsmith.formats.stream import Job, Target, rewrite
from tagsmith.formats.tags import Layer
from tagsmith.formats.writers import Part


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
