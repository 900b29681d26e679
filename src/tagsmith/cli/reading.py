"""What the commands that read corpora share: their flags, and a notice of what was understood."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import click

from tagsmith import api
from tagsmith.cli.options import Function, flags_of, keywords_of
from tagsmith.formats.corpus import Corpus
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.summary import Summary

INPUT = click.Path(allow_dash=True, readable=False)
"""The type of an argument that names a file, a folder or `-`. Shells complete it."""

FOR_TAGS = ("column", "alternatives", "gaps", "widen_spans")
"""The reading flags that a command leaves out when it reads only words."""


def reading_flags(*, without: tuple[str, ...] = ()) -> Callable[[Function], Function]:
    """Give a command --from, -c, --encoding, --tag-map and the other keywords of `read`."""
    return flags_of(ReadOptions, without=without)


def read_corpus(paths: str | Iterable[str], flags: Mapping[str, Any], **changes: Any) -> Corpus:
    """The corpus that a command's reading flags describe. Its other flags are ignored."""
    return api.read(paths, **keywords_of(ReadOptions, flags) | changes)


def announce(corpus: Corpus, *, needs_tags: bool = True) -> Summary:
    """Say how the corpus was read, and stop if its column is plainly not tags."""
    summary = Summary.of(corpus)
    if needs_tags:
        summary.require_tags()
    click.echo(summary, err=True)
    return summary
