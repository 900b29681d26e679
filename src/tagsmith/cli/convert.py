"""`tagsmith convert`"""

from typing import Any

import click

from tagsmith.cli.reading import INPUT, read_corpus, reading_flags
from tagsmith.cli.writing import output_flags
from tagsmith.core.spans import Scheme
from tagsmith.formats.convert import convert
from tagsmith.formats.stream import Target
from tagsmith.formats.summary import counted


@click.command("convert")
@click.argument("paths", nargs=-1, type=INPUT, metavar="[PATH]...")
@output_flags
@click.option(
    "--scheme",
    type=Scheme.parse,
    metavar="NAME",
    shell_complete=lambda _, __, start: [
        n for n in Scheme.__members__ if n.startswith(start.upper())
    ],
    help=f"Span scheme to write: {', '.join(Scheme.__members__)}.",
)
@reading_flags()
def command(
    paths: tuple[str, ...], output: str, to: str | None, scheme: Scheme | None, **flags: Any
) -> None:
    """Change a corpus's format, span scheme or tags.

    Within one format only the tags change. Another format gets the words and one column of tags.

    \b
    Examples:
      tagsmith convert train.conllu -c xpos --to slashed
      tagsmith convert entities.txt --scheme bioes -o entities.txt
    """
    corpus = read_corpus(paths or "-", flags)
    convert(corpus, Target(output, to), scheme)
    if left := corpus.passed_over:
        click.echo(f"passed over {counted(len(left), 'file')}, such as {left[0]}", err=True)
