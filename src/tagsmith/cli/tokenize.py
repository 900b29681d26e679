"""`tagsmith tokenize`"""

from typing import Any

import click

from tagsmith.cli.options import flags_of
from tagsmith.cli.reading import INPUT, read_corpus
from tagsmith.cli.writing import output_flags
from tagsmith.formats.convert import convert
from tagsmith.formats.options import ReadOptions
from tagsmith.formats.stream import Target


@click.command("tokenize")
@click.argument("paths", nargs=-1, type=INPUT, metavar="[PATH]...")
@output_flags
@flags_of(ReadOptions, only=("encoding", "abbreviations"))
def command(paths: tuple[str, ...], output: str, to: str | None, **flags: Any) -> None:
    """Split raw text into sentences and tokens.

    Writes a sentence a line, unless --to or the output's name says otherwise. JSON Lines has each
    token's offsets.

    \b
    Examples:
      echo "Dr. Oak isn't in. Call later." | tagsmith tokenize
      tagsmith tokenize story.txt --abbreviations Bp.,Wm. -o story.conllu
    """
    target = Target(output, to)
    corpus = read_corpus(paths or "-", flags, format="text")
    convert(corpus, target._replace(format=target.named_format() or "lines"))
